"""Advancing the campaign's clock."""

from collections.abc import Iterator
from typing import ClassVar, Self

from msgspec.structs import replace

from rules.engine.durations import FOR_GOOD, is_brief
from rules.engine.fields import Field, Number, Toggle, Values
from rules.interface.calendar import HOURS_A_DAY
from rules.interface.healing import Healing
from rules.interface.passing import PassesTime
from rules.morval.action import TableAction
from rules.morval.clock.healing import HEALING
from rules.morval.clock.moves import poison_warning
from rules.morval.clock.upkeep import end_move, run_down_areas, say_numbers, snapshot
from rules.morval.figure.condition import conditions
from rules.morval.figure.effects import CLOCK, KEEPING
from rules.morval.figure.fatigue import tire, tire_mount
from rules.morval.state.effect import Area, Effect
from rules.morval.state.nerve import Morale
from rules.morval.state.status import Mount
from rules.morval.terms import Play, Scene
from rules.refusal import Refusal

MAX_HOURS = 999
MAX_DAYS = 364
MAX_MOVES_PLAYED_OUT = 200  # moves; under house rules a drug might never end


class PassHours(PassesTime, TableAction, frozen=True, kw_only=True):
    """Move the campaign's clock on. Whatever is timed in moves is played out first, and everyone is rested."""

    label: ClassVar[str] = "Pass hours or days"
    healing: ClassVar[Healing] = HEALING

    hours: int | None = None
    days: int | None = None
    despite_poison: bool = False

    @classmethod
    def fields(cls, scene: Scene, values: Values) -> Iterator[Field]:
        yield Number("hours", "Hours", None, required=False, low=0, high=MAX_HOURS)
        yield Number("days", "Days", None, required=False, low=0, high=MAX_DAYS)
        if warning := poison_warning(scene):
            yield Toggle("despite_poison", "Let the poison run its course", False, warning)

    def summary(self, scene: Scene) -> str:
        what = "Whatever is timed in moves is played out, everyone regains all fatigue and MPU, and wounds heal."
        return f"{poison_warning(scene)} {what}".strip()

    def length(self, scene: Scene) -> int:
        hours, days = self.hours or 0, self.days or 0
        if not 0 <= days <= MAX_DAYS:
            raise Refusal(f"Pass up to {MAX_DAYS} days at a time.", "days")
        if not 0 <= hours <= MAX_HOURS or not (hours or days):
            raise Refusal(f"Pass from 1 to {MAX_HOURS} hours, or some days.", "hours")
        if (warning := poison_warning(scene)) and not self.despite_poison:
            raise Refusal(f"{warning} Treat it first, or let it run its course.", "despite_poison")
        return days * HOURS_A_DAY + hours

    def lasting(self, hours: int) -> Self:
        days = min(hours // HOURS_A_DAY, MAX_DAYS)
        return replace(self, days=days, hours=hours - days * HOURS_A_DAY)

    def settle(self, play: Play) -> None:
        before = snapshot(play)
        if not before.in_encounter:
            _calm_down(play)
        _play_out_moves(play)
        for figure in list(play.scene.figures.values()):
            if figure.status.harm != "dead":
                tire(play, figure.id, -figure.status.fatigue)
                if figure.status.mount_fatigue:
                    tire_mount(play, figure.id, -figure.status.mount_fatigue)
                if figure.status.mpu_spent or figure.status.bow_shots:
                    play.set_status(figure.id, mpu_spent=0, bow_shots=0)
        say_numbers(play, before)

    def stays_settled(self, play: Play) -> int:
        return CLOCK.hours_to_a_change(play)

    def elapse(self, play: Play, hours: int) -> None:
        for figure in list(play.scene.figures.values()):
            CLOCK.pass_hours(play, figure.id, hours)
        run_down_areas(play, "hours", hours)
        play.advance(hours=hours)


def _calm_down(play: Play) -> None:
    """End everyone's fear, rout and melee.

    Between fights there is no encounter whose end would do this. Figures on no side may be in one elsewhere.
    """
    for side_id in play.scene.sides:
        for figure in play.scene.members(side_id):
            stance = figure.stance
            if stance.fear or stance.morale != Morale() or stance.marks or stance.foes:
                play.set_stance(figure.id, fear="", morale=Morale(), marks=(), foes=(), fresh=False, circumstances=())
            if stance.mount != Mount() or stance.recent_foes:
                play.set_stance(figure.id, mount=Mount(), recent_foes=())
            if conditions(play[figure.id]) != conditions(figure):
                play.say("{who} is calm again", who=figure)


def _play_out_moves(play: Play) -> None:
    """End moves until nothing that is counted in them is left."""
    first = play.scene.move
    for _ in range(MAX_MOVES_PLAYED_OUT):
        end_move(play, hours_pass=True)
        if not _is_anything_counted_in_moves(play.scene):
            break
    for figure_id in play.scene.figures:
        if play[figure_id].status.effects:
            CLOCK.end_all(play, figure_id, lambda each: is_brief(each, play.rules))
        KEEPING.run_down(play, figure_id, "moves", FOR_GOOD)
    for clock in ("rounds", "moves"):
        run_down_areas(play, clock, FOR_GOOD)
    # The counter goes up by one: how many moves it took would betray a secret drug or a hidden figure.
    play.advance(moves=first + 1 - play.scene.move)


def _is_anything_counted_in_moves(scene: Scene) -> bool:
    """Whether any dose, effect or spell is still running its course move by move."""
    living = [figure.status for figure in scene.figures.values() if figure.status.harm != "dead"]
    lasting: list[Effect | Area] = [*scene.ground.areas, *(effect for status in living for effect in status.effects)]
    return any(status.doses for status in living) or any(_will_end(scene, each) for each in lasting)


def _will_end(scene: Scene, effect: Effect | Area) -> bool:
    """Whether the passing of moves alone can end this effect."""
    if effect.casting and effect.casting.held:
        return False
    spell = scene.rules.spells.get(effect.casting.spell) if effect.casting else None
    if isinstance(effect, Effect) and effect.condition == "floundering":
        return True
    if isinstance(effect, Area) and effect.obstacle:
        return True
    if isinstance(effect, Effect) and is_brief(effect, scene.rules):
        return True
    return effect.clock in ("rounds", "moves") or (spell is not None and spell.lapses_on is not None)
