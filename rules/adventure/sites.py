"""A place as the rules know it: where it is on the board."""

from functools import lru_cache
from math import dist

import shapely
from msgspec import Struct

from rules.board.geometry import Point, box_of, rounded
from rules.board.paths import Path
from rules.board.shapes import area_within, holds

PIN_REACH = 2.0  # inches about a pin that count as its place, if that has no outline


class Site(Struct, frozen=True, omit_defaults=True):
    """A place's name and ground. It may have a pin, an outline, both or neither."""

    name: str
    pin: Point | None = None
    outline: tuple[Point, ...] = ()

    @property
    def middle(self) -> Point | None:
        """Where figures are put, and what must be seen of it: its pin, or else a point inside its outline."""
        if self.pin or not self.outline or _area(self.outline).is_empty:
            return self.pin
        inside = _area(self.outline).representative_point()
        return rounded((inside.x, inside.y))

    def holds(self, point: Point | None) -> bool:
        if point is None:
            return False
        if self.outline:
            return self._may_meet((point,)) and holds(_area(self.outline), point)
        return self.pin is not None and dist(self.pin, point) <= PIN_REACH

    def inches_to_outline(self, path: Path) -> float | None:
        """Return how far along a path it first comes into the outline from outside, or None if it never does."""
        if len(set(path)) < 2 or not self._may_meet(path):
            return None
        line = shapely.LineString(path)
        inside = [each for each in shapely.get_parts(line.intersection(_area(self.outline))) if each.length]
        starts = [min(line.project(shapely.Point(at)) for at in each.coords) for each in inside]
        if self.holds(path[0]):  # only a stretch that begins on the outline comes from outside
            edge = _area(self.outline).boundary
            starts = [each for each in starts if each > 0 and edge.distance(line.interpolate(each)) < 1e-6]
        elif not starts and self.holds(path[-1]):
            return float(line.length)
        return min(starts, default=None)

    def _may_meet(self, path: Path) -> bool:
        """Return whether the boxes about the outline and a path overlap, which rules out most places at once."""
        left, top, right, bottom = _box(self.outline)
        xs, ys = [x for x, _ in path], [y for _, y in path]
        return min(xs) <= right and max(xs) >= left and min(ys) <= bottom and max(ys) >= top


_area = lru_cache(2048)(area_within)
_box = lru_cache(2048)(box_of)
