"""Keeping a loaded table in step with changes, forwards or backwards, without loading or saving it again."""

from collections.abc import Iterable, Iterator
from copy import copy

from django.db.models import Model, Q, QuerySet
from msgspec.structs import replace

from campaigns.log.changes import Change, Set, add_to, write
from campaigns.log.recording import Outcome
from campaigns.log.undoing import UNDO_AND_REDO_KEYS, inverse_of
from campaigns.models import Entry
from characters.models import Character
from encounters.models import Encounter, Figure
from encounters.state import drawings
from encounters.state.drawing_store import single_changes
from encounters.state.table import Table


class Follower:
    """Makes changes on a table's rows in memory. Those to anything that the table does not hold are passed over."""

    def __init__(self, table: Table) -> None:
        self.table = table
        # The removed ones too, since a change may bring one back.
        self._sides = [table.sides.get(str(side.pk), side) for side in table.encounter.sides.all()]
        figures = list(table.rows.values())
        characters = [*(row.character for row in figures), *table.others]
        rows: list[Model] = [table.campaign, table.encounter, *self._sides, *figures, *characters]
        if table.encounter.adventure:
            rows.append(table.encounter.adventure)
        self._rows = {(str(row._meta.model_name), str(row.pk)): row for row in rows}

    def follow(self, changes: Iterable[Change]) -> None:
        """Make the changes in memory. A value that a `Draft` has already set comes to no harm by being set again."""
        changed: set[str] = set()
        to_drawings = []
        for change in changes:
            if change.store == drawings.STORE and change.subject == str(self.table.encounter.pk):
                to_drawings.append(change)
            store = "character" if change.store == "kit" else change.store
            row = self._rows.get((store, change.subject))
            if row is None:
                continue
            if isinstance(change, Set):
                write(row, change)
            elif change.store == "kit" and isinstance(row, Character):
                _add_to_kit(row, change.field, change.amount)
            else:
                add_to(row, change)
            if isinstance(row, Figure):
                changed.add(str(row.character_id))
            elif isinstance(row, Character):
                changed.add(str(row.pk))
        if to_drawings:
            self.table.drawings = self.table.drawings.after(single_changes(to_drawings), strict=False)
        self.table.sides = {str(side.pk): side for side in self._sides if not side.removed}
        self.table.read_again(changed)

    def follow_each(self, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
        """Pass outcomes on to be recorded, and follow each."""
        for outcome in outcomes:
            yield replace(outcome, followed=True)
            self.follow([*outcome.changes, *outcome.added])

    def wind_back(self, entries: Iterable[Entry]) -> None:
        """Turn back entries, which are given oldest first."""
        self.follow(inverse_of(list(entries)))

    def entries_from(self, first_id: int) -> QuerySet[Entry]:
        """Return every entry, from this id on, that has had a hand in the table as it stands.

        An undone entry and its undo cancel out, so both are passed over.
        """
        table = self.table
        subjects = [table.campaign.pk, table.encounter.pk, *table.rows, *(each.pk for each in table.others)]
        if table.encounter.adventure_id:
            subjects.append(table.encounter.adventure_id)
        concerned = Q(place=table.encounter.pk) | Q(subjects__overlap=subjects)
        entries = Entry.objects.filter(concerned, campaign=table.campaign, id__gte=first_id, undone=False)
        return entries.exclude(kind__in=UNDO_AND_REDO_KEYS).order_by("id")


def scratch_table(encounter: Encounter, *, with_bystanders: bool = False) -> Follower:
    """Load the encounter again, on rows of its own that are never saved, and return their follower."""
    loaded = Encounter.objects.get(pk=encounter.pk)
    loaded.campaign = copy(encounter.campaign)
    table = Table(loaded)
    if with_bystanders:
        table.load_others()
    return Follower(table)


def _add_to_kit(character: Character, item: str, amount: int) -> None:
    kit = character.loaded_kit or {}
    counts = kit | {item: kit.get(item, 0) + amount}
    character.loaded_kit = {name: count for name, count in counts.items() if count}
