"""An encounter as it stood after one of its entries. Only the log's changes are read: no rule runs again."""

from django.db.models import QuerySet

from campaigns.log.reading import entries_for
from campaigns.log.undoing import UNDO_AND_REDO_KEYS
from campaigns.models import Entry, Member
from campaigns.not_found import NotFound
from encounters.models import Encounter, State
from encounters.state.following import scratch_table
from encounters.state.table import Table
from rules.refusal import Refusal

EARLIER_ENTRIES = 4  # that a replay shows above the step's own


def start_entry(encounter: Encounter) -> Entry | None:
    """Return the entry that started the encounter, or None if it has not started."""
    return Entry.objects.filter(place=encounter.pk, kind="start", undone=False).order_by("id").last()


def replay_steps(viewer: Member, encounter: Encounter) -> QuerySet[Entry]:
    """Return the entries that the viewer can step through, oldest first. It must be finished, or played by post."""
    start = start_entry(encounter)
    if start is None or not (encounter.state == State.FINISHED or encounter.pace.by_post):
        raise NotFound
    entries = entries_for(viewer).filter(place=encounter.pk, id__gte=start.pk, undone=False)
    return entries.exclude(kind__in=(*UNDO_AND_REDO_KEYS, "pause")).order_by("id")


def step_asked(asked: str, last: int) -> int:
    """Read the number of a replay's step, or refuse one that it does not have."""
    if not (asked.isascii() and asked.isdigit() and len(asked) < 8 and 1 <= int(asked) <= last):
        raise Refusal(f"This replay has steps from 1 to {last}.")
    return int(asked)


def table_after(encounter: Encounter, entry: Entry) -> Table:
    """Return the table as it stood after an entry.

    Every later change is turned back. Working backwards also covers those who arrived after the start.
    """
    follower = scratch_table(encounter)
    follower.wind_back(follower.entries_from(entry.pk + 1).only("changes"))
    return follower.table


def table_as_prepared(table: Table) -> Table:
    """Return the table as it stood at the start, or the table itself if it has not started."""
    start = start_entry(table.encounter)
    return table_after(table.encounter, start) if start else table
