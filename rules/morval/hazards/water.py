"""Deep fords and marshes: going under, floundering and drowning."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from rules.engine.actions import Choice, Due
from rules.engine.explain import Modifier, Verdict
from rules.engine.fields import Field, Number, Picks, Values
from rules.engine.needs import NOTHING, Needs
from rules.morval.action import FigureAction
from rules.morval.chapter import DueOrder
from rules.morval.factors import chosen_rows, row_options
from rules.morval.figure.carrying import carries
from rules.morval.figure.condition import conditions, penalties
from rules.morval.figure.effects import CLOCK, remove_effect
from rules.morval.figure.effort import mark_move
from rules.morval.figure.hands import has_shield, lose_what_is_held
from rules.morval.figure.harm import inflict
from rules.morval.figure.owed_throws import clear_owed_throw
from rules.morval.hazards.gear import armour_weight, waiver_field
from rules.morval.movement.actions import MOVING
from rules.morval.movement.allowance import Allowance, Going, allowance
from rules.morval.state.effect import Effect
from rules.morval.terms import Figure, Play, Scene, d6
from rules.refusal import Refusal

# While a figure flounders, each of these that applies is kept as the condition "sunk_…".
CIRCUMSTANCES = ("marsh", "roped", "laden", "unclothed")
THROWN_MARK = "threw_for_water"
MAX_WATER_INCHES = 99

_SENTENCES = {
    "wades": "{who} wades on safely",
    "forward_2": "{who} goes under and comes up 2″ further on",
    "forward_1": "{who} goes under and comes up 1″ further on",
    "recovers": "{who} goes under and comes up in the same place",
    "empty_handed": "{who} goes under and comes up empty-handed",
    "flounders": "{who} flounders",
    "drowns": "{who} drowns",
}


def _verdict(key: str, figure: Figure) -> Verdict:
    return Verdict(key, _SENTENCES[key], figure.id, success=key not in ("flounders", "drowns"))


def _is_floundering(figure: Figure) -> bool:
    return "floundering" in conditions(figure)


def _circumstances_kept(figure: Figure) -> tuple[str, ...]:
    """Return the circumstances in which a floundering figure went under."""
    return tuple(key for key in CIRCUMSTANCES if f"sunk_{key}" in conditions(figure))


def _has_thrown(scene: Scene, figure: Figure) -> bool:
    return scene.in_encounter and THROWN_MARK in figure.stance.move_marks


def _submerge(play: Play, figure: Figure, circumstances: Sequence[str], *free: Modifier) -> str:
    """Throw for a figure that is under water, and return the row of the results."""
    state, keys = conditions(figure), list(dict.fromkeys(circumstances))
    if "unclothed" not in keys:
        keys += armour_weight(figure)
    if has_shield(figure) or carries(figure, "Shield"):
        keys.append("shield")
    if "demoralised" in state or "terrified" in state:
        keys.append("demoralised")
    if "floundering" in state:
        keys.append("floundering")
    modifiers = [play.rules.modifier("submerged_factors", key) for key in keys]
    modifiers += penalties(figure, play.rules, "agility")
    return play.rules.result("submerged", play.throw(d6("submerged", figure.id), *modifiers, *free))


def _settle(play: Play, figure: Figure, key: str, circumstances: Sequence[str]) -> Verdict:
    """Settle a throw for deep water and apply it: the figure comes up, flounders or drowns."""
    possible = [each for each in _SENTENCES if each != "wades" or not _is_floundering(figure)]
    verdict = play.settle(_verdict(key, figure), lambda: (_verdict(each, figure) for each in possible))
    play.set_stance(figure.id, moved=True)
    mark_move(play, figure.id, THROWN_MARK)
    clear_owed_throw(play, figure.id, "water")
    remove_effect(play, figure.id, "floundering")
    for circumstance in CIRCUMSTANCES:
        remove_effect(play, figure.id, f"sunk_{circumstance}")
    if verdict.key == "flounders":
        CLOCK.give(play, figure.id, Effect("floundering"))
        for circumstance in CIRCUMSTANCES:
            if circumstance in circumstances:
                CLOCK.give(play, figure.id, Effect(f"sunk_{circumstance}"))
    elif verdict.key == "drowns":
        inflict(play, figure.id, "dead")
    return verdict


def _empty_hands(play: Play, figure: Figure, verdict: Verdict) -> None:
    if verdict.key == "empty_handed":
        lose_what_is_held(play, figure.id)


class InWater(FigureAction, frozen=True, kw_only=True):
    """The base of the throws for deep water."""

    rule: ClassVar[str] = "water"
    group: ClassVar[str] = "Getting about"

    circumstances: tuple[str, ...] | None = None  # None: as when the figure last threw
    waive: bool = False

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        shown = row_options(scene.rules, "submerged_factors", CIRCUMSTANCES)
        help = "The numbers count once the figure is under."
        yield Picks("circumstances", "Circumstances", _circumstances_kept(actor), help, required=False, options=shown)
        yield waiver_field()

    def checked_circumstances(self, scene: Scene) -> tuple[str, ...]:
        """Return the circumstances, refusing a rope that nobody has."""
        actor = scene[self.actor]
        chosen = _circumstances_kept(actor) if self.circumstances is None else self.circumstances
        chosen_rows(scene.rules, "submerged_factors", chosen, "circumstances", among=CIRCUMSTANCES)
        at_hand = [actor, *(each for each in scene.members(actor.side) if not each.hidden)]
        rope = self.waive or "roped" in _circumstances_kept(actor) or any(carries(each, "Rope") for each in at_hand)
        if "roped" in chosen and not rope:
            raise Refusal(f"Neither {actor.name} nor a companion has a rope.", "circumstances")
        return chosen

    def finish(self, play: Play, key: str, circumstances: Sequence[str]) -> Verdict:
        """Settle, apply and tell the result."""
        actor = play[self.actor]
        verdict = _settle(play, actor, key, circumstances)
        play.tell(verdict.text, who=actor)
        _empty_hands(play, actor, verdict)
        return verdict


class Wade(InWater, frozen=True, kw_only=True):
    """Cross deep water for one move: a throw to keep one's footing, and another on going under."""

    key: ClassVar[str] = "wade"
    label: ClassVar[str] = "Cross a deep ford or marsh"
    requires: ClassVar[Needs] = MOVING

    inches: float | None = None

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        if "levitating" in conditions(actor):
            return f"{actor.name} is levitating, and need not wade."
        if _has_thrown(scene, actor):
            return f"{actor.name} has already thrown for deep water this move."
        return ""

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield from super().fields(scene, actor, values)
        help = "Leave it blank if it takes the whole move."
        yield Number(
            "inches", "Inches of it", None, help, "More", required=False, low=0.1, high=MAX_WATER_INCHES, decimals=1
        )

    def allowance(self, scene: Scene) -> Allowance:
        return allowance(scene[self.actor], scene.rules, Going(deep=self.inches or MAX_WATER_INCHES))

    def summary(self, scene: Scene) -> str:
        return f"Up to {self.allowance(scene)}. Going under can be fatal"

    def resolve(self, play: Play) -> None:
        actor, circumstances = play[self.actor], self.checked_circumstances(play.scene)
        rope = [play.rules.modifier("deep_water", "roped")] if "roped" in circumstances else []
        needed = play.rules.number("deep_water", "needed")
        own = penalties(actor, play.rules, "agility")
        upright = play.throw(d6("footing", actor.id), *rope, *own, *self.free, needs=needed) >= needed
        key = "wades" if upright else _submerge(play, actor, circumstances)
        if self.finish(play, key, circumstances).key == "wades":
            play.say("{who} may go up to {inches}", who=actor, inches=self.allowance(play.scene), gives_away=[actor.id])


