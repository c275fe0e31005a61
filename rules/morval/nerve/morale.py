"""A side's morale test: one throw, and a result for each figure."""

from collections import Counter
from collections.abc import Iterator
from typing import ClassVar

from rules.engine.actions import Choice, Due
from rules.engine.explain import Modifier, Verdict, count, listed
from rules.engine.fields import Field, Option, Pick, Values
from rules.engine.secrecy import countable
from rules.morval.action import TableAction
from rules.morval.chapter import DueOrder
from rules.morval.measuring.distances import gap_between
from rules.morval.nerve import causes
from rules.morval.nerve.results import BROKEN, STATE_AFTER, morale_from, set_morale, worse_of
from rules.morval.terms import Figure, Play, Scene, Side, d10
from rules.refusal import Refusal

_VERDICTS = {
    "unaffected": "{who} is unaffected",
    "stand": "{who} stands, demoralised",
    "retreat": "{who} retreats, demoralised",
    "rout": "{who} routs",
    "long_rout": "{who} routs headlong",
    "flee": "{who} routs for the day",
    "surrender": "{who} surrenders",
}
_DEEDS = {
    "standing": ("halts", "halt"),
    "retreating": ("retreats", "retreat"),
    "routed": ("routs", "rout"),
    "fled": ("flees", "flee"),
    "surrendered": ("surrenders", "surrender"),
}


class TestMorale(TableAction, frozen=True, kw_only=True):
    """Test a side's morale. It answers every cause that stands, and the referee may also call for it with none."""

    __test__: ClassVar[bool] = False  # or pytest takes it for a test, by its name

    key: ClassVar[str] = "morale"
    label: ClassVar[str] = "Test morale"
    rule: ClassVar[str] = "morale"
    group: ClassVar[str] = "Nerve"

    side: str

    @classmethod
    def is_offered(cls, scene: Scene) -> bool:
        return scene.in_encounter

    @classmethod
    def fields(cls, scene: Scene, values: Values) -> Iterator[Field]:
        sides = tuple(Option(side.id, side.name, _why_no_test(scene, side), side.id) for side in scene.sides.values())
        yield Pick("side", "Side", options=sides)

    def occasion(self, scene: Scene) -> str:
        return f"move {scene.move}, morale test {_find_side(scene, self.side).state.tests + 1}"

    def resolve(self, play: Play) -> None:
        scene, side = play.scene, _find_side(play.scene, self.side)
        if reason := _why_no_test(scene, side):
            raise Refusal(reason, "side")
        testers = causes.testers(scene, side)
        seen = countable(testers)
        # Each sum is the side's to give away, since the band of losses tells how many it really has.
        shared = play.throw(
            d10("morale", side.id),
            *causes.side_modifiers(scene, side),
            *self.free,
            against=[side.id],
            unnoticed=not seen,
        )
        _answer_causes(play, side)
        results = {figure.id: _take_test(play, figure, shared) for figure in testers}
        if seen:
            play.tell("The morale of {side} " + _outcome_words([results[figure.id] for figure in seen]), side=side)
        else:
            play.tell(_VERDICTS[results[testers[0].id]], who=testers[0])


def _find_side(scene: Scene, side_id: str) -> Side:
    if side_id not in scene.sides:
        raise Refusal("That side is no longer here.", "side")
    return scene.sides[side_id]


def _why_no_test(scene: Scene, side: Side) -> str:
    if not scene.in_encounter:
        return "Morale is tested only in an encounter."
    return "" if causes.testers(scene, side) else "Nobody on that side is left to test."


def _answer_causes(play: Play, side: Side) -> None:
    """Record that the side has now tested for every cause that stands."""
    scene, state = play.scene, side.state
    play.set_side(
        side.id,
        losses_tested=max(state.losses_tested, causes.per_cent(play.rules, causes.loss_band(scene, side))),
        leader_tested=causes.has_lost_leader(scene, side),
        allies_tested=(*state.allies_tested, *(ally.id for ally in causes.untested_allies(scene, side))),
        tests=state.tests + 1,
    )


def _take_test(play: Play, figure: Figure, shared: int) -> str:
    """Add a figure's own modifiers to its side's throw; settle, apply, say and return its result."""

    def verdict(key: str) -> Verdict:
        return Verdict(key, _VERDICTS[key], figure.id, success=key == "unaffected")

    rules, before = play.rules, figure.stance.morale
    modifiers = (Modifier("the side's throw", shared), *causes.own_modifiers(figure, rules))
    total = play.show("own morale", figure.id, (), *modifiers, against=[figure.side])
    result = play.settle(verdict(rules.result("morale", total)), lambda: map(verdict, _VERDICTS), more=True).key
    morale = worse_of(before, morale_from(result, before, rules))
    set_morale(play, figure.id, morale)
    if morale.state != STATE_AFTER[result]:
        play.say("{who} is still {what}", who=figure, what=rules.conditions[morale.state].label)
    elif morale.state in ("standing", "retreating", "routed"):
        rally = "" if morale.rally_on is None else f", and may then rally on {morale.rally_on}+"
        play.say(f"{_VERDICTS[result]}{{time}}", who=figure, time=f", for {count(morale.moves, 'move')}{rally}")
    else:
        play.say(_VERDICTS[result], who=figure)
    return result


