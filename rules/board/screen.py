"""The barriers that stand in the way of one thing, such as sight, and what gets past them."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from hashlib import blake2b
from math import inf

import numpy as np
import shapely

from rules.board.geometry import HAIR, Point, Segment
from rules.board.identity import cached_weakly
from rules.board.joining import Lines
from rules.board.outline import outline_from
from rules.board.shapes import Area, holds_each, mended, polygons_of
from rules.board.vectors import Flags, Floats, Indexes, Vectors, coordinates, cross, nearest_points, vectors

# Every point is moved this little, so that one which is exactly on a wall is on one side of it, and sees only that.
NUDGE = 8.3e-6 + 5.57e-6j
OVERLAP = 1e-4  # inches added to each end of a segment, so that no line slips through a joint
OVERLAP_AN_INCH = 1e-3  # but no more for each inch from the line's end, or one at a wall's very end would be behind it
AT_ONCE = 8000  # pairs of a path and a segment that are worth testing without sorting them first
NEAREST_FIRST = 40  # segments

Terraces = Sequence[tuple[float, Area]]  # each height, from the lowest, and the ground that is at least so high


class Screen:
    """Some of a board's barriers. `mask` says which of `Barriers.ends` they are.

    One with a top is no obstacle between two points when either is on ground at least as high.
    """

    def __init__(self, lines: Lines, mask: Flags, tops: Floats, ids: Sequence[str], terraces: Terraces) -> None:
        self.mask, self.is_empty = mask, not mask.any()
        self._lines, self._tops, self._ids, self._terraces = lines.only(mask), tops[mask], ids, terraces
        self._segments = np.array([self._lines.starts, self._lines.ends])
        self._starts, self._steps = self._lines.starts - NUDGE, self._lines.ends - self._lines.starts
        self._lengths = abs(self._steps)

    @cached_property
    def digest(self) -> bytes:
        """Equal for screens that let the same past."""
        terraces = repr([(height, ground.wkb) for height, ground in self._terraces]).encode()
        return blake2b(self._segments.tobytes() + self._tops.tobytes() + terraces, digest_size=16).digest()

    def heights(self, points: Vectors) -> Floats:
        """Return the height of the ground at each point."""
        found = np.zeros(points.shape)
        for height, ground in self._terraces:
            found[holds_each(ground, points + NUDGE)] = height
        return found

    def height_at(self, point: Point) -> float:
        return _height_at(self, point) if self._terraces else 0

    def around(self, point: Point, reach: float) -> "Screen":
        """Return the barriers near a point, without their ids.

        It is the same object while they stay the same, so what is worked out from it outlasts a change elsewhere.
        """
        (left, top), (right, bottom), (x, y) = *self._boxes, point
        near = np.flatnonzero((left < x + reach) & (right > x - reach) & (top < y + reach) & (bottom > y - reach))
        return _screen_of(self._segments[:, near].tobytes(), self._tops[near].tobytes(), tuple(self._terraces))

    @cached_property
    def _boxes(self) -> tuple[Floats, Floats]:
        """The top left and the bottom right of each segment, as a row of x over a row of y."""
        both = np.array([self._segments.real, self._segments.imag])
        return both.min(axis=1), both.max(axis=1)

    def hits(self, path: Segment) -> list[tuple[float, str]]:
        """Return how far along a path, from 0 to 1, it meets each barrier, with the drawing's id. Nearest first."""
        return [] if self.is_empty else _hits(self, path)

    def first(self, path: Segment) -> str:
        """Return the id of the first drawing across a path, or ""."""
        return next((feature_id for _, feature_id in self.hits(path)), "")

    def crosses(self, starts: Vectors, ends: Vectors) -> Flags:
        """Return whether a barrier lies across each of many paths."""
        found = np.zeros(len(ends), bool)
        if self.is_empty or not len(ends):
            return found
        levels = np.maximum(self.heights(starts), self.heights(ends))
        if len(ends) * len(self._tops) <= AT_ONCE:
            return self._any_across(starts, ends, levels, slice(None))
        if len(set(ends.tolist())) < len(set(starts.tolist())):  # a barrier is across a path from either end alike
            starts, ends = ends, starts
        order = starts.argsort()
        for group in np.split(order, np.flatnonzero(np.diff(starts[order])) + 1):
            found[group] = self._crosses_from(starts[group[:1]], ends[group], levels[group])
        return found

    def _crosses_from(self, start: Vectors, ends: Vectors, levels: Floats) -> Flags:
        """Test paths from one point against the nearest barriers, and only those that get past against the next."""
        gaps = abs(nearest_points(self._lines.starts, self._lines.ends, start) - start) - 2 * OVERLAP
        lengths, found = abs(ends - start), np.zeros(len(ends), bool)
        clear, waiting, batch = np.arange(len(ends)), np.arange(len(gaps)), NEAREST_FIRST
        while len(clear) and len(waiting := waiting[gaps[waiting] <= lengths[clear].max()]):
            if len(waiting) > batch:
                waiting = waiting[gaps[waiting].argpartition(batch)]
            found[clear] = self._any_across(start, ends[clear], levels[clear], waiting[:batch])
            clear, waiting, batch = clear[~found[clear]], waiting[batch:], batch * 4
        return found

    def _any_across(self, starts: Vectors, ends: Vectors, levels: Floats, chosen: Indexes | slice) -> Flags:
        is_met = self._meetings(starts[:, None], ends[:, None], chosen)[0]
        return np.asarray((is_met & (self._tops[chosen] > levels[:, None])).any(axis=1))

    def _meetings(self, starts: Vectors, ends: Vectors, chosen: Indexes | slice) -> tuple[Flags, Floats]:
        """Return whether each path meets each of the chosen segments, and how far along the path."""
        paths, steps, apart = ends - starts, self._steps[chosen], self._starts[chosen] - starts
        turn = cross(paths, steps)
        turn[turn == 0] = np.nan
        along_path, along_segment = cross(apart, steps) / turn, cross(apart, paths) / turn
        from_its_end = (0.5 - abs(along_path - 0.5)) * abs(paths)
        past_segment = (abs(along_segment - 0.5) - 0.5) * self._lengths[chosen]
        return (from_its_end >= 0) & (past_segment <= np.minimum(from_its_end * OVERLAP_AN_INCH, OVERLAP)), along_path

    def outline(self, point: Point, reach: float = inf, level: float = 0) -> Floats:
        """Return the corners of what the barriers above a level leave open to a point, as far as `reach` at least."""
        segments = self._segments[:, self._tops > level] if level else self._segments
        return coordinates(outline_from(complex(*point) + NUDGE, segments, reach))

    def field(self, point: Point, reach: float = inf) -> Area:
        """Return the ground that is open to a point, as far as `reach` at least. It runs beyond the board's edges."""
        return _field(self, point, reach)


