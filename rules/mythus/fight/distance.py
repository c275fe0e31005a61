"""What a board says about an attack."""

from collections.abc import Iterator
from itertools import product
from math import atan2, ceil, cos, sin, tau

import numpy as np
from msgspec.structs import replace

from rules.board.geometry import Point, inches, rounded
from rules.board.layout import Layout
from rules.board.paths import split
from rules.board.routes import Going, find_route
from rules.engine.needs import Aim, Reach
from rules.interface.board import enters_unrevealed_area
from rules.interface.crowd import Crowd
from rules.interface.sight import sight_of
from rules.mythus.fight.board import BOARD, Stride
from rules.mythus.figure.condition import pace
from rules.mythus.figure.gate import BASES, GATE
from rules.mythus.state.status import Figure, Scene
from rules.mythus.turn.allowed import aimed_at
from rules.mythus.turn.hands import on_the_ground
from rules.mythus.turn.moves import Move

ARMS_LENGTH = 1  # for a weapon or technique with less reach, or none given


def inches_between(one: Figure, other: Figure | None) -> float | None:
    """Return the inches between two figures, or None unless both are on the board."""
    return inches(one.at, other.at) if other and one.at and other.at else None


def left_off_the_board(one: Figure, other: Figure) -> Figure | None:
    """Return whichever of the two has no place while the other has one, so that no distance can be measured."""
    if (one.at is None) == (other.at is None):
        return None
    return one if one.at is None else other


def nearest_dropped(figure: Figure) -> int:
    """Return the index of the weapon to pick up: the nearest, or else the last that was dropped."""
    gaps = [inches(figure.at, at) if figure.at and at else 0 for _, at in on_the_ground(figure)]
    return min(reversed(range(len(gaps))), key=gaps.__getitem__)


def aim_of(scene: Scene, actor: Figure, move: Move, target_id: str) -> Aim | None:
    """Return what the move must reach, if anything."""
    if move.kind == "pick_up" and actor.stance.dropped:
        item, place = on_the_ground(actor)[nearest_dropped(actor)]
        return Aim("using", Reach(ARMS_LENGTH), point=place, name=item) if place else None
    target_id = aimed_at(actor, move, target_id)
    if target_id not in scene.figures:
        return None
    reach = Reach(move.ranges[-1], sight=True) if move.ranges else Reach(max(move.reach, ARMS_LENGTH))
    return Aim("target", reach, figure=target_id)


def enforced_aim(scene: Scene, actor: Figure, move: Move, target_id: str) -> Aim | None:
    """Return the aim that the gate checks. Where the house only warns, a missile's range still holds."""
    aim = aim_of(scene, actor, move, target_id)
    if aim is None or scene.rules.option("reach") == "refuse":
        return aim
    return replace(aim, reach=replace(aim.reach, through_walls=True)) if move.ranges else None


def out_of_reach(scene: Scene, actor: Figure, move: Move, target_id: str) -> str:
    """Return why a move is out of reach, in words that follow "It is", even if the house only warns."""
    aim = aim_of(scene, actor, move, target_id) if actor.at else None
    return GATE.measure(scene, actor, aim) if aim else ""


def is_refused_for_reach(scene: Scene, actor: Figure, move: Move, target_id: str) -> bool:
    """Return whether the gate would refuse the move as out of reach."""
    aim = enforced_aim(scene, actor, move, target_id) if actor.at else None
    return aim is not None and bool(GATE.measure(scene, actor, aim))


def approach(scene: Scene, actor: Figure, target: Figure) -> Stride | None:
    """Return a stride towards the nearest free place beside the foe, or None if the way is barred."""
    here, there, board = actor.at, target.at, scene.board
    assert here
    assert there
    assert board
    left = pace(actor, scene.rules) - actor.stance.moved
    # A player is offered this, so it must not depend on a wall in an unrevealed area, or on unexplored ground.
    if actor.played and board.sight and not sight_of(BOARD, scene).sees(actor, target):
        return None
    if BOARD.barrier_between(scene, (here, there), only_known=actor.played):
        return None
    # Stepping round a figure that players cannot see would betray it.
    in_view = {key: each for key, each in scene.figures.items() if actor.may_heed(each)}
    taken = [each.at for each in in_view.values() if each.at and each.id != actor.id]
    circles = Crowd(BOARD, Stride, replace(scene, figures=in_view), actor).circles
    open_ground = Layout((0, 0, board.width, board.height), np.zeros(0))
    for short_by, place in product(range(ceil(left)), _places_around(there, here)):
        if board.clamp(place) != place or not (route := find_route(open_ground, here, place, Going(circles=circles))):
            continue
        path = split(route.path, left - short_by)[0]
        stride = Stride(actor=actor.id, to=path[-1], via=path[1:-1])
        free = all(inches(stride.to, each) >= BASES for each in taken)
        if (
            free
            and inches(here, stride.to) > 0
            and not BOARD.barrier_between(scene, (place, there), only_known=actor.played)
        ):
            return None if stride.hindrance(scene) or enters_unrevealed_area(board, path) else stride
    return None


def _places_around(foe: Point, start: Point) -> Iterator[Point]:
    """Yield places that touch the foe, and then those at arm's length, each from the nearest."""
    bearing = atan2(start[1] - foe[1], start[0] - foe[0])
    for radius, turn in product((BASES, BASES + ARMS_LENGTH), sorted(range(-5, 7), key=abs)):
        angle = bearing + turn * tau / 12
        yield rounded((foe[0] + radius * cos(angle), foe[1] + radius * sin(angle)))