def _outcome_words(results: list[str]) -> str:
    """Sum up a side's results for the headline, as in "wavers: 2 halt and 1 retreats"."""
    numbers = Counter[str](STATE_AFTER[result] for result in results)
    deeds = []
    for state, (singular, plural) in _DEEDS.items():
        if number := numbers[state]:
            deeds.append(f"{number} {singular if number == 1 else plural}")
    if not deeds:
        return "holds"
    return f"{'breaks' if numbers.keys() & BROKEN else 'wavers'}: {listed(deeds)}"


class TooFarAway(TableAction, frozen=True, kw_only=True):
    """The referee's finding that a side was not near enough to see its ally beaten."""

    key: ClassVar[str] = "too_far_away"
    label: ClassVar[str] = "Waive a test for a distant ally"
    rule: ClassVar[str] = "morale"
    group: ClassVar[str] = "Nerve"
    verb: ClassVar[str] = "Too far away"
    throws: ClassVar[bool] = False
    secret: ClassVar[bool] = True

    side: str
    ally: str

    @classmethod
    def is_offered(cls, scene: Scene) -> bool:
        return scene.in_encounter and any(causes.untested_allies(scene, side) for side in scene.sides.values())

    @classmethod
    def fields(cls, scene: Scene, values: Values) -> Iterator[Field]:
        sides = [side for side in scene.sides.values() if causes.untested_allies(scene, side)]
        yield _pick_side("side", "Side", sides)
        side = scene.sides.get(values["side"] or "")
        yield _pick_side("ally", "Beaten ally", causes.untested_allies(scene, side) if side else [])

    def resolve(self, play: Play) -> None:
        side = _find_side(play.scene, self.side)
        ally = next((each for each in causes.untested_allies(play.scene, side) if each.id == self.ally), None)
        if ally is None:
            raise Refusal("No test is owed for that ally.", "ally")
        play.set_side(side.id, allies_tested=(*side.state.allies_tested, ally.id))
        play.tell("The defeat of {ally} is too far away to shake {side}", ally=ally, side=side)


def _pick_side(name: str, label: str, sides: list[Side]) -> Pick:
    shown = tuple(Option(side.id, side.name, about=side.id) for side in sides)
    return Pick(name, label, sides[0].id if sides else None, options=shown)


def morale_due(scene: Scene) -> Iterator[Due]:
    """Yield a test for each side that has untested losses, or an ally newly beaten."""
    for side in scene.sides.values():
        losses = causes.untested_losses(scene, side)
        if not (losses or side.allies) or _why_no_test(scene, side):
            continue
        throw = Choice("Throw", TestMorale(side=side.id))
        if losses:
            owners = tuple(figure.id for figure in scene.members(side.id) if figure.played)
            # Where players will read it, the cause is left out: it could tell them of hidden comrades.
            why = "" if owners else f": {listed([each.label for each in causes.morale_factors(scene.rules, losses)])}"
            key = f"morale:{side.id}:{side.state.tests}"
            yield Due(key, f"Morale of {side.name}{why}", (side.id,), (throw,), owners, order=DueOrder.MORALE)
            continue
        inches = scene.rules.number("morale_causes", "inches")
        for ally in causes.untested_allies(scene, side):
            gap = gap_between(scene, causes.testers(scene, side), causes.strength(scene, ally)) if scene.board else None
            where = f'if within {inches}" of' if gap is None else f'{gap:g}" from'
            waive = Choice("Too far away", TooFarAway(side=side.id, ally=ally.id))
            is_too_far = (gap or 0) > inches
            yield Due(
                f"ally:{side.id}:{ally.id}",
                f"Morale of {side.name}, {where} the defeat of {ally.name}",
                (side.id, ally.id),
                (waive, throw) if is_too_far else (throw, waive),
                routine=gap is not None,
                default=0,
                order=DueOrder.MORALE,
            )


def note_victories(play: Play) -> None:
    """At the end of a move, remember each side's victory, so that it counts even if the enemy rallies."""
    for side in play.scene.sides.values():
        if play.scene.in_encounter and not side.state.victorious and causes.is_victorious(play.scene, side):
            play.set_side(side.id, victorious=True)
