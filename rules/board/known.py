"""Cutting walls and areas down to the part that has been explored."""

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.board.cells import CELLS_PER_INCH, Cells
from rules.board.shapes import NOWHERE, Area, polygons_of
from rules.board.state import OVERLAP, STUB

Ends = NDArray[np.float64]  # for each segment, its two points

# All in inches.
FACE = 0.09  # from a wall to a point whose cell has its centre on the same side: just over half a cell's diagonal
SLIVER = 0.07  # half the width of what a cell takes in from behind a wall
STRAIGHT = 0.004  # a corner that is no further than this out of line is no corner


def left_to_right(ends: Ends) -> Ends:
    """Return segments with their left or upper ends first, whichever way they were drawn."""
    runs = ends[:, 1] - ends[:, 0]
    backwards = (runs[:, 0] < 0) | ((runs[:, 0] == 0) & (runs[:, 1] < 0))
    return np.where(backwards[:, None, None], ends[:, ::-1], ends)


def pieces_beside(ends: Ends, ground: Cells, paint: Cells) -> tuple[NDArray[np.intp], Ends]:
    """Return `Faces.beside`, dividing only the segments that are anywhere near the ground."""
    margin = max(FACE, OVERLAP)
    near = np.flatnonzero(ground.are_near_each(ends.min(axis=1) - margin, ends.max(axis=1) + margin))
    segments, pieces = Faces(ends[near]).beside(ground, paint)
    return near[segments], pieces


class Faces:
    """Segments divided into steps of one cell, each with the points before its two faces.

    The steps are counted from the board's corner and not from a segment's end, so that where a known piece stops says
    nothing of the rest. The segments must be as `left_to_right` gives them.
    """

    def __init__(self, ends: Ends) -> None:
        self.ends = ends
        runs = self.ends[:, 1] - self.ends[:, 0]
        self.lengths = np.hypot(*runs.T)
        self.directions = runs / np.maximum(self.lengths, 1e-9)[:, None]
        offsets = (self.ends[:, 0] * self.directions).sum(axis=1)
        first = np.floor(offsets * CELLS_PER_INCH + 1e-6).astype(int)
        counts = np.maximum(np.ceil((offsets + self.lengths) * CELLS_PER_INCH - 1e-6).astype(int) - first, 0)
        # For each step: its segment, and how far along that it starts and stops.
        self.segment = np.repeat(np.arange(len(ends)), counts)
        steps = np.arange(len(self.segment)) - np.repeat(np.cumsum(counts) - counts - first, counts)
        start = steps / CELLS_PER_INCH - offsets[self.segment]
        self.start, self.stop = np.maximum(start, 0), np.minimum(start + 1 / CELLS_PER_INCH, self.lengths[self.segment])
        self.middles = self._points(self.segment, (self.start + self.stop) / 2)
        self.normals = self.directions[self.segment][:, ::-1] * (1, -1)

    def _points(self, segments: NDArray[np.intp], distances: NDArray[np.float64]) -> NDArray[np.float64]:
        points: NDArray[np.float64] = self.ends[segments, 0] + self.directions[segments] * distances[:, None]
        return points

    def beside(self, ground: Cells, paint: Cells) -> tuple[NDArray[np.intp], Ends]:
        """Return the pieces that have a face on some ground, and before them the index of each one's segment."""
        seen = np.zeros(len(self.segment), bool)
        for normals in (self.normals, -self.normals):
            near = self.middles + FACE * normals
            seen |= ground.contains_each(near)
            if paint:
                seen |= paint.contains_each(near) & ground.contains_each(self.middles + OVERLAP * normals)
        goes_on = seen[1:] & seen[:-1] & (self.segment[1:] == self.segment[:-1])
        firsts = np.flatnonzero(seen & ~np.append(False, goes_on))
        lasts = np.flatnonzero(seen & ~np.append(goes_on, False))
        segments, start, stop = self.segment[firsts], self.start[firsts], self.stop[lasts]
        kept = stop - start >= np.minimum(STUB, self.lengths[segments] - 1e-6)
        pieces = np.stack([self._points(segments, start), self._points(segments, stop)], axis=1)
        return segments[kept], pieces[kept].round(3)


def part_in(area: Area, ground: Cells) -> Area:
    """Return the part of an area that is on some ground, unless that is a mere sliver."""
    if area.is_empty:
        return NOWHERE
    left, top, right, bottom = (int(each * CELLS_PER_INCH) for each in area.bounds)
    left, top = max(left - 1, 0), max(top - 1, 0)
    nearby = Cells(ground.window(left, top, max(right - left + 2, 0), max(bottom - top + 2, 0)), left, top)
    if not nearby:
        return NOWHERE
    if nearby.area.covers(area):
        return area
    parts = shapely.get_parts(polygons_of(area.intersection(nearby.area)))
    return shapely.MultiPolygon([each for each in parts if not each.buffer(-SLIVER).is_empty])


def plain_outline(area: Area) -> Area:
    """Return an area with no points but its corners, in a fixed order.

    Sight is traced with rays towards the ends of walls, unseen ones too, and each leaves a point where it stops.
    """
    corners = polygons_of(shapely.make_valid(shapely.simplify(shapely.normalize(area), STRAIGHT)))
    return shapely.normalize(shapely.simplify(polygons_of(shapely.set_precision(corners, 0.01)), 0))
