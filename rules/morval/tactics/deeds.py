"""What a figure could do about each foe in this move: cast its usual attack, shoot, or close and fight."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from math import inf

import msgspec
from msgspec.structs import replace

from rules.dice.sources import TypedDice
from rules.engine import play
from rules.engine.explain import signed
from rules.engine.needs import Aim, Reach
from rules.engine.resolve import check, needs_dice
from rules.interface.approach import ways_along
from rules.interface.deeds import Deed, path_to_contact, step_into_reach
from rules.interface.step import Step
from rules.interface.walker import Walker
from rules.morval.figure.gate import GATE
from rules.morval.magic.actions import Cast
from rules.morval.magic.attempt import can_be_warned, why_immune
from rules.morval.magic.command import reach_of
from rules.morval.magic.repertoire import artefacts, mpu_left
from rules.morval.measuring.areas import figures_caught
from rules.morval.measuring.distances import has_charged, in_contact
from rules.morval.measuring.terrain import TERRAIN
from rules.morval.melee.actions import Fight
from rules.morval.melee.round import HIGHER_GROUND
from rules.morval.missiles.actions import Shoot
from rules.morval.tactics.chances import fighter
from rules.morval.tactics.situation import means_of
from rules.morval.tactics.spell_odds import harm_odds, under_spell, use_of
from rules.morval.terms import Figure, Scene
from rules.refusal import Refusal

OVER_AN_OBSTACLE = "must first throw for the obstacle"


def deeds(walker: Walker, foes: Sequence[Figure]) -> Iterator[Deed]:
    """Yield the deeds on each foe, with the kind of attack that the figure prefers first."""
    scene, figure = walker.scene, walker.figure
    walker.survey(foes)
    is_free = not figure.stance.foes
    spells = _usual_spells(scene, figure) if is_free else []
    shoots = is_free and (bool(figure.card.missile) or bool(means_of(figure, scene.rules).missiles))
    for foe in foes:
        if spell := next((each for each in spells if not why_immune(foe, scene.rules, scene.rules.spells[each])), None):
            yield _cast(walker, foe, spell)
        if shoots:
            yield _shoot(walker, foe)
        yield _fight(walker, foe)


def _usual_spells(scene: Scene, figure: Figure) -> list[str]:
    """Return the attacks that it can afford now, best first. One on an area could catch friends, and so comes last."""
    rules, lent = scene.rules, artefacts(figure, scene.rules)
    ranks, typical = {}, fighter(figure, rules)
    for key in means_of(figure, rules).spells:
        spell = rules.spells[key]
        is_affordable = key in lent or spell.cost <= mpu_left(figure)
        if is_affordable and use_of(spell, rules) in ("harm", "hinder") and spell.effect not in ("quake", "breach"):
            hindered = under_spell(spell, figure.card.size, True, typical, rules)
            hindrance = hindered.helpless, -hindered.bonus, spell.terror, -hindered.opening
            ranks[key] = spell.target != "figures", harm_odds(spell, False, typical, rules).worth, hindrance
    return sorted(ranks, key=ranks.__getitem__, reverse=True)


def _fight(walker: Walker, foe: Figure) -> Deed:
    scene, figure = walker.scene, walker.figure
    fight = Fight(actor=figure.id, targets=(foe.id,))
    deed = Deed(key=Fight.key, words=f"Fight {foe.name}", target=foe.id, command=fight)
    if reason := Fight.why_not(scene, figure):
        return replace(deed, why_not=reason)
    if foe.id not in figure.stance.foes and not in_contact(scene, figure, foe):
        deed = _with_move_into_contact(walker, foe, deed)
        if deed.why_not or deed.step is None:
            return deed
        scene = deed.scene or scene
    placed = play.Play(scene, TypedDice())
    try:
        check(fight, scene)
        everyone = fight.take_places(placed).everyone
    except Refusal as refusal:
        return replace(deed, why_not=refusal.message)
    mine, theirs = (
        _circumstances(scene, placed[one.id], placed[other.id]) for one, other in ((figure, foe), (foe, figure))
    )
    deed = replace(deed, circumstances=(*deed.circumstances, *mine, *(f"foe's {each}" for each in theirs)))
    is_duel = len(everyone) == 2
    alike = (mine, theirs, placed[figure.id].stance.fresh, _state(placed[foe.id])) if is_duel else None
    return _with_odds(deed, scene, alike)


def _with_move_into_contact(walker: Walker, foe: Figure, deed: Deed) -> Deed:
    """Add the move: a charge if one can be made, since a round of melee tires as much as a run does."""
    path, why_not = path_to_contact(walker, foe)
    ways = ways_along(walker, path) if path else ()
    possible = [(way.command, way.command.foreseen(walker.scene)) for way in ways if not way.why_not]
    if not possible:
        return replace(deed, why_not=why_not or ways[-1].why_not)
    for step, after in possible:
        if has_charged(after, after[step.actor]):
            return replace(deed, words=f"Charge {foe.name}", step=step, scene=after)
    step, after = possible[0]
    return replace(deed, words=f"Close with {foe.name}", step=step, scene=after)


def _circumstances(scene: Scene, figure: Figure, foe: Figure) -> tuple[str, ...]:
    keys = dict.fromkeys(figure.stance.circumstances)
    if TERRAIN.is_above(scene, figure, foe):
        keys[HIGHER_GROUND] = None
    rows = (scene.rules.modifier("circumstances", key) for key in keys)
    return tuple(f"{row.label} {signed(row.value)}" for row in rows)


def _shoot(walker: Walker, foe: Figure) -> Deed:
    scene, figure = walker.scene, walker.figure
    shot = Shoot(actor=figure.id, target=foe.id)
    deed = Deed(key=Shoot.key, words=f"Shoot {foe.name}", target=foe.id, command=shot)
    if reason := Shoot.why_not(scene, figure):
        return replace(deed, why_not=reason)
    if step := _step_into(walker, foe, Shoot.reach(scene, figure)):
        deed, scene = replace(deed, words=f"Move up and shoot {foe.name}", step=step), step.foreseen(scene)
    try:
        check(shot, scene)
        missile, needs = shot.checked_shot(scene)
    except Refusal as refusal:
        return replace(deed, why_not=refusal.message)
    deed = replace(deed, circumstances=(f"{missile.name.lower()} at {shot.range(scene):g}″ hits on {needs}+",))
    return _with_odds(deed, scene, (needs, _state(foe)))


def _cast(walker: Walker, foe: Figure, key: str) -> Deed:
    scene, figure, spell = walker.scene, walker.figure, walker.scene.rules.spells[key]
    cast = Cast(actor=figure.id, spell=key, target=foe.id)
    if spell.target == "figures":
        friends = (each.id for each in scene.figures.values() if can_be_warned(scene, figure, each))
        warned = tuple(friends) if spell.spares_warned else ()
        cast = replace(cast, target="", targets=(foe.id,), towards=foe.id, warned=warned)
    hoped = "hurts" if use_of(spell, scene.rules) == "harm" else "works"
    deed = Deed(key=Cast.key, words=f"Cast {spell.name} at {foe.name}", target=foe.id, command=cast, hoped=hoped)
    if reason := Cast.why_not(scene, figure):
        return replace(deed, why_not=reason)
    if step := _step_into(walker, foe, reach_of(spell, extendable=False)):
        words = f"Move up and cast {spell.name} at {foe.name}"
        deed, scene = replace(deed, words=words, step=step), step.foreseen(scene)
    try:
        check(cast, scene)
        summary = cast.summary(scene).replace(f" {spell.text}", "")
        needs_dice(cast, scene)
    except Refusal as refusal:
        return replace(deed, why_not=refusal.message)
    if spell.shape != "patch" and spell.across and cast.aim_point(scene):
        caught = figures_caught(scene, spell, scene[figure.id], foe.at or walker.start, spell.across)
        if foe.id not in [each.id for each in caught]:
            return replace(deed, why_not=f"{foe.name} is beyond the reach of {spell.name}.")
    alike = None if spell.target == "figures" else (key, _state(foe))
    return _with_odds(replace(deed, circumstances=(summary,)), scene, alike)


def _step_into(walker: Walker, foe: Figure, reach: Reach) -> Step | None:
    """Return the walk that brings a foe within reach, if it is not so already and a walk will."""
    why_not = partial(GATE.measure, walker.scene, aim=Aim("", reach, figure=foe.id))
    if not why_not(walker.figure):
        return None
    furthest = inf if reach.inches is None else max(reach.inches, 2)
    return step_into_reach(walker, foe, furthest, lambda moved: not why_not(moved))


def _with_odds(deed: Deed, scene: Scene, alike: Hashable) -> Deed:
    """Add what the odds are worked out from. A figure that has an obstacle to clear does no more than move."""
    deed = replace(deed, attack=deed.command, scene=scene, alike=alike)
    if deed.step and scene[deed.step.actor].stance.crossings:
        return replace(deed, command=None, circumstances=(OVER_AN_OBSTACLE, *deed.circumstances))
    return deed


def _state(foe: Figure) -> bytes:
    """Return all of a foe that can bear on an attack, wherever it stands."""
    stance = foe.stance
    state = stance.fear, stance.morale, stance.aim, stance.fresh, stance.rounds, bool(stance.foes), stance.mount
    return msgspec.msgpack.encode((foe.card, foe.status, foe.kit, state))
