"""Making and changing the region's places and ways. Players are told only of those that they know."""

from collections.abc import Iterator, Mapping
from typing import Any
from uuid import UUID

from campaigns.access import require_referee
from campaigns.database.json_values import as_json
from campaigns.journal.links import tie_loose_links
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.log.story import plain_story
from campaigns.models import Campaign, Entry, Member
from campaigns.not_found import get_or_not_found
from campaigns.travel.access import access_location, locations_for, travel_of
from campaigns.travel.models import Location
from encounters.effects.services import check_room_for_tables
from encounters.state.draft import Draft
from encounters.state.scripts import encounters_to_meet
from encounters.travel.atlas import access_way, ways_of
from encounters.travel.models import Way
from encounters.travel.services import move_party
from rules.adventure.effects import Meet
from rules.adventure.tables import Band, ThrowTable
from rules.engine.explain import capital
from rules.refusal import Refusal
from rules.text.folding import name_key

REGION_ENTRY = EntryKind("region", LogFilter.CAMPAIGN)

MAX_PLACES = 300
MAX_WAYS = 900
CHANCE_DIE = 6  # of a table that is made for a way


def add_place(by: Member, key: UUID, values: Mapping[str, Any], way: Mapping[str, Any] | None = None) -> Location:
    """Add a place, and perhaps a way to it from `way["start_id"]`. The party starts at the first one."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        campaign, draft = member.campaign, Draft()
        places = locations_for(member).count()
        if places >= MAX_PLACES:
            raise Refusal(f"A region has no more than {MAX_PLACES} places.")
        _check_name(member, values["name"])
        place = campaign.locations.create(**values)
        draft.set(place, deleted=False)
        if not places:
            move_party(draft, campaign, place)
        if way:
            draft.set(_new_way(member, {**way, "end_id": place.pk}, place), deleted=False)
        yield _outcome("{what} is put on the map", place.name, draft, public=place.found, place=place.pk)

    return Location.objects.get(pk=record(by, key, decide)[0].data["place"])


def edit_place(by: Member, key: UUID, location_id: UUID, values: Mapping[str, Any]) -> list[Entry]:
    """Set any of a place's columns. `found` reveals or hides it, and `deleted` takes it off the map."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        place, draft = access_location(member, location_id), Draft()
        was_found, old_name = place.found, place.name
        if values.get("deleted"):
            _check_not_in_use(member.campaign, place)
        if values.get("found") is False and member.campaign.party_at_id == place.pk:
            raise Refusal(f"The party is at {place}, so it cannot be hidden from them.", "found")
        if values.get("name", old_name) != old_name:
            _check_name(member, values["name"], place)
            tie_loose_links(member.campaign_id, old_name, place.pk, public=was_found)
        draft.set(place, **values)
        text = _change_words(place, was_found=was_found)
        if place.found and was_found and place.name != old_name:
            text = "{was} is now called {what}"
        if draft.changes:
            yield _outcome(text, place.name, draft, public=place.found, was=old_name)

    return record(by, key, decide)


def add_way(by: Member, key: UUID, values: Mapping[str, Any]) -> Way:
    """Add a way between `start_id` and `end_id`."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        way, draft = _new_way(member, values, access_location(member, values["end_id"])), Draft()
        draft.set(way, deleted=False)
        yield _outcome("{what} is put on the map", str(way), draft, public=_is_known(way), way=way.pk)

    return Way.objects.get(pk=record(by, key, decide)[0].data["way"])


def edit_way(by: Member, key: UUID, way_id: UUID, values: Mapping[str, Any]) -> list[Entry]:
    """Set any of a way's columns but its ends. With `meets` and `chance`, it gets a new table of its own."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        way, draft = access_way(member, way_id), Draft()
        was_found, was = way.found, (way.name, way.kind, way.miles, way.found, way.deleted)
        if values.get("deleted"):
            _check_not_in_use(member.campaign, way)
        draft.set(way, **_with_table(member.campaign, way, values))
        shows = was != (way.name, way.kind, way.miles, way.found, way.deleted)  # its table never does
        if draft.changes:
            yield _outcome(_change_words(way, was_found=was_found), str(way), draft, public=shows and _is_known(way))

    return record(by, key, decide)


def _new_way(member: Member, values: Mapping[str, Any], end: Location) -> Way:
    start = access_location(member, values["start_id"])
    if start == end:
        raise Refusal("A way joins two different places.", "end_id")
    if ways_of(member.campaign).count() >= MAX_WAYS:
        raise Refusal(f"A region has no more than {MAX_WAYS} ways.")
    way = Way(campaign=member.campaign, start=start, end=end, kind=values["kind"], name=values.get("name", ""))
    for column, value in _with_table(member.campaign, way, values).items():
        if column not in ("start_id", "end_id"):
            setattr(way, column, value)
    way.save()
    return way


def _with_table(campaign: Campaign, way: Way, values: Mapping[str, Any]) -> dict[str, Any]:
    """Return a way's columns. If an encounter is named, save a table that meets it on so many faces of a die."""
    columns = {name: value for name, value in values.items() if name not in ("meets", "chance")}
    if values.get("meets"):
        encounter = get_or_not_found(encounters_to_meet(campaign.pk), pk=values["meets"])
        check_room_for_tables(campaign, 1)
        faces = campaign.ruleset.play.die(CHANCE_DIE).faces
        least = faces[-(values.get("chance") or 1)]
        bands = [Band(least, None, "An encounter.", (Meet(encounter=str(encounter.pk)),))]
        if least > faces[0]:
            bands.insert(0, Band(None, least - 1, "A quiet day."))
        table = ThrowTable(capital(str(way))[:80], sides=CHANCE_DIE, bands=tuple(bands), secret=True)
        columns["table_id"] = campaign.throw_tables.create(definition=as_json(table)).pk
    elif values.get("table_id"):
        get_or_not_found(campaign.throw_tables.filter(encounter=None), pk=values["table_id"])
    return columns


def _check_name(referee: Member, name: str, place: Location | None = None) -> None:
    others = locations_for(referee).exclude(pk=place.pk) if place else locations_for(referee)
    if name_key(name) in map(name_key, others.values_list("name", flat=True)):
        raise Refusal(f"There is already a place called {name}.", "name")


def _check_not_in_use(campaign: Campaign, row: Location | Way) -> None:
    """Refuse to remove the place or the way where the party is, or any that its journey needs."""
    travel = travel_of(campaign)
    ways = [travel.on_way.way] if travel.on_way else []
    ways += [leg.way for leg in travel.journey.legs if leg.until > travel.hours] if travel.journey else []
    rows = campaign.ways.values_list("pk", "start", "end")
    needed = {each for ids in rows if str(ids[0]) in ways for each in ids}
    if row.pk in needed or (row.pk == campaign.party_at_id and campaign.locations.filter(deleted=False).count() > 1):
        raise Refusal(f"The party is there, or on its way. Put it somewhere else before you remove {row}.")


def _is_known(way: Way) -> bool:
    return way.found and way.start.found and way.end.found


def _change_words(row: Location | Way, *, was_found: bool) -> str:
    if row.deleted:
        return "{what} is taken off the map"
    if row.found == was_found:
        return "{what} is changed on the map"
    return "{what} is now known to the party" if row.found else "{what} is hidden from the players"


def _outcome(text: str, what: str, draft: Draft, *, public: bool, was: str = "", **data: UUID) -> Outcome:
    story = plain_story(text, what=capital(what) if what.startswith("the ") else what, was=was)
    return Outcome(REGION_ENTRY, story if public else story.secret(), draft.changes, data=data)
