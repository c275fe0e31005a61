"""Reading a campaign, its cards, kit and purses, and its journal."""

from typing import Any
from uuid import UUID

from django.db.models import prefetch_related_objects
from msgspec.structs import asdict

from campaigns.journal.access import access_page, pages_for, text_for
from campaigns.log.talk import fellow_members
from campaigns.models import Member
from characters.access import access_character, characters_for, parties_for
from characters.belongings.showing import show_items
from characters.goods.holders import access_holder
from characters.models import Character
from characters.showing import show_character
from encounters.post.awaited import turns_of, what_waits
from morval_site.api.operations.declaring import CAMPAIGN, Operations, Request
from morval_site.api.schemas import campaigns as schemas
from rules.text.sorting import alphabetical

router = Operations(tags=["The campaign"])


@router.read("/campaigns", list[schemas.Campaign])
def list_campaigns(request: Request) -> Any:
    """List the campaigns.

    There is always exactly one: the token's.
    """
    return [read_campaign(request, request.member.campaign_id)]


@router.read(CAMPAIGN, schemas.Campaign)
def read_campaign(request: Request, campaign_id: UUID) -> Any:
    """Read the campaign."""
    member, campaign = request.member, request.member.campaign
    return {
        "id": campaign.pk,
        "name": campaign.name,
        "ruleset": campaign.ruleset_key,
        "date": campaign.date,
        "hour": campaign.hour,
        "next_session": campaign.next_session,
        "you": _show_member(member),
        "may_write": request.token.may_write,
        "may_type_dice": member.may_type_dice,
        "members": [_show_member(each) for each in sorted(fellow_members(member), key=alphabetical)],
        "your_turns": [
            {"encounter": turn.wait.encounter_id, "text": what_waits(turn, member), "until": turn.wait.until}
            for turn in turns_of(member)
        ],
    }


def _show_member(member: Member) -> dict[str, Any]:
    return {"id": member.pk, "name": str(member), "role": member.role}


@router.read(CAMPAIGN + "/parties", list[schemas.Party])
def list_parties(request: Request, campaign_id: UUID) -> Any:
    """List the parties."""
    return sorted(parties_for(request.member), key=alphabetical)


@router.read(CAMPAIGN + "/cards", list[schemas.CardSummary])
def list_cards(request: Request, campaign_id: UUID) -> Any:
    """List the cards.

    The extras of an encounter are read at its table.
    """
    characters = characters_for(request.member).exclude(role=Character.Role.EXTRA)
    return _summaries(request.member, sorted(characters, key=alphabetical))


@router.read(CAMPAIGN + "/cards/{uuid:card_id}", schemas.Card)
def read_card(request: Request, campaign_id: UUID, card_id: UUID) -> Any:
    """Read a card."""
    character, campaign = access_character(request.member, card_id), request.member.campaign
    prefetch_related_objects([character], "items")
    [summary] = _summaries(request.member, [character])
    numbers = campaign.ruleset.cards.numbers(character.read_card(campaign), campaign.rules)
    return summary | asdict(show_character(campaign, character)) | {"numbers": numbers}


def _summaries(viewer: Member, characters: list[Character]) -> list[dict[str, Any]]:
    parties = set(parties_for(viewer).values_list("pk", flat=True))
    return [
        {
            "id": each.pk,
            "name": str(each),
            "role": each.role,
            "party": each.party_id if each.party_id in parties else None,
            "mine": each.controller_id == viewer.pk,
            "archived": each.archived,
        }
        for each in characters
    ]


@router.read(CAMPAIGN + "/kits/{uuid:holder_id}", schemas.Kit)
def read_kit(request: Request, campaign_id: UUID, holder_id: UUID) -> Any:
    """Read a kit.

    The holder is a card, or a party for its common pool.
    """
    return {"items": show_items(request.member, access_holder(request.member, holder_id))}


@router.read(CAMPAIGN + "/purses/{uuid:holder_id}", schemas.Purse)
def read_purse(request: Request, campaign_id: UUID, holder_id: UUID) -> Any:
    """Read a purse.

    The holder is a card, or a party for its common pool.
    """
    coins = access_holder(request.member, holder_id).coins
    return {"coins": coins, "words": request.member.campaign.ruleset.money(coins)}


@router.read(CAMPAIGN + "/journal", list[schemas.PageSummary])
def list_pages(request: Request, campaign_id: UUID) -> Any:
    """List the journal's pages, oldest first."""
    return list(pages_for(request.member).defer("text"))


@router.read(CAMPAIGN + "/journal/{uuid:page_id}", schemas.Page)
def read_page(request: Request, campaign_id: UUID, page_id: UUID) -> Any:
    """Read a page of the journal."""
    page = access_page(request.member, page_id)
    text = text_for(request.member, page.text)
    return {"id": page.pk, "title": page.title, "kind": page.kind, "secret": page.secret, "text": text}
