"""How a figure would get through a door that it cannot open."""

from rules.board.state import Feature
from rules.engine.actions import Action
from rules.morval.figure.carrying import carries
from rules.morval.figure.gate import GATE
from rules.morval.hazards.breaching import Breach, SawBolt, best_tool
from rules.morval.hazards.obstacles import obstacle_with_id
from rules.morval.magic.actions import Cast
from rules.morval.magic.repertoire import artefacts, why_cannot_cast_unaided
from rules.morval.tactics.chances import chance_of
from rules.morval.tactics.situation import means_of
from rules.morval.terms import Figure, Scene

SAWING = 0.3  # about the chance in each move that a bolt is cut


def way_to_break(scene: Scene, figure: Figure, door: Feature) -> Action | None:
    """Return the blow, spell or sawing that is likeliest to tell on a door, or None if none could mark it."""
    rules, obstacle = scene.rules, obstacle_with_id(scene, door.id)
    if obstacle is None or obstacle.breached or not (scene.board and scene.board.known(door)):
        return None
    needs, ways = obstacle.strength + rules.number("breach", "weakened"), list[tuple[float, Action]]()
    if not GATE.forbidden(figure, rules, "work"):
        if tool := best_tool(figure, rules):
            breach = Breach(actor=figure.id, obstacle=door.id, tool=tool[0])
            ways.append((chance_of(needs - figure.card.basic_melee - tool[1]), breach))
        if obstacle.bolted and carries(figure, "Bolt saw"):
            ways.append((SAWING, SawBolt(actor=figure.id, obstacle=door.id)))
    for key in () if figure.brief.never_cast else means_of(figure, rules).spells:
        spell = rules.spells[key]
        can_cast = key in artefacts(figure, rules) or not why_cannot_cast_unaided(figure, rules, key)
        if spell.effect == "breach" and can_cast:
            works = chance_of(1 - rules.number("casting", "casting"))
            ways.append((works * chance_of(needs - spell.power), Cast(actor=figure.id, spell=key, obstacle=door.id)))
    chance, command = max(ways, key=lambda each: each[0], default=(0, None))
    return command if chance else None
