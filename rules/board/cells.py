"""Ground as a bitmap. Unlike a polygon, it gets no slower as more and more is added to it."""

import struct
import zlib
from collections.abc import Iterable
from functools import cached_property
from hashlib import blake2b
from math import floor

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.board.geometry import Point
from rules.board.identity import cached_by_weight
from rules.board.shapes import NOWHERE, Area, sides_of
from rules.board.vectors import ranges

CELLS_PER_INCH = 8
MAX_CELLS = 2048  # along each side
BLOCK = 16  # cells along the side of a square that counts as one, where a rough answer will do
_HEADER = struct.Struct("<4H")  # left, top, columns, rows

Bits = NDArray[np.bool_]


class Cells:
    """An immutable set of square cells, counted from the board's top left. `|`, `-` and `&` work as for a set.

    `bits[row, column]` covers only the box around the cells, whose first cell is at `left`, `top`. They are kept
    eight to the byte, since caches hold hundreds and a large board has millions of cells.
    """

    def __init__(self, bits: Bits | None = None, left: int = 0, top: int = 0) -> None:
        self.left, self.top, self.rows, self.columns, self._packed = 0, 0, 0, 0, b""
        if bits is not None and len(rows := np.flatnonzero(bits.any(axis=1))):
            columns = np.flatnonzero(bits.any(axis=0))
            self.left, self.top = left + int(columns[0]), top + int(rows[0])
            bits = bits[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            (self.rows, self.columns), self._packed = bits.shape, np.packbits(bits).tobytes()

    @property
    def bits(self) -> Bits:
        return _unpacked(self)

    @classmethod
    def of(cls, area: Area) -> "Cells":
        """Return the cells whose centres are in an area."""
        # In cells, with the centres at whole numbers.
        (x1, y1), (x2, y2) = (each.T * CELLS_PER_INCH - 0.5 for each in sides_of(area))
        # Each edge flips every cell to its right, in each row that it crosses.
        first, last = (np.clip(np.ceil(y), 0, MAX_CELLS).astype(int) for y in (np.minimum(y1, y2), np.maximum(y1, y2)))
        counts = last - first
        if not counts.any():
            return cls()
        edge, rows = ranges(first, counts)
        x = x1[edge] + (rows - y1[edge]) * (x2 - x1)[edge] / (y2 - y1)[edge]
        columns = np.clip(np.ceil(x), 0, MAX_CELLS).astype(int)
        left, top = int(columns.min()), int(rows.min())
        flips = np.zeros((rows.max() - top + 1, columns.max() - left + 1), bool)
        np.logical_xor.at(flips, (rows - top, columns - left), True)
        return cls(np.logical_xor.accumulate(flips, axis=1), left, top)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Cells":
        """Read what `to_bytes` wrote. Raise ValueError if it is anything else."""
        if not data:
            return cls()
        try:
            left, top, columns, rows = _HEADER.unpack_from(data)
            if max(left + columns, top + rows) > MAX_CELLS or not columns * rows:
                raise ValueError("The cells are off the board.")
            size = (columns * rows + 7) // 8
            packed = zlib.decompressobj().decompress(data[_HEADER.size :], size + 1)
        except (struct.error, zlib.error) as error:
            raise ValueError("The cells are damaged.") from error
        if len(packed) != size:
            raise ValueError("The cells are damaged.")
        changes = np.unpackbits(np.frombuffer(packed, np.uint8), count=columns * rows).reshape(rows, columns)
        return cls(np.logical_xor.accumulate(changes.view(bool), axis=0), left, top)

    def to_bytes(self) -> bytes:
        """Return the cells compressed. Each row is stored as its difference from the one above, which is mostly 0."""
        if not self:
            return b""
        changes = np.diff(self.bits, axis=0, prepend=False)
        return self._header + zlib.compress(np.packbits(changes).tobytes())

    @property
    def _header(self) -> bytes:
        return _HEADER.pack(self.left, self.top, self.columns, self.rows)

    @cached_property
    def digest(self) -> str:
        return blake2b(self._header + self._packed, digest_size=12).hexdigest()

    def window(self, left: int, top: int, columns: int, rows: int) -> Bits:
        """Return a new array of the cells in a box, which is given in cells."""
        found = np.zeros((rows, columns), bool)
        x1, x2 = max(left, self.left), min(left + columns, self.left + self.columns)
        y1, y2 = max(top, self.top), min(top + rows, self.top + self.rows)
        if x1 < x2 and y1 < y2:
            mine = self.bits[y1 - self.top : y2 - self.top, x1 - self.left : x2 - self.left]
            found[y1 - top : y2 - top, x1 - left : x2 - left] = mine
        return found

    def contains(self, point: Point) -> bool:
        """Return whether a point, in inches, is in one of the cells."""
        column, row = floor(point[0] * CELLS_PER_INCH) - self.left, floor(point[1] * CELLS_PER_INCH) - self.top
        byte, bit = divmod(row * self.columns + column, 8)
        return 0 <= row < self.rows and 0 <= column < self.columns and bool(self._packed[byte] & 128 >> bit)

    def contains_each(self, points: NDArray[np.float64]) -> Bits:
        """Return `contains` for each row of an array of points."""
        columns, rows = (np.floor(points * CELLS_PER_INCH).astype(int) - (self.left, self.top)).T
        found: Bits = (rows >= 0) & (rows < self.rows) & (columns >= 0) & (columns < self.columns)
        found[found] = self.bits[rows[found], columns[found]]
        return found

    def are_near_each(self, lows: NDArray[np.float64], highs: NDArray[np.float64]) -> Bits:
        """Return whether each box, given by two corners, may hold a cell. It errs by some inches towards True."""
        rows, columns = -(-self.rows // BLOCK), -(-self.columns // BLOCK)
        whole = self.window(self.left, self.top, columns * BLOCK, rows * BLOCK)
        blocks = whole.reshape(rows, BLOCK, columns * BLOCK).any(axis=1).reshape(rows, columns, BLOCK).any(axis=2)
        sums = np.pad(blocks, ((1, 0), (1, 0))).cumsum(0).cumsum(1)
        first, last = ((each * CELLS_PER_INCH - (self.left, self.top)) // BLOCK for each in (lows, highs))
        (x1, y1), (x2, y2) = (each.clip(0, blocks.shape[::-1]).astype(int).T for each in (first, last + 1))
        return np.asarray(sums[y2, x2] - sums[y1, x2] - sums[y2, x1] + sums[y1, x1] > 0)

    @cached_property
    def area(self) -> Area:
        """The cells as a shape, in inches."""
        if not self:
            return NOWHERE
        padded = np.pad(self.bits, 1).astype(np.int8)
        sides = np.concatenate([_level_edges(padded), _level_edges(padded.T)[:, :, ::-1]])
        lines = shapely.linestrings((sides + np.array([self.left, self.top])) / CELLS_PER_INCH)
        faces = shapely.get_parts(shapely.polygonize(np.asarray(lines)))
        is_filled = self.contains_each(shapely.get_coordinates(shapely.point_on_surface(faces)))
        return shapely.MultiPolygon(list(faces[is_filled]))

    @classmethod
    def united(cls, parts: Iterable["Cells"]) -> "Cells":
        """Return the cells that are in any of the parts."""
        filled = [each for each in parts if each]
        if len(filled) < 2:
            return filled[0] if filled else cls()
        left, top = min(each.left for each in filled), min(each.top for each in filled)
        columns = max(each.left + each.columns for each in filled) - left
        rows = max(each.top + each.rows for each in filled) - top
        bits = np.zeros((rows, columns), bool)
        for each in filled:
            bits[each.top - top :, each.left - left :][: each.rows, : each.columns] |= each.bits
        return cls(bits, left, top)

    def __or__(self, other: "Cells") -> "Cells":
        return Cells.united((self, other))

    def __sub__(self, other: "Cells") -> "Cells":
        return Cells(self.bits & ~self._under(other), self.left, self.top) if other else self

    def __and__(self, other: "Cells") -> "Cells":
        return Cells(self.bits & self._under(other), self.left, self.top)

    def _under(self, other: "Cells") -> Bits:
        return other.window(self.left, self.top, self.columns, self.rows)

    def __bool__(self) -> bool:
        return self.rows > 0

    def __len__(self) -> int:
        return int(np.count_nonzero(self.bits))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cells) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"<{len(self)} cells from {self.left}, {self.top}>"


@cached_by_weight(6_000_000, weigh=lambda cells: 100_000 + cells.rows * cells.columns)
def _unpacked(cells: Cells) -> Bits:
    bits = np.unpackbits(np.frombuffer(cells._packed, np.uint8), count=cells.rows * cells.columns)
    bits.flags.writeable = False
    return bits.view(bool).reshape(cells.rows, cells.columns)


def _level_edges(padded: NDArray[np.int8]) -> NDArray[np.intp]:
    """Return the straight runs of the outline that lie between one row and the next, as pairs of (column, row)."""
    steps = np.diff(padded, axis=0)
    turns = steps[:, 1:] != steps[:, :-1]
    starts, ends = np.argwhere(turns & (steps[:, 1:] != 0)), np.argwhere(turns & (steps[:, :-1] != 0))
    return np.stack([starts, ends], axis=1)[:, :, ::-1]
