"""Ending one move, several moves, or the whole encounter."""

from collections.abc import Iterator
from typing import ClassVar

from rules.engine.actions import EndsMove
from rules.engine.durations import FOR_GOOD, is_brief
from rules.engine.explain import count, listed
from rules.engine.fields import Field, Number, Values
from rules.interface.healing import set_back_by_fight
from rules.morval.action import TableAction
from rules.morval.chapters import dues
from rules.morval.clock.upkeep import end_move, run_down_areas, say_numbers, snapshot
from rules.morval.figure.effects import CLOCK
from rules.morval.figure.fatigue import exertion_cost, tire, tire_mount
from rules.morval.terms import Play, Scene
from rules.refusal import Refusal

MAX_MOVES = 100


def poison_warning(scene: Scene) -> str:
    """Name those in whom poison is at work, or a condition that strikes each move, as a warning before time passes."""
    living, rules = [figure for figure in scene.figures.values() if figure.status.harm != "dead"], scene.rules
    poisoned = [figure.name for figure in living if any(dose.kind == "poison" for dose in figure.status.doses)]
    warnings = [f"Poison is at work in {listed(poisoned)}, and may kill in this time."] if poisoned else []
    for figure in living:
        for effect in figure.status.effects:
            condition = rules.conditions[effect.condition]
            if condition.strike_cost is not None and is_brief(effect, rules):
                warnings.append(f"{figure.name} is {condition.referee_label}, which may kill in this time.")
    return " ".join(warnings)


def _unsettled_warning(scene: Scene) -> str:
    """List the routine throws that are still due, as a warning before the move ends."""
    texts = [due.text for due in dues(scene) if due.choices and due.routine]
    return f"Still due: {'; '.join(texts)}." if texts else ""


class EndMove(EndsMove, TableAction, frozen=True, kw_only=True):
    """End the present move for everyone."""

    key: ClassVar[str] = "end_move"
    label: ClassVar[str] = "End move"
    rule: ClassVar[str] = "time"
    group: ClassVar[str] = "Time"
    verb: ClassVar[str] = "End move"
    throws: ClassVar[bool] = False

    def summary(self, scene: Scene) -> str:
        return _unsettled_warning(scene)

    def resolve(self, play: Play) -> None:
        before = snapshot(play)
        play.spared = self.spared
        end_move(play)
        say_numbers(play, before)
        play.tell("Move {move} ends" if before.in_encounter else "A move passes", move=before.move)


class PassMoves(TableAction, frozen=True, kw_only=True):
    """End several moves in a row."""

    key: ClassVar[str] = "pass_moves"
    label: ClassVar[str] = "Pass several moves"
    rule: ClassVar[str] = "time"
    group: ClassVar[str] = "Time"
    verb: ClassVar[str] = "Pass the time"
    throws: ClassVar[bool] = False
    routine: ClassVar[bool] = True

    moves: int

    @classmethod
    def fields(cls, scene: Scene, values: Values) -> Iterator[Field]:
        yield Number("moves", "Moves", 5, f"Up to {MAX_MOVES}, counting this one.", low=1, high=MAX_MOVES)

    def summary(self, scene: Scene) -> str:
        engaged = any(figure.stance.foes for figure in scene.figures.values())
        warnings = (poison_warning(scene), "Those in melee will neither fight nor rest." if engaged else "")
        return " ".join(filter(None, warnings))

    def resolve(self, play: Play) -> None:
        if not 1 <= self.moves <= MAX_MOVES:
            raise Refusal(f"Pass from 1 to {MAX_MOVES} moves at a time. For longer, pass hours.", "moves")
        before = snapshot(play)
        for _ in range(self.moves):
            end_move(play)
        say_numbers(play, before)
        play.tell("{time} passes" if self.moves == 1 else "{time} pass", time=count(self.moves, "move"))


class Finish(TableAction, frozen=True, kw_only=True):
    """End the encounter, settling what its last move owes. Whatever is timed in moves or hours goes on after it."""

    key: ClassVar[str] = "finish"
    label: ClassVar[str] = "Finish the encounter"
    rule: ClassVar[str] = "time"
    group: ClassVar[str] = "Time"
    verb: ClassVar[str] = "Finish"
    throws: ClassVar[bool] = False

    def resolve(self, play: Play) -> None:
        before = snapshot(play)
        for figure in before.figures.values():
            if figure.stance.exerted and figure.status.harm != "dead":
                tire(play, figure.id, exertion_cost(play.rules))
                play.set_stance(figure.id, exerted=False)
            if figure.stance.mount.ran:
                tire_mount(play, figure.id, exertion_cost(play.rules))
            CLOCK.end_fight(play, figure.id)
        run_down_areas(play, "rounds", FOR_GOOD)
        set_back_by_fight(play)
        say_numbers(play, before)
        play.tell("The encounter ends")
