"""Setting out, going on, halting, and putting the party somewhere without a journey."""

from collections.abc import Iterator
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from campaigns.access import require_referee
from campaigns.log.batches import as_one_line
from campaigns.log.recording import Outcome, record
from campaigns.log.story import Story, plain_story
from campaigns.log.undoing import last_action
from campaigns.models import Campaign, Entry, Member
from campaigns.travel.access import access_location, travel_of
from campaigns.travel.models import Location
from encounters.access import standing_table
from encounters.passing_time.services import agreed_command
from encounters.play.orders import Order, Stale
from encounters.play.services import carry_out, table_in_play
from encounters.state.draft import Draft
from encounters.travel.atlas import Atlas
from encounters.travel.company import Company
from encounters.travel.models import TravelProposal
from encounters.travel.quoting import Quote, plan_journey, quote
from encounters.travel.wayfaring import JOURNEY_ENTRY
from encounters.travel.words import means_words, time_words
from rules.engine.explain import Line
from rules.interface.calendar import HOURS_A_DAY
from rules.refusal import Refusal
from rules.travel.position import Choices, Travel

NO_JOURNEY = "The party is no longer on that journey, so nothing was done."


class Departure(Struct, frozen=True):
    """What the referee's request to travel carries besides the route."""

    shown: str  # the version of the quote that the page had
    agreed: str = ""  # a warning about passing time, which the referee has accepted
    one_day: bool = False  # only the next day is to be travelled


def set_out(
    by: Member, key: UUID, goal: str, choices: Choices, departure: Departure, *, unfound: bool = False
) -> list[Entry]:
    """Travel to a place from wherever the party is, until it arrives or something stops it."""
    return record(by, key, lambda member: setting_out(member, key, goal, choices, departure, unfound=unfound))


def setting_out(
    member: Member, key: UUID, goal: str, choices: Choices, departure: Departure, *, unfound: bool = False
) -> Iterator[Outcome]:
    """Yield the outcomes of a new journey. It takes the place of any other, and settles proposals to go there."""
    require_referee(member)
    campaign = member.campaign
    atlas, company, draft = Atlas.of(member), Company(campaign), Draft()
    quoted = quote(company, plan_journey(atlas, company, goal, choices, unfound=unfound))
    _check(quoted, departure)
    is_back = atlas.travel.journey is not None and atlas.travel.journey.origin == goal
    draft.rewrite(campaign, "travel", Travel(atlas.travel.on_way, quoted.journey))
    for proposal in TravelProposal.objects.filter(destination=atlas.places[goal], waiting=True):
        draft.set(proposal, waiting=False)
    verb = "turns back" if is_back else "sets out"
    yield from _travelling(member, key, atlas, company, quoted, departure, draft, verb)


def go_on(by: Member, key: UUID, departure: Departure) -> list[Entry]:
    """Go on with a journey that was stopped, and pass by anything that the party has met."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        atlas, company, draft = Atlas.of(member), Company(member.campaign), Draft()
        if atlas.travel.journey is None:
            raise Stale(NO_JOURNEY)
        quoted = quote(company, atlas.travel.journey, atlas.travel.hours)
        _check(quoted, departure)
        draft.rewrite(member.campaign, "travel", replace(atlas.travel, halted=False, meeting=None))
        yield from _travelling(member, key, atlas, company, quoted, departure, draft, "goes on")

    return record(by, key, decide)


def _check(quoted: Quote, departure: Departure) -> None:
    if quoted.why_not:
        raise Refusal(quoted.why_not)
    if quoted.version != departure.shown:
        raise Stale("The date, the route or the cost has changed since this page was drawn. Look at it again.")


def _travelling(
    member: Member,
    key: UUID,
    atlas: Atlas,
    company: Company,
    quoted: Quote,
    departure: Departure,
    draft: Draft,
    verb: str,
) -> Iterator[Outcome]:
    """Yield the entry that starts the party moving and those of the time that passes, as one batch."""
    table = table_in_play(member, standing_table(member.campaign).pk)
    hours = min(quoted.hours, HOURS_A_DAY) if departure.one_day else quoted.hours
    command = agreed_command(table, *divmod(hours, HOURS_A_DAY), departure.agreed)
    goal = atlas.places.get(quoted.journey.destination)
    if goal is None:
        raise Refusal("The place that the party was making for is no longer on the map. Choose another.")
    story = _departure_story(atlas, company, quoted, goal, verb)
    leaving = Outcome(JOURNEY_ENTRY, story, draft.changes, table.encounter.pk, table.encounter.move, chained=True)
    title = f"The party travels towards {goal}" if atlas.is_found(goal) else "The party travels"
    yield from as_one_line([leaving], key.hex, title)
    yield from as_one_line(carry_out(member, table, Order(command, batch=key.hex)), key.hex, title)


def _departure_story(atlas: Atlas, company: Company, quoted: Quote, goal: Location, verb: str) -> Story:
    """Tell of a departure. Players learn neither the name of an unfound place nor the length of an unfound way."""
    journey = quoted.journey
    ways = [atlas.ways.get(leg.way) for leg in journey.legs]
    is_known = all(way and atlas.is_known(way) for way in ways)
    values = {"verb": verb, "goal": goal.name, "means": means_words(company.fares, journey)}
    lines = [Line("The party {verb} for {goal}, {means}", values=values)]
    if not is_known:
        headline = "The party {verb} for {goal}" if atlas.is_found(goal) else "The party {verb}"
        lines = [Line(headline, values=values), Line("It makes for {goal}, {means}", values=values, secret=True)]
    cost = {"time": time_words(quoted.hours), "sum": atlas.campaign.ruleset.money(quoted.total)}
    text = "It should take {time}, and cost {sum}" if quoted.total else "It should take {time}"
    return Story((*lines, Line(text, values=cost, secret=not is_known)), rule=company.fares.rule)


def halt(by: Member, key: UUID) -> list[Entry]:
    """Make camp where the party is, so that time can pass without taking it further."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        travel, draft = travel_of(member.campaign), Draft()
        if not travel.is_moving:
            raise Stale(NO_JOURNEY)
        draft.rewrite(member.campaign, "travel", replace(travel, halted=True))
        yield at_standing_table(member.campaign, plain_story("The party halts, and makes camp"), draft)

    return record(by, key, decide)


def put_party(by: Member, key: UUID, location_id: UUID) -> list[Entry]:
    """Put the party at a place, with no time passing. Any journey is given up."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        place, draft = access_location(member, location_id), Draft()
        move_party(draft, member.campaign, place)
        if draft.changes:
            yield at_standing_table(member.campaign, plain_story("The party is now at {place}", place=place), draft)

    return record(by, key, decide)


def move_party(draft: Draft, campaign: Campaign, place: Location) -> None:
    draft.set(place, found=True)
    draft.set(campaign, party_at_id=place.pk)
    draft.rewrite(campaign, "travel", Travel())


def at_standing_table(campaign: Campaign, story: Story, draft: Draft) -> Outcome:
    """Return an outcome among those of passing time, so that undoing a journey takes it back too."""
    table = standing_table(campaign)
    return Outcome(JOURNEY_ENTRY, story, draft.changes, table.pk, table.move, chained=True)


def last_travelling(referee: Member) -> Entry | None:
    """Return the last entry of the party's latest move, if nothing has been done at the standing table since."""
    moves = referee.campaign.entries.filter(kind=JOURNEY_ENTRY.key, undone=False).order_by("-id")
    latest = moves.values_list("key", "place").first()
    last = last_action(latest[1]) if latest and latest[1] else None
    return last if latest and last and last.key == latest[0] else None
