from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404
from msgspec import Struct

from campaigns.access import current_members
from campaigns.log.changes import Change, plain, setting
from campaigns.log.recording import Outcome, record
from campaigns.models import Entry, Member
from campaigns.questions import same
from characters import telling
from characters.access import access_character, parties_for
from characters.amendments import Amendment, amend, card_fields, first_kit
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
        archived=True,
    )
    controller_id = newcomer.controller_id if member.is_referee else member.pk
    if newcomer.party_id and not newcomer.is_type:
        character.party = get_object_or_404(parties_for(member), pk=newcomer.party_id)
    if controller_id and not newcomer.is_type:
        character.controller = get_object_or_404(current_members(), campaign=campaign, pk=controller_id)
    character.save()
    kit, remarks = first_kit(member, character, newcomer.kit)
    changes: list[Change] = [*setting(character, archived=False), *kit]
    headline = telling.line(character, "{by} adds the type {who}" if newcomer.is_type else "{by} adds {who}", by=member)
    return character, telling.outcome("newcomer", character, [headline, *remarks], changes)


def edit_card(by: Member, key: UUID, character_id: UUID, edits: Mapping[str, tuple[Any, Any]]) -> list[Entry]:
    """`edits` holds what each changed field showed and what was typed. Other fields keep whatever they now hold."""

    def decide(member: Member) -> Iterator[Outcome]:
        character, campaign = access_character(member, character_id, to_change=True), member.campaign
        fields = card_fields(campaign, character.name, character.read_card(campaign))
        specs = {field.name: field for field in fields}

        def holds(name: str, value: Any) -> bool:
            return same(specs[name], plain(specs[name].default), value)

        values = {name: typed for name, (_, typed) in edits.items() if not holds(name, typed)}
        if not all(holds(name, edits[name][0]) for name in values):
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

    return record(by, key, decide)
