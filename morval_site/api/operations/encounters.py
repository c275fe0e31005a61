"""Reading encounters."""

from typing import Any
from uuid import UUID

from msgspec.structs import asdict

from campaigns.log.reading import reader_of
from campaigns.not_found import NotFound
from encounters.access import encounters_for, standing_table
from encounters.play.due import digest, due_for
from encounters.play.roster import show_figure, show_sides, show_timeline
from encounters.state.table import Table
from encounters.table.adventure import show_exits
from encounters.table.awaiting import show_awaited
from encounters.table.panel.showing import show_card_at_table
from encounters.table.showing import show_due, show_ground, show_throw
from encounters.table.turns import is_awaited
from morval_site.api.operations.declaring import CAMPAIGN, ENCOUNTER, Operations, Request
from morval_site.api.schemas import encounters as schemas
from rules.engine.secrecy import sees

router = Operations(tags=["Encounters"])


@router.read(CAMPAIGN + "/encounters", list[schemas.EncounterSummary])
def list_encounters(request: Request, campaign_id: UUID) -> Any:
    """List the encounters, newest first.

    The one whose state is `between` seats everyone who is in no fight, and takes actions like any other.
    """
    standing_table(request.member.campaign)
    return list(encounters_for(request.member).order_by("-created_at").values("id", "name", "state", "move"))


@router.read(ENCOUNTER, schemas.Encounter)
def read_encounter(request: Request, campaign_id: UUID, encounter_id: UUID) -> Any:
    """Read an encounter.

    It has the figures that you can see, what is due from you, and who is awaited.
    """
    viewer = request.member
    table = Table.of(viewer, encounter_id)
    encounter, due = table.encounter, due_for(viewer, table)
    return {
        "id": encounter.pk,
        "name": encounter.name,
        "state": encounter.state,
        "move": encounter.move,
        "your_turn": is_awaited(viewer, table, due),
        "awaited": show_awaited(viewer, table),
        "at_ease": table.at_ease,
        "has_board": table.board.laid,
        "sides": list(show_sides(viewer, table)),
        "ground": show_ground(viewer, table),
        "due": [show_due(table, each) for each in due],
        "due_guard": digest(table, due),
        "throws": [shown for each in table.unfinished_throws if (shown := show_throw(viewer, table, each))],
        "timeline": show_timeline(viewer, table) if encounter.under_way else (),
        "exits": show_exits(viewer, table) if encounter.adventure_id and table.in_play else [],
    }


@router.read(ENCOUNTER + "/figures/{uuid:figure_id}", schemas.FigureWithCard)
def read_figure(request: Request, campaign_id: UUID, encounter_id: UUID, figure_id: UUID) -> Any:
    """Read a figure, with its card if that lies face up."""
    viewer, who = request.member, str(figure_id)
    table = Table.of(viewer, encounter_id)
    if who not in table.figures or not sees(reader_of(viewer), table.shown_cast, who):
        raise NotFound
    card = show_card_at_table(viewer, table, who)
    return asdict(show_figure(viewer, table, table.shown_cast, who)) | {"card": card and card.face}
