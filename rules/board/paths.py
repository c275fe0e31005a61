"""Paths: the points that a figure walks through, in straight legs from the first to the last."""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil, dist, sqrt

from rules.board.geometry import HAIR, Point, along, rounded, towards

Path = tuple[Point, ...]


def path_length(path: Path) -> float:
    return sum(map(dist, path, path[1:]))


def split(path: Path, inches: float) -> tuple[Path, Path]:
    """Return the first so many inches of a path, and the rest. Both hold the point at which it is cut."""
    for index, (start, end) in enumerate(pairwise(path)):
        if inches < dist(start, end) - HAIR:
            cut = rounded(towards(start, end, max(inches, 0)))
            return tidied((*path[: index + 1], cut)), tidied((cut, *path[index + 1 :]))
        inches -= dist(start, end)
    return path, path[-1:]


def tidied(path: Path) -> Path:
    """Return a path with no leg of no length."""
    return (path[0], *[end for start, end in pairwise(path) if start != end])


def walks_along(path: Path, step: float) -> Iterator[Path]:
    """Yield ever longer beginnings of a path, from its first point to the whole, that end at most `step` apart."""
    yield path[:1]
    for index, (start, end) in enumerate(pairwise(path), 1):
        steps = max(ceil(round(dist(start, end) / step, 6)), 1)
        for each in range(1, steps + 1):
            yield (*path[:index], rounded(along(start, end, each / steps)))


def inches_until_within(path: Path, centre: Point, radius: float) -> float | None:
    """Return how far a path goes before it is nearer than `radius` to a point, or None if it never is."""
    gone = 0.0
    for start, end in pairwise(path):
        length, away = dist(start, end), dist(start, centre)
        if away < radius:
            return gone
        if length and away < length + radius:
            ahead = (length**2 + away**2 - dist(end, centre) ** 2) / (2 * length)  # to the foot of the perpendicular
            half_chord_squared = radius**2 - (away**2 - ahead**2)
            if ahead > 0 and half_chord_squared > 0 and (entry := ahead - sqrt(half_chord_squared)) < length:
                return gone + entry
        gone += length
    return None
