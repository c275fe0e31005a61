"""Which ground lies in rooms, so that a board with no picture can be drawn with floors. The rules never ask.

A player's floors are guessed from the walls and the ground that they know, so they tell nothing of the rest.
"""

from functools import lru_cache
from math import ceil
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.board.cells import CELLS_PER_INCH, Bits, Cells
from rules.board.identity import cached_on_first
from rules.board.state import Board
from rules.board.vectors import Flags, Indexes, Vectors, coordinates, cross, ranges, vectors
from rules.interface.board import BoardRules

# All in inches.
ARCH = 3.1  # two loose ends this near each other are an archway, and what lies behind it is still a room
STEP = 0.1  # between the points that stand for a wall. It is less than a cell, so that they leave no gap
BESIDE, BEFORE_A_DOOR = 0.2, 0.35  # how far from a wall its space is looked for. A door may stand a little off its wall
OPEN_COUNTRY = 24  # of a space's edge with the unknown, beyond twice its walls, past which it is taken to be outdoors


@cached_on_first()
def floors_of(board: Board, board_rules: BoardRules, rules: Any, explored: Cells | None = None, /) -> Cells:
    """Return the ground that walls, doors and windows enclose or, if only some is `explored`, seem to."""
    kinds = board_rules.kinds_by_key(rules)
    lines = [line for line in board.lines if kinds[line.kind].is_built]
    ends = vectors([point for line in lines for segment in line.segments for point in segment])
    in_wall = bytes([kinds[line.kind].in_wall for line in lines for _ in line.points[1:]])
    size = ceil(board.width * CELLS_PER_INCH - 0.5), ceil(board.height * CELLS_PER_INCH - 0.5)
    return _rooms(ends.tobytes(), in_wall, size, explored, board.dark and board.sight)


@lru_cache(16)
def _rooms(ends: bytes, in_wall: bytes, size: tuple[int, int], explored: Cells | None, is_dark: bool) -> Cells:
    """The arrays come as bytes, so that a change to anything but the walls finds the result kept."""
    if not ends or explored == Cells():
        return Cells()
    walls = np.frombuffer(ends, complex).reshape(-1, 2)
    archways = _archways(walls)
    is_way_in = np.append(np.frombuffer(in_wall, bool), np.ones(len(archways), bool))
    return Spaces(np.concatenate([walls, archways]), is_way_in, size, explored).rooms(is_dark=is_dark)


class Spaces:
    """The known ground as cells, divided by walls into numbered spaces. Walls and the unknown have the number 0."""

    def __init__(self, walls: Vectors, is_way_in: Flags, size: tuple[int, int], explored: Cells | None) -> None:
        from scipy.ndimage import label  # not at the top, since it is slow to load

        # The box has a margin of one cell, which is unknown or off the board.
        box = (0, 0, *size) if explored is None else (explored.left, explored.top, explored.columns, explored.rows)
        self.left, self.top, self.size = box[0] - 1, box[1] - 1, size
        self.known = np.pad(np.ones(size[::-1], bool) if explored is None else explored.bits, 1)
        # Points along the walls, each with the direction that is square to its wall.
        runs = walls[:, 1] - walls[:, 0]
        steps = np.maximum(np.ceil(abs(runs) / STEP).astype(np.intp), 1)
        wall, step = ranges(np.zeros(len(steps), np.intp), steps + 1)
        self.points = walls[wall, 0] + (runs / steps)[wall] * step
        self.across, self.is_way_in = 1j * np.exp(1j * np.angle(runs))[wall], is_way_in[wall]
        self.wall_cells, self.is_wall = self._cells_at(self.points), np.zeros(self.known.shape, bool)
        self.is_wall.put(self.wall_cells, True)
        self.numbers, highest = label(self.known & ~self.is_wall)
        self.count = highest + 1

    def _cells_at(self, points: Vectors) -> Indexes:
        """Return the index of each point's cell in the flattened box. A wall along the board's edge is on the board."""
        rows, columns = self.known.shape
        column = np.floor(points.real * CELLS_PER_INCH).clip(0, self.size[0] - 1) - self.left
        row = np.floor(points.imag * CELLS_PER_INCH).clip(0, self.size[1] - 1) - self.top
        return np.asarray(row.clip(0, rows - 1) * columns + column.clip(0, columns - 1), np.intp)

    def _tally(self, numbers: NDArray[np.signedinteger[Any]]) -> Indexes:
        return np.bincount(numbers.ravel(), minlength=self.count)

    def rooms(self, *, is_dark: bool) -> Cells:
        """Return the floors. A space that lies wholly among rooms and has no way in is a pillar, or solid rock."""
        beside = self._cells_at(self.points + np.array([[BESIDE], [-BESIDE]]) * self.across)
        sides = self.numbers.take(beside)
        walled = self._tally(sides) * STEP
        unwalled = self._tally(self.numbers[_next_to(~self.known & ~self.is_wall)]) / CELLS_PER_INCH
        is_outdoors = self._reach_the_edge() | (unwalled > OPEN_COUNTRY + 2 * walled)
        if not is_dark:  # a speck that is seen far off touches no wall, and by day is most likely outdoors
            is_outdoors |= walled == 0
        is_outdoors[0] = False
        faces_out = (is_outdoors[sides] | ~self.known.take(beside) | (beside == self.wall_cells))[::-1]
        before_doors = self.points[self.is_way_in] + np.outer([1, -1], self.across[self.is_way_in]) * BEFORE_A_DOOR
        entered = self._tally(np.append(self.numbers.take(self._cells_at(before_doors)), sides[:, self.is_way_in]))
        is_room = ~is_outdoors & (unwalled + entered + self._tally(sides[faces_out]) > 0)
        is_room[0] = False
        floors = is_room.take(self.numbers)
        floors.put(self.wall_cells[is_room[np.where(self._centres_are_across(), *sides)]], True)
        return Cells(floors & self.known, self.left, self.top)

    def _reach_the_edge(self) -> Flags:
        """Return whether each space is open to the board's edge."""
        (rows, columns), (width, height) = self.known.shape, self.size
        edges = [self.numbers[row] for row in (-self.top, height - 1 - self.top) if 0 <= row < rows]
        edges += [self.numbers[:, column] for column in (-self.left, width - 1 - self.left) if 0 <= column < columns]
        return self._tally(np.concatenate([np.zeros(0, np.intp), *edges])) > 0

    def _centres_are_across(self) -> Flags:
        """Return whether the centre of each point's cell is on the side that `across` points to. It goes with that."""
        row, column = np.divmod(self.wall_cells, self.known.shape[1])
        centres = (column + self.left + 0.5 + 1j * (row + self.top + 0.5)) / CELLS_PER_INCH
        return cross(centres - self.points, 1j * self.across) > 0


def _next_to(cells: Bits) -> Bits:
    """Return the cells that have one of these above, below or beside them, but for those at the edge of the box."""
    return np.pad(cells[:-2, 1:-1] | cells[2:, 1:-1] | cells[1:-1, :-2] | cells[1:-1, 2:], 1)


def _archways(walls: Vectors) -> Vectors:
    """Return a segment from each loose end to the nearest other, if that is near."""
    points, uses = np.unique(walls, return_counts=True)
    loose = points[uses == 1]
    tips = np.asarray(shapely.points(coordinates(loose)))
    archways: Vectors = loose[shapely.STRtree(tips).query_nearest(tips, max_distance=ARCH, exclusive=True).T]
    return archways
