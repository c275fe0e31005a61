"""What is on these cards that the tactics make no use of."""

from collections.abc import Iterator

from rules.engine.explain import listed
from rules.interface.tactics import Ignored
from rules.morval.figure.arms import in_hand
from rules.morval.figure.carrying import carries
from rules.morval.figure.condition import conditions
from rules.morval.figure.hands import LIGHTS
from rules.morval.figure.missiles import missiles_to_hand, shots_left
from rules.morval.magic.repertoire import repertoire
from rules.morval.melee.first_aid import FirstAid
from rules.morval.tactics.fighting import FIGHTING
from rules.morval.tactics.situation import means_of
from rules.morval.tactics.spell_odds import use_of
from rules.morval.terms import Figure, Scene


def ignored_abilities(scene: Scene) -> list[Ignored]:
    found = (Ignored(figure.id, tuple(_unused_abilities(scene, figure))) for figure in scene.figures.values())
    return [each for each in found if each.what]


def _unused_abilities(scene: Scene, figure: Figure) -> Iterator[str]:
    """Yield a phrase for each thing about the figure that the tactics make no use of."""
    card, rules, means = figure.card, scene.rules, means_of(figure, scene.rules)
    if card.nature == "steed":
        yield "does not fight, being a steed, and only carries a rider"
        return
    if FIGHTING.footing(scene, figure) == "down":
        yield f"starts out of the fight, being {listed([rules.conditions[key].label for key in conditions(figure)])}"
        return
    for spell in (rules.spells[key] for key in repertoire(figure, rules) if key not in means.spells):
        yield f"{spell.name} (needs more MPU)" if use_of(spell, rules) else spell.name
    if any(rules.spells[key].holdable for key in means.spells):
        yield "holding a spell"
    for key, missile in missiles_to_hand(figure, rules).items():
        if not shots_left(figure, rules, missile):
            yield f"{missile.name.lower()} (no {missile.ammunition.lower()} in the kit)"
        elif key not in means.missiles:
            yield f"throwing the {missile.name.lower()}"
    if in_hand(figure, rules).stun is not None and figure.stance.aim != "stun":
        yield "striking to stun"
    if any(carries(figure, item) for item in FirstAid.ITEMS):
        yield "binding others' wounds"
    if any(carries(figure, item) for item in LIGHTS):
        yield "lighting a light, or setting fire to anything"
    if card.tc:
        yield f"coercion (TC {card.tc})"
    if card.ci:
        yield f"charm (CI {card.ci})"
    if figure.status.doses:
        yield "what a drug does after the fight"
    yield from card.skills
    yield from (f"weakness: {each.partition(',')[0]}" for each in card.weaknesses)
