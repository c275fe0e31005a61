"""Turning a campaign's count of hours into dates."""

from msgspec import Struct
from msgspec.structs import replace

from rules.engine import conditions
from rules.refusal import Refusal

HOURS_A_DAY = conditions.HOURS_A_DAY
MAX_YEAR = 99_999  # either side of year 0


class Month(Struct, frozen=True):
    name: str
    days: int


class Date(Struct, frozen=True):
    """A date and an hour. The year, month and day count from 1."""

    year: int
    month: int
    day: int
    hour: int


class Calendar(Struct, frozen=True):
    """A campaign's months, and the date at which its clock began. `clock` is always the campaign's count of hours."""

    months: tuple[Month, ...]
    opening: int = 8  # hours from the start of year 1 to the campaign's hour 0

    @property
    def days_a_year(self) -> int:
        return sum(month.days for month in self.months)

    def date(self, clock: int) -> Date:
        days, hour = divmod(clock + self.opening, HOURS_A_DAY)
        years, day = divmod(days, self.days_a_year)
        month = 0
        while day >= self.months[month].days:
            day -= self.months[month].days
            month += 1
        return Date(years + 1, month + 1, day + 1, hour)

    def words(self, clock: int) -> str:
        """Write out the date and hour."""
        date = self.date(clock)
        return f"{self.day_words(clock)}, year {date.year}, {date.hour:02d}:00"

    def day_words(self, clock: int) -> str:
        """Write out the day and the month alone."""
        date = self.date(clock)
        return f"Day {date.day} of {self.months[date.month - 1].name}"

    def clock_at(self, date: Date) -> int:
        """Return the hour of the clock that has this date, or refuse if there is no such date."""
        if not 1 <= date.month <= len(self.months):
            raise Refusal("The calendar has no such month.", "month")
        month = self.months[date.month - 1]
        if not 1 <= date.day <= month.days:
            raise Refusal(f"The last day of {month.name} is day {month.days}.", "day")
        days = (date.year - 1) * self.days_a_year + sum(each.days for each in self.months[: date.month - 1])
        return (days + date.day - 1) * HOURS_A_DAY + date.hour - self.opening

    def dated(self, clock: int, date: Date) -> "Calendar":
        """Return the calendar by which this hour of the clock has this date."""
        return replace(self, opening=self.opening + self.clock_at(date) - clock)

    def with_months(self, clock: int, months: tuple[Month, ...]) -> "Calendar":
        """Return a calendar with other months, in which today keeps its date or takes the nearest that still exists."""
        today = self.date(clock)
        month = min(today.month, len(months))
        return Calendar(months).dated(clock, replace(today, month=month, day=min(today.day, months[month - 1].days)))


THIRTEEN_MOONS = Calendar(tuple(Month(f"moon {number}", 28) for number in range(1, 14)))


def length_words(hours: int) -> str:
    """Write out a length of time, as in "2 days and 3 hours"."""
    return conditions.time_words(hours, "hours") if hours else "no time"
