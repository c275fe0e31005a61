"""Writing an adventure's places, and setting down their pins. That can be done at any time."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from uuid import UUID

from django.db.models import Max, QuerySet

from campaigns.access import require_referee
from campaigns.journal.links import Directory, tie_loose_links
from campaigns.journal.pictures import check_pictures, mark_pictures_used, pictures_in
from campaigns.journal.services import check_text
from campaigns.log.changes import Change, column_changes
from campaigns.log.recording import Outcome, record
from campaigns.log.story import plain_story
from campaigns.models import Entry, Member
from campaigns.not_found import get_or_not_found
from encounters.access import access_encounter, access_place, campaign_places
from encounters.adventures.boards import adventure_of
from encounters.adventures.writing import PlaceDirectory, linking_places
from encounters.limits import check_room_for_places
from encounters.models import Encounter, Place
from encounters.state.arrangement import PREPARE_ENTRY
from encounters.state.table import Table
from rules.board.geometry import Point, rounded
from rules.board.shapes import area_within
from rules.refusal import Refusal

TEXTS = ("read_aloud", "notes")
MIN_AREA = 0.25  # square inches within an outline


def add_places(member: Member, encounter: Encounter, places: Sequence[Place]) -> None:
    """Check new places, number those that have no key, and save them on a board. The caller holds the lock."""
    require_referee(member)
    adventure = adventure_of(encounter)
    check_room_for_places(adventure, len(places))
    number = next_number(encounter, [each.key for each in places])
    position = encounter.places.aggregate(last=Max("position"))["last"] or 0
    for index, place in enumerate(places, 1):
        for name in TEXTS:
            _check_text(member, name, "", getattr(place, name))
        place.encounter, place.position = encounter, position + index
        if not place.key:
            place.key, number = str(number), number + 1
    Place.objects.bulk_create(places)
    directory = PlaceDirectory(member, encounter)
    for place in places:
        place.ties = directory.ties_in(place.read_aloud, place.notes)
    Place.objects.bulk_update([each for each in places if each.ties], ["ties"])


def next_number(encounter: Encounter, also_taken: Sequence[str] = ()) -> int:
    """Return the number after the highest key in the encounter's adventure."""
    keys = list(also_taken)
    if encounter.adventure_id:
        places = campaign_places(encounter.campaign).filter(encounter__adventure=encounter.adventure_id)
        keys += places.values_list("key", flat=True)
    return max((int(key) for key in keys if key.isdecimal() and len(key) < 10), default=0) + 1


def add_place(
    by: Member, key: UUID, encounter_id: UUID, values: Mapping[str, Any], points: Sequence[Point] = ()
) -> Place:
    """Add one place. One of the `points` is its pin, and more are its outline."""

    def decide(member: Member) -> Iterator[Outcome]:
        encounter = access_encounter(member, encounter_id)
        place = Place(encounter=encounter, **{name: values.get(name, "") for name in ("key", "title", *TEXTS)})
        _check_key(place, place.key)
        add_places(member, encounter, [place])
        drawn = _drawn(encounter, points) if points else {}
        yield _outcome(place, "{place} is added", _changes(member, place, {**values, **drawn, "key": place.key}))

    return get_or_not_found(Place.objects, pk=record(by, key, decide)[0].data["place"])


def edit_place(by: Member, key: UUID, place_id: UUID, values: Mapping[str, Any]) -> list[Entry]:
    """Set any of a place's fields. With `way_back`, the place that it leads to is made to lead back to it."""

    def decide(member: Member) -> Iterator[Outcome]:
        place = access_place(member, place_id)
        if "title" in values or "key" in values:
            _keep_links_to(member, place)
        yield _outcome(place, "{place} is edited", _changes(member, place, values))

    return record(by, key, decide)


def _keep_links_to(member: Member, place: Place) -> None:
    """Tie to a place the links that have so far found it only by a name, which is about to change."""
    if place.title:
        tie_loose_links(member.campaign_id, place.title, place.pk, public=False)
    linking = list(linking_places(Directory(member), place.pk))
    for other, directory in linking:
        other.ties = directory.ties_in(other.read_aloud, other.notes, kept=other.ties)
    Place.objects.bulk_update([other for other, _ in linking], ["ties"])


