"""Holding a doorway, so that foes must come through it one at a time."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist

from rules.board.geometry import Point, along, crossing, rounded
from rules.engine.scene import AnyFigure
from rules.tactics.view import View

WIDEST = 2.5  # inches. A wider gate cannot be held by one or two


def doorway_to_hold(
    view: View, figure: AnyFigure, foes: Sequence[AnyFigure], guarded: Point, reach: float
) -> Point | None:
    """Return where to stand just inside the door by which the nearest foe would come to a guarded place, if by any."""
    ways, foe = view.ways(figure), foes[0]
    way = None if ways.is_open or not foe.at else ways.between(guarded, foe.at)
    if not way:
        return None
    kinds = ways.rules.kinds_by_key(view.rules)
    doors = [
        (each.points[0], each.points[-1])
        for key, kind in kinds.items()
        if kind.opens and kind.stops_movement
        for each in ways.board.of_kind(key)
        if dist(each.points[0], guarded) <= reach and 0 < dist(each.points[0], each.points[-1]) <= WIDEST
    ]
    for leg in pairwise(way):
        if met := [(share, each) for each in doors if (share := crossing(leg, each)) is not None]:
            return _place_at(view, figure, min(met)[1], leg[0])
    return None


def _place_at(view: View, figure: AnyFigure, door: tuple[Point, Point], inside: Point) -> Point | None:
    """Return the first free place of those in and beside a doorway, on its inner side."""
    ways, (start, end), middle = view.ways(figure), door, along(*door, 0.5)
    width = dist(start, end)
    across = (end[0] - start[0]) / width, (end[1] - start[1]) / width
    side = 1 if (inside[0] - middle[0]) * across[1] - (inside[1] - middle[1]) * across[0] > 0 else -1
    inwards, base = (across[1] * side, -across[0] * side), 2 * ways.radius
    threshold = rounded((middle[0] + inwards[0] * 0.3, middle[1] + inwards[1] * 0.3))
    for back, aside in ((0.55, 0), (0.55, 1), (0.55, -1), (1.5, 0.5), (1.5, -0.5), (1.5, 1.5), (1.5, -1.5), (2.5, 0)):
        x, y = (middle[axis] + (inwards[axis] * back + across[axis] * aside) * base for axis in (0, 1))
        if (
            ways.has_room(place := rounded((x, y)))
            and ways.is_clear(place, place)
            and not ways.is_walled(threshold, place)
        ):
            return place
    return ways.start