@lru_cache(1024)
def _screen_of(segments: bytes, tops: bytes, terraces: Terraces) -> Screen:
    starts, ends = np.frombuffer(segments, complex).reshape(2, -1)
    lines = Lines(starts, ends, np.zeros(len(starts), np.intp))
    return Screen(lines, np.ones(len(starts), bool), np.frombuffer(tops), [""], terraces)


@cached_weakly(1024)
def _height_at(screen: Screen, point: Point) -> float:
    return float(screen.heights(vectors([point]))[0])


@cached_weakly(16384)
def _hits(screen: Screen, path: Segment) -> list[tuple[float, str]]:
    ends = vectors(path)
    is_met, shares = screen._meetings(ends[:1], ends[1:], slice(None))
    met = is_met.nonzero()[0]
    if len(met) and screen._terraces:
        met = met[screen._tops[met] > screen.heights(ends).max()]
    return sorted(zip(shares[met].tolist(), [screen._ids[each] for each in screen._lines.owners[met]], strict=True))


@cached_weakly(1024)
def _field(screen: Screen, point: Point, reach: float) -> Area:
    def open_above(level: float) -> Area:
        # A corner in the middle of a straight wall would show where a secret door ends.
        return mended(shapely.Polygon(screen.outline(point, reach, level)).simplify(HAIR, preserve_topology=False))

    own = screen.height_at(point)
    found = open_above(own)
    for height, ground in screen._terraces:
        if height > own:
            found = polygons_of(found.union(polygons_of(open_above(height).intersection(ground))))
    return found
