"""The board as one viewer may see it. What they may not is left out here, and never reaches the page."""

from functools import cache, partial
from math import dist
from typing import Any

from campaigns.models import Member
from campaigns.web.fragments import CostlyRegion, Region, digest
from encounters.board.drawing import svg_number
from encounters.board.maps import pyramid_for
from encounters.board.order_marks import order_marks
from encounters.board.palette import palette_for, switches_for
from encounters.board.pins import pin_regions
from encounters.board.scenery import NO_SCENERY, Grip, clouds_for, scenery_for
from encounters.board.shading import shading_for
from encounters.board.tokens import tokens_for
from encounters.board.walls import gaps_in_walls
from encounters.models import State
from encounters.state.table import Table

MAX_GAPS_SHOWN = 100
SCENERY_REGIONS = (
    "drawings",
    *(f"scenery-{name}" for name in (*NO_SCENERY.regions, "sight", "sight-fixed", "floors", "picture")),
)


def board_regions(
    viewer: Member, table: Table, *, query: str = "", still: bool = False, today: Table | None = None
) -> dict[str, str | Region]:
    """Return the board's live regions by name, for every page that shows a board.

    With `still`, nothing on it can be moved or changed. A replay also gives the table as it is `today`.
    """
    live = not (still or query) and table.encounter.state != State.FINISHED
    regions: dict[str, str | Region] = {"board": _cloth(viewer, table, query=query, live=live)}
    if table.shown_sight.board.laid:
        basis = _basis_of_scenery(viewer, table, query=query, live=live)
        draw = cache(partial(_scenery, viewer, table, query=query, live=live, today=today))
        regions |= {name: CostlyRegion(name, basis, draw) for name in SCENERY_REGIONS}
    else:
        regions |= dict.fromkeys(SCENERY_REGIONS, "")
    if viewer.is_referee:
        regions["orders"] = order_marks(table) if live and table.board.laid else ""
        regions["switches"] = switches_for(table) if live and table.board.laid else ""
    return regions | pin_regions(viewer, table, live=live)


def _basis_of_scenery(viewer: Member, table: Table, *, query: str, live: bool) -> bytes:
    """Return a digest of all that `_scenery` rests on. Viewers who know the same get the same."""
    sight = table.shown_sight
    shared = table.cache(
        "basis of scenery",
        lambda: digest((sight.basis_of_knowledge, table.campaign.house_rules, table.encounter.map_id, table.in_play)),
    )
    group = sight.groups.get(str(viewer.pk))
    return digest((shared, viewer.is_referee, group and sorted(group), query, live))


def _scenery(viewer: Member, table: Table, *, query: str, live: bool, today: Table | None) -> dict[str, str | Region]:
    """Return the regions that show the ground: its drawings, light, fog and picture."""
    scenery = scenery_for(viewer, table)
    painted = scenery.regions | shading_for(viewer, table) | {"picture": pyramid_for(viewer, table, query, today)}
    regions: dict[str, str | Region] = {f"scenery-{name}": html for name, html in painted.items()}
    return regions | {"drawings": _grips(viewer, table, scenery.grips, live=live)}


def _grips(viewer: Member, table: Table, grips: list[Grip], *, live: bool) -> Region:
    """Return the region with the drawings that can be pressed or have a name, and for a referee the gaps in walls."""
    editable = live and viewer.is_referee
    gaps = gaps_in_walls(table)[:MAX_GAPS_SHOWN] if editable else []
    context = {
        "campaign_id": viewer.campaign_id,
        "encounter_id": table.encounter.pk,
        "grips": grips,
        "editable": editable,
        "doors_work": live and table.in_play and not viewer.is_referee,
        "gaps": [tuple(map(svg_number, (*start, dist(start, end)))) for start, end in gaps],
    }
    return Region("encounters/board/drawings.html", context)


def _cloth(viewer: Member, table: Table, *, query: str, live: bool) -> Region:
    board = table.shown_sight.board
    context: dict[str, Any] = {"campaign_id": viewer.campaign_id, "encounter_id": table.encounter.pk, "query": query}
    if board.laid:
        tokens = list(tokens_for(viewer, table, movable=live and (viewer.is_referee or table.in_play)))
        context |= {
            "width": svg_number(board.width),
            "height": svg_number(board.height),
            "move": table.encounter.move,
            "map_withheld": live and viewer.is_referee and bool(table.encounter.map_id) and board.map_withheld,
            "clouds": list(clouds_for(viewer, table)),
            "tokens": sorted((each for each in tokens if each.at), key=lambda each: each.face.tone != "out"),
            "unplaced": [each for each in tokens if not each.at] if live and viewer.is_referee else [],
        }
        context["sides_to_place"] = len({table.rows[each.id].side_id for each in context["unplaced"]})
    return Region("encounters/board/cloth.html", context)


def tools_for(viewer: Member) -> dict[str, Any]:
    """Return what the board's toolbar offers: the gaits, and for a referee the kinds of feature to draw."""
    campaign = viewer.campaign
    palette = palette_for(campaign) if viewer.is_referee else None
    return {"palette": palette, "gaits": campaign.ruleset.board.gaits, "is_referee": viewer.is_referee}
