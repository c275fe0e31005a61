"""A change to a character's card, kit or purse: made at once, or kept as a proposal until the referee decides."""

from collections.abc import Iterator, Mapping
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from msgspec import Struct

from campaigns.compiled import Compiled, Slot
from campaigns.log.changes import Add, Change, plain, rewriting, setting
from campaigns.log.recording import Outcome, record
from campaigns.models import Campaign, Entry, Member
from campaigns.questions import in_words, same
from characters import telling
from characters.access import characters_for
from characters.belongings.store import kit_changes
from characters.models import Character, Proposal
from rules.explain import Line
from rules.fields import Field, Text
from rules.refusal import Refusal

State = Proposal.State

MOST_WAITING = 30
LONGEST_QUOTE = 200


class Amendment(Struct, frozen=True):
    card_values: dict[str, Any] = {}  # by the name of the editor's field
    items: dict[str, int] = {}
    coins: int = 0
    reason: str = ""

    @classmethod
    def proposed_in(cls, proposal: Proposal) -> "Amendment":
        return cls(proposal.card_values, proposal.items, proposal.coins, proposal.reason)

    @property
    def subject(self) -> str:
        return "card" if self.card_values else "kit" if self.items else "purse"


def card_fields(campaign: Campaign, name: str, card: Any) -> list[Field]:
    fields = campaign.ruleset.card_fields(card, campaign.rules)
    return [Text("name", "Name", name, section=fields[0].section, limit=60), *fields]


def card_values(campaign: Campaign, card: Any, changed: dict[str, Any]) -> dict[str, Any]:
    fields = campaign.ruleset.card_fields(card, campaign.rules)
    return {field.name: changed.get(field.name, field.default) for field in fields}


def amended_card(campaign: Campaign, card: Any, values: dict[str, Any]) -> Any:
    return campaign.ruleset.card_from(card_values(campaign, card, values), campaign.rules)


def holds(field: Field, value: Any) -> bool:
    """Whether the card that the field was made from has this value."""
    return same(field, plain(field.default), plain(value))


def describe(campaign: Campaign, character: Character, amendment: Amendment) -> list[str]:
    """Each part of it, with what it replaces as things now stand."""
    said = []
    if amendment.card_values:
        for field in card_fields(campaign, character.name, character.read_card(campaign)):
            if field.name in amendment.card_values:
                old, new = (
                    _quote(in_words(field, each)) for each in (field.default, amendment.card_values[field.name])
                )
                said.append(f"{field.label}, {old} → {new}")
    trade = campaign.ruleset.trade
    for name, count in amendment.items.items():
        said.append(trade.some(name, count) if count > 0 else f"{trade.some(name, -count)} taken away")
    if amendment.coins:
        money = campaign.ruleset.money(abs(amendment.coins))
        said.append(f"{money} {'in' if amendment.coins > 0 else 'out'}{amendment.reason and ': '}{amendment.reason}")
    return said


def amend(member: Member, character: Character, amendment: Amendment, *, waits: bool) -> Outcome:
    """`waits` says whether a player would need the referee's approval."""
    changes = _changes(member.campaign, character, amendment)
    if member.is_referee or not waits:
        return _told("{by} changes {who}'s {what}", member, character, amendment, changes)
    if waiting(member).filter(character=character).count() >= MOST_WAITING:
        raise Refusal(f"{MOST_WAITING} changes to {character} are already waiting for the referee.")
    proposal = Proposal.objects.create(character=character, author=member, **plain(amendment))
    changes = [*setting(proposal, state=State.WAITING)]
    return _told("{by} asks to change {who}'s {what}", member, character, amendment, changes, kind="request")


def first_kit(member: Member, character: Character, kit: Mapping[str, int]) -> tuple[list[Change], list[Line]]:
    """What a new character comes with. A player's waits for the referee, or new cards would mint goods."""
    if member.is_referee or not kit:
        return [*kit_changes(character.pk, kit)], []
    proposal = Proposal.objects.create(character=character, author=member, items=dict(kit))
    said = telling.line(character, "{who}'s kit waits for the referee's approval")
    return [*setting(proposal, state=Proposal.State.WAITING)], [said]


def waiting(viewer: Member) -> QuerySet[Proposal]:
    proposals = _waiting_in(viewer.campaign_id)
    return proposals if viewer.is_referee else proposals.filter(character__in=characters_for(viewer))


def _waiting_in(campaign_id: UUID | Slot) -> QuerySet[Proposal]:
    proposals = Proposal.objects.filter(state=State.WAITING, character__campaign=campaign_id)
    return proposals.select_related("character__party", "author__user")


waiting_for_referee = Compiled(_waiting_in)


def decide_proposal(by: Member, key: UUID, proposal_id: UUID, *, approve: bool) -> list[Entry]:
    """The referee approves or declines; its author may withdraw it."""

    def decide(member: Member) -> Iterator[Outcome]:
        proposal = get_object_or_404(Proposal, pk=proposal_id, character__in=characters_for(member))
        if not member.is_referee and (approve or proposal.author_id != member.pk):
            raise Http404
        if proposal.state != State.WAITING:
            raise Refusal(f"That request has already been {proposal.state}.")
        character, amendment = proposal.character, Amendment.proposed_in(proposal)
        state, verb = (State.DECLINED, "declines") if member.is_referee else (State.WITHDRAWN, "withdraws")
        changes: list[Change] = []
        if approve:
            state, verb, changes = State.APPROVED, "approves", _changes(member.campaign, character, amendment)
        changes += setting(proposal, state=state)
        yield _told(f"{{by}} {verb} a change to {{who}}'s {{what}}", member, character, amendment, changes)

    return record(by, key, decide)


def _changes(campaign: Campaign, character: Character, amendment: Amendment) -> list[Change]:
    changes: list[Change] = [*kit_changes(character.pk, amendment.items)]
    if values := amendment.card_values:
        changes += setting(character, name=values.get("name", character.name))
        changes += rewriting(character, "card", amended_card(campaign, character.read_card(campaign), values))
    if amendment.coins:
        changes.append(Add("character", str(character.pk), "coins", amendment.coins))
    return changes


def _told(
    headline: str, member: Member, character: Character, amendment: Amendment, changes: list[Change], kind: str = ""
) -> Outcome:
    lines = [telling.line(character, headline, by=member, what=amendment.subject)]
    lines += [telling.line(character, "{text}", text=text) for text in describe(member.campaign, character, amendment)]
    return telling.outcome(kind or amendment.subject, character, lines, changes)


def _quote(text: str) -> str:
    return text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}…"
