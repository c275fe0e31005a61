"""A board's map. For players, what has not been revealed is painted out before the picture leaves the server."""

from functools import lru_cache
from io import BytesIO
from math import ceil, floor
from uuid import UUID

from django.utils.crypto import salted_hmac
from PIL import Image, ImageDraw

from campaigns.models import Member, Picture
from encounters.table import Table
from rules.board.geometry import Box

LONGEST_SIDE = 4096
BLANK = (96, 86, 72, 255)
BLEED = 2  # pixels, since compression smears a little of each part of a picture over its neighbours


def masks_for(viewer: Member, table: Table) -> tuple[Box, ...]:
    """As shares of the picture's width and height."""
    board = table.board
    veils = [] if viewer.is_referee else board.veils
    return tuple((x0 / board.width, y0 / board.height, x1 / board.width, y1 / board.height) for x0, y0, x1, y1 in veils)


def version(viewer: Member, table: Table) -> str:
    """Changes exactly when this viewer's picture does, so a browser can keep it."""
    return fingerprint(table.encounter.map_id, masks_for(viewer, table))


def fingerprint(*parts: object) -> str:
    return salted_hmac("morval.picture", " ".join(map(str, parts))).hexdigest()[:20]


@lru_cache(maxsize=16)
def masked(picture_id: UUID, masks: tuple[Box, ...]) -> bytes:
    with Image.open(BytesIO(Picture.objects.get(pk=picture_id).content)) as opened:
        image = opened.convert("RGBA")
    brush, (width, height) = ImageDraw.Draw(image), image.size
    for left, top, right, bottom in masks:
        corner = floor(left * width) - BLEED, floor(top * height) - BLEED
        brush.rectangle((corner, (ceil(right * width) + BLEED, ceil(bottom * height) + BLEED)), fill=BLANK)
    content = BytesIO()
    image.save(content, "WEBP", quality=85, method=0)
    return content.getvalue()
