"""The visibility graph of a layout: the corners at which a shortest route can turn, and the legs between them.

It is built with every gate open, and notes which gates and ground each leg crosses. So opening a door builds nothing.
"""

from collections.abc import Callable, Sequence
from copy import copy
from threading import Lock
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.board.geometry import Point
from rules.board.layout import PAIRS_AT_ONCE, Layout, cross, lines_of, rings_of
from rules.board.shapes import holds_each
from rules.board.vectors import Flags, Floats, Indexes, vectors

NUDGE = 0.004  # inches by which a corner stands clear, so that a leg can run along a side
ALIGNED = 0.012  # a point so near the line of a corner's side counts as on it
# Of so many walls around each corner, those with the widest shadows rule out most legs before Shapely is asked.
NEAR_WALLS, SHADOWS, WIDEST_SHADOWS = 64, 16, 8
MAX_GROUND_POINTS = 240
CLOSE = 0.6  # inches, which is more than half a side of the polygon round the largest base
_COMPASS = np.column_stack([np.cos(turns := np.arange(16) * np.pi / 8), np.sin(turns)])


class Legs(NamedTuple):
    """Straight legs, with what each crosses."""

    lengths: Floats
    on_ground: Floats  # inches, with a column for each of the layout's grounds
    at_gates: Indexes  # a row of legs over a row of the gates that they cross

    def only(self, kept: Flags) -> "Legs":
        legs, gates = self.at_gates[:, kept[self.at_gates[0]]]
        return Legs(self.lengths[kept], self.on_ground[kept], np.array([kept.cumsum()[legs] - 1, gates]))


def legs_between(layout: Layout, starts: Floats, ends: Floats) -> Legs:
    """Measure legs that no wall is in the way of."""
    lengths = np.hypot(*(ends - starts).T)
    on_ground = layout.crossings(starts, ends).inside(lengths) if layout.grounds else np.zeros((len(starts), 0))
    at_gates = np.zeros((2, 0), np.intp)
    if len(layout.gates):
        at_gates = layout.gate_tree.query(lines_of(np.stack([starts, ends], axis=1)), "intersects")
    return Legs(lengths, on_ground, at_gates)


