"""Jumping or climbing over what is high, and jumping what is wide. Ob and the obstacle are compared in points."""

from collections import Counter
from collections.abc import Iterator
from math import ceil, dist
from typing import ClassVar

from rules.board.geometry import Point, rounded, towards
from rules.engine.explain import Modifier, Verdict, count
from rules.engine.fields import Field, Number, Picks, Toggle, Values
from rules.engine.needs import Needs
from rules.morval.action import FigureAction
from rules.morval.factors import chosen_rows, row_options
from rules.morval.figure.carrying import carries
from rules.morval.figure.condition import conditions, penalties
from rules.morval.figure.effort import mark_move
from rules.morval.figure.mount import why_mount_cannot_move
from rules.morval.figure.owed_throws import clear_owed_throw, owed_throw
from rules.morval.hazards.falls import fall, fall_strike, is_levitating, landing_field
from rules.morval.movement.actions import LOST, MOVING, gait_taken, travel
from rules.morval.movement.pace import allowance_over, bring_along, length_of, steed_of
from rules.morval.movement.riding import ridden_steed, steed_field
from rules.morval.terms import Figure, Play, Scene, d10
from rules.refusal import Refusal

RUN_UP = 0.6  # inches from an obstacle at which a figure is left, on either side
FAILED_JUMP_MARK = "failed_a_jump"
# Marks that last for the encounter, each followed by the obstacle's height in points.
STUMBLED, GAVE_UP = "stumbled_at:", "gave_up_at:"

_SENTENCES = {
    "clear": "{who} clears the obstacle",
    "loses_1": "{who} clears the obstacle, losing 1″ of the move",
    "loses_2": "{who} clears the obstacle, losing 2″ of the move",
    "loses_4": "{who} clears the obstacle, losing 4″ of the move",
    "fails": "{who} fails to get over",
    "fails_badly": "{who} fails badly, and the next try is harder",
    "gives_up": "{who} gives up on the obstacle",
    "falls_in": "{who} jumps short and falls in",
}


