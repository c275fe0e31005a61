"""Events on the campaign's calendar: notes, deadlines and those that recur."""

from collections.abc import Iterator
from itertools import count as counting
from itertools import takewhile
from typing import Annotated, Literal

from msgspec import Meta, Struct

from rules.adventure import effects as fx
from rules.engine.explain import count
from rules.interface.calendar import HOURS_A_DAY, Calendar, Date

MAX_EVERY = 999
MAX_TIMES = 9999
MAX_HOUR = 10**11  # of the clock, either way

Period = Literal["", "day", "month", "year"]


class Schedule(Struct, frozen=True, omit_defaults=True):
    """When something comes. It is kept by the clock, so renaming today leaves it as far off as it was."""

    first: Annotated[int, Meta(ge=-MAX_HOUR, le=MAX_HOUR)]
    period: Period = ""  # blank if it comes only once
    every: Annotated[int, Meta(ge=1, le=MAX_EVERY)] = 1  # so many periods
    times: Annotated[int, Meta(ge=1, le=MAX_TIMES)] | None = None  # in all. None if it never ends

    def after(self, calendar: Calendar, hour: int) -> Iterator[int]:
        """Yield each later hour of the clock at which it comes. There may be no end to them."""
        times = self.times if self.period else 1
        for number in counting(self._surely_past(calendar, hour)):
            if times is not None and number >= times:
                return
            if (at := self._occurrence(calendar, number)) > hour:
                yield at

    def between(self, calendar: Calendar, start: int, end: int) -> Iterator[int]:
        """Yield the hours at which it comes, from `start` up to but not including `end`."""
        return takewhile(lambda at: at < end, self.after(calendar, start - 1))

    def words(self) -> str:
        """Say how it recurs, or nothing if it does not."""
        if not self.period:
            return ""
        every = f"every {self.period if self.every == 1 else count(self.every, self.period)}"
        return f"{every}, {count(self.times, 'time')} in all" if self.times else every

    def _months_apart(self, calendar: Calendar) -> int:
        return self.every * (len(calendar.months) if self.period == "year" else 1)

    def _surely_past(self, calendar: Calendar, hour: int) -> int:
        """Return a number of occurrences that all come no later than this hour, and that is nearly all of those."""
        if hour <= self.first or not self.period:
            return 0
        if self.period == "day":
            return (hour - self.first) // (self.every * HOURS_A_DAY)
        first, now = calendar.date(self.first), calendar.date(hour)
        months = (now.year - first.year) * len(calendar.months) + now.month - first.month
        return months // self._months_apart(calendar)

    def _occurrence(self, calendar: Calendar, number: int) -> int:
        """Return the hour of one occurrence, counting from 0. In too short a month it comes on the last day."""
        if self.period in ("", "day"):
            return self.first + number * self.every * HOURS_A_DAY
        first = calendar.date(self.first)
        years, month = divmod(first.month - 1 + number * self._months_apart(calendar), len(calendar.months))
        day = min(first.day, calendar.months[month].days)
        return calendar.clock_at(Date(first.year + years, month + 1, day, first.hour))


class CalendarEvent(Struct, frozen=True, omit_defaults=True):
    """Something on the calendar. Players never get its effects, and get nothing at all of one that is secret."""

    title: fx.Name
    when: Schedule
    text: fx.Words = ""
    is_deadline: bool = False
    stops: bool = False  # passing time stops at it, as it does at any deadline
    secret: bool = False
    effects: fx.Effects = ()

    @property
    def needs_referee(self) -> bool:
        return self.is_deadline or self.stops

    def next_after(self, calendar: Calendar, hour: int) -> int | None:
        return next(self.when.after(calendar, hour), None)

    def next_or_first(self, calendar: Calendar, hour: int) -> int:
        """Return the hour at which it is best shown: its next, or its first if it will not come again."""
        coming = self.next_after(calendar, hour)
        return self.when.first if coming is None else coming
