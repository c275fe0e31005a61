"""The referee's drawing tools, and the switches beside them."""

from typing import Any

from msgspec import Struct

from campaigns.models import Campaign
from campaigns.web.fragments import Region
from encounters.board.undoing import undo_state
from encounters.board.walls import gaps_in_walls
from encounters.state.table import Table
from rules.board.state import LIGHT, TRAP
from rules.interface.feature_kinds import FeatureKind

ROOM = "room"


class Tool(Struct, frozen=True):
    """A button that draws. `form` is how its points are picked."""

    kind: str
    label: str
    form: str
    look: str
    in_wall: bool = False
    secret: bool = False


def palette_for(campaign: Campaign) -> dict[str, Any]:
    """Return the five tools that make a dungeon, which come `first`, and the rest in `groups` that fold away."""
    board_rules = campaign.ruleset.board
    kinds = dict(board_rules.kinds_by_key(campaign.rules))
    wall, *others = (kinds.pop(key) for key in (board_rules.wall, board_rules.door, LIGHT, TRAP))
    groups: dict[str, list[Tool]] = {}
    for kind in kinds.values():
        groups.setdefault(kind.group, []).append(_tool(kind))
    return {"first": [Tool(wall.key, "Room", ROOM, wall.look), *map(_tool, (wall, *others))], "groups": groups}


def _tool(kind: FeatureKind) -> Tool:
    return Tool(
        kind.key, kind.label, "area" if "area" in kind.shapes else kind.shape, kind.look, kind.in_wall, kind.secret
    )


def switches_for(table: Table) -> Region:
    """Return the part of the palette that follows the board: Undo and Redo, sight and darkness, and gaps."""
    board, undoable = table.board, undo_state(table)
    context = {
        "campaign_id": table.campaign.pk,
        "encounter_id": table.encounter.pk,
        "can_undo": undoable.can_undo,
        "can_redo": undoable.can_redo,
        "has_map": bool(table.encounter.map_id),
        "sight": board.sight,
        "dark": board.dark,
        "sides": [(side_id, side.name) for side_id, side in table.sides.items()],
        "gaps": len(gaps_in_walls(table)),
    }
    return Region("encounters/board/switches.html", context)
