"""What happens to a party that is on a journey as time passes, from whichever page the clock is moved."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from uuid import UUID

from msgspec.structs import replace

from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome
from campaigns.log.story import plain_story
from campaigns.models import Campaign
from campaigns.travel.access import party_location, travel_of
from characters.goods.holders import name_of
from characters.models import Character
from encounters.play.passage import Passage
from encounters.play.timekeepers import Timekeeper
from encounters.travel.atlas import Atlas
from encounters.travel.company import Company
from rules.adventure.effects import ThrowOn
from rules.engine.explain import count, listed
from rules.interface.healing import Span
from rules.refusal import Refusal
from rules.travel.position import Journey, Leg, OnWay
from rules.travel.progress import charges_for_day, position_at, stops_after

JOURNEY_ENTRY = EntryKind("journey", LogFilter.TIME)


class Wayfarer(Timekeeper):
    """Takes the party along its route, pays its way, and throws on the tables of the ways."""

    order = 30

    def __init__(self, passage: Passage) -> None:
        super().__init__(passage)
        travel = travel_of(passage.campaign)
        self.journey = travel.journey if travel.is_moving and not self.company.busy else None
        self.hours, self.halted = travel.hours, False
        self.stops = stops_after(self.journey, self.hours) if self.journey else []
        self.paid, self.paid_for, self.days_paid = Counter[str](), dict[str, None](), 0  # since the last entry

    @cached_property
    def company(self) -> Company:
        return Company(self.passage.campaign)

    @cached_property
    def atlas(self) -> Atlas:
        return Atlas(self.passage.campaign, sees_all=True)

    def next_pause(self) -> int | None:
        return self.passage.hour + self.stops[0].hour - self.hours if self.stops else None

    def over(self, start: int, end: int) -> None:
        if self.stops:
            self.hours += end - start

    def pause(self) -> Iterator[Outcome]:
        assert self.journey
        stop = self.stops.pop(0)
        if stop.what == "pay":
            self._pay(self.journey)
        elif stop.what == "throw":
            self._throw(stop.leg)
        else:
            yield from self._reach(stop.leg)

    def _pay(self, journey: Journey) -> None:
        """Pay for the day that has begun. If the purses have run short since the party set out, it halts at dawn."""
        passage, company = self.passage, self.company
        living = set(passage.party)
        company.travellers = [each for each in company.travellers if str(each.pk) in living]
        arrival = passage.hour + journey.hours - self.hours
        spare = company.spare_coins(passage.purses.held_by, arrival, paid_to=passage.hour)
        try:
            if not company.travellers:
                raise Refusal("Nobody is left to travel.")
            charges = charges_for_day(journey, company.outfit(journey.choices), self.hours)
            cost = sum(each.total for each in charges)
            shares = company.shares(cost, journey.choices.payer, spare)
            if sum(shares.values()) < cost:
                raise Refusal(f"It cannot pay the {passage.campaign.ruleset.money(cost)} for the day.")
        except Refusal as refusal:
            self.hours, self.halted, self.stops = self.hours - 1, True, []
            passage.say("The party halts. {why}", why=refusal.message)
            passage.stop("The party has had to halt")
            self._leave_no_time_over()
            return
        for key, share in shares.items():
            passage.purses.change(company.purses[key], -share)
        self.paid.update(shares)
        self.paid_for |= dict.fromkeys(each.what.lower() for each in charges)
        self.days_paid += bool(cost)

    def _throw(self, leg: Leg) -> None:
        passage, way = self.passage, self.atlas.ways.get(leg.way)
        if way is None or way.table_id is None:
            return
        if passage.is_preview:
            passage.say("the table of {way} is thrown", way=str(way), unnoticed=True)
            return
        passage.say("on {way}", way=str(way), unnoticed=True, minor=True)
        passage.befall([ThrowOn(table=str(way.table_id))], passage.party)
        if passage.has_met:
            passage.say("The party is stopped on the way")
            self._leave_no_time_over()

    def _leave_no_time_over(self) -> None:
        """Drop the rest of a time that was all meant for travelling. To pass it would not take the party on."""
        assert self.journey
        passage = self.passage
        if passage.until <= passage.hour + self.journey.hours - self.hours:
            passage.until = passage.hour

    def _reach(self, leg: Leg) -> Iterator[Outcome]:
        """Find the place at a leg's end, and the way that led to it."""
        passage, place = self.passage, self.atlas.places.get(leg.to)
        if place is None:
            return
        is_new = not place.found
        passage.draft.set(place, found=True)
        if way := self.atlas.ways.get(leg.way):
            passage.draft.set(way, found=True)
        if self.stops:
            passage.say("The party finds {place}" if is_new else "The party passes through {place}", place=place.name)
            return
        yield from passage.catch_up()
        yield Outcome(JOURNEY_ENTRY, plain_story("The party arrives at {place}", place=place.name))

    def before_entry(self) -> None:
        if self.journey is None:
            return
        campaign, draft = self.passage.campaign, self.passage.draft
        position, travel = position_at(self.journey, self.hours), travel_of(campaign)
        if isinstance(position, OnWay):
            draft.set(campaign, party_at_id=None)
            travel = replace(travel, on_way=position)
        else:
            place = self.atlas.places.get(position)
            draft.set(campaign, party_at_id=place.pk if place else None)
            travel = replace(travel, on_way=None)
        if self.hours < self.journey.hours:
            draft.rewrite(campaign, "travel", replace(travel, hours=self.hours, halted=self.halted))
        else:
            draft.rewrite(campaign, "travel", replace(travel, journey=None, hours=0))
            self.journey = None
        self._tell_of_payments()

    def _tell_of_payments(self) -> None:
        money, what = self.passage.campaign.ruleset.money, listed(list(self.paid_for))
        for key, amount in self.paid.items():
            self.passage.play.say(
                "{payer} pays {sum} towards {what} for {time}",
                payer=name_of(self.company.purses[key]),
                sum=money(amount),
                what=what,
                time=count(self.days_paid, "day"),
            )
        self.paid, self.paid_for, self.days_paid = Counter(), {}, 0


def spans_of_the_party(campaign: Campaign, characters: Sequence[Character]) -> Iterator[tuple[UUID, Span]]:
    """Tell healing how the party will spend its time: on its journey, and then with what care its place has."""
    spans = list(_spans(campaign)) if any(each.is_public for each in characters) else []
    for character in characters:
        if character.is_public:
            yield from ((character.pk, span) for span in spans)


def _spans(campaign: Campaign) -> Iterator[Span]:
    travel, place, settled = travel_of(campaign), party_location(campaign), campaign.hour
    if travel.is_moving and (journey := travel.journey):
        began = campaign.hour - travel.hours
        settled = began + journey.hours
        yield Span(began, settled, "travelling")
        place = Atlas(campaign, sees_all=True).places.get(journey.destination)
    if place and (place.has_beds or place.has_healer):
        yield Span(settled, None, bed=place.has_beds, healer=place.has_healer)
