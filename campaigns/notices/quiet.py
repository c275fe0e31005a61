"""Quiet hours, by the clocks of the person's own time zone."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from campaigns.notices.models import Preferences


def zone_of(preferences: Preferences) -> ZoneInfo:
    return ZoneInfo(preferences.time_zone or "UTC")


def end_of_quiet(preferences: Preferences, now: datetime) -> datetime | None:
    """Return when the quiet hours end, or None if this is not one of them."""
    start, end = preferences.quiet_from, preferences.quiet_until
    if start is None or end is None:
        return None
    local = now.astimezone(zone_of(preferences))
    clock = local.time()
    is_quiet = start <= clock < end if start < end else not end <= clock < start
    if not is_quiet:
        return None
    day = local.date() + timedelta(days=1 if clock >= end else 0)
    # When the clocks go back, a time comes twice, and the first may have passed.
    ends = (datetime.combine(day, end.replace(fold=fold), local.tzinfo).astimezone(UTC) for fold in (0, 1))
    return next(each for each in ends if each > now)
