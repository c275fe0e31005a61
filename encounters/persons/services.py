"""What the referee says of a person: how they feel, where they are, who knows it, and when they were met."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from uuid import UUID

from campaigns.access import require_referee
from campaigns.log.changes import Change, column_changes
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.log.story import Story
from campaigns.models import Entry, Member
from campaigns.not_found import get_or_not_found
from campaigns.travel.access import access_location
from characters.access import parties_for
from characters.cards.services import decide_edit
from characters.models import Character
from characters.outcomes import line_about
from encounters import services as encounters
from encounters.models import Encounter, Side
from encounters.persons.access import access_person, noted_meetings, person_of
from encounters.persons.models import Meeting, Person
from encounters.state.arrangement import open_arrangement
from rules.engine.explain import Line
from rules.engine.secrecy import Part
from rules.refusal import Refusal

PERSON_ENTRY = EntryKind("person", LogFilter.CAMPAIGN)

MAX_MEETINGS = 500  # that are noted for one person


def edit_person(by: Member, key: UUID, character_id: UUID, values: Mapping[str, Any]) -> list[Entry]:
    """Set the character's `name`, or any column of its `Person`."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        character, columns = access_person(member, character_id), dict(values)
        if (name := columns.pop("name", character.name)) != character.name:
            yield from decide_edit(member, character_id, {"name": (character.name, name)})
            character.name = name
        person, _ = Person.objects.get_or_create(character=character)
        if changes := column_changes(person, **columns):
            for column, value in columns.items():
                setattr(person, column, value)
            if columns.get("location_id"):
                person.location = access_location(member, columns["location_id"])
            lines = list(_tell_changes(character, person, {change.field for change in changes}))
            yield _outcome(character, person, lines, changes)

    return record(by, key, decide)


def _tell_changes(character: Character, person: Person, changed: set[str]) -> Iterator[Line]:
    """Yield a line for each thing that has changed. Players get those that the person's page would tell them."""
    if "known" in changed:
        text = "The party knows of {who}" if person.known else "{who} is kept from the players"
        yield line_about(character, text)
    if changed & {"attitude", "attitude_known"}:
        text = "{who}'s attitude to the party is {attitude}"
        yield line_about(character, text, attitude=person.attitude, secret=not person.attitude_known)
    if changed & {"location_id", "whereabouts", "whereabouts_known"}:
        is_secret = not person.whereabouts_known
        if person.location:
            text = "{who} is at {place}"
            yield line_about(character, text, place=person.location, secret=is_secret or not person.location.found)
        if person.whereabouts or not person.location:
            yield line_about(
                character, "Where {who} is: {words}", words=person.whereabouts or "unknown", secret=is_secret
            )
    if "about" in changed:
        yield line_about(character, "Of {who}: {words}", words=person.about or "nothing is known")


def _outcome(character: Character, person: Person, lines: Sequence[Line], changes: Sequence[Change]) -> Outcome:
    """Return an outcome whose lines players may read if they know of the person."""
    part = Part(character.name, seen_by=None if person.known else (), read_by=())
    return Outcome(PERSON_ENTRY, Story(tuple(lines), {str(character.pk): part}), changes)


def note_meeting(by: Member, key: UUID, character_id: UUID, text: str, *, secret: bool) -> list[Entry]:
    """Note a meeting that had no encounter, at today's date. One that is not secret makes the person known."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        character = access_person(member, character_id)
        if character.meetings.filter(deleted=False).count() >= MAX_MEETINGS:
            raise Refusal(f"No more than {MAX_MEETINGS} meetings can be noted for one person.", "text")
        person, _ = Person.objects.get_or_create(character=character)
        meeting = Meeting.objects.create(character=character, hour=member.campaign.hour, text=text, secret=secret)
        changes = column_changes(meeting, deleted=False)
        if not secret:
            changes += column_changes(person, known=True)
            person.known = True
        headline = line_about(character, "A meeting with {who}: {words}", words=text, secret=secret)
        yield _outcome(character, person, [headline], changes)

    return record(by, key, decide)


def remove_meeting(by: Member, key: UUID, character_id: UUID, meeting_id: UUID) -> list[Entry]:
    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        character = access_person(member, character_id)
        meeting = get_or_not_found(noted_meetings(member), character=character, pk=meeting_id)
        headline = line_about(character, "A meeting with {who} is struck out", secret=meeting.secret)
        yield _outcome(character, person_of(character), [headline], column_changes(meeting, deleted=True))

    return record(by, key, decide)


def put_in_encounter(by: Member, key: UUID, character_id: UUID, side_id: UUID | None, *, hidden: bool) -> Encounter:
    """Add a person to a side or, with none, prepare a new encounter between them and the party. Return it."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        character = access_person(member, character_id)
        if side_id:
            side = get_or_not_found(Side.objects, encounter__campaign=member.campaign, pk=side_id)
        else:
            party = parties_for(member).filter(open_to_players=True).first()
            created = encounters.creation(member, f"Meeting {character}", party.pk if party else None)
            yield created
            side = Side.objects.filter(encounter=created.data["encounter"]).latest("position")
        arrangement = open_arrangement(member, side.encounter_id)
        arrangement.add_characters([character], arrangement.side(side.pk), hidden=hidden, revealed=False)
        yield arrangement.outcome()

    return get_or_not_found(Encounter.objects, pk=record(by, key, decide)[-1].place)