class Jump(FigureAction, frozen=True, kw_only=True):
    """The base of the two jumps: over what is high, and across what is wide."""

    rule: ClassVar[str] = "jumps"
    group: ClassVar[str] = "Getting about"
    requires: ClassVar[Needs] = MOVING
    results: ClassVar[str]  # its table
    measure: ClassVar[str]
    hundredths: ClassVar[int]  # of an inch, to a point

    inches: float
    circumstances: tuple[str, ...] = ()
    steed: str = ""
    over: str = ""  # on a board, the id of the obstacle that the figure has been dragged across

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        if scene.in_encounter and FAILED_JUMP_MARK in actor.stance.move_marks:
            return f"{actor.name} has failed at an obstacle, and may try again next move."
        return why_mount_cannot_move(actor, scene.rules)

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield Number("inches", f"{cls.measure.capitalize()} in inches", low=0.05, decimals=2)
        mounted = actor.status.mounted
        keys = [key for key in scene.rules.tables["jump_circumstances"].rows if not (mounted and key == "rider")]
        yield Picks(
            "circumstances",
            "Circumstances",
            evident_circumstances(actor),
            "The card's Ob already allows for armour, clothing and a shield.",
            required=False,
            options=row_options(scene.rules, "jump_circumstances", keys),
        )
        yield from steed_field(scene, actor)

    @property
    def points(self) -> int:
        """The obstacle's size in points, rounded up."""
        return ceil(round(self.inches * 100) / self.hundredths)

    def ob(self, scene: Scene) -> list[Modifier]:
        """Return the jumper's Ob in points, with every modifier to it."""
        actor, rules = scene[self.actor], scene.rules
        if not self.inches >= 0.01:
            raise Refusal(f"Give the obstacle's {self.measure}.", "inches")
        steed, mounted = ridden_steed(scene, actor, self.steed), actor.status.mounted
        points = rules.number("steed", "ob") if mounted and not steed else round((steed or actor).card.ob * 10)
        keys = list(self.circumstances)
        if mounted:
            keys.append("rider")
        factors = chosen_rows(rules, "jump_circumstances", keys, "circumstances", not_both=("laden", "heavy_laden"))
        factors += penalties(actor, rules, "agility")
        return [Modifier("steed's Ob" if mounted else "Ob", points), *factors, *self.other_factors(scene), *self.free]

    def other_factors(self, scene: Scene) -> list[Modifier]:
        raise NotImplementedError

    def summary(self, scene: Scene) -> str:
        ob = sum(each.value for each in self.ob(scene))
        easy = max(ob, 0) * self.hundredths / 100
        return f"Ob {ob} against {count(self.points, 'point')} of {self.measure}. Up to {easy:g}″ needs no throw"

    def attempt(self, play: Play, possible: list[str]) -> Verdict:
        """Throw if need be, settle and tell. A result worse than any `possible` counts as the last of them."""
        actor = play[self.actor]
        sums = [*self.ob(play.scene), Modifier(f"{self.measure} {self.inches:g}″", -self.points)]
        steed = ridden_steed(play.scene, actor, self.steed)
        cards = [steed.id] if steed else []
        if sum(each.value for each in sums) >= 0:
            play.show("jump", actor.id, (), *sums, note="no throw is needed", against=cards)
            key = "clear"
        else:
            key = play.rules.result(self.results, play.throw(d10("jump", actor.id), *sums, against=cards))
        verdicts = {
            result: Verdict(result, _SENTENCES[result], actor.id, success=result.startswith(("clear", "loses")))
            for result in possible
        }
        verdict = play.settle(verdicts.get(key, verdicts[possible[-1]]), verdicts.values)
        paid_for = self.over and owed_throw(actor, "jump")  # the run-up was made in an earlier move
        travel(play, actor, steed, running="ran" in self.circumstances and not paid_for)
        if not verdict.success:
            mark_move(play, actor.id, FAILED_JUMP_MARK)
        lost = int(verdict.key.removeprefix("loses_")) if verdict.key.startswith("loses_") else 0
        if lost and play.scene.in_encounter:
            covered = Counter(dict(actor.stance.covered)) + Counter({LOST: 100 * lost})
            play.set_stance(actor.id, covered=tuple(sorted(covered.items())))
        if near_side := dict(actor.stance.crossings).get(self.over):
            self._land(play, near_side, lost, cleared=verdict.success)
        play.tell(verdict.text, who=actor)
        return verdict

    def _land(self, play: Play, near_side: Point, lost: int, *, cleared: bool) -> None:
        """Place the figure after a jump on the board.

        It was dragged to the end of its leg, and gives back as much of that as it can no longer afford.
        """
        scene, actor = play.scene, play[self.actor]
        end, covered = actor.at or near_side, Counter(dict(actor.stance.covered))
        allowed = allowance_over(scene, actor, gait_taken(actor) or "walk", covered)
        excess = max(length_of(covered) - allowed.inches, 0)
        leg = dist(near_side, end)
        reached, still_ahead = 0.0, []
        if cleared:
            just_across = min(2 * RUN_UP, leg)
            reached = max(leg - min(excess, lost), just_across)
            for obstacle_id, next_side in actor.stance.crossings:
                is_reached = reached == leg or dist(near_side, next_side) + RUN_UP <= reached
                if obstacle_id != self.over and is_reached:
                    still_ahead.append((obstacle_id, next_side))
        play.set_stance(actor.id, crossings=tuple(still_ahead))
        if not still_ahead:
            clear_owed_throw(play, actor.id, "jump")
        if reached < leg:
            place = rounded(towards(near_side, end, reached))
            bring_along(play, steed_of(scene, actor), (end, place))
            play.place(actor.id, place)


