"""A change to a character's card, kit or purse: made at once, or kept as a proposal until the referee decides."""

from collections.abc import Iterator, Sequence
from uuid import UUID

from django.db.models import QuerySet

from campaigns.database.compiled import Compiled, Slot
from campaigns.database.json_values import as_json
from campaigns.log.changes import Add, Change, column_changes, json_changes
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.models import Campaign, Entry, Member
from campaigns.not_found import NotFound, get_or_not_found
from characters.access import characters_for
from characters.amendments.approval import figure_if_approved, intent_of
from characters.amendments.intent import Amendment, amended_figure, describe
from characters.goods import holders, kits
from characters.goods.holders import KIT_ENTRY, PURSE_ENTRY
from characters.goods.store import kit_changes
from characters.models import Character, Proposal
from characters.outcomes import line_about, outcome_about
from characters.showing import as_figure
from rules.engine.scene import AnyFigure
from rules.refusal import Refusal

CARD_ENTRY = EntryKind("card", LogFilter.CARDS)
REQUEST_ENTRY = EntryKind("request", LogFilter.CARDS)
ADVANCE_ENTRY = EntryKind("advance", LogFilter.CARDS)  # unlike an edit it cannot be reverted, only undone
ENTRY_FOR_SUBJECT = {"card": CARD_ENTRY, "kit": KIT_ENTRY, "purse": PURSE_ENTRY}

State = Proposal.State

MAX_WAITING = 30  # requests for one character, or new characters of one player


def amend(member: Member, character: Character, amendment: Amendment, *, waits: bool) -> Outcome:
    """Make the change, or ask for it if it `waits` and the member is a player. Either way it must be possible now."""
    campaign, before = member.campaign, as_figure(member.campaign, character)
    after = amended_figure(campaign, before, amendment)
    changes = _changes_to_apply(campaign, character, after, amendment)
    details = describe(campaign, before, after, amendment)
    if member.is_referee or not waits:
        headline = "{who} advances" if amendment.advance else "{by} changes {who}'s {what}"
        return _outcome(_kind_of(amendment), headline, member, character, amendment, details, changes)
    changes = propose(member, character, amendment)
    headline = "{by} asks for an advance for {who}" if amendment.advance else "{by} asks to change {who}'s {what}"
    return _outcome(REQUEST_ENTRY, headline, member, character, amendment, details, changes)


def _kind_of(amendment: Amendment) -> EntryKind:
    return ADVANCE_ENTRY if amendment.advance else ENTRY_FOR_SUBJECT[amendment.subject]


def propose(author: Member, character: Character, amendment: Amendment) -> list[Change]:
    """Return the changes that put a request before the referee."""
    if character.proposals.filter(state=State.WAITING).count() >= MAX_WAITING:
        raise Refusal(f"{MAX_WAITING} changes to {character} are already waiting for the referee.")
    proposal = Proposal.objects.create(character=character, author=author, **as_json(amendment))
    return [*column_changes(proposal, state=State.WAITING)]


def waiting_proposals(viewer: Member) -> QuerySet[Proposal]:
    """Return the waiting requests about characters that the viewer may know of."""
    proposals = _waiting_in(viewer.campaign_id)
    return proposals if viewer.is_referee else proposals.filter(character__in=characters_for(viewer))


def _waiting_in(campaign_id: UUID | Slot) -> QuerySet[Proposal]:
    proposals = Proposal.objects.filter(state=State.WAITING, character__campaign=campaign_id)
    return proposals.select_related("character__party", "author__user")


waiting_for_referee = Compiled(_waiting_in)  # every waiting request of a campaign, for the table page


def decide_proposal(by: Member, key: UUID, proposal_id: UUID, *, approve: bool) -> list[Entry]:
    """Approve or decline a request, as the referee, or withdraw it, as its author."""

    def decide(member: Member) -> Iterator[Outcome]:
        proposal = get_or_not_found(Proposal.objects, pk=proposal_id, character__in=characters_for(member))
        if not member.is_referee and (approve or proposal.author_id != member.pk):
            raise NotFound
        if proposal.state != State.WAITING:
            raise Refusal(f"That request has already been {proposal.state}.")
        campaign, character = member.campaign, proposal.character
        before = as_figure(campaign, character)
        amendment = intent_of(campaign, before, proposal)
        if approve:
            after = figure_if_approved(campaign, before, proposal, amendment)
            changes = _changes_to_apply(campaign, character, after, amendment)
            state, verb = State.APPROVED, "approves"
        else:
            after, changes = None, []
            state, verb = (State.DECLINED, "declines") if member.is_referee else (State.WITHDRAWN, "withdraws")
        changes += column_changes(proposal, state=state)
        what = "an advance for {who}" if amendment.advance else "a change to {who}'s {what}"
        headline = f"{{by}} {verb} {what}"
        details = describe(campaign, before, after, amendment)
        yield _outcome(_kind_of(amendment), headline, member, character, amendment, details, changes)

    return record(by, key, decide)


def _changes_to_apply(campaign: Campaign, character: Character, after: AnyFigure, amendment: Amendment) -> list[Change]:
    """Return the changes that carry out an amendment. `after` is the figure with its card amended."""
    gained = {name: count for name, count in amendment.items.items() if count > 0}
    changes = kits.changes_to_add(campaign, character, gained)
    if lost := {name: -count for name, count in amendment.items.items() if count < 0}:
        changes += _changes_to_take_back(campaign, character, lost)
    if amendment.subject == "card":
        changes += column_changes(character, name=after.name)
        changes += [*json_changes(character, "card", after.card), *status_changes(campaign, character, after)]
    if amendment.coins:
        changes.append(holders.credit(character, amendment.coins))
    return changes


def points_field(campaign: Campaign) -> str:
    """Return the field that a change to a character's experience names, or "" if the rule set has none."""
    advancement = campaign.ruleset.advancement
    return f"status.{advancement.kept_in}" if advancement else ""


def status_changes(campaign: Campaign, character: Character, after: AnyFigure) -> Iterator[Change]:
    """Yield the changes to a status. Experience is added like coins, so that awards can be undone in any order."""
    for change in json_changes(character, "status", after.status):
        if change.field == points_field(campaign):
            yield Add(change.store, change.subject, change.field, change.after - change.before)
        else:
            yield change


def _changes_to_take_back(campaign: Campaign, character: Character, items: dict[str, int]) -> list[Change]:
    """Return the changes that remove the items which an edit brought, for the revert of that edit."""
    carried = character.read_kit()
    for name, count in items.items():
        if carried.get(name, 0) < count:
            what, left = campaign.ruleset.trade.some(name, count), carried.get(name, 0)
            raise Refusal(
                f"That edit brought {what}, which must go back with it, and {character} now carries {left or 'none'}."
                " Edit the card instead."
            )
    taken = kit_changes(character.pk, {name: -count for name, count in items.items()})
    return [*kits.changes_to_clear_wear(campaign, character, items), *taken]


def _outcome(
    kind: EntryKind,
    headline: str,
    member: Member,
    character: Character,
    amendment: Amendment,
    details: Sequence[str],
    changes: Sequence[Change],
) -> Outcome:
    lines = [line_about(character, headline, by=member, what=amendment.subject)]
    lines += [line_about(character, "{text}", text=text) for text in details]
    return outcome_about(kind, character, lines, changes)
