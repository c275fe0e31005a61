"""A board's map. For players, what has not been revealed is painted out before the picture leaves the server."""

from io import BytesIO
from math import ceil, floor
from uuid import UUID

from django.utils.crypto import salted_hmac
from msgspec import Struct
from PIL import Image, ImageDraw

from campaigns.log.reading import reader_of
from campaigns.models import Member, Picture
from encounters.state.table import Table
from rules.board.geometry import Box
from rules.engine.secrecy import sees_map

MAX_SIDE_PIXELS = 4096
BLANK = (96, 86, 72, 255)
BLEED = 2  # pixels, since compression smears a little of each part of a picture over its neighbours


class ShownMap(Struct, frozen=True):
    """A map as one viewer gets it: the picture, and the parts to paint out."""

    picture_id: UUID
    masks: tuple[Box, ...]  # as shares of the picture's width and height

    @property
    def version(self) -> str:
        """A key that changes exactly when this viewer's picture does, so that a browser can cache it."""
        return fingerprint(self.picture_id, self.masks)


def map_for(viewer: Member, table: Table, today: Table | None = None) -> ShownMap | None:
    """Return the viewer's map, if they get one. In a replay, whatever is still unrevealed `today` is kept back too."""
    reader, picture_id = reader_of(viewer), table.encounter.map_id
    if not (picture_id and sees_map(reader, table.shown_sight.board)):
        return None
    masks: list[Box] = []
    for sight in (table.shown_sight, (today or table).shown_sight):
        unseen = [] if reader.is_referee else sight.board.unrevealed_areas
        width, height = sight.board.width, sight.board.height
        masks += [(x0 / width, y0 / height, x1 / width, y1 / height) for x0, y0, x1, y1 in unseen]
    return ShownMap(picture_id, tuple(dict.fromkeys(masks)))


def fingerprint(*parts: object) -> str:
    """Return a cache key for a picture's URL that gives away nothing of its parts."""
    return salted_hmac("morval.picture", " ".join(map(str, parts))).hexdigest()[:20]


def paint_out(picture_id: UUID, masks: tuple[Box, ...]) -> bytes:
    """Paint the masks over the picture. This decodes it, so call it only from a task."""
    with Image.open(BytesIO(Picture.objects.get(pk=picture_id).content)) as opened:
        image = opened.convert("RGBA")
    brush, (width, height) = ImageDraw.Draw(image), image.size
    for left, top, right, bottom in masks:
        corner = floor(left * width) - BLEED, floor(top * height) - BLEED
        brush.rectangle((corner, (ceil(right * width) + BLEED, ceil(bottom * height) + BLEED)), fill=BLANK)
    content = BytesIO()
    image.save(content, "WEBP", quality=85, method=0)
    return content.getvalue()