class Graph:
    """The corners of a layout for one clearance, and each leg between them that a shortest route could take.

    `points` are the corners. `sides` are the two directions in which the obstacle runs from each, or zeros where a
    route may turn any way. `links` holds batches of legs, each with the corners at its two ends. It starts with no
    corners: `around` gives those of one space, so that no work is spent on the rock between a dungeon's rooms.
    """

    def __init__(self, layout: Layout, clearance: float) -> None:
        from scipy.spatial import KDTree  # not at the top, since it is slow to load

        self.layout, self.clearance = layout, clearance
        self.solid = layout.solid(clearance)
        self._bounds = self.solid.bounds
        shapely.prepare(self.solid)
        self._lock = Lock()  # a prepared shape builds its index as it is asked, so only one thread may ask at a time
        self._wall_middles = KDTree(layout.walls.mean(axis=1))
        self.points, self.sides = np.zeros((0, 2)), np.zeros((0, 2, 2))
        self._shadows = self._shadows_from(self.points)
        self._sides_as_lines = np.zeros((0, 2, 3))
        self._is_barred: Callable[[Floats, Floats], Flags] | None = None
        self.links: list[tuple[Indexes, Indexes, Legs]] = []
        self._spaces = shapely.STRtree(shapely.get_parts(shapely.box(*layout.box).buffer(1).difference(self.solid)))
        self._of_spaces: dict[int, Graph] = {}

    @property
    def weight(self) -> int:
        """About how many bytes it holds for its corners and legs, with those of its spaces."""
        links = sum(array.nbytes for one, other, legs in self.links for array in (one, other, *legs))
        spaces = sum(each.weight for each in list(self._of_spaces.values()))
        return links + spaces + self._shadows.nbytes + 100 * len(self.points)

    def around(self, point: Point) -> "Graph":
        """Return a copy with the corners that walls do not cut off from a free point."""
        with self._lock:
            number = int(self._spaces.nearest(shapely.Point(point)))
        if number not in self._of_spaces:
            points, sides = corners_of(rings_of(self.solid))
            loose = np.concatenate([_round_gates(self.layout), _round_grounds(self.layout)])
            points, sides = np.concatenate([points, loose]), np.concatenate([sides, np.zeros((len(loose), 2, 2))])
            inside = holds_each(self._spaces.geometries[number], vectors(points))
            self._of_spaces[number] = self.with_corners(points[inside], sides[inside])
        return self._of_spaces[number]

    def with_corners(self, points: Floats, sides: Floats) -> "Graph":
        """Return a copy with more corners."""
        more = copy(self)
        more._of_spaces = {}
        more._add(points, sides)
        return more

    def without_legs(self, is_barred: Callable[[Floats, Floats], Flags]) -> "Graph":
        """Return a copy without the legs that `is_barred` finds among their starts and ends, now or later."""
        fewer = copy(self)
        fewer._is_barred, fewer.links = is_barred, []
        for one, other, legs in self.links:
            kept = ~is_barred(self.points[one], self.points[other])
            fewer.links.append((one[kept], other[kept], legs.only(kept)))
        return fewer

    def is_free(self, points: Floats) -> Flags:
        """Return whether a figure's centre may be at each of the points."""
        box = self.layout.box
        inside = ((points >= box[:2]) & (points <= box[2:])).all(axis=1)
        with self._lock:
            return np.asarray(inside & ~shapely.intersects_xy(self.solid, *points.T))

    def free_places_by(self, point: Point) -> list[Point]:
        """Return the point if it is clear of the walls. Else return places near it that are, the nearest first."""
        here = np.array([point], float)
        if self.is_free(here)[0]:
            return [point]
        reaches = np.array([0.1, 0.25, 0.5, 0.75, 1.05, 1.5, 2.2]) * self.clearance
        around = (here + reaches[:, None, None] * _COMPASS).reshape(-1, 2)
        around = around[self.is_free(around)]
        steps = lines_of(np.stack([np.broadcast_to(here, around.shape), around], axis=1))
        walled_off = self.layout.wall_tree.query(steps, "intersects")[0]
        return [(x, y) for x, y in np.delete(around, walled_off, axis=0).tolist()]

    def may_lead_to(self, points: Floats) -> Flags:
        """Return a row for each free point, that marks the corners at which a shortest route to it may turn last.

        It rules out most, and leaves the rest to `is_clear`.
        """
        columns = np.vstack([points.T, np.ones(len(points))])
        # A point against a foe's base can be inside the polygon round it, and then grazes none of its corners.
        is_close = abs(vectors(self.points)[:, None] - vectors(points)) < CLOSE
        return np.asarray(((is_close | _grazes(self._sides_as_lines, columns)) & _is_lit(self._shadows, columns)).T)

    def is_clear(self, starts: Floats, ends: Floats) -> Flags:
        """Return whether each leg keeps out of the solid ground."""
        (left, top, right, bottom), lows, highs = self._bounds, np.minimum(starts, ends), np.maximum(starts, ends)
        meets = (lows[:, 0] <= right) & (highs[:, 0] >= left) & (lows[:, 1] <= bottom) & (highs[:, 1] >= top)
        with self._lock:
            meets[meets] = shapely.intersects(self.solid, lines_of(np.stack([starts[meets], ends[meets]], axis=1)))
        return np.asarray(~meets)

    def _add(self, points: Floats, sides: Floats) -> None:
        """Add those of the corners that are free, and their legs to every other. It changes no array in place."""
        free, first = self.is_free(points), len(self.points)
        if not free.any():
            return
        self.points, self.sides = np.concatenate([self.points, points[free]]), np.concatenate([self.sides, sides[free]])
        self._shadows = np.concatenate([self._shadows, self._shadows_from(points[free])])
        self._sides_as_lines = _as_lines(self.points[:, None], self.sides)
        columns, batch = (
            np.vstack([self.points.T, np.ones(len(self.points))]),
            PAIRS_AT_ONCE // 4 // len(self.points) + 4,
        )
        pairs = [self._pairs(slice(at, at + batch), columns) for at in range(first, len(self.points), batch)]
        one, other = np.concatenate(pairs, axis=1)
        if self._is_barred:
            clear = ~self._is_barred(self.points[one], self.points[other])
            one, other = one[clear], other[clear]
        clear = self.is_clear(self.points[one], self.points[other])
        one, other = one[clear], other[clear]
        self.links = [*self.links, (one, other, legs_between(self.layout, self.points[one], self.points[other]))]

    def _pairs(self, corners: slice, columns: Floats) -> NDArray[np.int32]:
        """Return a row of these corners over one of earlier ones, where a leg grazes both and meets no near wall.

        `columns` holds every corner as x, y and 1.
        """
        sides, shadows, earlier = self._sides_as_lines, self._shadows, slice(corners.stop)
        # On a large board the few widest shadows rule out nearly all, so the dearer tests get little to do.
        is_lit = _is_lit(shadows[corners, :, :WIDEST_SHADOWS], columns[:, earlier])
        others = np.flatnonzero(is_lit.any(axis=0))
        may = is_lit[:, others] & (others < np.arange(len(sides))[corners, None])
        may &= _grazes(sides[corners], columns[:, others]) & _grazes(sides[others], columns[:, corners]).T
        may &= _is_lit(shadows[corners, :, WIDEST_SHADOWS:], columns[:, others])
        others, may = others[may.any(axis=0)], may[:, may.any(axis=0)]
        one, other = np.nonzero(may & _is_lit(shadows[others], columns[:, corners]).T)
        return np.array([one + corners.start, others[other]], np.int32)

    def _shadows_from(self, points: Floats) -> Floats:
        """Return the three lines (a, b, c) round each of a point's widest shadows. Inside, ax + by + c > 0."""
        count = min(NEAR_WALLS, len(self.layout.walls))
        if not (count and len(points)):
            return np.zeros((len(points), 3, min(count, SHADOWS), 3))
        walls = self.layout.walls[self._wall_middles.query(points, range(1, count + 1))[1]]
        rays = (walls - points[:, None, None]) @ np.array([1, 1j])
        widest_first = np.argsort(-abs(np.angle(rays[..., 0] * rays[..., 1].conj())))[:, :SHADOWS]
        walls = np.take_along_axis(walls, widest_first[..., None, None], axis=1)
        eye, first, second = np.broadcast_to(points[:, None], walls[:, :, 0].shape), walls[:, :, 0], walls[:, :, 1]
        starts, ends = np.stack([eye, second, second], axis=1), np.stack([first, eye, first], axis=1)
        lines = _as_lines(starts, ends - starts)
        return np.asarray(lines * np.sign(cross(first - eye, second - eye))[:, None, :, None])


