"""One step of a replay, as one viewer could know it."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from campaigns.log.reading import ShownEntry, show_all
from campaigns.models import Entry, Member
from encounters.board.showing import board_regions
from encounters.models import Encounter
from encounters.play.roster import show_sides, show_timeline
from encounters.state.history import table_after
from encounters.state.table import Table


def show_step(viewer: Member, encounter: Encounter, entries: Sequence[Entry], query: str = "") -> dict[str, Any]:
    """Return some entries, and the table as it stood after the last of them. `query` is a referee's `?as=`."""
    table = table_after(encounter, entries[-1])
    after = f"{query}&after={entries[-1].uuid}"
    return {
        "campaign_id": viewer.campaign_id,
        "encounter_id": encounter.pk,
        "title": encounter.name,
        "query": query,
        "move": entries[-1].move or table.encounter.move,
        "entries": show_to_read(viewer, entries),
        "sides": list(show_sides(viewer, table)),
        "timeline": show_timeline(viewer, table),
        "words": table.ruleset.words,
        "regions": board_regions(viewer, table, query=after, still=True, today=Table(encounter)),
    }


def show_to_read(viewer: Member, entries: Sequence[Entry]) -> list[ShownEntry]:
    """Show entries without the referee's buttons."""
    return [replace(each, can_undo=False, can_overrule=False) for each in show_all(viewer, entries)]
