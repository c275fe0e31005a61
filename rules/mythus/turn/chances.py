"""From BAC to FAC."""

from rules.engine.explain import Modifier
from rules.engine.kept import kept_modifiers
from rules.mythus.figure.armour import encumbrance
from rules.mythus.figure.condition import exposure, hindrances, terms_for
from rules.mythus.figure.rolls import at_difficulty
from rules.mythus.figure.terrain import TERRAIN
from rules.mythus.rulebook import Rulebook, modifiers, total
from rules.mythus.state.status import Figure, Scene
from rules.mythus.tables import ATTACKS
from rules.mythus.turn.moves import FREEING, Move
from rules.mythus.turn.sequence import hurry_penalty

ATTACK_DIFFICULTY = "hard"


def armour_penalty(one: Figure, other: Figure, rules: Rulebook) -> tuple[Modifier, ...]:
    """Return what both figures' averaged armour takes off a martial technique."""
    points = encumbrance(one, rules) + encumbrance(other, rules)
    return modifiers(("armour on both", -_hindrance(points, rules)))


def _hindrance(averaged_armour: int, rules: Rulebook) -> int:
    return averaged_armour // max(rules.number("martial", "armour"), 1)


def own_terms(scene: Scene, actor: Figure, move: Move) -> tuple[Modifier, ...]:
    """Return what is added to BAC whoever the foe is."""
    rules, held = scene.rules, actor.stance.held
    terms = (
        hindrances(actor, rules)
        + hurry_penalty(actor, rules)
        + modifiers(("circumstances", actor.stance.circumstances))
    )
    if actor.status.effects or actor.status.conditions or actor.status.kept:
        terms += terms_for(actor, rules, "missile" if move.kind == "thrown" else "melee")
        terms += kept_modifiers(actor, ATTACKS)
    if held and move.kind in FREEING:
        terms += rules.modifier("CTs held", "martial", "held", max(0, scene.move - held.since))
    return terms


def own_fac(scene: Scene, actor: Figure, move: Move, joss: int = 0) -> tuple[Modifier, ...]:
    """Return the terms of a technique's FAC that rest on nothing of the foe's, and so give no other card away."""
    rules = scene.rules
    armour = modifiers(("own armour", -_hindrance(encumbrance(actor, rules), rules)))
    return at_difficulty(move.bac, rules.step(ATTACK_DIFFICULTY) - joss, rules) + armour + own_terms(scene, actor, move)


def is_outmatched(actor: Figure, target: Figure) -> bool:
    return actor.card["PM"] < target.card["PM"]


def fac(scene: Scene, actor: Figure, target: Figure, move: Move, joss: int = 0) -> tuple[Modifier, ...]:
    """Return the terms of the Final Attack Chance, which is the Basic one (BAC) in these circumstances."""
    rules = scene.rules
    terms = at_difficulty(move.bac, rules.step(ATTACK_DIFFICULTY) - joss, rules)
    if move.martial:
        terms += armour_penalty(actor, target, rules)
    if move.kind != "thrown":
        terms += exposure(target, rules)
        if scene.board and TERRAIN.is_above(scene, actor, target):
            terms += rules.modifier("higher ground", "sight", "above")
    return terms + own_terms(scene, actor, move)


def unless_outmatched(terms: tuple[Modifier, ...], actor: Figure, target: Figure, move: Move) -> tuple[Modifier, ...]:
    """Cancel the chance of a Bear Hug on a stronger foe. Refusing it would give away the foe's PM."""
    if move.technique.needs_bulk and is_outmatched(actor, target):
        return (*terms, Modifier("foe's PM is higher", -max(total(terms), 0)))
    return terms
