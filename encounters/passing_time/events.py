"""Reading, saving and deleting the calendar's events, and having them come as time passes."""

from collections.abc import Iterable, Iterator
from heapq import heapify, heappop, heappush
from uuid import UUID

from msgspec.structs import replace

from campaigns.access import require_referee
from campaigns.database.json_values import as_json
from campaigns.log.changes import column_changes
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.log.story import Story
from campaigns.models import Campaign, Member
from campaigns.not_found import get_or_not_found
from encounters.effects.services import ChangedMeanwhile, version_of
from encounters.models import DatedEvent
from encounters.play.passage import Passage
from encounters.play.timekeepers import Timekeeper
from encounters.state.scripts import definitions_of
from rules.adventure.dated import CalendarEvent
from rules.engine.explain import Line
from rules.refusal import Refusal

EVENT_ENTRY = EntryKind("dated_event", LogFilter.TIME)
MAX_EVENTS = 2000


def all_events(campaign: Campaign) -> dict[str, CalendarEvent]:
    """Return every event by id, secret or not, in the order in which they were made."""
    return definitions_of(campaign.dated_events.filter(deleted=False), CalendarEvent)


def events_for(viewer: Member) -> dict[str, CalendarEvent]:
    """Return by id the events that the viewer knows of, with as much of each as they may know."""
    events = all_events(viewer.campaign)
    if viewer.is_referee:
        return events
    return {key: known for key, each in events.items() if (known := _as_players_know_it(each))}


def _as_players_know_it(event: CalendarEvent | None) -> CalendarEvent | None:
    return replace(event, stops=False, effects=()) if event and not event.secret else None


def access_event(member: Member, event_id: UUID) -> DatedEvent:
    """Return an event's row, to a referee only."""
    require_referee(member)
    return get_or_not_found(member.campaign.dated_events.filter(deleted=False), pk=event_id)


def save_event(by: Member, key: UUID, event_id: UUID | None, event: CalendarEvent, *, shown: str = "") -> None:
    """Add an event, or change one. `shown` is the version that its form was drawn from."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        campaign = member.campaign
        if event_id:
            row = access_event(member, event_id)
            if shown != version_of(row):
                raise ChangedMeanwhile("Someone else has just changed this. Save again to keep yours.")
        elif campaign.dated_events.filter(deleted=False).count() >= MAX_EVENTS:
            raise Refusal(f"A calendar holds no more than {MAX_EVENTS:,} events. Delete some that are past.")
        else:
            row = campaign.dated_events.create(definition=as_json(event))
        if changes := column_changes(row, definition=event, deleted=False):
            yield Outcome(EVENT_ENTRY, _story(campaign, row.read() if event_id else None, event), changes)

    record(by, key, decide)


def delete_event(by: Member, key: UUID, event_id: UUID) -> None:
    def decide(member: Member) -> Iterator[Outcome]:
        row = access_event(member, event_id)
        yield Outcome(EVENT_ENTRY, _story(member.campaign, row.read(), None), column_changes(row, deleted=True))

    record(by, key, decide)


def _story(campaign: Campaign, before: CalendarEvent | None, after: CalendarEvent | None) -> Story:
    """Tell the referee what was done, and players only how their own calendar changes."""
    whole = _change_line(campaign, before, after)
    knew, know = _as_players_know_it(before), _as_players_know_it(after)
    if knew == know:
        return Story((replace(whole, secret=True),))
    public = _change_line(campaign, knew, know)
    return Story((whole,) if public == whole else (replace(whole, secret=True), public))


def _change_line(campaign: Campaign, before: CalendarEvent | None, after: CalendarEvent | None) -> Line:
    if after is None:
        assert before
        return Line("{title} is taken off the calendar", values={"title": before.title})
    when = ", ".join(filter(None, [campaign.calendar.words(after.when.first), after.when.words()]))
    text = "{title} is changed on the calendar: {when}" if before else "{title} is put on the calendar: {when}"
    return Line(text, values={"title": after.title, "when": when})


class Almanac(Timekeeper):
    """Tells of each event as its hour is reached, applies its effects, and stops the time if it needs the referee."""

    order = 20

    def __init__(self, passage: Passage) -> None:
        super().__init__(passage)
        self.calendar, self.events = passage.campaign.calendar, list(all_events(passage.campaign).values())
        hours = (each.next_after(self.calendar, passage.start) for each in self.events)
        self.coming = [(hour, index) for index, hour in enumerate(hours) if hour is not None]
        heapify(self.coming)

    def next_pause(self) -> int | None:
        return self.coming[0][0] if self.coming else None

    def pause(self) -> Iterable[Outcome]:
        hour, index = heappop(self.coming)
        passage, event = self.passage, self.events[index]
        if (again := event.next_after(self.calendar, hour)) is not None:
            heappush(self.coming, (again, index))
        text = "the deadline has come for {title}" if event.is_deadline else "{title}"
        passage.say(text, title=event.title, unnoticed=event.secret, minor=event.when.period == "day")
        if event.text and (event.needs_referee or not event.when.period):
            passage.play.say("{text}", text=event.text, unnoticed=event.secret)
        if event.effects:
            passage.befall(event.effects, passage.party)
        if event.needs_referee:
            passage.stop(event.title)
        return ()
