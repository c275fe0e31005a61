"""Routes over a board with nobody on it. They depend on no figure's place, so they are kept from fight to fight."""

from math import ceil, dist

import shapely
from msgspec.structs import replace

from rules.board.geometry import Point, rounded
from rules.board.identity import cached_weakly
from rules.board.layout import MAN_CLEARANCE, Layout
from rules.board.paths import Path
from rules.board.routes import Circle, Going, find_route, short_of
from rules.board.shapes import Area
from rules.interface.walker import DANGER_DETOUR

MAX_DETOUR = 400.0  # inches beyond the straight distance
LOOKOUT_GRID = 2.5  # inches between the places that are tried as lookouts, on a board that is small enough
MAX_LOOKOUTS_TRIED = 900
LOOKOUT_RANGE = 10.0  # inches that one lookout is taken to cover
EXIT_SPACING = 4.0


@cached_weakly(8192)
def route(layout: Layout, start: Point, goal: Point, going: Going, dangers: tuple[Circle, ...] = ()) -> Path | None:
    """Return the best way, which keeps out of the dangers unless that is much longer.

    It is searched from the goal, which many figures share.
    """
    if layout.size and not _are_joined(layout, going.clearance, start, goal):
        return None
    found = find_route(layout, goal, start, going, MAX_DETOUR)
    if found is None:
        return None
    dangers = short_of(dangers, start, goal)
    if any(each.is_entered_by(found.path) for each in dangers):
        detour = found.cost - dist(start, goal) + DANGER_DETOUR
        found = find_route(layout, goal, start, replace(going, circles=(*going.circles, *dangers)), detour) or found
    path = found.path[::-1]
    return path if path[0] == start else (start, *path)


@cached_weakly(16384)
def keeps_clear(layout: Layout, start: Point, end: Point, clearance: float) -> bool:
    """Return whether a leg keeps clear of the walls, and ends with room to stand."""
    if not layout.has_room(end, clearance) or start == end:
        return layout.has_room(end, clearance)
    # A leg can slip between rubble into a nook to which no route leads.
    return layout.keeps_clear(start, end, clearance) and _are_joined(layout, clearance, start, end)


@cached_weakly(32)
def _regions(layout: Layout, clearance: float) -> shapely.STRtree:
    """Return the stretches of floor that no wall divides. Doors count as open."""
    return shapely.STRtree(shapely.get_parts(shapely.box(*layout.box).difference(layout.solid(clearance))))


@cached_weakly(8192)
def region_at(layout: Layout, clearance: float, point: Point) -> int:
    """Return the number of the stretch of floor that a point is on or nearest to, or -1 if there is no floor."""
    found = _regions(layout, clearance).query_nearest(shapely.Point(point))
    return int(found[0]) if len(found) else -1


def _are_joined(layout: Layout, clearance: float, one: Point, other: Point) -> bool:
    return region_at(layout, clearance, one) == region_at(layout, clearance, other)


def _floor(layout: Layout, clearance: float, region: int) -> Area:
    return _regions(layout, clearance).geometries[region] if region >= 0 else shapely.Polygon()


@cached_weakly(64)
def exits(layout: Layout, clearance: float, region: int) -> tuple[Point, ...]:
    """Return places on the board's edge that can be reached from a stretch of floor."""
    edge = shapely.box(*layout.box).exterior.intersection(_floor(layout, clearance, region))
    places = []
    for part in shapely.get_parts(edge):
        count = ceil(part.length / EXIT_SPACING)
        places += [part.interpolate((each + 0.5) / count, normalized=True) for each in range(count)]
    return tuple(rounded((each.x, each.y)) for each in places)


@cached_weakly(64)
def lookouts(layout: Layout, region: int) -> tuple[Point, ...]:
    """Return places from which, between them, a man would see nearly all of a stretch of floor: one a room, or so."""
    floor = _floor(layout, MAN_CLEARANCE, region)
    if floor.is_empty:
        return ()
    left, top, right, bottom = floor.bounds
    step = max(LOOKOUT_GRID, ((right - left) * (bottom - top) / MAX_LOOKOUTS_TRIED) ** 0.5)
    grid = [
        rounded((left + step * (column + 0.5), top + step * (row + 0.5)))
        for row in range(ceil((bottom - top) / step))
        for column in range(ceil((right - left) / step))
    ]
    inside = [each for each, is_in in zip(grid, shapely.contains_xy(floor, grid), strict=True) if is_in]
    if not inside:
        return ()
    room = shapely.distance(floor.boundary, shapely.points(inside))
    kept: list[Point] = []
    for _, place in sorted(zip((-room).round(1).tolist(), inside, strict=True)):
        near = (each for each in kept if dist(each, place) <= LOOKOUT_RANGE)
        if not any(_is_open_between(layout, each, place) for each in near):
            kept.append(place)
    return tuple(kept)


def _is_open_between(layout: Layout, one: Point, other: Point) -> bool:
    line = shapely.LineString([one, other])
    return not (len(layout.wall_tree.query(line, "intersects")) or len(layout.gate_tree.query(line, "intersects")))


@cached_weakly(256)
def tour(layout: Layout, start: Point) -> tuple[Point, ...]:
    """Return the lookouts that can be reached from a place, each followed by the nearest that is left."""
    left, found = list(lookouts(layout, region_at(layout, MAN_CLEARANCE, start))), [start]
    while left:
        found.append(min(left, key=lambda each: dist(found[-1], each)))
        left.remove(found[-1])
    return tuple(found[1:])