def corners_of(rings: Sequence[Floats]) -> tuple[Floats, Floats]:
    """Return the outer corners of obstacles that are outlined as by `rings_of`, and the sides of each."""
    if not rings:
        return np.zeros((0, 2)), np.zeros((0, 2, 2))
    points = np.concatenate([ring[:-1] for ring in rings])
    back = _unit(np.concatenate([ring[np.arange(-1, len(ring) - 2) % (len(ring) - 1)] for ring in rings]) - points)
    on = _unit(np.concatenate([ring[1:] for ring in rings]) - points)
    outer = cross(on, back) > 1e-9
    outwards = _unit((on - back)[:, ::-1] * (1, -1))
    return (points + outwards * NUDGE)[outer], np.stack([back, on], axis=1)[outer]


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.hypot(*vectors.T), 1e-12)[:, None])


def _as_lines(points: Floats, ways: Floats) -> Floats:
    """Return the line (a, b, c) through each point. To one side of it, ax + by + c > 0."""
    return np.stack([-ways[..., 1], ways[..., 0], cross(points, ways)], axis=-1)


def _grazes(sides: Floats, columns: Floats) -> Flags:
    """Return whether the line from each corner to each point leaves both of the corner's sides on one hand.

    No other is part of a route. The sides are as `_as_lines` gives them, and the points are columns of x, y and 1.
    """
    one, other = sides[:, 0] @ columns, sides[:, 1] @ columns
    return np.asarray((one * other >= 0) | (np.minimum(np.abs(one), np.abs(other)) < ALIGNED))


def _is_lit(shadows: Floats, columns: Floats) -> Flags:
    """Return a row for each corner, that marks the points which are in none of its shadows."""
    inside = (shadows.reshape(-1, 3) @ columns > 0).reshape(*shadows.shape[:3], columns.shape[1])
    return np.asarray(~(inside[:, 0] & inside[:, 1] & inside[:, 2]).any(axis=1))


def _round_gates(layout: Layout) -> Floats:
    """Return places around each end of a gate that meets no wall, by which a route can go round it."""
    ends = np.unique(layout.gates.reshape(-1, 2), axis=0)
    at_walls = layout.wall_tree.query(shapely.points(ends), "dwithin", 0.1)[0]
    return np.asarray(np.delete(ends, at_walls, axis=0)[:, None] + _COMPASS[1::4] * 0.1).reshape(-1, 2)


def _round_grounds(layout: Layout) -> Floats:
    """Return places along the edge of costly ground, where a route can skirt it, or bend to cross it."""
    spacing = max(sum(area.length for area in layout.grounds.values()) * 1.5 / MAX_GROUND_POINTS, 0.5)
    outlines = [
        area.buffer(spacing / 12, join_style="mitre").simplify(spacing / 16).segmentize(spacing)
        for area in layout.grounds.values()
    ]
    points = np.unique(shapely.get_coordinates(outlines), axis=0)
    return np.asarray(points[:: len(points) // (MAX_GROUND_POINTS * 3 // 2) + 1])
