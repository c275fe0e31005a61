"""Encodes and stores pictures. Whatever holds one decides who may see it."""

from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from typing import IO
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Sum
from django.db.models.functions import Length
from msgspec import Struct
from PIL import Image

from campaigns.models import Campaign, Picture, Tile
from campaigns.pictures.decoding import decode
from campaigns.pictures.pyramid import EncodedTile
from campaigns.pictures.tiles import save_tiles
from rules.refusal import Refusal

MAX_KEPT_BYTES = 15 * 2**20
MAX_KEPT_SIDE_PIXELS = 4096  # pixels along one side
MAX_BYTES_PER_CAMPAIGN = 2**30
ALLOWANCE = f"{MAX_BYTES_PER_CAMPAIGN // 2**30} GB"


class EncodedPicture(Struct, frozen=True):
    """A picture that is fit to store, as WebP."""

    content: bytes
    width: int
    height: int
    tiles: Sequence[EncodedTile] = ()  # of a map, whose content is then only a small copy

    @property
    def size(self) -> int:
        """How many bytes it takes."""
        return len(self.content) + sum(len(each.content) + len(each.separable) for each in self.tiles)


def as_webp(image: Image.Image) -> bytes:
    content = BytesIO()
    image.save(content, "WEBP", quality=85, method=2)
    return content.getvalue()


def encode_picture(file: IO[bytes], longest_side: int) -> EncodedPicture:
    """Encode a picture afresh: upright, no larger than needed, and without where and when it was taken.

    This decodes it, as `read_exported_picture` does, so call them only from a task.
    """
    image = decode(file, longest_side)
    content = as_webp(image)
    if len(content) > MAX_KEPT_BYTES:
        raise Refusal(f"Even when shrunk, that picture takes more than {MAX_KEPT_BYTES // 2**20} MB.")
    return EncodedPicture(content, image.width, image.height)


def read_exported_picture(content: bytes) -> EncodedPicture:
    """Return a picture from an export.

    One that Morval made is kept byte for byte, or every move between servers would blur it. Any other is encoded
    afresh.
    """
    with (
        suppress(OSError, SyntaxError, ValueError, Image.DecompressionBombError),
        Image.open(BytesIO(content), formats=["WEBP"]) as opened,
    ):
        extras = getattr(opened, "is_animated", False) or opened.info.keys() & {"exif", "xmp"}
        if max(opened.size) <= MAX_KEPT_SIDE_PIXELS and not extras:
            opened.load()
            return EncodedPicture(content, *opened.size)
    return encode_picture(BytesIO(content), MAX_KEPT_SIDE_PIXELS)


def check_room(campaign: Campaign, wanted: int) -> None:
    """Refuse to add this many bytes to a campaign's pictures, if there is no room for them."""
    used = campaign.pictures.aggregate(used=Sum(Length("content"), default=0))["used"]
    tiles = Tile.objects.filter(picture__campaign=campaign)
    used += tiles.aggregate(used=Sum(Length("content") + Length("separable"), default=0))["used"]
    if used + wanted > MAX_BYTES_PER_CAMPAIGN:
        raise Refusal(f"This campaign has no room for that among its {ALLOWANCE} of pictures.", "picture")


def store_picture(campaign: Campaign, picture: EncodedPicture, picture_id: UUID | None = None) -> Picture:
    """Add a picture to the campaign, if there is room."""
    check_room(campaign, picture.size)
    return save_picture(campaign, picture, picture_id or uuid4())


@transaction.atomic
def save_picture(campaign: Campaign, picture: EncodedPicture, picture_id: UUID | str) -> Picture:
    """Save a picture and its tiles. The caller has checked that there is room."""
    row = campaign.pictures.create(pk=picture_id, content=picture.content, width=picture.width, height=picture.height)
    save_tiles(row.pk, picture.tiles)
    return row
