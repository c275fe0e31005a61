"""What waits for the referee, as a template receives it."""

from collections.abc import Iterable, Iterator
from uuid import UUID

from django.db.models import prefetch_related_objects
from django.urls import reverse
from msgspec import Struct

from campaigns.answers import in_words
from campaigns.models import Campaign, Member
from characters.amendments import past
from characters.amendments.approval import figure_if_approved, intent_of
from characters.amendments.intent import Amendment, describe_parts, differences
from characters.card_fields import changed_fields
from characters.models import Character, Proposal
from characters.showing import as_figure
from rules.refusal import Refusal


class Difference(Struct, frozen=True):
    """One field of a card, and what a request would do to it."""

    label: str
    change: str
    when_asked: str  # empty unless the field has changed since


class ShownProposal(Struct, frozen=True):
    """A request, or a new character, that waits for the referee."""

    id: UUID
    url: str  # where it is decided
    character: str
    character_url: str
    author: str
    parts: list[str]  # in words, all that it asks but for fields of the card
    differences: list[Difference]
    also_changed: list[str]  # other fields of the card, since it was asked
    may_decide: bool
    may_withdraw: bool
    problem: str = ""  # why it cannot be approved as the card stands


def show_proposals(viewer: Member, proposals: Iterable[Proposal]) -> list[ShownProposal]:
    """Return each request with what approving it would now do."""
    proposals = list(proposals)
    without_kits = [each.character for each in proposals if each.character.loaded_kit is None]
    prefetch_related_objects(without_kits, "items")
    return [_show_proposal(viewer, each) for each in proposals]


def _show_proposal(viewer: Member, proposal: Proposal) -> ShownProposal:
    campaign, character = viewer.campaign, proposal.character
    figure = as_figure(campaign, character)
    amendment = intent_of(campaign, figure, proposal)
    try:
        after, problem = figure_if_approved(campaign, figure, proposal, amendment), ""
    except Refusal as refusal:
        after, problem = None, refusal.message
    changed_since = {}
    if amendment.card_values:
        then = past.figure_when_asked(campaign, figure, proposal)
        changed_since = {old.name: old for old, _ in changed_fields(campaign, then, figure)}
    shown = []
    for field, change in differences(campaign, figure, after, amendment):
        old = changed_since.pop(field.name, None)
        shown.append(Difference(field.label, change, in_words(old, old.default) if old else ""))
    return ShownProposal(
        proposal.pk,
        reverse("proposal", args=[campaign.pk, proposal.pk]),
        str(character),
        character.get_absolute_url(),
        str(proposal.author),
        [*describe_parts(campaign, figure, amendment, asking=True), *_describe_worth(campaign, amendment)],
        shown,
        [field.label for field in changed_since.values()],
        may_decide=viewer.is_referee,
        may_withdraw=proposal.author_id == viewer.pk and not viewer.is_referee,
        problem=problem,
    )


def _describe_worth(campaign: Campaign, amendment: Amendment) -> Iterator[str]:
    """Yield what each item that is asked for is worth, where the rule set says."""
    for name, count in amendment.items.items():
        worth = campaign.ruleset.trade.worth(name, campaign.rules)
        if worth and count > 0:
            yield f"{name} is worth {campaign.ruleset.money(worth)}"


def show_applicants(viewer: Member, characters: Iterable[Character]) -> list[ShownProposal]:
    """Return new characters that the referee has yet to admit, in the form of requests."""
    return [
        ShownProposal(
            character.pk,
            reverse("admit", args=[viewer.campaign_id, character.pk]),
            str(character),
            character.get_absolute_url(),
            str(character.controller),
            list(_describe_applicant(viewer.campaign, character)),
            [],
            [],
            may_decide=viewer.is_referee,
            may_withdraw=character.controller_id == viewer.pk and not viewer.is_referee,
        )
        for character in characters
    ]


def _describe_applicant(campaign: Campaign, character: Character) -> Iterator[str]:
    card = character.read_card(campaign)
    face = campaign.ruleset.cards.face(card, campaign.rules)
    yield "to join as a new character"
    yield ", ".join(f"{stat.label} {stat.value}" for stat in face.stats)
    belongings = Amendment(items=character.read_kit(), coins=character.coins)
    yield from describe_parts(campaign, as_figure(campaign, character), belongings)
    if advice := campaign.ruleset.cards.advice(card, campaign.rules):
        yield f"the formulas differ: {' '.join(each.text for each in advice)}"
