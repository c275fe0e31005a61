"""Working out a journey before it is made: its route, its cost and who pays, or why it cannot be made."""

import zlib
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

import msgspec
from msgspec import Struct

from characters.goods.holders import name_of
from characters.market.wages import days_unpaid, payer_of
from characters.models import Hire
from encounters.travel.atlas import Atlas
from encounters.travel.company import Company
from rules.engine.explain import listed
from rules.refusal import Refusal
from rules.travel.fares import LANDS
from rules.travel.outfit import Outfit
from rules.travel.position import WATERS, Choices, Journey
from rules.travel.progress import charges_for_day, stops_after
from rules.travel.routes import Step, quickest_route, timetable

EVERY_KIND = dict.fromkeys((*LANDS, *WATERS), Fraction(1))


class Quote(Struct, frozen=True):
    """What is left of a journey, and what that will cost."""

    journey: Journey
    hours: int
    charges: dict[tuple[str, int, int], int]  # the days of each thing, by its name, how many, and the price of one
    wages: list[tuple[Hire, int]]  # with the days
    paid_by: dict[str, int]  # by the id of a purse, with wages
    why_not: str  # empty if the party can go
    version: str  # by which a request shows that this is the quote that its sender saw

    @property
    def total(self) -> int:
        board_and_hire = sum(number * each * days for (_, number, each), days in self.charges.items())
        return board_and_hire + sum(hire.wage * days for hire, days in self.wages)


def plan_journey(atlas: Atlas, company: Company, goal: str, choices: Choices, *, unfound: bool = False) -> Journey:
    """Return the quickest journey to a place, or refuse.

    It keeps to the ways that players know, unless `unfound` is asked for or no known way leads there at all.
    """
    if goal not in atlas.places:
        raise Refusal("That place is no longer on the map.", "to")
    start, name = atlas.position, atlas.places[goal].name
    if start is None:
        raise Refusal("The party is not on the map yet. The referee must first say where it is.", "to")
    if start == goal:
        raise Refusal(f"The party is already at {name}.", "to")
    if not company.travellers:
        raise Refusal("There is nobody to travel: the party has no living characters.")
    outfit, links = company.outfit(choices), atlas.links(unfound=unfound)
    by_any_means = quickest_route(links, start, goal, EVERY_KIND)
    if by_any_means is None:
        links = atlas.links(unfound=True)
        by_any_means = quickest_route(links, start, goal, EVERY_KIND)
    if by_any_means is None:
        raise Refusal(f"No {'way' if atlas.sees_all else 'known way'} leads from here to {name}.", "to")
    steps = quickest_route(links, start, goal, outfit.paces)
    if steps is None:
        raise _needs_a_boat(name, by_any_means, outfit)
    outfit.check({step.link.kind for step in steps})
    return Journey(steps[0].behind, timetable(steps, outfit.paces), choices)


def _needs_a_boat(name: str, steps: Sequence[Step], outfit: Outfit) -> Refusal:
    barred = [f"by {kind}" for kind in WATERS if kind not in outfit.paces and any(s.link.kind == kind for s in steps)]
    how = f"The way to {name} is {listed(barred) or 'impassable'}"
    if outfit.boat:
        return Refusal(f"{how}, where a {outfit.boat.name.lower()} cannot go. Choose another boat.", "by_water")
    return Refusal(f"{how}. Choose a boat.", "by_water")


def quote(company: Company, journey: Journey, hours_done: int = 0) -> Quote:
    """Return the cost of a journey from this hour of it. Each day is shared out just as it will be on the road."""
    campaign, payer = company.campaign, journey.choices.payer
    outfit, hours = company.outfit(journey.choices), journey.hours - hours_done
    arrival = campaign.hour + hours
    wages = [(hire, days) for hire in company.hires if (days := days_unpaid(hire, arrival))]
    spare = company.spare_coins(lambda purse: purse.coins, arrival)
    why_not = _why_busy(company) or _why_no_wages(company, spare)
    charges, paid_by, short = Counter[tuple[str, int, int]](), Counter[str](), 0
    for stop in stops_after(journey, hours_done):
        if stop.what == "pay":
            of_day = charges_for_day(journey, outfit, stop.hour)
            charges.update((each.what, each.number, each.each) for each in of_day)
            cost = sum(each.total for each in of_day)
            shares = company.shares(cost, payer, spare)
            short += cost - sum(shares.values())
            for key, share in shares.items():
                spare[key] -= share
                paid_by[key] += share
    if short and not why_not:
        money, can_pay = campaign.ruleset.money, paid_by.total()
        why_not = (
            f"Board and hire come to {money(can_pay + short)}. {company.payer_words(payer)} can spare "
            f"{money(can_pay)}: {money(short)} too little. Travel more cheaply, or let another purse pay."
        )
    for hire, days in wages:
        paid_by[str(payer_of(hire).pk)] += days * hire.wage
    seen = msgspec.json.encode([campaign.hour, hours_done, journey, sorted(paid_by.items())])
    return Quote(journey, hours, dict(charges), wages, dict(paid_by), why_not, f"{zlib.crc32(seen):08x}")


def _why_busy(company: Company) -> str:
    if busy := company.busy:
        return f"{busy} is still in an encounter, which must be finished first."
    return ""


def _why_no_wages(company: Company, spare: dict[str, int]) -> str:
    money = company.campaign.ruleset.money
    for key, coins in spare.items():
        if coins < 0:
            purse = company.purses[key]
            return (
                f"{name_of(purse)} must pay {money(purse.coins - coins)} in wages on the way, and has "
                f"{money(purse.coins)}: {money(-coins)} too little. Fill that purse, or let a hireling go."
            )
    return ""
