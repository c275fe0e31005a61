"""Distances and sight. With no board, or a figure that is not on it, nothing is measured and the rules ask."""

from collections.abc import Iterable, Iterator
from math import dist

from rules.board.facet import ARMS_LENGTH
from rules.board.geometry import Point, inches, nearest
from rules.fields import Field, Toggle, Values
from rules.morval.board.terrain import TERRAIN
from rules.morval.terms import Figure, Scene

walled_off = TERRAIN.walled_off


def place_of(scene: Scene, figure: Figure) -> Point | None:
    return figure.at if scene.board else None


def apart(scene: Scene, one: Figure, other: Figure) -> float | None:
    """From centre to centre."""
    return inches(one.at, other.at) if scene.board and one.at and other.at else None


def beyond(scene: Scene, one: Figure, other: Figure, limit: float) -> bool:
    return (apart(scene, one, other) or 0) > limit


def gap_between(scene: Scene, these: Iterable[Figure], those: list[Figure]) -> float | None:
    """Between the nearest two, if all are on the board."""
    gaps = [apart(scene, one, other) for one in these for other in those]
    return None if not gaps or None in gaps else min(gap or 0 for gap in gaps)


def out_of_reach(scene: Scene, one: Figure, other: Figure) -> str:
    if not (scene.board and one.at and other.at):
        return ""
    if dist(one.at, other.at) > TERRAIN.radius(one) + TERRAIN.radius(other) + ARMS_LENGTH:
        return f"{inches(one.at, other.at):g}″ away"
    return walled_off(scene, one.at, other.at)


def in_contact(scene: Scene, one: Figure, other: Figure) -> bool:
    return apart(scene, one, other) is not None and not out_of_reach(scene, one, other)


def out_of_sight(scene: Scene, one: Figure, other: Figure) -> str:
    if not (scene.board and one.at and other.at) or one.id == other.id:
        return ""
    if reason := TERRAIN.out_of_aim(scene, one.at, other.at, unseen=one.hidden or other.hidden):
        return reason
    for area in scene.ground.areas:
        if area.obscures and area.at and dist(nearest((one.at, other.at), area.at), area.at) < area.across / 2:
            return "" if in_contact(scene, one, other) else "hidden by smoke"
    return ""


def to_obstacle(scene: Scene, figure: Figure, obstacle_id: str) -> float | None:
    """From the edge of the figure's base to the nearest part that players can see."""
    feature = scene.board and scene.board.find(obstacle_id)
    if not (scene.board and figure.at and feature) or (gap := scene.board.gap_to(feature, figure.at)) is None:
        return None
    return round(max(gap - TERRAIN.radius(figure), 0), 1)


def overrule_field(scene: Scene, actor: Figure) -> Iterator[Field]:
    if place_of(scene, actor):
        yield Toggle("off_board", "Ignore the board", False, section="More", referee_only=True)


def measures(scene: Scene, actor: Figure, values: Values) -> bool:
    """Ask after `overrule_field`."""
    return place_of(scene, actor) is not None and not values.get("off_board")
