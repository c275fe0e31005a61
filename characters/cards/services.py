from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404
from msgspec import Struct

from campaigns.access import current_members, require_referee
from campaigns.log.changes import Change, plain, setting
from campaigns.log.recording import Outcome, record
from campaigns.models import Entry, Member
from characters import telling
from characters.access import access_character, access_own, applicants_for, parties_for
from characters.amendments import MOST_WAITING, Amendment, amend, card_fields, first_kit, holds
from characters.belongings import goods
from characters.belongings.store import kit_changes
from characters.models import Character
from rules.refusal import Refusal

MOST_CHARACTERS = 5000  # and types, in one campaign


class Newcomer(Struct, frozen=True):
    name: str
    card: Any
    kit: Mapping[str, int]
    is_type: bool = False
    party_id: UUID | None = None
    controller_id: UUID | None = None
    portrait_id: UUID | None = None


def add_characters(by: Member, key: UUID, newcomers: Sequence[Newcomer]) -> list[Character]:
    entries = record(by, key, lambda member: (bring_in(member, newcomer)[1] for newcomer in newcomers))
    return list(Character.objects.filter(pk__in=[each for entry in entries for each in entry.subjects]))


def bring_in(member: Member, newcomer: Newcomer) -> tuple[Character, Outcome]:
    """The row is made archived and the logged change brings it out, so that undo has something to turn back."""
    campaign = member.campaign
    if newcomer.is_type and not member.is_referee:
        raise Http404
    if campaign.characters.exclude(role=Character.Role.EXTRA).count() >= MOST_CHARACTERS:
        raise Refusal(f"A campaign holds no more than {MOST_CHARACTERS:,} characters and types.")
    character = Character(
        campaign=campaign,
        role=Character.Role.TYPE if newcomer.is_type else Character.Role.CHARACTER,
        name=newcomer.name,
        card=plain(newcomer.card),
        status=plain(campaign.ruleset.status()),
        portrait_id=newcomer.portrait_id,
        archived=True,
    )
    controller_id = newcomer.controller_id if member.is_referee else member.pk
    if newcomer.party_id and not newcomer.is_type:
        character.party = get_object_or_404(parties_for(member), pk=newcomer.party_id)
    if controller_id and not newcomer.is_type:
        character.controller = get_object_or_404(current_members(), campaign=campaign, pk=controller_id)
    character.save()
    if not member.is_referee and campaign.ruleset.edits_need_approval(campaign.rules):
        return character, _application(member, character, newcomer.kit)
    kit, remarks = first_kit(member, character, newcomer.kit)
    changes: list[Change] = [*setting(character, archived=False), *kit]
    headline = telling.line(character, "{by} adds the type {who}" if newcomer.is_type else "{by} adds {who}", by=member)
    return character, telling.outcome("newcomer", character, [headline, *remarks], changes)


def _application(member: Member, character: Character, kit: Mapping[str, int]) -> Outcome:
    """It stays archived, with its kit out of anyone's reach, until the referee admits both together."""
    if applicants_for(member).filter(controller=member).count() >= MOST_WAITING:
        raise Refusal(f"No more than {MOST_WAITING} of your new characters can wait for the referee.")
    changes: list[Change] = [*setting(character, applying=True), *kit_changes(character.pk, kit)]
    return telling.outcome(
        "request", character, [telling.line(character, "{by} asks to add {who}", by=member)], changes
    )


def admit(by: Member, key: UUID, character_id: UUID, *, approve: bool) -> list[Entry]:
    """The referee approves or declines a new character; its player may withdraw it."""

    def decide(member: Member) -> Iterator[Outcome]:
        character = access_own(member, character_id)
        if approve:
            require_referee(member)
        if not character.applying:
            raise Refusal(f"{character} is no longer waiting for the referee.")
        verb = "approves" if approve else "declines" if member.is_referee else "withdraws"
        headline = telling.line(character, "{by} {verb} the new character {who}", by=member, verb=verb)
        yield telling.outcome(
            "newcomer", character, [headline], setting(character, applying=False, archived=not approve)
        )

    return record(by, key, decide)


def edit_card(by: Member, key: UUID, character_id: UUID, edits: Mapping[str, tuple[Any, Any]]) -> list[Entry]:
    def decide(member: Member) -> Iterator[Outcome]:
        old = access_character(member, character_id, to_change=True).read_card(member.campaign)
        yield from editing(member, character_id, edits)
        if member.is_referee or member.campaign.ruleset.edits_ask_for_arms:
            yield from _equipping(member, access_character(member, character_id), old)

    return record(by, key, decide)


def _equipping(member: Member, character: Character, old_card: Any) -> Iterator[Outcome]:
    """Arms that are newly on the card come as they do with a new card, or a bow would have nothing to shoot."""
    campaign = member.campaign
    before, now = (
        campaign.ruleset.starting_kit(each, campaign.rules) for each in (old_card, character.read_card(campaign))
    )
    held = {*goods.holdings(character), *before}
    items = {
        name: count for name, count in now.items() if not any(campaign.ruleset.trade.is_a(each, name) for each in held)
    }
    if items:
        yield amend(member, character, Amendment(items=items), waits=True)


def editing(member: Member, character_id: UUID, edits: Mapping[str, tuple[Any, Any]]) -> Iterator[Outcome]:
    """`edits` holds what each changed field showed and what was typed. Other fields keep whatever they now hold."""
    character, campaign = access_character(member, character_id, to_change=True), member.campaign
    fields = card_fields(campaign, character.name, character.read_card(campaign))
    specs = {field.name: field for field in fields}

    values = {name: typed for name, (_, typed) in edits.items() if not holds(specs[name], typed)}
    if not all(holds(specs[name], edits[name][0]) for name in values):
        raise Refusal("Someone else saved this card at the same moment. Look it over, then save again.")
    if member.is_referee:
        free = set(values)
    elif campaign.ruleset.edits_need_approval(campaign.rules):
        free = set()
    else:
        free = {"name", *campaign.ruleset.peaceful_fields} if character.engaged_in else set(values)
    for waits in (False, True):
        if part := {name: typed for name, typed in values.items() if (name not in free) == waits}:
            yield amend(member, access_character(member, character_id), Amendment(part), waits=waits)
