"""What a board says about an attack."""

from rules.board.facet import enters_the_unknown
from rules.board.geometry import inches, towards
from rules.mythus.board import BOARD, Stride
from rules.mythus.condition import pace
from rules.mythus.fight.moves import Move
from rules.mythus.state import Figure, Scene

BASES = 1  # inches between the middles of two figures that touch
ARMS_LENGTH = 1  # for a weapon or technique with less reach, or none given


def between(one: Figure, other: Figure | None) -> float | None:
    return inches(one.at, other.at) if other and one.at and other.at else None


def _grappling(one: Figure, other: Figure) -> bool:
    return one.stance.sticking == other.id or (one.stance.held is not None and one.stance.held.by == other.id)


def out_of_reach(scene: Scene, actor: Figure, target: Figure | None, move: Move) -> str:
    if not (target and actor.at and target.at) or _grappling(actor, target) or _grappling(target, actor):
        return ""
    if reason := BOARD.out_of_aim(scene, actor.at, target.at, unseen=actor.hidden or target.hidden):
        return reason
    gap = round(inches(actor.at, target.at) - BASES, 1)
    return f"{gap:g}″ away, out of reach" if not move.ranges and gap > max(move.reach, ARMS_LENGTH) else ""


def approach(scene: Scene, actor: Figure, target: Figure) -> Stride | None:
    """Straight at the foe until their bases touch, as far as this CT's movement goes. None where it is barred."""
    assert actor.at
    assert target.at
    assert scene.board
    length = min(pace(actor, scene.rules) - actor.stance.moved, inches(actor.at, target.at) - BASES)
    x, y = towards(actor.at, target.at, length)
    stride = Stride(actor=actor.id, to=(round(x, 2), round(y, 2)))
    barred = (
        BOARD.obstruction(scene, actor, target.at)
        or stride.hindrance(scene)
        or enters_the_unknown(scene.board, (actor.at, stride.to))
    )
    return stride if round(length, 1) > 0 and not barred else None
