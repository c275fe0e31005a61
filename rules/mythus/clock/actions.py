"""Ending a CT or an encounter, and passing longer times."""

from collections.abc import Iterator
from typing import ClassVar, Self

from msgspec.structs import asdict, replace

from rules.dice.sources import Die
from rules.engine.actions import EndsMove
from rules.engine.explain import count, listed
from rules.engine.fields import Field, Number, Values
from rules.interface.calendar import HOURS_A_DAY
from rules.interface.healing import Healing, set_back_by_fight
from rules.interface.passing import PassesTime
from rules.mythus.action import TableAction
from rules.mythus.clock.healing import HEALING
from rules.mythus.clock.lasting import count_a_ct, play_out_cts
from rules.mythus.figure.condition import is_immune
from rules.mythus.figure.effects import CLOCK, UNCONSCIOUS
from rules.mythus.state.status import Play, Scene, Stance
from rules.mythus.turn.aftermath import update_stances
from rules.mythus.turn.stun import serve_stun
from rules.mythus.turn.timeline import to_come
from rules.refusal import Refusal

MAX_CTS = 100
MAX_PASSED = {"weeks": 104, "days": 365, "hours": 999}
HOURS = {"weeks": 7 * HOURS_A_DAY, "days": HOURS_A_DAY, "hours": 1}


def knock_out(play: Play, figure_id: str) -> None:
    """Make a figure unconscious, and roll for how long."""
    if is_immune(play[figure_id], play.rules, UNCONSCIOUS):
        return
    purpose, rules = "BTs until waking", play.rules
    faces = play.roll_all([Die(6, 1, purpose, figure_id)] * rules.number("states", "waking"))
    CLOCK.put_to_sleep(play, figure_id, play.show(purpose, figure_id, faces) * rules.number("time", "cts"))
    play.say("{who} falls unconscious", who=play[figure_id], outward=True)


def _end_ct(play: Play) -> None:
    """Count down stuns, conditions and sleeper holds, clear the CT's plans, and begin the next CT."""
    for figure_id in play.scene.figures:
        if figure_id not in play.spared:
            serve_stun(play, figure_id)
            count_a_ct(play, figure_id)
        stance = play[figure_id].stance
        held = stance.held and replace(stance.held, at_mercy=False)
        kept = Stance(
            usual=stance.usual,
            foe=stance.foe,
            delay=stance.delay,
            held=held,
            sticking=stance.sticking,
            dropped=stance.dropped,
            dropped_at=stance.dropped_at,
            empty_handed=stance.empty_handed,
            other_hand=stance.other_hand,
        )
        if kept != stance:
            play.set_stance(figure_id, **asdict(kept))
        if held and held.sleeps_at is not None and held.sleeps_at <= play.scene.move:
            knock_out(play, figure_id)
    play.advance(moves=1)
    update_stances(play)


def _reset_stances(play: Play) -> None:
    """Clear the stances of those on a side. Figures on none may be in another encounter."""
    for figure in list(play.scene.figures.values()):
        if figure.side in play.scene.sides and figure.stance != (kept := Stance(usual=figure.stance.usual)):
            play.set_stance(figure.id, **asdict(kept))


class EndCT(EndsMove, TableAction, frozen=True, kw_only=True):
    key: ClassVar[str] = "end_move"
    label: ClassVar[str] = "End the CT"
    rule: ClassVar[str] = "time"
    group: ClassVar[str] = "Time"
    verb: ClassVar[str] = "End the CT"
    throws: ClassVar[bool] = False

    def summary(self, scene: Scene) -> str:
        names = list(dict.fromkeys(scene[beat.who].name for beat in to_come(scene) if beat.step))
        return f"Still to act: {listed(names)}." if names else ""

    def resolve(self, play: Play) -> None:
        play.tell("CT {ct} ends" if play.scene.in_encounter else "A CT passes", ct=play.scene.move)
        play.spared = self.spared
        _end_ct(play)