def draw_place(by: Member, key: UUID, place_id: UUID, points: Sequence[Point]) -> list[Entry]:
    """Give a place a pin with one point, or an outline with more. With none, take both off the board."""

    def decide(member: Member) -> Iterator[Outcome]:
        place = access_place(member, place_id)
        values = _drawn(place.encounter, points) if points else {"pin": None, "outline": []}
        yield _outcome(place, "{place} is marked on the board", column_changes(place, **values))

    return record(by, key, decide)


def set_deleted(by: Member, key: UUID, place_id: UUID, *, deleted: bool) -> list[Entry]:
    """Delete a place, or bring it back."""

    def decide(member: Member) -> Iterator[Outcome]:
        place = access_place(member, place_id)
        if place.deleted and not deleted:
            check_room_for_places(adventure_of(place.encounter), 1)
        text = "{place} is deleted" if deleted else "{place} is brought back"
        yield _outcome(place, text, column_changes(place, deleted=deleted))

    return record(by, key, decide)


def _changes(member: Member, place: Place, values: Mapping[str, Any]) -> list[Change]:
    """Check new values for a place, and return the changes that store them."""
    new = {name: value for name, value in values.items() if name not in ("way_back", "leads_to")}
    if new.get("key", place.key) != place.key:
        _check_key(place, new["key"])
    if texts := [name for name in TEXTS if new.get(name, getattr(place, name)) != getattr(place, name)]:
        for name in texts:
            _check_text(member, name, getattr(place, name), new[name])
        directory = PlaceDirectory(member, place.encounter)
        new["ties"] = directory.ties_in(*(new.get(name, getattr(place, name)) for name in TEXTS), kept=place.ties)
    if "leads_to" in values:
        new["leads_to_id"] = values["leads_to"] or None
    changes: list[Change] = [*column_changes(place, **new)]
    if (beyond_id := new.get("leads_to_id", place.leads_to_id)) and ("leads_to" in values or values.get("way_back")):
        beyond = other_places(place).filter(pk=beyond_id).first()
        if beyond is None:
            raise Refusal("That place is no longer in the adventure.", "leads_to")
        if values.get("way_back") and beyond.leads_to_id is None:
            name = beyond.exit_name or ("The way back" if new.get("exit_name", place.exit_name) else "")
            changes += column_changes(beyond, leads_to_id=place.pk, exit_name=name)
    return changes


def other_places(place: Place) -> QuerySet[Place]:
    """Return the rest of the places in a place's adventure, board by board."""
    encounter = place.encounter
    places = campaign_places(encounter.campaign).filter(encounter__adventure=encounter.adventure_id)
    if not encounter.adventure_id:
        return places.none()
    return places.exclude(pk=place.pk).order_by("encounter__created_at", "position")


def _check_key(place: Place, key: str) -> None:
    if taken := place.encounter.places.filter(key__iexact=key, deleted=False).exclude(pk=place.pk).first():
        raise Refusal(f"This board already has {taken}. Choose another number.", "number")


def _check_text(member: Member, field: str, old: str, text: str) -> None:
    try:
        check_text(member, text)
        check_pictures(member, old, text)
    except Refusal as refusal:
        raise Refusal(refusal.message, field) from None
    if pictures_in(text):
        mark_pictures_used(member, text)


def _drawn(encounter: Encounter, points: Sequence[Point]) -> dict[str, Any]:
    """Return the value of a place's `pin` or `outline` for some points on its board."""
    board = Table(encounter).board
    if not board.laid:
        raise Refusal("Lay the board first.")
    corners = tuple(rounded(board.clamp(each)) for each in points)
    if len(corners) == 1:
        return {"pin": corners[0]}
    if len(corners) < 3 or area_within(corners).area < MIN_AREA:
        raise Refusal("That outline encloses nothing. Drag across the place, or draw round it.")
    return {"outline": corners}


def _outcome(place: Place, text: str, changes: Sequence[Change]) -> Outcome:
    return Outcome(PREPARE_ENTRY, plain_story(text, place=place).secret(), changes, data={"place": place.pk})
