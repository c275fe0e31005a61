"""A board's map as one viewer gets it: the tiles of the ground that they have explored, and no pixel of the rest."""

from functools import cached_property
from uuid import UUID

from django.urls import reverse
from django.utils.crypto import salted_hmac

from campaigns.log.reading import reader_of
from campaigns.models import Member
from campaigns.pictures.masking import NONE, WHOLE, Mask, masked_tile
from campaigns.pictures.pyramid import TILE_PIXELS, Address, Pyramid
from campaigns.pictures.tiles import stored_tile
from encounters.board.drawing import json_element
from encounters.board.laying import map_size
from encounters.state.exploring import Memory
from encounters.state.table import Table
from rules.board.cells import Cells
from rules.engine.secrecy import sees_map
from rules.recent import RecentCache

_pyramids = RecentCache(500)
_shown_maps = RecentCache(50)


class ShownMap:
    """A map's picture, and the mask through which a viewer sees it. With none, they see it all."""

    def __init__(self, picture_id: UUID, pyramid: Pyramid, mask: Mask | None) -> None:
        self.picture_id, self.pyramid, self.mask = picture_id, pyramid, mask
        self.key = fingerprint(picture_id)

    @cached_property
    def versions(self) -> list[list[str]]:
        """For each level, each tile's version, row by row. It changes exactly when the viewer's tile does."""
        if self.mask:
            return self.mask.versions
        return [[WHOLE] * (columns * rows) for columns, rows in map(self.pyramid.grid, range(self.pyramid.levels))]

    def has(self, address: Address, version: str) -> bool:
        """Return whether the viewer may have this version of a tile."""
        if version == NONE or not self.pyramid.has(address):
            return False
        return version == (self.mask.version(address) if self.mask else WHOLE)

    def tile(self, address: Address) -> bytes:
        if self.mask:
            return masked_tile(self.picture_id, self.mask, address)
        return stored_tile(self.picture_id, address)


def map_for(viewer: Member, table: Table, today: Table | None = None) -> ShownMap | None:
    """Return the viewer's map, if they get one. In a replay, whatever they do not know `today` is kept back too."""
    picture_id, board = table.encounter.map_id, table.board
    if not (picture_id and sees_map(reader_of(viewer), board)):
        return None
    pyramid = _pyramids(picture_id, lambda: Pyramid(*map_size(table) or (1, 1)))
    explored = _explored(viewer, table)
    if today and today.encounter.map_id == picture_id and (known_today := _explored(viewer, today)) is not None:
        if today.board.width != board.width:
            known_today = Memory(known_today).stretched(board.width / today.board.width).cells
        explored = known_today if explored is None else explored & known_today

    def show() -> ShownMap:
        mask = None if explored is None else Mask(pyramid, explored, board.width, board.height)
        return ShownMap(picture_id, pyramid, mask)

    return _shown_maps((picture_id, explored, board.width, board.height), show)


def _explored(viewer: Member, table: Table) -> Cells | None:
    """Return the ground that the viewer has explored, or None if nothing is kept from them."""
    knowledge = table.shown_sight.knowledge_of(reader_of(viewer))
    return None if knowledge is None or knowledge.is_whole else knowledge.explored


def pyramid_for(viewer: Member, table: Table, query: str = "", today: Table | None = None) -> str:
    """Return an element with what the board's script needs to fetch the viewer's tiles, or "" if they get no map."""
    shown = map_for(viewer, table, today)
    if shown is None:
        return ""
    url = f"{reverse('map', args=[viewer.campaign_id, table.encounter.pk])}?map={shown.key}"
    about = {
        "url": f"{url}&{query.strip('&')}" if query else url,
        "width": shown.pyramid.width,
        "height": shown.pyramid.height,
        "tile": TILE_PIXELS,
        "levels": shown.versions,
    }
    return json_element(about)


def fingerprint(*parts: object) -> str:
    """Return a cache key for a picture's URL that gives away nothing of its parts."""
    return salted_hmac("morval.picture", " ".join(map(str, parts))).hexdigest()[:20]