def evident_circumstances(figure: Figure) -> tuple[str, ...]:
    """Return the circumstances of a jump that the figure's state already shows."""
    earlier = owed_throw(figure, "jump")
    ran = "ran" in earlier.circumstances if earlier else gait_taken(figure) == "run"
    known = {"ran": ran, "pack": carries(figure, "Pack") and not figure.status.mounted}
    return tuple(key for key, applies in known.items() if applies)


def _clinging_modifiers(scene: Scene, figure: Figure) -> list[Modifier]:
    return [scene.rules.modifier("jumping", "clinging")] if "clinging" in conditions(figure) else []


class HighJump(Jump, frozen=True, kw_only=True):
    """Climb or jump over an obstacle. A bad failure makes the next try harder, or rules it out."""

    key: ClassVar[str] = "high_jump"
    label: ClassVar[str] = "Climb or jump over"
    results: ClassVar[str] = "high_jump"
    measure: ClassVar[str] = "height"
    hundredths: ClassVar[int] = 5

    afresh: bool = False

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield from super().fields(scene, actor, values)
        if any(mark.startswith((STUMBLED, GAVE_UP)) for mark in actor.stance.marks):
            yield Toggle("afresh", "Forget earlier failures", False, section="More", referee_only=True)

    def other_factors(self, scene: Scene) -> list[Modifier]:
        actor = scene[self.actor]
        factors = _clinging_modifiers(scene, actor)
        if not self.afresh and f"{STUMBLED}{self.points}" in actor.stance.marks:
            factors.append(scene.rules.modifier("jumping", "stumbled"))
        return factors

    def resolve(self, play: Play) -> None:
        actor = play[self.actor]
        marks = [mark for mark in actor.stance.marks if not (self.afresh and mark.startswith((STUMBLED, GAVE_UP)))]
        if any(int(mark.removeprefix(GAVE_UP)) <= self.points for mark in marks if mark.startswith(GAVE_UP)):
            raise Refusal(f"{actor.name} has given up on anything so high, unless the referee allows it.", "inches")
        verdict = self.attempt(play, list(play.rules.tables[self.results].rows))
        marks = [mark for mark in marks if mark != f"{STUMBLED}{self.points}"]
        if mark := {"fails_badly": STUMBLED, "gives_up": GAVE_UP}.get(verdict.key):
            marks.append(f"{mark}{self.points}")
        play.set_stance(actor.id, marks=tuple(marks))
        if verdict.key in ("fails", "fails_badly") and actor.status.mounted and not is_levitating(actor):
            play.say("{who} is thrown from the saddle", who=actor)
            play.say(fall(play, actor.id, play.rules.modifier("jumping", "thrown")).text, who=actor)


class WideJump(Jump, frozen=True, kw_only=True):
    """Jump across a gap, at the risk of falling in."""

    key: ClassVar[str] = "wide_jump"
    label: ClassVar[str] = "Jump across"
    results: ClassVar[str] = "wide_jump"
    measure: ClassVar[str] = "width"
    hundredths: ClassVar[int] = 10

    depth: float | None = None
    landing: str = "normal"

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield from super().fields(scene, actor, values)
        help = "If given, a fall is thrown for at once."
        yield Number("depth", "Inches deep", None, help, "More", required=False, low=0.1, decimals=1)
        yield landing_field(scene.rules, "More")

    def other_factors(self, scene: Scene) -> list[Modifier]:
        return _clinging_modifiers(scene, scene[self.actor]) if scene[self.actor].status.mounted else []

    def resolve(self, play: Play) -> None:
        actor = play[self.actor]
        strike = fall_strike(play.rules, self.landing, self.depth or 0)
        possible = [
            key for key in play.rules.tables[self.results].rows if key != "falls_in" or not is_levitating(actor)
        ]
        if self.attempt(play, possible).key == "falls_in" and self.depth:
            play.say(fall(play, actor.id, *strike).text, who=actor)
