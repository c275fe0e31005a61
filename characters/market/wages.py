"""Wages. What is owed follows from the campaign's hour, and is paid in the entry that moves the hour."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from heapq import heapify, heappop, heappush
from uuid import UUID

from django.db.models import QuerySet
from msgspec.structs import replace

from campaigns.log.changes import Add, Change, Set
from campaigns.log.recording import Outcome
from campaigns.log.undoing import OVERRULES
from campaigns.models import Campaign
from characters.goods import holders
from characters.goods.holders import Holder, name_of
from characters.goods.kits import is_dead
from characters.models import Character, Hire
from rules.engine.explain import Line, count
from rules.interface.calendar import HOURS_A_DAY


def current_hires(campaign: Campaign) -> QuerySet[Hire]:
    """Return the hires whose hirelings are still in service."""
    hires = Hire.objects.filter(character__campaign=campaign, character__archived=False)
    return hires.select_related("character__party", "employer__party", "party").order_by("character__created_at")


def payer_of(hire: Hire) -> Holder:
    """Return the pool that pays the wages, if there is one and it has not been disbanded, or else the employer."""
    return hire.party if hire.party and not hire.party.archived else hire.employer


def has_hirelings_to_pay(campaign: Campaign, employer: Character) -> bool:
    hires = current_hires(campaign).filter(employer=employer)
    return any(payer_of(each) == employer and not is_dead(campaign, each.character) for each in hires)


def changes_to_resume(campaign: Campaign, hire: Hire) -> list[Change]:
    """Return the change for a hireling who comes back into service, and has earned nothing while away."""
    away = campaign.hour - hire.paid_until
    return [Add("hire", str(hire.pk), "paid_until", away)] if away > 0 else []


def days_owed(campaign: Campaign, hire: Hire, hour: int) -> int:
    """Return how many days are unpaid at this hour. Each day is owed as it begins, and the dead are owed nothing."""
    if is_dead(campaign, hire.character):
        return 0
    return days_unpaid(hire, hour)


def days_unpaid(hire: Hire, hour: int) -> int:
    """Return how many days have begun since the last that was paid for."""
    return max((hour - hire.paid_until) // HOURS_A_DAY + 1, 0)


def changes_to_pay(hire: Hire, days: int) -> list[Change]:
    """Return the changes that pay for these days, without checking the purse."""
    return [
        holders.coin_change(payer_of(hire), -days * hire.wage),
        Add("hire", str(hire.pk), "paid_until", days * HOURS_A_DAY),
    ]


def days_affordable(hires: Sequence[Hire], hour: int, coins: Mapping[UUID, int]) -> Counter[Hire]:
    """Return how many of each hireling's unpaid days can be paid from purses that hold these coins.

    Days are paid in the order in which they began, so a purse runs out at the same place however the time is passed.
    """
    paid, left = Counter[Hire](), dict(coins)
    due = [(hire.paid_until, index, payer_of(hire).pk) for index, hire in enumerate(hires)]
    heapify(due)
    while due and due[0][0] <= hour:
        begins, index, purse = heappop(due)
        if left[purse] >= hires[index].wage:
            left[purse] -= hires[index].wage
            paid[hires[index]] += 1
            heappush(due, (begins + HOURS_A_DAY, index, purse))
    return paid


class ForeseenWages:
    """The wages that one purse will pay, worked out on copies of its hires."""

    def __init__(self, hires: Sequence[Hire]) -> None:
        self.hires = [copy(each) for each in hires]

    def pay(self, hour: int, coins: int) -> int:
        """Return what a purse of these coins pays for the days begun by this hour, and count those as paid."""
        paid = days_affordable(self.hires, hour, {payer_of(self.hires[0]).pk: coins})
        for hire, days in paid.items():
            hire.paid_until += days * HOURS_A_DAY
        return sum(days * hire.wage for hire, days in paid.items())


def wage_lines(campaign: Campaign, hire: Hire, paid: int, unpaid: int) -> Iterator[Line]:
    """Yield the lines that tell of the days which were paid for, and of those which were not."""
    if paid:
        yield _wage_line(campaign, hire, paid, "{payer} pays {name} {sum} for {time}")
    if unpaid:
        yield _wage_line(campaign, hire, unpaid, "{payer} cannot pay {name}, who is owed {sum} for {time}")


def pay_wages_again(campaign: Campaign, outcome: Outcome) -> Outcome:
    """Add the wages to time that is passed again because its dice were overruled. It is a hook on every outcome."""
    if OVERRULES not in outcome.data:
        return outcome
    sets = (each for each in outcome.changes if isinstance(each, Set))
    hour = next((each.after for each in sets if (each.store, each.field) == ("campaign", "hour")), None)
    if hour is None:
        return outcome
    hires = [each for each in current_hires(campaign) if days_owed(campaign, each, hour)]
    purses = [payer_of(each) for each in hires]
    paid = days_affordable(hires, hour, {purse.pk: purse.coins for purse in purses})
    lines, changes = list(outcome.story.lines), list(outcome.changes)
    for hire in hires:
        lines += wage_lines(campaign, hire, paid[hire], days_unpaid(hire, hour) - paid[hire])
        if paid[hire]:
            changes += changes_to_pay(hire, paid[hire])
    cast = {f"{purse.pk}/wages": holders.cast_part(purse) for purse in purses}  # so that their ledgers show the entry
    story = replace(outcome.story, lines=tuple(lines), cast=outcome.story.cast | cast)
    return replace(outcome, story=story, changes=changes)


def _wage_line(campaign: Campaign, hire: Hire, days: int, text: str) -> Line:
    purse = payer_of(hire)
    values = {
        "payer": name_of(purse),
        "name": str(hire.character),
        "sum": campaign.ruleset.money(days * hire.wage),
        "time": count(days, "day"),
    }
    return Line(text, values=values, secret=not (purse.is_public and hire.character.is_public))
