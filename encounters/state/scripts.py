"""Loading what was prepared to happen at a table: its triggers, its places and the tables that it can throw on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, cast
from uuid import UUID

import msgspec
from django.db.models import BooleanField, Exists, ExpressionWrapper, OuterRef, Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils.functional import SimpleLazyObject

from campaigns.database.compiled import Compiled, Slot
from campaigns.journal.models import JournalPage
from campaigns.models import Campaign
from encounters.models import Encounter, Place, PreparedTable, PreparedTrigger, State
from rules.adventure.effects import Handout
from rules.adventure.names import Names
from rules.adventure.script import Script
from rules.adventure.sites import Site
from rules.adventure.tables import ThrowTable
from rules.adventure.triggers import Trigger, When
from rules.board.geometry import Point

if TYPE_CHECKING:
    from encounters.state.table import Table


@Compiled
def _watched_encounters(campaign_id: Slot) -> QuerySet[Encounter, Any]:
    has_triggers = Exists(PreparedTrigger.objects.filter(encounter=OuterRef("pk"), deleted=False))
    by_post = (Q(by_post=True) | Q(adventure__by_post=True)) & ~Q(state=State.FINISHED)
    watched = has_triggers | Q(adventure__unrefereed=True) | by_post | Q(wait__isnull=False)
    columns = "id", "state", "adventure", "by_post", "adventure__by_post", "wait__move"
    return Encounter.objects.filter(watched, campaign=campaign_id).values_list(*columns)


def _watched(campaign: Campaign) -> Sequence[tuple[Any, ...]]:
    """Look up the encounters that a request must keep an eye on, once. It is all that they cost any other."""
    kept = campaign.under_lock
    if _watched not in kept:
        kept[_watched] = _watched_encounters.tuples(campaign.pk)
    return cast(Sequence[tuple[Any, ...]], kept[_watched])


def forget_watched(campaign: Campaign) -> None:
    """Have them looked up again, because this request has changed which they are."""
    campaign.under_lock.pop(_watched, None)


def encounters_with_triggers(campaign: Campaign) -> list[tuple[UUID, str, UUID | None]]:
    """Return the id, state and adventure of each encounter that may have triggers. Call it under the lock."""
    return [(pk, state, adventure) for pk, state, adventure, *_ in _watched(campaign)]


def encounters_by_post(campaign: Campaign) -> list[UUID]:
    """Return the id of each encounter that is played by post, or was until now. Call it under the campaign's lock."""
    return [pk for pk, _, _, *signs_of_post in _watched(campaign) if any(signs_of_post)]


def script_of(table: "Table") -> Script:
    """Return a table's script. Each part is loaded when it is first wanted, and kept as long as the table is."""
    if table.script is None:
        encounter = table.encounter
        table.script = Script(
            table.ruleset,
            triggers=_lazy(lambda: _triggers(encounter)),
            tables=_lazy(lambda: definitions_of(tables_for(encounter), ThrowTable)),
            sites=_lazy(lambda: _sites(encounter)),
            opening=table.campaign.calendar.opening,
        )
    return table.script


def _triggers(encounter: Encounter) -> dict[str, Trigger]:
    """Return an encounter's triggers. With no referee, each place that none hands out has one that reads it aloud."""
    prepared = definitions_of(encounter.triggers.filter(deleted=False), Trigger)
    if not encounter.unrefereed:
        return prepared
    handed_out = {it.source for each in prepared.values() for it in each.effects if isinstance(it, Handout)}
    places = encounter.places.filter(deleted=False).exclude(read_aloud="").values_list("pk", flat=True)
    arrivals = {
        arrival_id(each): Trigger(When("enters", str(each)), (Handout(source=str(each)),), name="Read aloud")
        for each in places
        if str(each) not in handed_out
    }
    return arrivals | prepared


def arrival_id(place_id: UUID) -> str:
    """Return the id of the trigger that reads a place aloud."""
    return f"arrival-{place_id}"


def tables_for(encounter: Encounter, *, deleted: bool = False) -> QuerySet[PreparedTable]:
    """Return the tables that an encounter can use: the campaign's, its own, and those of its adventure's boards."""
    usable = Q(encounter=None) | Q(encounter=encounter)
    if encounter.adventure_id:
        usable |= Q(encounter__adventure=encounter.adventure_id)
    return PreparedTable.objects.filter(usable, campaign=encounter.campaign_id, deleted=deleted)


def names_at(table: "Table") -> Names:
    """Return the names of all that a table's effects can refer to. They are for the referee alone."""
    encounter, names = table.encounter, script_of(table).names(table.scene)
    far_places = _lazy(lambda: _far_places(encounter))
    pages = JournalPage.objects.filter(campaign=encounter.campaign_id, deleted=False, copy_of=None)
    handouts = _lazy(
        lambda: {**names.places, **far_places, **{str(pk): title for pk, title in pages.values_list("pk", "title")}}
    )
    to_meet = _lazy(lambda: {str(each.pk): each.name for each in encounters_to_meet(encounter.campaign_id)})
    return replace(names, far_places=far_places, handouts=handouts, encounters=to_meet)


def encounters_to_meet(campaign_id: UUID) -> QuerySet[Encounter]:
    """Return the encounters of which the party can meet a copy, those in preparation first."""
    encounters = Encounter.objects.filter(campaign=campaign_id).exclude(state__in=(State.DELETED, State.BETWEEN))
    encounters = encounters.exclude(adventure__deleted=True).only("name", "state", "campaign")
    return encounters.order_by(ExpressionWrapper(~Q(state=State.PREPARING), BooleanField()), "created_at")


def _lazy(load: Callable[[], Mapping[str, Any]]) -> Mapping[str, Any]:
    return cast(Mapping[str, Any], SimpleLazyObject(load))


def definitions_of(rows: QuerySet[Any], struct: Any) -> dict[str, Any]:
    """Return by id the structs that some rows of tables or triggers hold."""
    texts = rows.values_list(Cast("pk", TextField()), Cast("definition", TextField()))
    return {key: _decoded(text, struct) for key, text in texts}


@lru_cache(maxsize=8192)
def _decoded(text: str, shape: Any) -> Any:
    """Read a stored value. A board may have hundreds, and they seldom change between one action and the next."""
    return msgspec.json.decode(text, type=shape)


def _sites(encounter: Encounter) -> dict[str, Site]:
    texts = (Cast(column, TextField()) for column in ("pk", "pin", "outline"))
    rows = encounter.places.filter(deleted=False).values_list("key", "title", *texts)
    return {
        pk: Site(f"{key} {title}".strip(), pin and _decoded(pin, Point | None), _decoded(outline, tuple[Point, ...]))
        for key, title, pk, pin, outline in rows
    }


def _far_places(encounter: Encounter) -> dict[str, str]:
    if encounter.adventure_id is None:
        return {}
    places = Place.objects.filter(encounter__adventure=encounter.adventure_id, deleted=False)
    places = places.exclude(encounter=encounter).exclude(encounter__state=State.DELETED)
    rows = places.order_by("encounter__created_at", "position").values_list("pk", "encounter__name", "key", "title")
    return {str(pk): f"{key} {title}".strip() + f" ({board})" for pk, board, key, title in rows}
