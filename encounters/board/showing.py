"""The board as one viewer may see it. What they may not is left out here, and never reaches the page."""

from typing import Any

from campaigns.models import Member
from campaigns.web.fragments import Region
from encounters.board import maps
from encounters.board.drawing import svg_number
from encounters.board.scenery import clouds_for, drawings_for
from encounters.board.tokens import tokens_for
from encounters.models import State
from encounters.state.table import Table
from rules.interface.feature_kinds import FeatureKind


def board_regions(
    viewer: Member, table: Table, *, query: str = "", still: bool = False, today: Table | None = None
) -> dict[str, str | Region]:
    """Return the board's live regions by name, for every page that shows a board.

    With `still`, nothing on it can be moved or changed. A replay also gives the table as it is `today`.
    """
    return {"board": _cloth(viewer, table, query=query, still=still, today=today)}


def _cloth(viewer: Member, table: Table, *, query: str, still: bool, today: Table | None) -> Region:
    board = table.shown_sight.board
    context: dict[str, Any] = {"campaign_id": viewer.campaign_id, "encounter_id": table.encounter.pk, "query": query}
    if board.laid:
        live = not (still or query) and table.encounter.state != State.FINISHED
        tokens = list(tokens_for(viewer, table, movable=live and (viewer.is_referee or table.in_play)))
        drawings = table.cache(("drawings", viewer.is_referee), lambda: drawings_for(viewer, table))
        shown_map = maps.map_for(viewer, table, today)
        context |= {
            "width": svg_number(board.width),
            "height": svg_number(board.height),
            "move": table.encounter.move,
            "editable": live and viewer.is_referee,
            "doors_work": live and table.in_play and not viewer.is_referee,
            "is_referee": viewer.is_referee,
            "map": shown_map and shown_map.version,
            "map_withheld": live and viewer.is_referee and bool(shown_map) and board.map_withheld,
            "drawings": drawings,
            "clouds": list(clouds_for(viewer, table)),
            "tokens": sorted((each for each in tokens if each.at), key=lambda each: each.face.tone != "out"),
            "unplaced": [each for each in tokens if not each.at] if live and viewer.is_referee else [],
        }
        context["sides_to_place"] = len({table.rows[each.id].side_id for each in context["unplaced"]})
    return Region("encounters/board/cloth.html", context)


def tools_for(viewer: Member) -> dict[str, Any]:
    """Return what the board's toolbar offers: the gaits, and for a referee the kinds of feature to draw."""
    campaign = viewer.campaign
    groups: dict[str, list[FeatureKind]] = {}
    if viewer.is_referee:
        for kind in campaign.ruleset.board.kinds(campaign.rules):
            groups.setdefault(kind.group, []).append(kind)
    return {"groups": groups, "gaits": campaign.ruleset.board.gaits, "is_referee": viewer.is_referee}
