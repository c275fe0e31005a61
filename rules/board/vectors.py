"""Arrays of points as complex numbers, x + yi. One NumPy operation then moves, measures or turns them all."""

from collections.abc import Sequence
from math import pi, tau

import numpy as np
from numpy.typing import NDArray

from rules.board.geometry import Point

Vectors = NDArray[np.complex128]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indexes = NDArray[np.intp]


def vectors(points: Sequence[Point] | Floats) -> Vectors:
    return np.ascontiguousarray(points, dtype=float).reshape(-1, 2).view(complex).ravel()


def coordinates(points: Vectors) -> Floats:
    """Return the points with a last axis of x and y, as Shapely takes them."""
    return np.stack([points.real, points.imag], axis=-1)


def cross(one: Vectors, other: Vectors) -> Floats:
    """Return the cross product, whose sign says which way `other` turns from `one`."""
    return (one.conj() * other).imag


def share_along(starts: Vectors, ends: Vectors, points: Vectors) -> Floats:
    """Return how far along each segment, from 0 to 1, it comes nearest to its point."""
    return np.minimum(np.maximum(((points - starts) / (ends - starts)).real, 0), 1)


def nearest_points(starts: Vectors, ends: Vectors, points: Vectors) -> Vectors:
    """Return the point of each segment that is nearest to its point."""
    return starts + (ends - starts) * share_along(starts, ends, points)


def spans(segments: Vectors) -> tuple[Floats, Floats]:
    """Return the angle at which each segment begins and ends, as seen from 0, going round the way that angles grow.

    `segments` has a row of starts and a row of ends.
    """
    one, other = np.arctan2(segments.imag, segments.real)
    is_forward = (other - one) % tau < pi
    return np.where(is_forward, one, other), np.where(is_forward, other, one)


def ranges(firsts: Indexes, counts: Indexes) -> tuple[Indexes, Indexes]:
    """Count up from each first number. Return which range each number is of, and the numbers."""
    which = np.arange(len(counts)).repeat(counts)
    return which, np.arange(len(which)) + (firsts + counts - counts.cumsum())[which]
