"""The forms for passing time, setting the date, naming the months and fixing the next session."""

import re
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import forms

from campaigns.web.edit_form import EditForm
from campaigns.web.inputs import LongTextField, NumberField, zone_choices
from rules.interface.calendar import HOURS_A_DAY, MAX_YEAR, Calendar, Date, Month

MAX_MONTHS = 40
MAX_DAYS = 400
MAX_NAME_LENGTH = 40
MAX_TIME_PASSED = 9999  # the rule set has its own, lower limits
SESSION_YEARS = range(2000, 2200)


class PassTimeForm(forms.Form):
    weeks = NumberField(low=0, high=MAX_TIME_PASSED, required=False)
    days = NumberField(low=0, high=MAX_TIME_PASSED, required=False)
    hours = NumberField(low=0, high=MAX_TIME_PASSED, required=False)

    @property
    def time(self) -> tuple[int, int]:
        """The days and the hours."""
        weeks, days, hours = (self.cleaned_data[name] or 0 for name in ("weeks", "days", "hours"))
        return 7 * weeks + days, hours


class DayForm(forms.Form):
    """The day of the calendar that an address names."""

    year = NumberField(low=-MAX_YEAR, high=MAX_YEAR)
    month = NumberField(low=1, high=MAX_MONTHS)
    day = NumberField(low=1, high=MAX_DAYS, required=False)

    def date_in(self, calendar: Calendar, clock: int) -> Date:
        """Return that day, or the nearest that its month has. With no such month, it is today."""
        today = calendar.date(clock)
        if not self.is_valid() or self.cleaned_data["month"] > len(calendar.months):
            return today
        year, month, day = (self.cleaned_data[name] for name in ("year", "month", "day"))
        usual = today.day if (year, month) == (today.year, today.month) else 1
        return Date(year, month, min(day or usual, calendar.months[month - 1].days), today.hour)


class DateForm(EditForm):
    day = NumberField(low=1, high=MAX_DAYS)
    month = forms.TypedChoiceField(coerce=int)
    year = NumberField(low=-MAX_YEAR, high=MAX_YEAR)
    hour = NumberField(low=0, high=HOURS_A_DAY - 1)

    def __init__(self, calendar: Calendar, clock: int, data: Any) -> None:
        today = calendar.date(clock)
        super().__init__(data, initial={name: getattr(today, name) for name in self.base_fields})
        choices = [(number, month.name) for number, month in enumerate(calendar.months, 1)]
        self.fields["month"] = forms.TypedChoiceField(coerce=int, choices=choices)

    @property
    def date(self) -> Date:
        return Date(**self.cleaned_data)


class MonthsForm(EditForm):
    """The calendar's months, typed one on each line."""

    months = LongTextField(
        widget=forms.Textarea({"rows": 13}), help_text="One a line: its name, then its days, as in “Thaw, 30”."
    )

    def __init__(self, calendar: Calendar, data: Any) -> None:
        super().__init__(
            data, initial={"months": "\n".join(f"{month.name}, {month.days}" for month in calendar.months)}
        )

    def clean_months(self) -> tuple[Month, ...]:
        lines = enumerate(self.cleaned_data["months"].splitlines(), 1)
        months = tuple(_parse_month(number, " ".join(line.split())) for number, line in lines if line.strip())
        if len(months) > MAX_MONTHS:
            raise forms.ValidationError(f"A year has no more than {MAX_MONTHS} months.")
        return months


def _parse_month(number: int, line: str) -> Month:
    if len(line) > 2 * MAX_NAME_LENGTH:
        raise forms.ValidationError(f"Line {number}: a name has at most {MAX_NAME_LENGTH} characters.")
    found = re.fullmatch(r"(.*?[^\s,;:=(–—-])[\s,;:=(–—-]+([0-9]+)(?: ?days?)?[).,;]*", line, re.IGNORECASE)
    if not found:
        raise forms.ValidationError(f"Line {number}: write the month's name and then its days, as in “Thaw, 30”.")
    if len(found[1]) > MAX_NAME_LENGTH:
        raise forms.ValidationError(f"Line {number}: a name has at most {MAX_NAME_LENGTH} characters.")
    if not 1 <= int(found[2]) <= MAX_DAYS:
        raise forms.ValidationError(f"Line {number}: a month has from 1 to {MAX_DAYS} days.")
    return Month(found[1], int(found[2]))


def _in_utc(when: datetime | None) -> str:
    return when.astimezone(UTC).isoformat(timespec="minutes") if when else "none"


class SessionForm(forms.Form):
    """The time of the next session. It is drawn in UTC, and the page's script turns it to the referee's own zone."""

    when = forms.DateTimeField(
        label="Date and time",
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
        help_text="Everyone sees it in their own time zone. Leave it empty for none.",
    )
    zone = forms.ChoiceField(label="Your time zone", choices=zone_choices, initial="UTC")
    # Not an EditForm, as the script rewrites both fields without changing the moment that they name.
    shown = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, when: datetime | None) -> None:
        super().__init__(data, initial={"when": when, "shown": _in_utc(when)})

    @property
    def is_untouched(self) -> bool:
        return bool(self.cleaned_data["shown"] == _in_utc(self.cleaned_data["when"]))

    def clean(self) -> None:
        """Read the typed time in the chosen zone."""
        when, zone = self.cleaned_data.get("when"), self.cleaned_data.get("zone")
        if not when or not zone:
            return
        local: datetime = when.replace(tzinfo=ZoneInfo(zone))
        if local.year not in SESSION_YEARS:
            self.add_error("when", f"Enter a year from {SESSION_YEARS[0]} to {SESSION_YEARS[-1]}.")
        elif local.astimezone(UTC).astimezone(local.tzinfo) != local:
            self.add_error("when", "The clocks go forward then, so that time does not exist. Choose another.")
        else:
            self.cleaned_data["when"] = local
