"""Pieces of the board as Shapely shapes."""

import threading
from collections.abc import Sequence
from itertools import pairwise
from math import dist

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from rules.board.geometry import HAIR, Point, Polygon, Segment
from rules.board.identity import cached_by_identity
from rules.board.vectors import Flags, Floats, Vectors

Area = BaseGeometry  # a polygon or several, perhaps with holes, or nothing
NOWHERE: Area = shapely.Polygon()
QUARTER_CIRCLE_SIDES = 16
# Testing points makes Shapely build an index inside the shape, which is not safe if another thread shares the shape.
_INDEXING = threading.Lock()


def area_within(outline: Polygon) -> Area:
    """Return what an outline encloses. It may cross or touch itself."""
    return mended(shapely.Polygon(outline))


def mended(polygon: BaseGeometry) -> Area:
    """Return a polygon in a form that Shapely can unite and cut."""
    return polygon if polygon.is_valid else polygons_of(shapely.make_valid(polygon))


def polygons_of(shape: BaseGeometry) -> Area:
    """Return a shape without the stray lines and points that cutting leaves where two edges touch."""
    if isinstance(shape, shapely.Polygon | shapely.MultiPolygon):
        return shape
    parts = shapely.get_parts(shapely.get_parts(shape))
    return shapely.MultiPolygon([each for each in parts if isinstance(each, shapely.Polygon)])


def union_of(areas: Sequence[Area]) -> Area:
    return areas[0] if len(areas) == 1 else polygons_of(shapely.union_all(areas))


def holds(area: Area, point: Point) -> bool:
    """Return whether a point is inside an area, and not on its edge."""
    with _INDEXING:
        return bool(shapely.contains_xy(area, *point))


def holds_each(area: Area, points: Vectors) -> Flags:
    """Return `holds` for each of an array of points."""
    with _INDEXING:
        return np.asarray(shapely.contains_xy(area, points.real, points.imag))


def sides_of(area: Area) -> tuple[Floats, Floats]:
    """Return the start and the end of each side of an area, with those of its holes."""
    points, ring = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(polygons_of(area))), return_index=True)
    is_side = ring[:-1] == ring[1:]
    return points[:-1][is_side], points[1:][is_side]


def disc(centre: Point, radius: float) -> Area:
    return shapely.Point(centre).buffer(radius, quad_segs=QUARTER_CIRCLE_SIDES)


@cached_by_identity(32)
def interior(area: Area) -> Area:
    """Return an area less its very edge, so that a line along the edge does not count as inside."""
    return area.buffer(-HAIR, join_style="mitre")


def segments_outside(segments: Sequence[Segment], area: Area) -> list[Segment]:
    """Return what is left of the segments when an area is cut away. One along the area's edge is kept."""
    if area is NOWHERE or not segments:
        return list(segments)
    inside, kept = interior(area), []
    for segment in segments:
        line = shapely.LineString(segment)
        if not line.intersects(inside):
            kept.append(segment)
            continue
        for part in shapely.get_parts(line.difference(inside)):
            points = [(round(x, 4), round(y, 4)) for x, y in part.coords]
            kept += [each for each in pairwise(points) if dist(*each) > HAIR]
    return kept
