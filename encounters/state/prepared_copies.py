"""Copying the places, throw tables and triggers of encounters that have been copied."""

import re
from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID, uuid4

import msgspec
from msgspec.structs import replace

from campaigns.log.changes import apply
from encounters.models import Encounter, Place, PreparedTable, PreparedTrigger
from encounters.state.drawing_store import drawings_of

_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def copy_prepared(encounter_ids: list[str], ids: Mapping[str, str]) -> dict[str, str]:
    """Copy what was prepared in some encounters, so that the copies name one another.

    `ids` has the new id of each of the encounters, and of their sides and figures. Return it with those of the copies.
    """
    kept = {"encounter__in": encounter_ids, "deleted": False}
    places, tables = list(Place.objects.filter(**kept)), list(PreparedTable.objects.filter(**kept))
    triggers = list(PreparedTrigger.objects.filter(**kept))
    rows: list[Place | PreparedTable | PreparedTrigger] = [*places, *tables, *triggers]
    new_ids = {**ids, **{str(row.pk): str(uuid4()) for row in rows}}
    for place in places:
        place.leads_to_id, place.ties = new_ids.get(str(place.leads_to_id)), renamed(place.ties, new_ids)
    for table in tables:
        table.place_id, table.definition = new_ids.get(str(table.place_id)), renamed(table.definition, new_ids)
    for trigger in triggers:
        trigger.definition = renamed(trigger.definition, new_ids)
    for row in rows:
        row.pk, row.encounter_id = new_ids[str(row.pk)], new_ids[str(row.encounter_id)]
    Place.objects.bulk_create(places)
    PreparedTable.objects.bulk_create(tables)
    PreparedTrigger.objects.bulk_create(triggers)
    for copy in Encounter.objects.filter(pk__in=[new_ids[each] for each in encounter_ids]).select_related("campaign"):
        _rename_in_drawings(copy, new_ids)
    return new_ids


def _rename_in_drawings(copy: Encounter, ids: Mapping[str, str]) -> None:
    """Point the answers of a copy's drawings, such as a trap's effects, at the other copies."""
    drawings = drawings_of(copy)
    was = drawings.board(copy.board).features
    answers = renamed([each.values for each in was], ids)
    now = [each if each.values == new else replace(each, values=new) for each, new in zip(was, answers, strict=True)]
    apply(drawings.changes_to(tuple(now), copy.pk), copy.campaign.ruleset)


def tables_named_in(campaign_id: UUID, values: Sequence[Any]) -> list[PreparedTable]:
    """Return the campaign's tables that some stored values name, with those that these name in turn."""
    found: list[PreparedTable] = []
    while ids := ids_in(values) - {str(each.pk) for each in found}:
        more = list(PreparedTable.objects.filter(campaign=campaign_id, pk__in=ids, deleted=False))
        found, values = [*found, *more], [each.definition for each in more]
    return found


def ids_in(value: Any) -> set[str]:
    """Return every id that a stored value holds."""
    return set(_ID.findall(msgspec.json.encode(value).decode()))


def renamed(value: Any, ids: Mapping[str, str]) -> Any:
    """Return a stored value in which each of the old ids is the new one."""
    text = msgspec.json.encode(value).decode()
    return msgspec.json.decode(_ID.sub(lambda found: ids.get(found[0], found[0]), text))
