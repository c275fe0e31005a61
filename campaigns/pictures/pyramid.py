"""How a large picture is divided into tiles, at its own size and at each half of that."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from msgspec import Struct

TILE_PIXELS = 256
MAX_SIDE_PIXELS = 8192


class Address(NamedTuple):
    """A tile's place. Level 0 is the picture at its own size, and each further level is half as large."""

    level: int
    column: int
    row: int


class EncodedTile(Struct, frozen=True):
    """A tile that is fit to store. Its fields are those of `Tile`."""

    address: Address
    content: bytes
    separable: bytes = b""


class Pyramid(Struct, frozen=True):
    """The tiles of a picture of this many pixels. The last level is a single tile."""

    width: int
    height: int

    @property
    def levels(self) -> int:
        return ((max(self.width, self.height) - 1) // TILE_PIXELS).bit_length() + 1

    def size(self, level: int) -> tuple[int, int]:
        """Return the picture's width and height at a level."""
        return ceil(self.width / 2**level), ceil(self.height / 2**level)

    def grid(self, level: int) -> tuple[int, int]:
        """Return how many columns and rows of tiles a level has."""
        width, height = self.size(level)
        return ceil(width / TILE_PIXELS), ceil(height / TILE_PIXELS)

    def tile_size(self, address: Address) -> tuple[int, int]:
        """Return a tile's width and height. Those of the last column and row may be smaller than the others'."""
        width, height = self.size(address.level)
        return min(TILE_PIXELS, width - address.column * TILE_PIXELS), min(
            TILE_PIXELS, height - address.row * TILE_PIXELS
        )

    def has(self, address: Address) -> bool:
        if not 0 <= address.level < self.levels:
            return False
        columns, rows = self.grid(address.level)
        return 0 <= address.column < columns and 0 <= address.row < rows

    def addresses(self) -> Iterator[Address]:
        """Yield every tile's address, level by level and row by row."""
        for level in range(self.levels):
            columns, rows = self.grid(level)
            yield from (Address(level, column, row) for row in range(rows) for column in range(columns))
