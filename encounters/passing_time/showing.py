"""The calendar's month, and what comes next, as one viewer gets them."""

from collections import defaultdict
from typing import Any

from django.urls import reverse
from msgspec import Struct

from campaigns.calendar.views import MAX_DAYS_AT_ONCE
from campaigns.log.undoing import last_action, redoable_undo
from campaigns.models import Campaign, Member
from characters.access import in_play_for
from encounters.models import State
from encounters.passing_time.events import events_for
from encounters.play.passage import PASSAGE
from rules.adventure.dated import CalendarEvent
from rules.engine.explain import count
from rules.interface.calendar import HOURS_A_DAY, Date, length_words

MAX_IN_A_DAY = 3  # titles in one square of the month
MAX_COMING = 6


class ShownEvent(Struct, frozen=True):
    """One coming of an event."""

    id: str
    title: str
    text: str
    when: str
    url: str  # of its day on the calendar
    tags: list[str]
    secret: bool
    wait: str  # how far off it is. Blank if it has come
    until: str  # the query that passes the time until then, if that can be done at once


class Day(Struct, frozen=True):
    """One square of the month."""

    number: int
    is_today: bool
    is_past: bool
    events: list[CalendarEvent]  # the first few
    count: int

    @property
    def more(self) -> int:
        return self.count - len(self.events)


def day_url(campaign: Campaign, hour: int) -> str:
    """Return the address of the calendar, opened at the day of this hour of the clock."""
    date = campaign.calendar.date(hour)
    return f"{reverse('calendar', args=[campaign.pk])}?year={date.year}&month={date.month}&day={date.day}#day"


def _pass_query(hours: int) -> str:
    days, rest = divmod(hours, HOURS_A_DAY)
    return f"days={days}&hours={rest}" if hours > 0 and days <= MAX_DAYS_AT_ONCE else ""


def _show(campaign: Campaign, event_id: str, event: CalendarEvent, hour: int) -> ShownEvent:
    wait = hour - campaign.hour
    tags = ["deadline"] if event.is_deadline else ["stops the time"] if event.stops else []
    if event.when.period:
        tags.append(event.when.words())
    if event.effects:
        tags.append(count(len(event.effects), "effect"))
    return ShownEvent(
        id=event_id,
        title=event.title,
        text=event.text,
        when=campaign.calendar.words(hour),
        url=day_url(campaign, hour),
        tags=tags,
        secret=event.secret,
        wait=length_words(wait) if wait > 0 else "",
        until=_pass_query(wait),
    )


def _coming(campaign: Campaign, events: dict[str, CalendarEvent]) -> list[ShownEvent]:
    """Return the next few events, each once, and the nearest deadlines however far off they are."""
    calendar = campaign.calendar
    hours = {
        key: hour for key, each in events.items() if (hour := each.next_after(calendar, campaign.hour)) is not None
    }
    keys = sorted(hours, key=hours.__getitem__)
    deadlines = [key for key in keys[MAX_COMING:] if events[key].is_deadline]
    return [_show(campaign, key, events[key], hours[key]) for key in (*keys[:MAX_COMING], *deadlines[:MAX_COMING])]


def show_month(viewer: Member, asked: Date) -> dict[str, Any]:
    """Return the context of the calendar page for one of its days."""
    campaign, events = viewer.campaign, events_for(viewer)
    calendar = campaign.calendar
    month, start = calendar.months[asked.month - 1], calendar.clock_at(Date(asked.year, asked.month, 1, 0))
    end, today = start + month.days * HOURS_A_DAY, (campaign.hour - start) // HOURS_A_DAY + 1
    by_day: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
    for key, event in events.items():
        for hour in event.when.between(calendar, start, end):
            by_day[(hour - start) // HOURS_A_DAY + 1].append((hour, key))
    days = []
    for number in range(1, month.days + 1):
        by_day[number].sort(key=lambda each: each[0])
        first = [events[key] for _, key in by_day[number][:MAX_IN_A_DAY]]
        days.append(Day(number, number == today, number < today, first, len(by_day[number])))
    return {
        "asked": asked,
        "month": month,
        "months": calendar.months,
        "days": days,
        "is_this_month": start <= campaign.hour < end,
        "is_today": asked.day == today,
        "earlier": calendar.date(start - 1),
        "later": calendar.date(end),
        "of_the_day": [_show(campaign, key, events[key], hour) for hour, key in by_day[asked.day]],
        "until_the_day": _pass_query(calendar.clock_at(asked) - campaign.hour),
        "coming": _coming(campaign, events),
    }


def show_last_pass(viewer: Member) -> dict[str, Any]:
    """Return what `calendar/clock.html` needs to offer an undo of the time that was last passed, or its redo."""
    if not viewer.is_referee:
        return {}
    standing = viewer.campaign.encounters.filter(state=State.BETWEEN).values_list("pk", flat=True).first()
    if standing is None:
        return {}
    last, undo = last_action(standing), redoable_undo(standing)
    return {
        "last_pass": last.uuid if last and PASSAGE in last.data else None,
        "undone_pass": undo.uuid if undo and any(each["field"] == "hour" for each in undo.changes) else None,
    }


def show_next(viewer: Member) -> dict[str, Any] | None:
    """Return the context of `calendar/next.html`. A referee gets an empty one too, once there are characters."""
    coming = _coming(viewer.campaign, events_for(viewer))
    return {"coming": coming} if coming or (viewer.is_referee and in_play_for(viewer)) else None
