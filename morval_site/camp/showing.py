"""Camp's own section: what has been said and thrown between fights."""

from typing import Any

from campaigns.log.reading import entries_for, page_of
from campaigns.models import Member
from encounters.access import encounters_for
from encounters.models import State

LATEST = 4  # entries


def show_latest(viewer: Member) -> dict[str, Any] | None:
    """Return the latest entries of the standing table, newest first."""
    table_id = encounters_for(viewer).filter(state=State.BETWEEN).values_list("pk", flat=True).first()
    if table_id is None:
        return None
    entries = page_of(viewer, entries_for(viewer).filter(place=table_id), size=LATEST).entries[-LATEST:]
    return {"entries": entries[::-1]} if entries else None
