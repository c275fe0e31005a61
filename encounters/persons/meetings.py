"""A person's meetings with the party: those that the referee has noted, and those that the log shows."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from operator import attrgetter
from uuid import UUID

import msgspec
from django.db.models import Q, QuerySet
from django.urls import reverse
from msgspec import Struct

from campaigns.log.reading import entries_for, reader_of
from campaigns.log.story import Story
from campaigns.models import Entry, Member
from characters.models import Character
from encounters.models import Encounter, Figure, Presence, State
from encounters.persons.access import noted_meetings
from encounters.play.starting import START_ENTRY
from rules.engine.explain import Line
from rules.engine.secrecy import sentence
from rules.interface.step import Step

NAMING = {"store": "character", "field": "role"}  # among the changes of the entry that makes an extra a character


class ShownMeeting(Struct, frozen=True):
    """One meeting, as a viewer may know it."""

    at: datetime
    date: str  # in the game. An encounter from version 0.2.0 or earlier has none
    text: str
    title: str = ""  # of its encounter
    url: str = ""
    known_as: str = ""  # at the time, if that was another name
    under_way: bool = False
    secret: bool = False
    note_id: UUID | None = None


def places_seen_in(viewer: Member, character_id: UUID, places: Collection[UUID]) -> set[UUID]:
    """Return those of these encounters in which a player has seen the character, at the start or at any time since."""
    who, seen = str(character_id), _seen_by(viewer, character_id)
    for audience in (None, [str(viewer.pk)]):
        seen |= Q(kind=START_ENTRY.key, data__contains={"seen": {who: audience}})
    actions = Entry.objects.filter(seen, place__in=places, chained=True, undone=False)
    return {place for place in actions.values_list("place", flat=True).order_by().distinct() if place}


def _seen_by(viewer: Member, character_id: UUID) -> Q:
    """Return the condition that an entry mentions the character, whom this player could see then."""
    parts = ({"seen_by": audience} for audience in (None, [str(viewer.pk)]))
    in_cast = Q(*(("story__contains", {"cast": {str(character_id): part}}) for part in parts), _connector=Q.OR)
    return Q(subjects__contains=[character_id]) & in_cast


def meetings_with(viewer: Member, character: Character) -> list[ShownMeeting]:
    """Return every meeting that the viewer knows of, newest first."""
    return meetings_with_each(viewer, [character])[character]


def meetings_with_each(viewer: Member, characters: Collection[Character]) -> dict[Character, list[ShownMeeting]]:
    """Return `meetings_with` each of several people. The log is read only for those who have been in an encounter."""
    calendar, found = viewer.campaign.calendar, defaultdict(list)
    for each in noted_meetings(viewer).filter(character__in=characters):
        shown = ShownMeeting(each.created_at, calendar.words(each.hour), each.text, secret=each.secret, note_id=each.pk)
        found[each.character_id].append(shown)
    have_been = set(_figures_in_play().filter(character__in=characters).values_list("character", flat=True))
    for character in characters:
        if character.pk in have_been:
            found[character.pk] += _in_encounters(viewer, character)
    return {each: sorted(found[each.pk], key=attrgetter("at"), reverse=True) for each in characters}


def _figures_in_play() -> QuerySet[Figure]:
    """Select the figures that are in an encounter that has started, or have been."""
    started = (State.RUNNING, State.PAUSED, State.FINISHED)
    return Figure.objects.filter(encounter__state__in=started, presence__in=(Presence.PRESENT, Presence.LEFT))


def _in_encounters(viewer: Member, character: Character) -> list[ShownMeeting]:
    was_there = Encounter.objects.filter(figures__in=_figures_in_play().filter(character=character))
    encounters = was_there.only("name", "state").in_bulk()
    if not viewer.is_referee:
        encounters = {pk: encounters[pk] for pk in places_seen_in(viewer, character.pk, list(encounters))}
    last_seen = {entry.place: entry for entry in _last_mentions(viewer, character, list(encounters))}
    starts = Entry.objects.filter(place__in=list(encounters), kind=START_ENTRY.key, undone=False)
    meetings = []
    for place, at, hour in starts.values_list("place", "at", "data__hour"):
        encounter, name, text = encounters[place], character.name, ""
        if place in last_seen:
            name, text = _name_and_sentence(viewer, character, last_seen[place])
        meetings.append(
            ShownMeeting(
                at,
                "" if hour is None else viewer.campaign.calendar.words(hour),
                text,
                encounter.name,
                reverse("table" if encounter.under_way else "recap", args=[viewer.campaign_id, place]),
                "" if name == character.name else name,
                encounter.under_way,
            )
        )
    return meetings


def _last_mentions(viewer: Member, character: Character, places: Collection[UUID]) -> QuerySet[Entry]:
    """Select the last action that mentions the character, to this viewer, in each of the encounters."""
    actions = entries_for(viewer).filter(place__in=places, chained=True, undone=False)
    if viewer.is_referee:
        actions = actions.filter(subjects__contains=[character.pk], story__cast__has_key=str(character.pk))
    else:
        actions = actions.filter(_seen_by(viewer, character.pk))
    routine = Q(kind__in=(START_ENTRY.key, Step.key)) | Q(changes__contains=[NAMING])
    return actions.exclude(routine).defer("changes", "data").order_by("place", "-id").distinct("place")


def _name_and_sentence(viewer: Member, character: Character, entry: Entry) -> tuple[str, str]:
    """Return what an entry calls the character, and the first thing that it tells the viewer of them."""
    story, reader, who = msgspec.convert(entry.story, Story), reader_of(viewer), str(character.pk)
    about = (line for line in story.shown_to(reader) if isinstance(line, Line) and who in line.who.values())
    return story.cast[who].name, next((sentence(line, story.cast, reader) for line in about), "")
