"""What a journey's timetable says of each of its hours: where the party is, and what falls due."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from rules.travel.outfit import Charge, Outfit
from rules.travel.position import WHOLE_WAY, Journey, Leg, OnWay
from rules.travel.routes import DAY, HALF_A_DAY


class Stop(Struct, frozen=True):
    """Something to be done when so many hours of a journey are behind the party."""

    hour: int
    what: Literal["pay", "throw", "reach"]
    leg: Leg


def legs_with_starts(journey: Journey) -> Iterator[tuple[int, Leg]]:
    """Yield each leg with the hour at which it begins."""
    return zip((0, *(leg.until for leg in journey.legs)), journey.legs, strict=False)


def leg_at(journey: Journey, hours: int) -> Leg:
    """Return the leg that the party is on, or is about to begin, after so many hours."""
    return next((leg for leg in journey.legs if hours < leg.until), journey.legs[-1])


def position_at(journey: Journey, hours: int) -> str | OnWay:
    """Return the place or the point of a way where the party is after so many hours."""
    place = journey.origin
    for begins, leg in legs_with_starts(journey):
        if hours <= begins and leg.start == WHOLE_WAY - leg.end:
            return place
        if begins <= hours < leg.until:
            return OnWay(leg.way, leg.start + (leg.end - leg.start) * (hours - begins) // (leg.until - begins))
        place = leg.to
    return place


def stops_after(journey: Journey, hours: int) -> list[Stop]:
    """Return in order what is still to be done.

    A day is paid for in its first hour. A way's table is thrown in the middle of each day on it, and at least once.
    """
    stops = [Stop(hour + 1, "pay", leg_at(journey, hour)) for hour in range(0, journey.hours, DAY)]
    for begins, leg in legs_with_starts(journey):
        middles = range(begins + HALF_A_DAY, leg.until, DAY) or [(begins + leg.until) // 2]
        stops += [*(Stop(hour, "throw", leg) for hour in middles), Stop(leg.until, "reach", leg)]
    return sorted((each for each in stops if each.hour > hours), key=lambda each: each.hour)


def charges_for_day(journey: Journey, outfit: Outfit, hour: int) -> list[Charge]:
    """Return the cost of the day of a journey that this hour is in. Half a day has no night to pay for."""
    dawn = hour // DAY * DAY
    kinds = [leg.kind for begins, leg in legs_with_starts(journey) if begins < dawn + DAY and leg.until > dawn]
    return outfit.charges(kinds, kinds[-1] if kinds and journey.hours >= DAY else "")


def share_out(cost: int, purses: Sequence[Mapping[str, int]]) -> dict[str, int]:
    """Return what each purse pays of a cost, which is less than all of it if they are short.

    Each group of purses pays only what those before it cannot. Within one, shares are as equal as the purses allow.
    """
    paid: dict[str, int] = {}
    for group in purses:
        poorest_first = sorted(group, key=group.__getitem__)
        for index, purse in enumerate(poorest_first):
            if (share := min(group[purse], cost // (len(group) - index))) > 0:
                paid[purse] = share
                cost -= share
    return paid
