"""A map's stored tiles, and the file that holds them in an export."""

import struct
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import islice
from typing import IO, Any
from uuid import UUID

from django.db.models import QuerySet
from PIL import Image

from campaigns.database.compiled import Compiled, Slot
from campaigns.models import Tile
from campaigns.pictures.pyramid import Address, EncodedTile, Pyramid

MAX_TILE_BYTES = 2**19
TILES_AT_ONCE = 64
_LENGTHS = struct.Struct("<II")  # of a tile's content, and of its separable copy


class NotCut(Exception):
    """The picture has no tiles yet. A map that an earlier version stored is cut when it is first wanted."""


@Compiled
def _content(picture_id: Slot, level: Slot, column: Slot, row: Slot) -> QuerySet[Tile, Any]:
    return Tile.objects.filter(picture=picture_id, level=level, column=column, row=row).values_list("content")


@Compiled
def _both(picture_id: Slot, level: Slot, column: Slot, row: Slot) -> QuerySet[Tile, Any]:
    tiles = Tile.objects.filter(picture=picture_id, level=level, column=column, row=row)
    return tiles.values_list("content", "separable")


def stored_tile(picture_id: UUID, address: Address) -> bytes:
    for (content,) in _content.tuples(picture_id, *address):
        return bytes(content)
    raise NotCut


def stored_with_copy(picture_id: UUID, address: Address) -> EncodedTile:
    """Return a tile with its separable copy."""
    for content, separable in _both.tuples(picture_id, *address):
        return EncodedTile(address, bytes(content), bytes(separable))
    raise NotCut


def save_tiles(picture_id: UUID | str, tiles: Iterable[EncodedTile]) -> None:
    """Store a picture's tiles. Call it in a transaction, so that a picture has all of them or none."""
    rows = (
        Tile(picture_id=picture_id, **each.address._asdict(), content=each.content, separable=each.separable)
        for each in tiles
    )
    while batch := list(islice(rows, TILES_AT_ONCE)):
        Tile.objects.bulk_create(batch, ignore_conflicts=True)


def write_tiles(picture_id: UUID, file: IO[bytes]) -> None:
    """Write a picture's tiles in the order of `Pyramid.addresses`, each after its two lengths."""
    tiles = Tile.objects.filter(picture=picture_id).order_by("level", "row", "column")
    for content, separable in tiles.values_list("content", "separable").iterator(TILES_AT_ONCE):
        file.write(_LENGTHS.pack(len(content), len(separable)) + content + separable)


def read_tiles(file: IO[bytes], pyramid: Pyramid) -> Iterator[EncodedTile]:
    """Read what `write_tiles` wrote, and raise ValueError for anything else. It decodes them, so call it in a task."""
    for address in pyramid.addresses():
        try:
            lengths = _LENGTHS.unpack(file.read(_LENGTHS.size))
            if max(lengths) > MAX_TILE_BYTES:
                raise ValueError
            content, separable = file.read(lengths[0]), file.read(lengths[1])
            _check(content, ["WEBP"], pyramid.tile_size(address))
            if address.level == 0:
                _check(separable, ["WEBP", "JPEG"], pyramid.tile_size(address))
        except (struct.error, OSError, SyntaxError, ValueError, Image.DecompressionBombError):
            raise ValueError(f"the tile {'-'.join(map(str, address))} is missing or damaged.") from None
        yield EncodedTile(address, content, separable)


def _check(content: bytes, formats: list[str], size: tuple[int, int]) -> None:
    with Image.open(BytesIO(content), formats=formats) as opened:
        if opened.size != size:
            raise ValueError
        opened.load()
