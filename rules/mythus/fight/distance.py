"""What a board says about an attack."""

from collections.abc import Iterator
from itertools import product
from math import atan2, ceil, cos, dist, sin, tau

from rules.board.facet import enters_the_unknown
from rules.board.geometry import Point, inches, rounded, towards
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
    """To the nearest free place beside the foe, as far as this CT's movement goes. None where it is barred."""
    here, there, board = actor.at, target.at, scene.board
    assert here
    assert there
    assert board
    left = pace(actor, scene.rules) - actor.stance.moved
    if BOARD.obstruction(scene, actor, there):
        return None
    # Stepping round a figure that players cannot see would betray it.
    taken = [each.at for each in scene.figures.values() if each.at and each.id != actor.id and not each.hidden]
    for short_by, place in product(range(ceil(left)), _places_around(there, here)):
        stride = Stride(actor=actor.id, to=rounded(towards(here, place, min(left - short_by, dist(here, place)))))
        free = board.holding(place) == place and all(inches(stride.to, each) >= BASES for each in taken)
        if free and inches(here, stride.to) > 0 and not BOARD.barrier_between(scene, (place, there)):
            return None if stride.hindrance(scene) or enters_the_unknown(board, (here, stride.to)) else stride
    return None


def _places_around(foe: Point, start: Point) -> Iterator[Point]:
    """Those that touch it, and then those at arm's length, each from the nearest to the furthest."""
    bearing = atan2(start[1] - foe[1], start[0] - foe[0])
    for radius, turn in product((BASES, BASES + ARMS_LENGTH), sorted(range(-5, 7), key=abs)):
        angle = bearing + turn * tau / 12
        yield rounded((foe[0] + radius * cos(angle), foe[1] + radius * sin(angle)))