class Flounder(InWater, frozen=True, kw_only=True):
    """Throw to come up again, as a floundering figure must in each move."""

    key: ClassVar[str] = "flounder"
    label: ClassVar[str] = "Struggle to the surface"
    requires: ClassVar[Needs] = NOTHING

    @classmethod
    def is_offered(cls, scene: Scene, actor: Figure) -> bool:
        return _is_floundering(actor)

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        if not _is_floundering(actor):
            return f"{actor.name} is not floundering."
        return f"{actor.name} throws again next move." if _has_thrown(scene, actor) else ""

    def resolve(self, play: Play) -> None:
        circumstances = self.checked_circumstances(play.scene)
        self.finish(play, _submerge(play, play[self.actor], circumstances, *self.free), circumstances)


def floundering_due(scene: Scene) -> Iterator[Due]:
    """Yield a throw for each floundering figure that has yet to make this move's."""
    for figure in scene.figures.values():
        if figure.status.effects and not Flounder.why_not(scene, figure):
            choices = (Choice("Throw", Flounder(actor=figure.id)),)
            text = f"{figure.name} is floundering, and throws to come up"
            yield Due(
                f"flounder:{figure.id}", text, (figure.id,), choices, owners=(figure.id,), order=DueOrder.MOVEMENT
            )


def flounder_on(play: Play) -> None:
    """At the end of a move, throw for each floundering figure that has not: nobody sits out a move under water."""
    for figure in list(play.scene.figures.values()):
        if figure.status.effects and _is_floundering(figure) and THROWN_MARK not in figure.stance.move_marks:
            verdict = _settle(
                play, figure, _submerge(play, figure, _circumstances_kept(figure)), _circumstances_kept(figure)
            )
            play.say(verdict.text, who=figure)
            _empty_hands(play, figure, verdict)
