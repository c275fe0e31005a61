"""The players' proposals of where to go. Each player has one at a time, which everyone can read."""

from collections.abc import Iterator
from uuid import UUID

import msgspec
from django.db.models import QuerySet

from campaigns.access import require_referee
from campaigns.database.json_values import as_json
from campaigns.log.changes import column_changes
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.log.story import plain_story
from campaigns.models import Entry, Member
from campaigns.not_found import NotFound, get_or_not_found
from encounters.travel.atlas import Atlas
from encounters.travel.company import Company
from encounters.travel.models import TravelProposal
from encounters.travel.quoting import plan_journey, quote
from encounters.travel.services import Departure, setting_out
from encounters.travel.words import means_words
from rules.refusal import Refusal
from rules.travel.position import Choices

PROPOSAL_ENTRY = EntryKind("travel_proposal", LogFilter.TIME)


def waiting_proposals(viewer: Member) -> QuerySet[TravelProposal]:
    """Return the proposals that wait, but for any whose place has since been hidden or removed."""
    waiting = TravelProposal.objects.filter(author__campaign=viewer.campaign_id, author__removed_at=None, waiting=True)
    waiting = waiting.filter(destination__deleted=False, destination__found=True)
    return waiting.select_related("author__user", "destination")


def choices_of(proposal: TravelProposal) -> Choices:
    return msgspec.convert(proposal.choices, Choices)


def propose(by: Member, key: UUID, goal: str, choices: Choices, reason: str = "") -> list[Entry]:
    """Propose a journey that could be made and paid for, in place of the member's earlier proposal."""

    def decide(member: Member) -> Iterator[Outcome]:
        atlas, company = Atlas(member.campaign, sees_all=False), Company(member.campaign)
        quoted = quote(company, plan_journey(atlas, company, goal, choices))
        if quoted.why_not and not company.busy:
            raise Refusal(quoted.why_not)
        earlier = member.travel_proposals.filter(waiting=True)
        changes = [change for each in earlier for change in column_changes(each, waiting=False)]
        place = atlas.places[goal]
        proposal = member.travel_proposals.create(destination=place, choices=as_json(choices), reason=reason)
        text = "{who} proposes going to {place}, {means}" + (": {reason}" if reason else "")
        means = means_words(company.fares, quoted.journey)
        story = plain_story(text, who=member, place=place, means=means, reason=reason)
        yield Outcome(PROPOSAL_ENTRY, story, [*changes, *column_changes(proposal, waiting=True)])

    return record(by, key, decide)


def accept(by: Member, key: UUID, proposal_id: UUID, departure: Departure) -> list[Entry]:
    """Set out as a player has proposed."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        proposal = get_or_not_found(waiting_proposals(member), pk=proposal_id)
        yield from setting_out(member, key, str(proposal.destination_id), choices_of(proposal), departure)

    return record(by, key, decide)


def drop(by: Member, key: UUID, proposal_id: UUID) -> list[Entry]:
    """Withdraw one's own proposal, or as the referee decline another's."""

    def decide(member: Member) -> Iterator[Outcome]:
        proposal = get_or_not_found(waiting_proposals(member), pk=proposal_id)
        if proposal.author == member:
            text = "{who} no longer proposes going to {place}"
        elif member.is_referee:
            text = "The referee declines {who}'s proposal to go to {place}"
        else:
            raise NotFound
        story = plain_story(text, who=proposal.author, place=proposal.destination)
        yield Outcome(PROPOSAL_ENTRY, story, column_changes(proposal, waiting=False))

    return record(by, key, decide)
