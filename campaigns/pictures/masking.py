"""A map's tiles with all but the explored ground taken out.

What is left depends on explored pixels alone: two maps that differ only elsewhere give the same bytes at every level.
"""

from functools import cached_property
from hashlib import blake2b
from io import BytesIO
from uuid import UUID

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from campaigns.pictures.pyramid import TILE_PIXELS, Address, Pyramid
from campaigns.pictures.tiles import stored_tile, stored_with_copy
from rules.board.cells import CELLS_PER_INCH, Bits, Cells
from rules.recent import RecentCache

WHOLE, NONE = "1", ""  # the versions of a tile that is wholly explored, and not at all
JPEG_BLOCK = 8  # pixels
# A cell is explored if its centre is, so its outer half may lie behind a wall.
MARGIN_CELLS = 0.5

Edges = NDArray[np.intp]

_encoded = RecentCache(1500)  # of about 10 kB
_halved = RecentCache(500)  # of 64 kB
_halved_finest = RecentCache(120)  # apart, since they are so many that they would push out the others


class Mask:
    """The explored part of a picture that is stretched over a board of this many inches."""

    def __init__(self, pyramid: Pyramid, explored: Cells, width: float, height: float) -> None:
        self.pyramid, self.explored = pyramid, explored
        self._cells_per_pixel = width * CELLS_PER_INCH / pyramid.width, height * CELLS_PER_INCH / pyramid.height
        # A last cell whose centre is off the board is never explored, and goes with the one before it.
        self._cell_counts = [max(1, int(np.ceil(side * CELLS_PER_INCH - 0.5))) for side in (width, height)]

    @cached_property
    def versions(self) -> list[list[str]]:
        """For each level, each tile's version, row by row. An edge tile's is a digest of the cells under it."""
        bits = self.explored.window(0, 0, *self._cell_counts)
        sums = _running_sums(bits)
        return [self._versions_at(level, bits, sums) for level in range(self.pyramid.levels)]

    def _versions_at(self, level: int, bits: Bits, sums: Edges) -> list[str]:
        span = TILE_PIXELS << level
        xs, ys = _edges(0, self.pyramid.width, span), _edges(0, self.pyramid.height, span)
        touched = _counts(sums, self._cells_under(xs, 0, 0), self._cells_under(ys, 1, 0)) > 0
        across, down = self._cells_under(xs, 0, MARGIN_CELLS), self._cells_under(ys, 1, MARGIN_CELLS)
        whole = _all_set(sums, across, down)
        versions = np.where(whole, WHOLE, NONE).astype(object)
        scale = repr(self._cells_per_pixel).encode()
        for row, column in np.argwhere(touched & ~whole).tolist():
            cells = bits[down[0, row] : down[1, row], across[0, column] : across[1, column]]
            versions[row, column] = blake2b(scale + np.packbits(cells).tobytes(), digest_size=6).hexdigest()
        return list(versions.ravel())

    def version(self, address: Address) -> str:
        if not self.pyramid.has(address):
            return NONE
        return self.versions[address.level][address.row * self.pyramid.grid(address.level)[0] + address.column]

    def shown_pixels(self, address: Address, block: int) -> Bits:
        """Return which pixels of a tile of level 0 are in a block of this size that is wholly explored."""
        width, height = self.pyramid.tile_size(address)
        left, top = address.column * TILE_PIXELS, address.row * TILE_PIXELS
        across = self._cells_under(_edges(left, left + width, block), 0, MARGIN_CELLS)
        down = self._cells_under(_edges(top, top + height, block), 1, MARGIN_CELLS)
        first_column, first_row = int(across.min()), int(down.min())
        bits = self.explored.window(first_column, first_row, int(np.ptp(across)), int(np.ptp(down)))
        blocks = _all_set(_running_sums(bits), across - first_column, down - first_row)
        return blocks.repeat(block, 0).repeat(block, 1)[:height, :width]

    def _cells_under(self, edges: Edges, axis: int, margin: float) -> Edges:
        """Return, in two rows, the first cell under each stretch between pixel edges and the cell after its last."""
        cells, count = (edges * self._cells_per_pixel[axis]).round(6), self._cell_counts[axis]
        first, after = np.floor(cells[:-1] - margin).clip(0, count - 1), np.ceil(cells[1:] + margin).clip(1, count)
        return np.stack([first, after]).astype(np.intp)


def _edges(start: int, end: int, step: int) -> Edges:
    return np.append(np.arange(start, end, step), end)


def _running_sums(bits: Bits) -> Edges:
    """Return, for each corner of a cell, how many cells are set above it and to its left."""
    return np.pad(bits, ((1, 0), (1, 0))).cumsum(0).cumsum(1)


def _counts(sums: Edges, across: Edges, down: Edges) -> Edges:
    """Return how many cells are set in each box of a grid."""
    rows = sums[down[1]] - sums[down[0]]
    counts: Edges = rows[:, across[1]] - rows[:, across[0]]
    return counts


def _all_set(sums: Edges, across: Edges, down: Edges) -> Bits:
    full: Bits = _counts(sums, across, down) == np.outer(down[1] - down[0], across[1] - across[0])
    return full


def masked_tile(picture_id: UUID, mask: Mask, address: Address) -> bytes:
    """Return a tile as WebP, with whatever is not explored clear and black."""
    version = mask.version(address)
    if version == WHOLE:
        return stored_tile(picture_id, address)

    def encode() -> bytes:
        content = BytesIO()
        _pixels(picture_id, mask, address).save(content, "WEBP", quality=85, method=0)
        return content.getvalue()

    return _encoded((picture_id, address, version), encode)


def _pixels(picture_id: UUID, mask: Mask, address: Address) -> Image.Image:
    """Return what is explored of a tile, as RGBA."""
    if mask.version(address) == WHOLE:
        return _open(stored_tile(picture_id, address)).convert("RGBA")
    if address.level == 0:
        return _finest_pixels(picture_id, mask, address)
    # The stored tile has hidden pixels blended into it, so it is made afresh from the four beneath.
    image = Image.new("RGBA", mask.pyramid.tile_size(address))
    for right, down in ((0, 0), (1, 0), (0, 1), (1, 1)):
        beneath = Address(address.level - 1, 2 * address.column + right, 2 * address.row + down)
        if mask.version(beneath) != NONE:
            image.paste(_half_size(picture_id, mask, beneath), (right * TILE_PIXELS // 2, down * TILE_PIXELS // 2))
    return image


def _half_size(picture_id: UUID, mask: Mask, address: Address) -> Image.Image:
    cache = _halved if address.level else _halved_finest
    return cache((picture_id, address, mask.version(address)), lambda: _pixels(picture_id, mask, address).reduce(2))


def _finest_pixels(picture_id: UUID, mask: Mask, address: Address) -> Image.Image:
    tile = stored_with_copy(picture_id, address)
    colours, content = _open(tile.separable), tile.content
    shown = mask.shown_pixels(address, JPEG_BLOCK if colours.format == "JPEG" else 1)
    whole = colours.convert("RGBA")
    if not content.startswith(b"VP8 ", 12):  # the plain kind of WebP, which is opaque
        whole.putalpha(_open(content).convert("RGBA").getchannel("A"))  # WebP keeps opacity without loss
    image = Image.new("RGBA", whole.size)
    image.paste(whole, mask=Image.fromarray(shown))
    return image


def _open(content: bytes) -> Image.Image:
    return Image.open(BytesIO(content), formats=["WEBP", "JPEG"])
