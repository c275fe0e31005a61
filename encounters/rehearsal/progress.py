"""The progress bar that the pages of rehearsals and playtests share."""

from typing import Any

import msgspec
from django.db.models import QuerySet

from campaigns.models import Campaign
from encounters.rehearsal import queue
from encounters.rehearsal.job import Progress
from encounters.rehearsal.models import Rehearsal


def show_queue(campaign: Campaign, own: QuerySet[Rehearsal]) -> tuple[list[Rehearsal], dict[str, Any]]:
    """Return a page's own rows, and what it says of the campaign's active job, or of how its last one ended."""
    queue.fail_abandoned()
    rows = list(own.all())
    # From the same reading as the results, or one that ended in between would show as neither.
    active = next((row for row in rows if row.state == Rehearsal.State.ACTIVE), None)
    is_elsewhere = active is None
    active = active or queue.active().filter(campaign=campaign).first()
    return rows, {
        "progress": show_progress(active, is_elsewhere=is_elsewhere) if active else None,
        "problem": rows[-1].problem if rows else "",
        "cancelled": bool(rows) and rows[-1].state == Rehearsal.State.CANCELLED,
    }


def show_progress(row: Rehearsal, *, is_elsewhere: bool) -> dict[str, Any]:
    """Return what the bar of an active job shows. One that was started on another page is named."""
    shown = {"id": row.pk, "name": row.subject if is_elsewhere else ""}
    if row.progress is None:
        return shown | {"text": "Waiting its turn"}
    progress = msgspec.convert(row.progress, Progress)
    trying = f"Trying {progress.foes} × {row.asked['foe_name']}: " if progress.foes else ""
    played = "runs" if row.kind == Rehearsal.Kind.PLAYTEST else "fights"
    text = f"{trying}{progress.done:,} of {progress.wanted:,} {played}"
    return shown | {"text": text, "done": progress.done, "wanted": progress.wanted}
