"""Distances and sight. With no board, or a figure that is not on it, nothing is measured and the rules ask."""

from collections.abc import Iterable
from math import dist

from rules.board.geometry import Point, inches
from rules.interface.board import ARMS_LENGTH
from rules.interface.sight import sight_of
from rules.morval.measuring.terrain import TERRAIN
from rules.morval.terms import Figure, Scene

walled_off = TERRAIN.walled_off


def place_of(scene: Scene, figure: Figure) -> Point | None:
    """Return where the figure stands, if there is a board and it is on it."""
    return figure.at if scene.board else None


def inches_between(scene: Scene, one: Figure, other: Figure) -> float | None:
    """Return the inches between two figures' centres, or None unless both are on the board."""
    return inches(one.at, other.at) if scene.board and one.at and other.at else None


def is_beyond(scene: Scene, one: Figure, other: Figure, limit: float) -> bool:
    """Whether two figures are measured to be more than `limit` inches apart."""
    return (inches_between(scene, one, other) or 0) > limit


def gap_between(scene: Scene, these: Iterable[Figure], those: list[Figure]) -> float | None:
    """Return the inches between the nearest two of two groups, if all are on the board."""
    gaps = [inches_between(scene, one, other) for one in these for other in those]
    return None if not gaps or None in gaps else min(gap or 0 for gap in gaps)


def in_contact(scene: Scene, one: Figure, other: Figure) -> bool:
    """Whether two figures' bases are within arm's length, with no wall between."""
    if not (scene.board and one.at and other.at):
        return False
    touching = dist(one.at, other.at) <= TERRAIN.radius(one) + TERRAIN.radius(other) + ARMS_LENGTH
    return touching and not walled_off(scene, one.at, other.at, "blows")


def sees(scene: Scene, figure: Figure, other: Figure) -> bool:
    """Whether nothing on the board keeps a figure from seeing another. The gate says whether it has eyes to."""
    return not (scene.board and figure.at and other.at) or sight_of(TERRAIN, scene).sees(figure, other)


def has_charged(scene: Scene, figure: Figure) -> bool:
    """Whether the figure stands at the end of a straight run that is long enough for a charge."""
    run = figure.stance.straight_run
    return bool(scene.board and run and run[1] == figure.at and inches(*run) >= scene.rules.number("board", "charge"))


def inches_to_obstacle(scene: Scene, figure: Figure, obstacle_id: str) -> float | None:
    """Return the inches from the edge of the figure's base to the nearest part of an obstacle that players see."""
    if not (scene.board and figure.at):
        return None
    feature = scene.board.find(obstacle_id)
    gap = scene.board.gap_to(feature, figure.at) if feature else None
    if gap is None:
        return None
    return round(max(gap - TERRAIN.radius(figure), 0), 1)
