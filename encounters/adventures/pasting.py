"""Making places and tables of pasted notes. Nothing that a board already has is ever changed."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from uuid import UUID

from campaigns.access import require_referee
from campaigns.database.json_values import as_json
from campaigns.journal.pasted import FRONT_MATTER
from campaigns.log.changes import Change, column_changes
from campaigns.log.recording import Outcome, record
from campaigns.log.story import plain_story
from campaigns.models import Member
from characters.forms import MAX_NOTES_LENGTH
from encounters.access import access_encounter
from encounters.adventures.boards import adventure_of
from encounters.adventures.places import add_places
from encounters.effects.services import check_room_for_tables
from encounters.models import Adventure, Encounter, Place, PreparedTable
from encounters.state.arrangement import PREPARE_ENTRY
from rules.adventure.tables import ThrowTable
from rules.engine.explain import count
from rules.notes.reading import NotedPlace, Notes, free_key
from rules.refusal import Refusal

INTRODUCTION = "introduction"  # chooses what comes before the first place, as a place's key chooses it
_NOT_IN_A_TITLE = str.maketrans("[]|", "()/")


@dataclass
class Pasted:
    """A place in the notes, the row that it would make, and the place that the board already has for it, if any."""

    noted: NotedPlace
    place: Place
    twin: Place | None
    is_same: bool  # as its twin, in every word


def match(encounter: Encounter, notes: Notes) -> list[Pasted]:
    """Pair each place in the notes with the board's place of that number, or else of the same words.

    One that was deleted counts too, so that pasting again does not bring it back unasked.
    """
    present = list(encounter.places.order_by("-deleted"))
    by_key, by_words = {each.key.lower(): each for each in present}, {_words(each): each for each in present}
    taken = {*by_key, *(each.key.lower() for each in notes.places)}
    matched = []
    for noted in notes.places:
        aloud, text = noted.aloud_and_notes
        title = " ".join(noted.title.translate(_NOT_IN_A_TITLE).split())
        if FRONT_MATTER.match(text):  # which the page would leave out
            text = text.removeprefix("---").lstrip()
        place = Place(key=noted.key, title=title, read_aloud=aloud, notes=text)
        twin = by_key.get(noted.key.lower()) or (by_words.get(_words(place)) if aloud or text else None)
        if noted.key.lower() in by_key:
            place.key = free_key(noted.key, taken)
            taken.add(place.key.lower())
        matched.append(Pasted(noted, place, twin, twin is not None and _words(twin) == _words(place)))
    return matched


def _words(place: Place) -> tuple[str, str, str]:
    return place.title, place.read_aloud, place.notes


def paste(by: Member, key: UUID, encounter_id: UUID, notes: Notes, also: Collection[str] = ()) -> str:
    """Add the places that a board lacks, with their tables, and return a sentence that says what was added.

    `also` has the keys of places to add beside those that it has, and INTRODUCTION if that is wanted.
    """

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        encounter = access_encounter(member, encounter_id)
        chosen = [each for each in match(encounter, notes) if each.twin is None or each.noted.key in also]
        places = [each.place for each in chosen]
        tables: list[tuple[Place | None, ThrowTable]] = [
            (each.place, table) for each in chosen for table in each.noted.tables
        ]
        changes: list[Change] = []
        if INTRODUCTION in also:
            present = [row.read() for row in encounter.throw_tables.filter(place=None, deleted=False)]
            tables += [(None, table) for table in notes.introduction.tables if table not in present]
            changes = _introduce(adventure_of(encounter), notes.introduction.text, places)
        if not (places or tables or changes):
            raise Refusal("All of this is already here, so there is nothing to add.")
        check_room_for_tables(member.campaign, len(tables))
        add_places(member, encounter, places)
        PreparedTable.objects.bulk_create(
            PreparedTable(campaign=member.campaign, encounter=encounter, place=place, definition=as_json(table))
            for place, table in tables
        )
        summary = f"Added {count(len(places), 'place')} and {count(len(tables), 'table')} to {encounter}."
        story = plain_story("{summary}", summary=summary).secret()
        yield Outcome(PREPARE_ENTRY, story, changes, data={"summary": summary})

    return str(record(by, key, decide)[0].data["summary"])


def _introduce(adventure: Adventure, text: str, places: list[Place]) -> list[Change]:
    """Return the changes that add some text to an adventure's notes. If those have no room, make it a place."""
    if text in adventure.notes:
        return []
    notes = f"{adventure.notes}\n\n{text}".strip()
    if len(notes) <= MAX_NOTES_LENGTH:
        return [*column_changes(adventure, notes=notes)]
    places.append(Place(title="Introduction", notes=text))
    return []
