"""The form for an event on the calendar."""

from collections.abc import Iterator
from dataclasses import replace as replace_in
from functools import partial
from typing import Any, cast

from msgspec.structs import replace

from campaigns.models import Campaign
from encounters.access import standing_table
from encounters.effects.editors import Editor, EffectsEditor
from encounters.effects.rows import Part, Sent
from encounters.state.scripts import names_at
from encounters.state.table import Table
from rules.adventure import effects as fx
from rules.adventure.dated import MAX_EVERY, MAX_TIMES, CalendarEvent, Period, Schedule
from rules.adventure.faults import effect_faults
from rules.adventure.names import Names
from rules.adventure.questions import Asking
from rules.engine.fields import Number, Pick, Text, Toggle, Values, options
from rules.interface.calendar import HOURS_A_DAY, MAX_YEAR, Calendar, Date, length_words
from rules.interface.passing import PassesTime

SORTS = {"note": "A note", "stop": "Something that needs me", "deadline": "A deadline"}
REPEATS = {"once": "Only once", "day": "After so many days", "month": "By the month", "year": "By the year"}


class EventEditor(Editor):
    """The form for an event. `made` holds it once every one of `parts()` is valid."""

    def __init__(self, campaign: Campaign, data: Sent, old: CalendarEvent) -> None:
        calendar, names = campaign.calendar, _names(campaign)
        self.what = Part("event", partial(_ask_what, old), data)
        self.when = Part("when", partial(_ask_when, calendar, old.when), data)
        self.effects = EffectsEditor("effects", names, data, old.effects)
        self.made = None
        self.words, self.faults = "", effect_faults(self.effects.made, names)
        if self.what.made and self.when.made:
            self.made = replace(self.what.made, when=self.when.made, effects=self.effects.made)
        if self.when.made:
            if (hour := next(self.when.made.after(calendar, campaign.hour), None)) is None:
                self.faults.append("That time has already come, so it will only be a record on the calendar.")
            else:
                self.words = f"It next comes on {calendar.words(hour)}, in {length_words(hour - campaign.hour)}."

    def parts(self) -> Iterator[Part[Any]]:
        yield self.what
        yield self.when
        yield from self.effects.parts()


def _names(campaign: Campaign) -> Names:
    """Return what an event's effects can name: the campaign's tables and pages, and its characters at any table."""
    encounter = standing_table(campaign)
    encounter.campaign = campaign
    table = Table(encounter)
    figures = table.scene_for(PassesTime).figures.values()
    named = {each.id: each.name for each in figures if table.character(each.id).role == "character"}
    return replace_in(names_at(table), figures=named, sides={}, squads={}, at_no_table=True)


def _ask_what(old: CalendarEvent, values: Values) -> Asking[CalendarEvent]:
    sort = "deadline" if old.is_deadline else "stop" if old.stops else "note"
    yield Text("title", "Title", old.title, limit=fx.MAX_NAME)
    yield Pick("sort", "It is", sort, "Passing time stops at anything but a note.", options=options(SORTS))
    yield Toggle("secret", "Keep it from the players", old.secret, "They still see what its effects do to them.")
    yield Text(
        "text",
        "Notes",
        old.text,
        "Players read these, unless it is secret.",
        required=False,
        limit=fx.MAX_TEXT,
        long=True,
    )
    is_deadline, stops = values["sort"] == "deadline", values["sort"] == "stop"
    return CalendarEvent(values["title"], old.when, values["text"] or "", is_deadline, stops, bool(values["secret"]))


def _ask_when(calendar: Calendar, old: Schedule, values: Values) -> Asking[Schedule | None]:
    date = calendar.date(old.first)
    months = {str(number): month.name for number, month in enumerate(calendar.months, 1)}
    yield Number("day", "Day", date.day, low=1, high=max(month.days for month in calendar.months))
    yield Pick("month", "Month", str(date.month), options=options(months))
    yield Number("year", "Year", date.year, low=-MAX_YEAR, high=MAX_YEAR)
    yield Number("hour", "Hour", date.hour, low=0, high=HOURS_A_DAY - 1)
    yield Pick("repeats", "It comes", old.period or "once", options=options(REPEATS))
    period = cast(Period, "" if values["repeats"] in ("once", None) else values["repeats"])
    if period:
        usual = old.every if period == old.period else 7 if period == "day" else 1
        yield Number(f"{period}s", f"{period.capitalize()}s apart", usual, low=1, high=MAX_EVERY)
        yield Number("times", "Times in all", old.times, "Blank for no end.", required=False, low=1, high=MAX_TIMES)
    every = values[f"{period}s"] if period else 1
    if None in (every, *(values[name] for name in ("day", "month", "year", "hour"))):
        return None
    first = calendar.clock_at(Date(values["year"], int(values["month"]), values["day"], values["hour"]))
    return Schedule(first, period, every, values["times"] if period else None)
