"""Light, darkness, fog and floors as the page's scripts get them. `lighting.py` decides what a viewer may be sent."""

from base64 import b64encode
from collections.abc import Sequence
from functools import lru_cache
from io import BytesIO
from typing import Any

from PIL import Image

from campaigns.log.reading import reader_of
from campaigns.models import Member
from encounters.board.drawing import json_element, rings_of
from encounters.board.floors import floors_of
from encounters.board.lighting import KnownLight, Lighting, lighting_for, whole_lights
from encounters.state.table import Table
from rules.board.cells import CELLS_PER_INCH, Cells
from rules.board.geometry import Point
from rules.board.identity import cached_by_identity, cached_on_first
from rules.board.shapes import Area
from rules.board.state import LIGHT_COLOURS
from rules.interface.sight import Vision
from rules.recent import RecentCache

_written = RecentCache(2_000_000, weigh=lambda text: 1000 + len(text))
_rings_of_lit = cached_by_identity(512)(rings_of)  # a door that opens changes what few of the lights reach


def shading_for(viewer: Member, table: Table) -> dict[str, str]:
    """Return the regions that change as figures move: `sight`, and the `floors` of the rooms that are known.

    A referee's lights that nobody carries may be hundreds, so they have a region of their own.
    """
    lighting, sight = lighting_for(viewer, table), table.shown_sight
    has_fixed_lights = viewer.is_referee and sight.board.has_darkness
    return {
        "sight": _written((lighting.key, sight.board.sight), lambda: _sight(lighting, remembers=sight.board.sight)),
        "sight-fixed": _fixed_lights(sight.lookout.vision) if has_fixed_lights else "",
        "floors": write_floors(Cells() if table.encounter.map_id else _floors_for(viewer, table)),
    }


def _floors_for(viewer: Member, table: Table) -> Cells:
    sight, rules = table.shown_sight, table.campaign.rules
    if known := sight.knowledge_of(reader_of(viewer)):
        return floors_of(known.board, table.ruleset.board, rules, None if known.is_whole else known.explored)
    return floors_of(sight.board, table.ruleset.board, rules)


def _fixed_lights(vision: Vision) -> str:
    lights = tuple(each for each in vision.lights if not each.bearer)
    return _written((vision.screen.digest, lights), lambda: json_element(_lights(whole_lights(vision, lights))))


def _sight(lighting: Lighting, *, remembers: bool) -> str:
    """Write what is lit and seen. Without sight nothing is remembered, and the view says all that is known."""
    explored = lighting.explored if remembers else None
    return write_sight(lighting.dark, lighting.lights, lighting.in_view, explored, lighting.eyes)


def write_sight(
    dark: Area,
    lights: Sequence[KnownLight],
    in_view: Area | None = None,
    explored: Cells | None = None,
    eyes: Sequence[tuple[Point, float]] = (),
) -> str:
    """Write the parts of a `Lighting`. With only the first two, no ground is withheld."""
    return json_element(
        {
            "view": None if in_view is None else rings_of(in_view),
            "explored": _bitmap(explored) if explored else None,
            "dark": rings_of(dark),
            "lights": _lights(lights),
            "eyes": [{"at": at, "radius": radius} for at, radius in eyes],
        }
    )


def _lights(lights: Sequence[KnownLight]) -> list[dict[str, Any]]:
    return [
        {"at": each.at, "radius": each.radius, "colour": LIGHT_COLOURS[each.colour], "lit": _rings_of_lit(each.lit)}
        for each in lights
    ]


@cached_on_first()
def write_floors(floors: Cells) -> str:
    return json_element(_bitmap(floors))


@lru_cache(32)
def _bitmap(cells: Cells) -> dict[str, Any] | None:
    """Return cells as a PNG that is transparent elsewhere, with its corner's place. It is smaller than a path."""
    if not cells:
        return None
    file = BytesIO()
    Image.fromarray(cells.bits).save(file, "PNG", transparency=0, compress_level=3)
    return {"png": b64encode(file.getvalue()).decode(), "at": (cells.left / CELLS_PER_INCH, cells.top / CELLS_PER_INCH)}
