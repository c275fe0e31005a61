"""The quickest route through a region, and its timetable."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from heapq import heappop, heappush
from itertools import accumulate, count
from math import ceil

from msgspec import Struct

from rules.refusal import Refusal
from rules.travel.position import MAX_DAYS, MAX_LEGS, WHOLE_WAY, Leg, OnWay, WayKind

DAY = 24
HALF_A_DAY = DAY // 2
LEAST_HOURS = 2  # of a leg, so that something can be met in the middle of it

Paces = Mapping[str, Fraction]  # miles a day on each kind of way that can be taken


class Link(Struct, frozen=True):
    """A way between two places, as routes see it."""

    id: str
    start: str
    end: str
    kind: WayKind
    miles: int


class Step(Struct, frozen=True):
    """The going along a way, from some point of it to one of its ends."""

    link: Link
    start: int
    end: int

    @property
    def to(self) -> str:
        return self.link.end if self.end else self.link.start

    @property
    def behind(self) -> str:
        """The place at the way's other end."""
        return self.link.start if self.end else self.link.end

    @property
    def miles(self) -> Fraction:
        return Fraction(self.link.miles * abs(self.end - self.start), WHOLE_WAY)


def quickest_route(links: Iterable[Link], start: str | OnWay, goal: str, paces: Paces) -> list[Step] | None:
    """Return the steps that reach the goal soonest from a place or a point on a way, or None if none do."""
    onward: dict[str | OnWay, list[Step]] = defaultdict(list)
    for link in links:
        if link.kind in paces:
            onward[link.start].append(Step(link, 0, WHOLE_WAY))
            onward[link.end].append(Step(link, WHOLE_WAY, 0))
            if isinstance(start, OnWay) and start.way == link.id:
                onward[start] = [Step(link, start.along, WHOLE_WAY), Step(link, start.along, 0)]
    days_a_part = {kind: 1 / float(pace * WHOLE_WAY) for kind, pace in paces.items()}
    ties = count(1)
    waiting: list[tuple[float, int, str | OnWay, tuple[Step, ...]]] = [(0, 0, start, ())]
    reached = set()
    while waiting:
        days, _, place, steps = heappop(waiting)
        if place == goal:
            return list(steps)
        if place not in reached:
            reached.add(place)
            for step in onward[place]:
                taken = step.link.miles * abs(step.end - step.start) * days_a_part[step.link.kind]
                heappush(waiting, (days + taken, next(ties), step.to, (*steps, step)))
    return None


def timetable(steps: Sequence[Step], paces: Paces) -> tuple[Leg, ...]:
    """Return the legs of a route. The whole takes half a day or some whole days, and each leg has its share."""
    days = list(accumulate(step.miles / paces[step.link.kind] for step in steps))
    hours = _rounded_up(max(days[-1] * DAY, Fraction(LEAST_HOURS * len(steps))))
    if hours > MAX_DAYS * DAY or len(steps) > MAX_LEGS:
        raise Refusal(f"A journey takes no more than {MAX_DAYS} days and {MAX_LEGS} ways. Go there in stages.", "to")
    legs: list[Leg] = []
    for index, (step, so_far) in enumerate(zip(steps, days, strict=True)):
        share = round(hours * so_far / days[-1]) if days[-1] else hours
        earliest = LEAST_HOURS + (legs[-1].until if legs else 0)
        latest = hours - LEAST_HOURS * (len(steps) - 1 - index)
        until = min(max(share, earliest), latest)
        legs.append(Leg(step.link.id, step.link.kind, step.to, step.start, step.end, until))
    return tuple(legs)


def _rounded_up(hours: Fraction) -> int:
    return HALF_A_DAY if hours <= HALF_A_DAY else ceil(hours / DAY) * DAY
