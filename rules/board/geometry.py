"""Points, segments and polygons. X runs to the right and y down the table."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import cos, dist, sin, tau

Point = tuple[float, float]
Segment = tuple[Point, Point]
Polygon = Sequence[Point]
Box = tuple[float, float, float, float]  # left, top, right, bottom

HAIR = 1e-6  # less than this is the error of floating-point arithmetic
FLUSH = 0.02  # what rounding can put between a line and a point that was laid on it


def inches(one: Point, other: Point) -> float:
    """Return the distance between two points, to a tenth.

    That is how a ruler is read, and so the number shown is the number that the rules use.
    """
    return round(dist(one, other), 1)


def along(start: Point, end: Point, share: float) -> Point:
    """Return the point that is this share of the way from start to end."""
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def towards(start: Point, end: Point, length: float) -> Point:
    """Return the point that is this far from the start, in the direction of the end."""
    whole = dist(start, end)
    return along(start, end, length / whole) if whole else (start[0] + length, start[1])


def rounded(point: Point) -> Point:
    """Round a point to hundredths. Adding 0.0 turns a negative zero into zero."""
    return round(point[0], 2) + 0.0, round(point[1], 2) + 0.0


def edges(polygon: Polygon) -> Iterator[Segment]:
    return pairwise((*polygon, polygon[0]))


def area(polygon: Polygon) -> float:
    return abs(sum(a[0] * b[1] - b[0] * a[1] for a, b in edges(polygon))) / 2 if polygon else 0


def contains(polygon: Polygon, point: Point) -> bool:
    """Return whether a point is inside a polygon, by counting the edges that a ray from it crosses."""
    x, y = point
    crossed = sum(
        (a[1] > y) != (b[1] > y) and x < a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1]) for a, b in edges(polygon)
    )
    return crossed % 2 == 1


def nearest(segment: Segment, point: Point) -> Point:
    """Return the point of a segment that is nearest to another point."""
    a, b = segment
    square = dist(a, b) ** 2
    share = ((point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1])) / square if square else 0
    return along(a, b, min(max(share, 0), 1))


def crossing(path: Segment, other: Segment) -> float | None:
    """Return how far along the path, from 0 to 1, it meets the other segment, or None if it does not."""
    (a, b), (c, d) = path, other
    px, py, ox, oy = b[0] - a[0], b[1] - a[1], d[0] - c[0], d[1] - c[1]
    if abs(turn := px * oy - py * ox) < HAIR:
        return None
    share = ((c[0] - a[0]) * oy - (c[1] - a[1]) * ox) / turn
    theirs = ((c[0] - a[0]) * py - (c[1] - a[1]) * px) / turn
    return share if -HAIR <= share <= 1 + HAIR and -HAIR <= theirs <= 1 + HAIR else None


def lies_along(segment: Segment, other: Segment, slack: float = FLUSH) -> bool:
    """Return whether both ends of a segment are on the other one."""
    return all(dist(nearest(other, end), end) <= slack for end in segment)


def stretches(path: Segment, polygons: Iterable[Polygon]) -> Iterator[Segment]:
    """Yield the pieces of a path, cut wherever it passes into or out of one of the polygons."""
    cuts = {share for each in polygons for edge in edges(each) if (share := crossing(path, edge)) is not None}
    for start, end in pairwise(sorted(cuts | {0.0, 1.0})):
        if end - start > HAIR:
            yield along(*path, start), along(*path, end)


def box_of(points: Polygon) -> Box:
    """Return the smallest box that holds the points."""
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def corners(box: Box) -> tuple[Point, ...]:
    left, top, right, bottom = box
    return (left, top), (right, top), (right, bottom), (left, bottom)


def circle(centre: Point, across: float, sides: int = 48) -> tuple[Point, ...]:
    """Return a polygon that stands for a circle with the diameter `across`."""
    turns = (tau * each / sides for each in range(sides))
    return tuple((centre[0] + cos(turn) * across / 2, centre[1] + sin(turn) * across / 2) for turn in turns)


def beam(start: Point, end: Point, near: float, far: float) -> tuple[Point, ...]:
    """Return a strip that is `near` wide at its start and `far` at its end."""
    ahead = towards(start, end, 0.5)
    x, y = start[1] - ahead[1], ahead[0] - start[0]
    sides = ((start, near), (end, far), (end, -far), (start, -near))
    return tuple((point[0] + x * width, point[1] + y * width) for point, width in sides)
