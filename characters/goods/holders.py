"""Those who hold a kit and a purse: a character, or a party with its common pool."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from django.urls import reverse

from campaigns.log.changes import Add, Change
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome
from campaigns.log.story import story_from
from campaigns.models import Campaign, Member
from campaigns.not_found import NotFound
from characters.access import access_character, controls, in_play_for, parties_for
from characters.models import Character, Party
from rules.engine.explain import Line, Throw
from rules.engine.secrecy import Part
from rules.refusal import Refusal
from rules.text.sorting import alphabetical

KIT_ENTRY = EntryKind("kit", LogFilter.GOODS)
PURSE_ENTRY = EntryKind("purse", LogFilter.GOODS)

Holder = Character | Party

MAX_COINS = 10**15  # far enough below the column's limit that no undo can reach it


def may_spend(member: Member, holder: Holder) -> bool:
    """Return whether the member may part with the holder's things. Any player in a party may spend its pool."""
    if isinstance(holder, Character):
        return controls(member, holder)
    return member.is_referee or holder.characters.filter(controller=member, archived=False).exists()


def access_holder(member: Member, holder_id: UUID, *, to_spend: bool = False) -> Holder:
    """Return a party or character that the member may read, or spend from, or raise `NotFound`."""
    holder = parties_for(member).filter(pk=holder_id).first() or access_character(member, holder_id)
    if to_spend and not may_spend(member, holder):
        raise NotFound
    return holder


def recipients(member: Member, giver: Holder) -> list[Holder]:
    """Return everyone to whom the member can have this holder give."""
    known: list[Holder] = [
        *sorted(in_play_for(member), key=alphabetical),
        *sorted(parties_for(member), key=alphabetical),
    ]
    return [each for each in known if each != giver]


def access_recipient(member: Member, giver: Holder, recipient_id: UUID | None) -> Holder:
    """Return one of the `recipients`, or refuse."""
    for recipient in recipients(member, giver):
        if recipient.pk == recipient_id:
            return recipient
    raise Refusal("That choice is no longer possible.", "to")


def name_of(holder: Holder) -> str:
    return f"{holder}'s pool" if isinstance(holder, Party) else str(holder)


def url_of(holder: Holder) -> str:
    return reverse("pool" if isinstance(holder, Party) else "character", args=[holder.campaign_id, holder.pk])


def coin_change(holder: Holder, amount: int) -> Add:
    """Return the change that adds to a purse, unchecked. `debit` and `credit` check it."""
    return Add(str(holder._meta.model_name), str(holder.pk), "coins", amount)


def debit(campaign: Campaign, holder: Holder, amount: int, field: str | None = None) -> Add:
    """Return the change that takes coins from a purse, or refuse, blaming the form's `field`, if it is short."""
    if amount > holder.coins:
        money = campaign.ruleset.money
        raise Refusal(f"{name_of(holder)} has {money(holder.coins)}: {money(amount - holder.coins)} too little.", field)
    return coin_change(holder, -amount)


def credit(holder: Holder, amount: int, field: str | None = None) -> Add:
    """Return the change that puts coins in a purse, or refuse, blaming the form's `field`, if it is full."""
    if holder.coins + amount > MAX_COINS:
        raise Refusal(f"That is more than {name_of(holder)} can hold.", field)
    return coin_change(holder, amount)


def cast_part(holder: Holder) -> Part:
    """Return the holder's part in a story: its name, and who may see it."""
    return Part.all_or_none(name_of(holder), public=holder.is_public)


def line(text: str, /, *, secret: bool = False, **slots: object) -> Line:
    """Return a line of a story. A slot that is given a holder names it only to those who know of it."""
    who = {slot: str(value.pk) for slot, value in slots.items() if isinstance(value, Character | Party)}
    return Line(text, who, {slot: str(value) for slot, value in slots.items() if slot not in who}, secret=secret)


def outcome(
    kind: EntryKind, holders: Sequence[Holder], lines: Iterable[Line | Throw], changes: Sequence[Change]
) -> Outcome:
    """Return an outcome about these holders. During an encounter it shows in the turn log too."""
    story = story_from(lines, {str(each.pk): cast_part(each) for each in holders})
    return Outcome(kind, story, changes, encounter_of(holders))


def encounter_of(holders: Sequence[Holder]) -> UUID | None:
    """Return the id of the first encounter that any of them is in."""
    for holder in holders:
        if isinstance(holder, Character) and holder.engaged_in:
            return holder.engaged_in
    return None