class PassCTs(TableAction, frozen=True, kw_only=True):
    key: ClassVar[str] = "pass_moves"
    label: ClassVar[str] = "Pass several CTs"
    rule: ClassVar[str] = "time"
    group: ClassVar[str] = "Time"
    verb: ClassVar[str] = "Pass the time"
    throws: ClassVar[bool] = False
    routine: ClassVar[bool] = True

    cts: int

    @classmethod
    def fields(cls, scene: Scene, values: Values) -> Iterator[Field]:
        battle_turn = scene.rules.number("time", "cts")
        yield Number("cts", "CTs", battle_turn, f"Counting this one. {battle_turn} make a BT.", low=1, high=MAX_CTS)

    def resolve(self, play: Play) -> None:
        if not 1 <= self.cts <= MAX_CTS:
            raise Refusal(f"Pass from 1 to {MAX_CTS} CTs at a time. For longer, pass hours.", "cts")
        for _ in range(self.cts):
            _end_ct(play)
        play.tell("{time} passes" if self.cts == 1 else "{time} pass", time=count(self.cts, "CT"))


class PassTime(PassesTime, TableAction, frozen=True, kw_only=True):
    """Move the campaign's clock by hours, days or weeks."""

    label: ClassVar[str] = "Pass hours, days or weeks"
    healing: ClassVar[Healing] = HEALING

    hours: int = 0
    days: int = 0
    weeks: int = 0

    @classmethod
    def fields(cls, scene: Scene, values: Values) -> Iterator[Field]:
        for unit in reversed(MAX_PASSED):
            yield Number(unit, unit.capitalize(), None, required=False, low=0, high=MAX_PASSED[unit])

    def summary(self, scene: Scene) -> str:
        return "Holds and stuns end, timed conditions run down, and wounds heal."

    def length(self, scene: Scene) -> int:
        numbers = {unit: getattr(self, unit) for unit in MAX_PASSED}
        for unit, number in numbers.items():
            if not 0 <= number <= MAX_PASSED[unit]:
                raise Refusal(f"Pass up to {MAX_PASSED[unit]} {unit} at a time.", unit)
        if not any(numbers.values()):
            raise Refusal("Say how long passes.", "hours")
        return sum(number * HOURS[unit] for unit, number in numbers.items())

    def lasting(self, hours: int) -> Self:
        weeks = min(hours // HOURS["weeks"], MAX_PASSED["weeks"])
        days = min(hours // HOURS_A_DAY - 7 * weeks, MAX_PASSED["days"])
        return replace(self, weeks=weeks, days=days, hours=hours - (7 * weeks + days) * HOURS_A_DAY)

    def settle(self, play: Play) -> None:
        _reset_stances(play)
        play_out_cts(play)
        play.advance(moves=1)

    def stays_settled(self, play: Play) -> int:
        return CLOCK.hours_to_a_change(play)

    def elapse(self, play: Play, hours: int) -> None:
        play.advance(hours=hours)
        for figure in list(play.scene.figures.values()):
            CLOCK.pass_hours(play, figure.id, hours)


class Finish(TableAction, frozen=True, kw_only=True):
    """End the encounter. Damage, broken bones, worn armour and timed conditions go on after it."""

    key: ClassVar[str] = "finish"
    label: ClassVar[str] = "Finish the encounter"
    rule: ClassVar[str] = "time"
    group: ClassVar[str] = "Time"
    verb: ClassVar[str] = "Finish"
    throws: ClassVar[bool] = False

    @classmethod
    def is_offered(cls, scene: Scene) -> bool:
        return False  # the encounter's own button runs it

    def resolve(self, play: Play) -> None:
        _reset_stances(play)
        for figure in list(play.scene.figures.values()):
            lasting = tuple(key for key in figure.status.conditions if not play.rules.conditions[key].ends.with_fight)
            if lasting != figure.status.conditions:
                play.set_status(figure.id, conditions=lasting)
            CLOCK.end_fight(play, figure.id)
        set_back_by_fight(play)
        play.tell("The encounter ends")
