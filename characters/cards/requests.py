"""What waits for the referee, as a template receives it."""

from collections.abc import Iterable, Iterator
from uuid import UUID

from django.urls import reverse
from msgspec import Struct
from msgspec.structs import replace

from campaigns.models import Campaign, Member
from campaigns.questions import in_words
from characters.amendments import Amendment, describe, holds
from characters.cards.history import fields_of, fields_when_asked
from characters.models import Character, Proposal


class Difference(Struct, frozen=True):
    label: str
    before: str
    after: str
    when_asked: str  # empty unless the field has changed since


class ShownProposal(Struct, frozen=True):
    id: UUID
    url: str  # where it is decided
    character: str
    character_url: str
    author: str
    parts: list[str]
    differences: list[Difference]
    also_changed: list[str]  # other fields of the card, since it was asked
    may_decide: bool
    may_withdraw: bool


def show_proposals(viewer: Member, proposals: Iterable[Proposal]) -> list[ShownProposal]:
    return [_show_proposal(viewer, each) for each in proposals]


def _show_proposal(viewer: Member, proposal: Proposal) -> ShownProposal:
    campaign, character, asked = viewer.campaign, proposal.character, proposal.card_values
    differences, also_changed = [], []
    if asked:
        then = fields_when_asked(campaign, proposal)
        for name, field in fields_of(campaign, character).items():
            old = then.get(name, field)
            was = "" if holds(field, old.default) else in_words(old, old.default)
            if name in asked:
                before, after = in_words(field, field.default), in_words(field, asked[name])
                differences.append(Difference(field.label, before, after, was))
            elif was:
                also_changed.append(field.label)
    return ShownProposal(
        proposal.pk,
        reverse("proposal", args=[campaign.pk, proposal.pk]),
        str(character),
        character.get_absolute_url(),
        str(proposal.author),
        describe(campaign, character, replace(Amendment.proposed_in(proposal), card_values={})),
        differences,
        also_changed,
        may_decide=viewer.is_referee,
        may_withdraw=proposal.author_id == viewer.pk and not viewer.is_referee,
    )


def show_applicants(viewer: Member, characters: Iterable[Character]) -> list[ShownProposal]:
    """New characters that the referee has yet to admit."""
    return [
        ShownProposal(
            each.pk,
            reverse("admit", args=[viewer.campaign_id, each.pk]),
            str(each),
            each.get_absolute_url(),
            str(each.controller),
            list(_application(viewer.campaign, each)),
            [],
            [],
            may_decide=viewer.is_referee,
            may_withdraw=each.controller_id == viewer.pk and not viewer.is_referee,
        )
        for each in characters
    ]


def _application(campaign: Campaign, character: Character) -> Iterator[str]:
    card = character.read_card(campaign)
    face = campaign.ruleset.card_face(card, campaign.rules)
    yield "to join as a new character"
    yield ", ".join(f"{stat.label} {stat.value}" for stat in face.stats)
    yield from describe(campaign, character, Amendment(items=character.read_kit()))
    if advice := campaign.ruleset.advice(card, campaign.rules):
        yield f"the formulas differ: {' '.join(each.text for each in advice)}"
