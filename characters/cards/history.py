"""A card's past, from the log: what an edit changed, how to put that back, and what a request was made against."""

from collections.abc import Iterable, Iterator
from uuid import UUID

import msgspec
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from campaigns.log.changes import Change, Set, plain
from campaigns.log.reading import entries_for
from campaigns.log.recording import Outcome, record
from campaigns.log.undoing import changes_of
from campaigns.models import Campaign, Entry, Member
from campaigns.questions import in_words
from characters.access import access_character
from characters.amendments import card_fields, holds
from characters.cards.services import editing
from characters.models import Character, Proposal
from rules.fields import Field
from rules.refusal import Refusal

Fields = dict[str, Field]  # by name, each with the card's value as its default


def history_of(viewer: Member, character: Character) -> QuerySet[Entry]:
    return entries_for(viewer).filter(subjects__contains=[character.pk])


def fields_of(campaign: Campaign, character: Character, changes: Iterable[Change] = ()) -> Fields:
    """As they would be with each change's new value written over the card."""
    name, card = character.name, plain(character.read_card(campaign))
    for change in changes:
        if isinstance(change, Set) and _is_to_card(change, character):
            if change.field == "name":
                name = change.after
            else:
                card[change.field.removeprefix("card.")] = change.after
    return {field.name: field for field in card_fields(campaign, name, msgspec.convert(card, campaign.ruleset.card))}


def fields_when_asked(campaign: Campaign, proposal: Proposal) -> Fields:
    character = proposal.character
    since = Entry.objects.filter(campaign=campaign, subjects__contains=[character.pk], at__gt=proposal.created_at)
    edits = since.filter(changes__regex=r'"field": "(name"|card\.)').order_by("-id")
    return fields_of(campaign, character, (each.inverse() for entry in edits for each in reversed(changes_of(entry))))


def _is_to_card(change: Change, character: Character) -> bool:
    on_card = change.field == "name" or change.field.startswith("card.")
    return change.store == "character" and change.subject == str(character.pk) and on_card


def is_card_edit(entry: Entry, character: Character) -> bool:
    changes = [change for change in changes_of(entry) if change.store != "proposal"]
    return entry.kind == "card" and bool(changes) and all(_is_to_card(change, character) for change in changes)


def may_revert(member: Member, entry: Entry, character: Character) -> bool:
    """A player's own edits include those that the referee approved for them."""
    if entry.undone or not is_card_edit(entry, character):
        return False
    if member.is_referee or entry.author_id == member.pk:
        return True
    approved = [change.subject for change in changes_of(entry) if change.store == "proposal"]
    return Proposal.objects.filter(pk__in=approved, author=member).exists()


def left_to_revert(campaign: Campaign, character: Character, entry: Entry) -> list[tuple[Field, Field]]:
    """Each field before and after the edit, leaving out those that are already as they were."""
    changes, now = changes_of(entry), fields_of(campaign, character)
    after = fields_of(campaign, character, changes)
    before = fields_of(campaign, character, (change.inverse() for change in changes))
    pairs = ((old, after[name], now[name]) for name, old in before.items() if name in after and name in now)
    return [(old, new) for old, new, held in pairs if not holds(old, new.default) and not holds(old, held.default)]


def revert(by: Member, key: UUID, character_id: UUID, entry_id: UUID) -> list[Entry]:
    """It is an edit like any other, so the card must still make sense and a player may have to wait for approval."""

    def decide(member: Member) -> Iterator[Outcome]:
        character, campaign = access_character(member, character_id, to_change=True), member.campaign
        entry = get_object_or_404(history_of(member, character), uuid=entry_id)
        if entry.undone:
            raise Refusal("That has already been undone.")
        if not may_revert(member, entry, character):
            raise Http404
        left, now = left_to_revert(campaign, character, entry), fields_of(campaign, character)
        if not left:
            raise Refusal("That has already been put back.")
        in_the_way = [
            f"“{new.label}” has since gone from {in_words(new, new.default)} to {in_words(held, held.default)}."
            for _, new in left
            if not holds(held := now[new.name], new.default)
        ]
        if in_the_way:
            raise Refusal(f"{' '.join(in_the_way)} Revert the later change first, or edit the card.")
        yield from editing(
            member, character_id, {old.name: (plain(new.default), plain(old.default)) for old, new in left}
        )

    return record(by, key, decide)
