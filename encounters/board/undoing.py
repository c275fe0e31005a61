"""Undo and redo in the board's editor.

In play these are the table's own, held to the referee's changes to the board. Before the start, each is a new private
entry that turns back the board and the figures' places, and nothing else that has been prepared since.
"""

from collections.abc import Iterator
from typing import Literal
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from campaigns.log import undoing
from campaigns.log.changes import Set
from campaigns.log.imported import catching_bad_import, check_imported_changes
from campaigns.log.recording import Outcome, record
from campaigns.models import Entry, Member
from encounters.models import Figure, State
from encounters.state.arrangement import (
    ARRANGE_ENTRY,
    EDITOR_STEP,
    PREPARE_ENTRY,
    Arrangement,
    is_laying_out,
    open_arrangement,
)
from encounters.state.drawing_store import single_changes
from encounters.state.places import places_of
from encounters.state.table import Table
from rules.refusal import Refusal

MAX_STEPS = 200  # how many of the editor's latest entries are looked at

Direction = Literal["undo", "redo"]


class UndoState(Struct, frozen=True):
    """The entries that the editor's Undo and Redo would turn back."""

    undo: UUID | None
    redo: UUID | None

    @property
    def can_undo(self) -> bool:
        return self.undo is not None

    @property
    def can_redo(self) -> bool:
        return self.redo is not None


def undo_state(table: Table) -> UndoState:
    if table.encounter.state == State.PREPARING:
        return _state_in_preparation(table.encounter.pk)
    last, undone = undoing.last_action(table.encounter.pk), undoing.redoable_undo(table.encounter.pk)
    turned = Entry.objects.filter(campaign=table.campaign, uuid__in=undone.data["turns"]) if undone else []
    return UndoState(
        last.uuid if last and _is_edit(last) else None,
        undone.uuid if undone and all(map(_is_edit, turned)) else None,
    )


def _is_edit(entry: Entry) -> bool:
    return entry.kind == ARRANGE_ENTRY.key and any(map(is_laying_out, undoing.changes_of(entry)))


def _state_in_preparation(encounter_id: UUID) -> UndoState:
    """Go through the editor's entries with two stacks. A redo turns back an undo, as an undo turns back an edit."""
    entries = Entry.objects.filter(place=encounter_id, kind=PREPARE_ENTRY.key, data__has_key=EDITOR_STEP)
    latest = entries.order_by("-id").values_list("uuid", f"data__{EDITOR_STEP}")[:MAX_STEPS]
    done: list[UUID] = []
    undone: list[UUID] = []
    for entry_id, step in reversed(list(latest)):
        if step == "undo":
            done, undone = done[:-1], [*undone, entry_id]
        else:
            done, undone = [*done, entry_id], undone[:-1] if step == "redo" else []
    return UndoState(done[-1] if done else None, undone[-1] if undone else None)


def turn_back(by: Member, key: UUID, encounter_id: UUID, direction: Direction) -> list[Entry]:
    """Undo the latest change to the board, or redo the one that was last undone."""

    def decide(member: Member) -> Iterator[Outcome]:
        arrangement = open_arrangement(member, encounter_id)
        state = undo_state(arrangement.table)
        if (entry_id := state.undo if direction == "undo" else state.redo) is None:
            raise Refusal(f"There is no change to the board to {direction}.")
        entry = undoing.access_entry(member, entry_id)
        if arrangement.preparing:
            with catching_bad_import(member.campaign_id, entry_id):
                _reverse(arrangement, entry)
            arrangement.say(f"The referee {direction}es a change to the board")
            yield replace(arrangement.outcome(), data={EDITOR_STEP: direction})
            check_imported_changes(entry, arrangement.draft.changes)
        elif direction == "undo":
            yield from undoing.undo_entries(member, undoing.with_dependents(member.campaign, [entry]))
        else:
            yield from undoing.redo_entries(member, entry)

    return record(by, key, decide)


def _reverse(arrangement: Arrangement, entry: Entry) -> None:
    """Turn back what an entry did to the board and to figures' places. Who is hidden then follows from those."""
    table, draft = arrangement.table, arrangement.draft
    rows = {str(row.pk): row for row in (table.encounter, *table.rows.values(), *places_of(table))}
    changes = [each for each in undoing.inverse_of([entry]) if isinstance(each, Set) and is_laying_out(each)]
    draft.change_drawings(table, single_changes(changes))
    for change in changes:
        if change.store in ("encounter", "figure", "place") and change.subject in rows:
            draft.make(rows[change.subject], change)
    given_orders = {each.subject for each in changes if each.field == "brief.duty"}
    for back in undoing.inverse_of([entry]):  # an order to lie in ambush also hides
        row = rows.get(back.subject) if back.subject in given_orders else None
        if isinstance(row, Figure) and isinstance(back, Set) and back.field == "hidden":
            if back.after:
                arrangement.hide(row)
            else:
                arrangement.show(row)
