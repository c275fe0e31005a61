"""Saving and deleting tables and triggers. It can be done during play, and only referees ever read of it."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from uuid import UUID

import msgspec

from campaigns.access import require_referee
from campaigns.database.json_values import as_json
from campaigns.log.changes import Change, column_changes
from campaigns.log.recording import Outcome, record
from campaigns.log.story import plain_story
from campaigns.models import Campaign, Member
from campaigns.not_found import get_or_not_found, uuid_or_not_found
from encounters.access import access_encounter
from encounters.models import DatedEvent, Encounter, PreparedTable, PreparedTrigger
from encounters.state.arrangement import PREPARE_ENTRY
from encounters.state.scripts import tables_for
from rules.adventure.tables import ThrowTable
from rules.adventure.triggers import Trigger
from rules.refusal import Refusal

MAX_TABLES = 5000  # in a campaign
MAX_TRIGGERS = 1500  # in an encounter
MAX_TABLE_EFFECTS = 200  # in all of a table's bands, which is as many as its form can send
CAMPAIGN, ENCOUNTER = "campaign", "encounter"  # what a table can belong to, besides a place

Prepared = PreparedTable | PreparedTrigger


class ChangedMeanwhile(Refusal):
    """Someone else has saved a table or a trigger since its form was drawn."""


def version_of(row: Prepared | DatedEvent | None) -> str:
    """Return a checksum of a table, trigger or event, by which a form that is out of date is recognised."""
    return f"{zlib.crc32(msgspec.json.encode(row.read())):08x}" if row else ""


def access_table(encounter: Encounter, table_id: UUID, *, deleted: bool = False) -> PreparedTable:
    return get_or_not_found(tables_for(encounter, deleted=deleted), pk=table_id)


def access_trigger(encounter: Encounter, trigger_id: UUID, *, deleted: bool = False) -> PreparedTrigger:
    return get_or_not_found(encounter.triggers.filter(deleted=deleted), pk=trigger_id)


def save_table(
    by: Member, key: UUID, encounter_id: UUID, table_id: UUID | None, table: ThrowTable, *, home: str, shown: str = ""
) -> None:
    """Add a table, or change one. `home` is CAMPAIGN, ENCOUNTER or the id of a place, and `shown` its version."""

    def change(encounter: Encounter) -> tuple[str, Sequence[Change]]:
        if not table.bands:
            raise Refusal("A table needs at least one band.")
        if sum(len(band.effects) for band in table.bands) > MAX_TABLE_EFFECTS:
            raise Refusal(f"A table holds at most {MAX_TABLE_EFFECTS} effects. Have a band throw on a second table.")
        place = None
        if home not in (CAMPAIGN, ENCOUNTER):
            place = get_or_not_found(encounter.places.filter(deleted=False), pk=uuid_or_not_found(home))
        values = {
            "definition": as_json(table),
            "encounter_id": None if home == CAMPAIGN else encounter.pk,
            "place_id": place and place.pk,
        }
        if table_id:
            row = _unchanged(access_table(encounter, table_id), shown)
            return f"The table {table.name} is edited", column_changes(row, **values)
        _check_room(encounter, PreparedTable)
        PreparedTable.objects.create(campaign=encounter.campaign, **values)
        return f"The table {table.name} is added", ()

    _prepare(by, key, encounter_id, change)


def save_trigger(
    by: Member, key: UUID, encounter_id: UUID, trigger_id: UUID | None, trigger: Trigger, *, shown: str = ""
) -> None:
    """Add a trigger, or change one. One that has been set off stays so."""

    def change(encounter: Encounter) -> tuple[str, Sequence[Change]]:
        if trigger_id:
            row = _unchanged(access_trigger(encounter, trigger_id), shown)
            return "A trigger is edited", column_changes(row, definition=as_json(trigger))
        _check_room(encounter, PreparedTrigger)
        encounter.triggers.create(definition=as_json(trigger))
        return "A trigger is added", ()

    _prepare(by, key, encounter_id, change)


def set_deleted(by: Member, key: UUID, encounter_id: UUID, model: type[Prepared], row_id: UUID, deleted: bool) -> None:
    """Put a table or a trigger out of use, or bring it back. Nothing of it is lost."""

    def change(encounter: Encounter) -> tuple[str, Sequence[Change]]:
        access = access_table if model is PreparedTable else access_trigger
        row = access(encounter, row_id, deleted=not deleted)
        if not deleted:
            _check_room(encounter, model)
        return f"{row} is {'deleted' if deleted else 'brought back'}", column_changes(row, deleted=deleted)

    _prepare(by, key, encounter_id, change)


def set_firing(by: Member, key: UUID, encounter_id: UUID, *, by_themselves: bool) -> None:
    """Choose whether an encounter's triggers fire by themselves, or wait in the Due strip."""
    text = "Triggers fire by themselves" if by_themselves else "Triggers wait for the referee"
    _prepare(by, key, encounter_id, lambda encounter: (text, column_changes(encounter, triggers_fire=by_themselves)))


def _prepare(
    by: Member, key: UUID, encounter_id: UUID, change: Callable[[Encounter], tuple[str, Sequence[Change]]]
) -> None:
    """Run `change` under the lock, and record the words and the changes that it returns."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        text, changes = change(access_encounter(member, encounter_id))
        yield Outcome(PREPARE_ENTRY, plain_story("{text}", text=text).secret(), changes)

    record(by, key, decide)


def _unchanged(row: Prepared, shown: str) -> Prepared:
    if shown != version_of(row):
        raise ChangedMeanwhile("Someone else has just changed this. Save again to keep yours.")
    return row


def check_room_for_tables(campaign: Campaign, more: int) -> None:
    if campaign.throw_tables.filter(deleted=False).count() + more > MAX_TABLES:
        raise Refusal(f"A campaign holds no more than {MAX_TABLES:,} tables.")


def _check_room(encounter: Encounter, model: type[Prepared]) -> None:
    if model is PreparedTable:
        check_room_for_tables(encounter.campaign, 1)
    if model is PreparedTrigger and encounter.triggers.filter(deleted=False).count() >= MAX_TRIGGERS:
        raise Refusal(f"An encounter holds no more than {MAX_TRIGGERS:,} triggers.")
