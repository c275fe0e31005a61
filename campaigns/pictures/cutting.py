"""Cuts a map into its pyramid of tiles, a band at a time. It decodes the picture, so call it only from a task."""

from io import BytesIO
from typing import IO, Any

from django.db import transaction
from django_tasks import task
from PIL import Image

from campaigns.jobs.progress import with_progress
from campaigns.models import Picture
from campaigns.pictures.decoding import open_picture
from campaigns.pictures.pyramid import MAX_SIDE_PIXELS, TILE_PIXELS, Address, EncodedTile, Pyramid
from campaigns.pictures.services import EncodedPicture, as_webp
from campaigns.pictures.tiles import save_tiles

OVERVIEW_SIDE_PIXELS = 1024
# A JPEG's block of 8 pixels would be a large part of an inch on a small map, which is therefore kept without loss.
MAX_LOSSLESS_PIXELS = 2048 * 2048


def cut_map(file: IO[bytes]) -> EncodedPicture:
    """Return a picture as tiles, with a small copy of the whole for its content."""
    picture = open_picture(file, MAX_SIDE_PIXELS)
    pyramid = Pyramid(*picture.size)
    cutter = _Cutter(pyramid)
    for band in with_progress(picture.bands(TILE_PIXELS), "Cutting the picture", pyramid.grid(0)[1]):
        cutter.add_row(0, band)
    assert cutter.overview
    return EncodedPicture(as_webp(cutter.overview), pyramid.width, pyramid.height, cutter.tiles)


@task(queue_name="pictures", priority=10)  # before uploads, since a table is waiting for it
def cut_stored_map(picture_id: str) -> None:
    """Give tiles to a map that an earlier version stored whole. It is cut even if the campaign has no room left."""
    picture = Picture.objects.filter(pk=picture_id, tiles=None).first()
    if picture:
        tiles = cut_map(BytesIO(picture.content)).tiles
        with transaction.atomic():
            save_tiles(picture.pk, tiles)


class _Cutter:
    """Takes a picture's rows of tiles from the top down. Each two rows of a level make one row of the next."""

    def __init__(self, pyramid: Pyramid) -> None:
        self.pyramid = pyramid
        self.tiles: list[EncodedTile] = []
        self.overview: Image.Image | None = None
        self._overview_level = next(n for n in range(pyramid.levels) if max(pyramid.size(n)) <= OVERVIEW_SIDE_PIXELS)
        self._rows_done = [0] * pyramid.levels
        self._unfinished: dict[int, Image.Image] = {}  # each level's next row

    def add_row(self, level: int, band: Image.Image) -> None:
        row = self._rows_done[level]
        self._rows_done[level] += 1
        for column, left in enumerate(range(0, band.width, TILE_PIXELS)):
            tile = band.crop((left, 0, min(left + TILE_PIXELS, band.width), band.height))
            separable = self._separable(tile) if level == 0 else b""
            self.tiles.append(EncodedTile(Address(level, column, row), as_webp(tile), separable))
        if level == self._overview_level:
            self.overview = self.overview or Image.new(band.mode, self.pyramid.size(level))
            self.overview.paste(band, (0, row * TILE_PIXELS))
        if level + 1 < self.pyramid.levels:
            self._pass_up(level, row, band)

    def _pass_up(self, level: int, row: int, band: Image.Image) -> None:
        """Halve a row into the next level's. A plain average takes nothing from a neighbouring tile."""
        if row % 2 == 0:
            width, height = self.pyramid.size(level + 1)[0], self.pyramid.tile_size(Address(level + 1, 0, row // 2))[1]
            self._unfinished[level + 1] = Image.new(band.mode, (width, height))
        self._unfinished[level + 1].paste(band.reduce(2), (0, row % 2 * TILE_PIXELS // 2))
        if row % 2 == 1 or row + 1 == self.pyramid.grid(level)[1]:
            self.add_row(level + 1, self._unfinished.pop(level + 1))

    def _separable(self, tile: Image.Image) -> bytes:
        """Encode a tile's colours so that no part of it affects another, as it does all over a lossy WebP.

        In a JPEG with its colour at full resolution, each block of 8 by 8 pixels stands alone.
        """
        options: dict[str, Any] = {"format": "JPEG", "quality": 85, "subsampling": "4:4:4"}
        if self.pyramid.width * self.pyramid.height <= MAX_LOSSLESS_PIXELS:
            options = {"format": "WEBP", "lossless": True, "quality": 0, "method": 1}
        content = BytesIO()
        tile.convert("RGB").save(content, **options)
        return content.getvalue()
