"""What may enter and leave a kit. Every gift, sale, purchase and piece of loot passes through here."""

from collections.abc import Mapping
from typing import Any

import msgspec

from campaigns.log.changes import Change, Set, rewriting
from campaigns.models import Campaign, Member
from characters.belongings.holders import Holder, name_of
from characters.belongings.store import kit_changes
from characters.market.models import Hire
from characters.models import Character
from characters.showing import as_figure
from rules.market import measured
from rules.money import Units
from rules.refusal import Refusal

MOST_KINDS = 200
MOST_OF_ONE = 9999
MOST_MEASURED = 99_999_999  # of its smallest unit
LONGEST_NAME = 80


def holdings(holder: Holder) -> dict[str, int]:
    """Carried and stowed together."""
    counts: dict[str, int] = {}
    for item in holder.items.all():
        counts[item.name] = counts.get(item.name, 0) + item.count
    return counts


def item_name(campaign: Campaign, typed: str, known: Mapping[str, object], units: Units | None = None) -> str:
    """The name that is already in use for this thing, among `known` or in the rules, however it was typed."""
    name = typed if typed in known else campaign.ruleset.item_name(typed, campaign.rules)
    name = measured(name, units) if units and name else name
    name = next((each for each in known if each.casefold() == name.casefold()), name)
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refusal("Use a shorter name." if name else "Name the item.", "item")
    return name


def gaining(campaign: Campaign, holder: Holder, items: Mapping[str, int]) -> list[Change]:
    held, trade = holdings(holder), campaign.ruleset.trade
    for name, count in items.items():
        most = MOST_MEASURED if trade.units_of(name) else MOST_OF_ONE
        if held.get(name, 0) + count > most:
            raise Refusal(f"A kit holds no more than {trade.quantity(name, most)} of one thing.", "count")
    if items.keys() - held.keys() and len(held.keys() | items.keys()) > MOST_KINDS:
        raise Refusal(f"A kit holds no more than {MOST_KINDS} kinds of thing.", "item")
    return [*kit_changes(holder.pk, items)]


def losing(member: Member, holder: Holder, items: Mapping[str, int]) -> list[Change]:
    """What is stowed goes first, unless it is out of reach."""
    trade, held, carried = member.campaign.ruleset.trade, holdings(holder), holder.read_kit()
    within_reach = member.is_referee or not in_a_fight(holder)
    own = {} if member.is_referee else hirelings_own(holder)
    changes: list[Change] = [*parting(member.campaign, holder, items)]
    for name, count in items.items():
        have = held.get(name, 0) if within_reach else carried.get(name, 0)
        if count > have:
            had, takes = trade.quantity(name, have), trade.quantity(name, count)
            raise Refusal(f"{name_of(holder)} has {had} of “{trade.label(name)}”, and this takes {takes}.", "count")
        if held[name] - count < own.get(name, 0):
            raise Refusal(f"{holder} is a hireling, and keeps the {name.lower()} that they came with.", "count")
        stowed = min(count, have - carried.get(name, 0))
        if count - stowed == carried.get(name):
            require_idle(member, holder, name)
        changes += kit_changes(holder.pk, {name: -stowed}, stowed=True) + kit_changes(holder.pk, {name: stowed - count})
    return changes


def parting(campaign: Campaign, holder: Holder, items: Mapping[str, int]) -> list[Set]:
    if not isinstance(holder, Character):
        return []
    status = campaign.ruleset.trade.parting(_status(campaign, holder), _last_of(holder, items))
    return list(rewriting(holder, "status", status))


def receiving(campaign: Campaign, taker: Holder, given: Mapping[Character, Mapping[str, int]]) -> list[Set]:
    """Whatever the givers' statuses hold about these items goes with them. A spare goes first, and is as new."""
    if not isinstance(taker, Character):
        return []
    status = _status(campaign, taker)
    for giver, items in given.items():
        status = campaign.ruleset.trade.receiving(status, _status(campaign, giver), _last_of(giver, items))
    return list(rewriting(taker, "status", status))


def _status(campaign: Campaign, character: Character) -> Any:
    return msgspec.convert(character.status, campaign.ruleset.status)


def _last_of(holder: Holder, items: Mapping[str, int]) -> set[str]:
    return {name for name, count in holdings(holder).items() if items.get(name) == count}


def require_idle(member: Member, holder: Holder, item: str) -> None:
    """Otherwise a player could sell armour and keep its protection."""
    if not member.is_referee and (use := in_use(member.campaign, holder).get(item)):
        raise Refusal(f"{holder}'s {item.lower()} is {use}. Put it by first, from the kit.", "count")


def in_use(campaign: Campaign, holder: Holder) -> Mapping[str, str]:
    if not isinstance(holder, Character):
        return {}
    return campaign.ruleset.trade.in_use(as_figure(campaign, holder), campaign.rules)


def is_dead(campaign: Campaign, character: Character) -> bool:
    return campaign.ruleset.trade.is_dead(as_figure(campaign, character))


def in_a_fight(holder: Holder) -> bool:
    return isinstance(holder, Character) and holder.engaged_in is not None


def hirelings_own(holder: Holder) -> Mapping[str, int]:
    return Hire.objects.filter(character_id=holder.pk).values_list("own_kit", flat=True).first() or {}
