"""The outline of what can be seen from a point, among segments that do not cross one another.

The directions of the segments' ends divide the circle into wedges, and in each wedge one segment is the nearest.
Only the closest segments are looked at first, since they hide nearly all the others.
"""

from math import tau
from typing import NamedTuple

import numpy as np

from rules.board.vectors import Floats, Indexes, Vectors, cross, ranges, spans

FIRST_BATCH = 48  # segments; each later batch is four times the last
SLIVER = 1e-4  # radians; a narrower wedge is a line that grazes two corners, and shows nothing
FAR = 4096  # inches to the frame that closes the outline where nothing else does
FRAME = FAR * np.array([[1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j], [-1 + 1j, -1 - 1j, 1 - 1j, 1 + 1j]])


class Wedges(NamedTuple):
    """The circle divided at `angles`. Each wedge runs from its angle to the next."""

    angles: Floats
    nearest: Indexes  # the segment that closes each
    corners: Vectors  # two rows: where its first side and its second meet that segment


def outline_from(eye: complex, segments: Vectors, reach: float) -> Vectors:
    """Return the corners of the outline, which is right as far as `reach`.

    `segments` has a row of starts and a row of ends. The eye must not be exactly on one.
    """
    segments = segments - eye
    steps = segments[1] - segments[0]
    gaps = abs(segments[0] - steps * np.minimum(np.maximum((segments[0] / steps).real, -1), 0))
    waiting, batch = (gaps < reach).nonzero()[0], FIRST_BATCH
    closing = FRAME
    while True:
        if len(waiting) > 2 * batch:
            waiting = waiting[gaps[waiting].argpartition(batch)]
        else:
            batch = len(waiting)
        closing = np.concatenate([closing, segments.take(waiting[:batch], axis=1)], axis=1)
        wedges = _wedges(closing)
        waiting = _unhidden(wedges, segments, gaps, waiting[batch:])
        if not len(waiting):
            return _corners(wedges) + eye
        closing, batch = closing.take(np.unique(wedges.nearest), axis=1), batch * 4


def _wedges(segments: Vectors) -> Wedges:
    begins, ends = spans(segments)
    angles = np.unique(np.concatenate([begins, ends]))
    count, firsts = len(angles), angles.searchsorted(begins)
    segment, wedge = ranges(firsts, (angles.searchsorted(ends) - firsts) % count)
    wedge %= count
    sides = np.exp(1j * np.concatenate([angles, angles[:1]]))
    steps = segments[1] - segments[0]
    moments = cross(segments[0], steps)
    with np.errstate(divide="ignore", invalid="ignore"):
        depths = abs(moments[segment] / cross((sides[:-1] + sides[1:])[wedge], steps[segment]))
        least = np.full(count, np.inf)
        np.fmin.at(least, wedge, depths)
        is_nearest = depths == least[wedge]
        nearest = np.zeros(count, np.intp)
        nearest[wedge[is_nearest]] = segment[is_nearest]
        both = np.array([sides[:-1], sides[1:]])
        return Wedges(angles, nearest, both * np.fmin(abs(moments[nearest] / cross(both, steps[nearest])), 2 * FAR))


def _unhidden(wedges: Wedges, segments: Vectors, gaps: Floats, waiting: Indexes) -> Indexes:
    """Return those of the waiting segments that may come nearer than the far end of a wedge that they are in."""
    depths = abs(wedges.corners).max(axis=0)
    waiting = waiting[gaps[waiting] < depths.max()]
    if not len(waiting):
        return np.asarray(waiting)
    begins, ends = spans(segments.take(waiting, axis=1))
    firsts, count = wedges.angles.searchsorted(begins, "right") - 1, len(depths)
    which, wedge = ranges(firsts, (wedges.angles.searchsorted(ends, "right") - 1 - firsts) % count + 1)
    may_show = np.zeros(len(waiting), bool)
    may_show[which[gaps[waiting][which] < depths[wedge % count]]] = True
    shown: Indexes = waiting[may_show]
    return shown


def _corners(wedges: Wedges) -> Vectors:
    """Return the two corners of each run of wedges that one segment closes."""
    nearest = wedges.nearest
    firsts = (nearest != np.concatenate([nearest[-1:], nearest[:-1]])).nonzero()[0]
    nexts = np.concatenate([firsts[1:], firsts[:1]])
    is_wide = (wedges.angles[nexts] - wedges.angles[firsts]) % tau > SLIVER
    return np.array([wedges.corners[0][firsts[is_wide]], wedges.corners[1][nexts[is_wide] - 1]]).T.ravel()
