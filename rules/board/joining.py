"""Making drawn lines into a network that nothing slips through: cutting doorways, closing hairlines, splitting."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.board.geometry import HAIR, Segment
from rules.board.vectors import Flags, Indexes, Vectors, coordinates, cross, nearest_points, share_along, vectors

HAIRLINE = 0.06  # inches; a gap this narrow was not meant, and is closed
DOORWAY_DEPTH = 0.2  # inches to either side of a door within which it cuts through a wall
PARALLEL = 0.3  # the greatest sine of the angle between a door and a wall that it is in
GAP = 0.5  # inches; a gap narrower than this is pointed out
# The most pairs of segments whose boxes may overlap: in all, or on a very large board for each segment.
MAX_PAIRS, MAX_NEIGHBOURS = 300_000, 30


class Lines(NamedTuple):
    """Segments, each with the number of the drawing that it belongs to."""

    starts: Vectors
    ends: Vectors
    owners: Indexes

    def only(self, chosen: Flags | Indexes) -> "Lines":
        return Lines(self.starts[chosen], self.ends[chosen], self.owners[chosen])

    def plus(self, other: "Lines") -> "Lines":
        return Lines(
            np.append(self.starts, other.starts), np.append(self.ends, other.ends), np.append(self.owners, other.owners)
        )

    def with_length(self) -> "Lines":
        """Return those whose two ends differ."""
        return self.only(abs(self.ends - self.starts) > HAIR)


def with_doorways(walls: Lines, doors: Lines) -> Lines:
    """Return the walls less the stretches that the doors lie along.

    Where a door stands a little off its wall, a jamb joins the two.
    """
    depth = DOORWAY_DEPTH + HAIR
    wall, door = _near_pairs(walls, doors, depth)
    starts, ends, hinges, latches = walls.starts[wall], walls.ends[wall], doors.starts[door], doors.ends[door]
    shares = np.sort([share_along(starts, ends, hinges), share_along(starts, ends, latches)], axis=0)
    cuts = starts + (ends - starts) * shares
    posts = nearest_points(hinges, latches, cuts)
    turn = (ends - starts) / (latches - hinges)
    is_cut = (abs(turn.imag) <= PARALLEL * abs(turn)) & (abs(cuts - posts) <= depth).all(axis=0)
    is_cut &= abs(cuts[1] - cuts[0]) > HAIR
    if not is_cut.any():
        return walls
    wall, shares, cuts, posts = wall[is_cut], shares[:, is_cut], cuts[:, is_cut].ravel(), posts[:, is_cut].ravel()
    pieces, source = _split(walls, np.tile(wall, 2), cuts)
    # A piece is in a doorway if more cuts have begun before its middle than have ended.
    middles = 2 * source + share_along(walls.starts[source], walls.ends[source], (pieces.starts + pieces.ends) / 2)
    begun, ended = (np.sort(2 * wall + each).searchsorted(middles) for each in shares)
    standing = pieces.only(begun == ended)
    is_free_end = np.isin(cuts.round(5), np.append(standing.starts, standing.ends).round(5))
    jambs = Lines(cuts, posts, walls.owners[np.tile(wall, 2)]).only(is_free_end)
    return standing.plus(jambs).with_length()


def joined(lines: Lines) -> Lines:
    """Return the lines with every hairline gap closed, and split wherever two cross."""
    lines = _with_ends_merged(lines)
    tips = _tips(lines)
    tip, line = _near_pairs(tips, lines, HAIRLINE)
    feet = nearest_points(lines.starts[line], lines.ends[line], tips.starts[tip])
    bridges = Lines(tips.starts[tip], feet, tips.owners[tip])
    lines = lines.plus(bridges.only(abs(feet - bridges.starts) <= HAIRLINE).with_length())

    one, other = _near_pairs(lines, lines, 0)
    steps = lines.ends - lines.starts
    apart, turn = lines.starts[other] - lines.starts[one], cross(steps[one], steps[other])
    turn[abs(turn) < HAIR**2] = np.nan
    mine, theirs = cross(apart, steps[other]) / turn, cross(apart, steps[one]) / turn
    crossed = (mine > HAIR) & (mine < 1 - HAIR) & (theirs > HAIR) & (theirs < 1 - HAIR)
    return _split(lines, one[crossed], (lines.starts[one] + steps[one] * mine)[crossed])[0]


def gaps_in(lines: Lines) -> Lines:
    """Return a segment from each loose end to whatever it just fails to meet."""
    points, behind = np.append(lines.starts, lines.ends), np.append(lines.ends, lines.starts)
    own = np.tile(np.arange(len(lines.starts)), 2)
    tip, line = _near_pairs(Lines(points, points, own), lines, GAP)
    tip, line = tip[own[tip] != line], line[own[tip] != line]
    feet = nearest_points(lines.starts[line], lines.ends[line], points[tip])
    widths = abs(feet - points[tip])
    is_loose = ~np.isin(tip, tip[widths <= HAIR])
    # What lies back along the wall is only the rest of the same wall.
    is_ahead = ((feet - points[tip]) / (points - behind)[tip]).real * abs(points - behind)[tip] > -widths / 3
    found = np.flatnonzero(is_loose & is_ahead & (widths < GAP))
    found = found[widths[found].argsort(kind="stable")]
    found = found[np.unique(tip[found], return_index=True)[1]]
    # Two loose ends that face each other are one gap.
    found = found[np.unique((points[tip[found]] + feet[found]).round(4), return_index=True)[1]]
    return Lines(points[tip[found]], feet[found], lines.owners[own[tip[found]]])


def _tips(lines: Lines) -> Lines:
    """Return each point at which lines end, once, in the order in which they were drawn."""
    points = np.column_stack([lines.starts, lines.ends]).ravel()
    first = np.sort(np.unique(points, return_index=True)[1])
    return Lines(points[first], points[first], lines.owners[first // 2])


def _with_ends_merged(lines: Lines) -> Lines:
    """Move each end that is within a hairline of an earlier one on to it."""
    tips = _tips(lines)
    points = tips.starts
    one, other = _near_pairs(tips, tips, HAIRLINE)
    close = (one < other) & (abs(points[one] - points[other]) <= HAIRLINE)
    goes_to = list(range(len(points)))
    for earlier, later in sorted(zip(one[close].tolist(), other[close].tolist(), strict=True)):
        # One that has moved draws no other after it, or a finely drawn curve would shrink to a point.
        if goes_to[earlier] == earlier and goes_to[later] == later:
            goes_to[later] = earlier
    order = points.argsort()
    starts, ends = (points[goes_to][order[points[order].searchsorted(each)]] for each in (lines.starts, lines.ends))
    return Lines(starts, ends, lines.owners).with_length()


def _split(lines: Lines, which: Indexes, at: Vectors) -> tuple[Lines, Indexes]:
    """Split the lines with these indexes at these points. Return the pieces, and the line that each came from."""
    every = np.arange(len(lines.starts))
    source, points = np.concatenate([every, which, every]), np.concatenate([lines.starts, at, lines.ends])
    from_start, from_end = abs(at - lines.starts[which]), abs(at - lines.ends[which])
    order = np.lexsort((abs(points - lines.starts[source]), source))
    # A cut at the very end is left out, so that the end stays exactly where its neighbour's is.
    order = order[~np.isin(order, len(every) + np.flatnonzero(np.minimum(from_start, from_end) <= HAIR))]
    source, points = source[order], points[order]
    is_piece = (source[:-1] == source[1:]) & (abs(points[1:] - points[:-1]) > HAIR**2)
    source = source[:-1][is_piece]
    return Lines(points[:-1][is_piece], points[1:][is_piece], lines.owners[source]), source


def is_tangled(segments: Sequence[Segment]) -> bool:
    """Return whether so many segments lie across one another that joining them would take too long."""
    most = max(MAX_PAIRS, MAX_NEIGHBOURS * len(segments))
    if len(segments) ** 2 <= most:
        return False
    points = vectors([point for segment in segments for point in segment])
    lines = Lines(points[::2], points[1::2], np.arange(len(segments)))
    boxes, tree = _boxes(lines, HAIRLINE), shapely.STRtree(_boxes(lines, 0))
    # A few at a time, since all the pairs at once might not fit in memory.
    counts = (tree.query(boxes[first : first + 100]).shape[1] for first in range(0, len(boxes), 100))
    return any(total > most for total in accumulate(counts))


def _near_pairs(these: Lines, those: Lines, margin: float) -> tuple[Indexes, Indexes]:
    """Return the indexes of the pairs whose boxes come within a margin of each other."""
    one, other = shapely.STRtree(_boxes(those, 0)).query(_boxes(these, margin))
    return one, other


def _boxes(lines: Lines, margin: float) -> NDArray[np.object_]:
    """Return the diagonal of the box around each line, which is all that a tree looks at."""
    ends = coordinates(np.column_stack([lines.starts, lines.ends]))
    return np.asarray(shapely.linestrings(np.stack([ends.min(axis=1) - margin, ends.max(axis=1) + margin], axis=1)))
