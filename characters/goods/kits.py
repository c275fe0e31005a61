"""What may enter and leave a kit. Every gift, sale, purchase and piece of loot passes through here."""

from collections import Counter
from collections.abc import Mapping

from campaigns.log.changes import Change, Set
from campaigns.models import Campaign, Member
from characters.access import is_in_fight
from characters.goods import wear
from characters.goods.holders import Holder, name_of
from characters.goods.store import kit_changes
from characters.models import Character, Hire
from characters.showing import as_figure
from rules.interface.market import measured_name
from rules.interface.money import Units
from rules.interface.wear import split_wear
from rules.refusal import Refusal

MAX_KINDS = 200
MAX_QUANTITY = 9999
MAX_MEASURED_QUANTITY = 99_999_999  # of its smallest unit
MAX_NAME_LENGTH = 80


def holdings(holder: Holder) -> dict[str, int]:
    """Return the count of each item, carried and stowed together."""
    counts: dict[str, int] = {}
    for item in holder.items.all():
        counts[item.name] = counts.get(item.name, 0) + item.count
    return counts


def has_a(campaign: Campaign, holder: Holder, kind: str) -> bool:
    """Return whether the holder has any item that the rules count as this kind of thing."""
    return any(campaign.ruleset.trade.is_a(each, kind) for each in holdings(holder))


def item_name(campaign: Campaign, typed: str, known: Mapping[str, object], units: Units | None = None) -> str:
    """Return the name that is already in use for a thing, among `known` or in the rules, however it was typed."""
    name = typed if typed in known else campaign.ruleset.kit.item_name(typed, campaign.rules)
    if units and name:
        name = measured_name(name, units)
    name = next((each for each in known if each.casefold() == name.casefold()), name)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise Refusal("Use a shorter name." if name else "Name the item.", "item")
    return name


def changes_to_add(campaign: Campaign, holder: Holder, items: Mapping[str, int]) -> list[Change]:
    """Return the changes that put items in a kit, or refuse if it cannot hold them."""
    held, trade = holdings(holder), campaign.ruleset.trade
    for name, count in items.items():
        if len(name) > MAX_NAME_LENGTH:
            raise Refusal(f"“{name}” is too long for a kit. The referee can give it a shorter name.")
        limit = MAX_MEASURED_QUANTITY if trade.units_of(name) else MAX_QUANTITY
        if held.get(name, 0) + count > limit:
            raise Refusal(f"A kit holds no more than {trade.quantity(name, limit)} of one thing.", "count")
    if items.keys() - held.keys() and len(held.keys() | items.keys()) > MAX_KINDS:
        raise Refusal(f"A kit holds no more than {MAX_KINDS} kinds of thing.", "item")
    return [*kit_changes(holder.pk, items)]


def changes_to_remove(member: Member, holder: Holder, items: Mapping[str, int]) -> list[Change]:
    """Return the changes that take items from a kit, or refuse. What is stowed goes first, if it is within reach."""
    trade, held, carried = member.campaign.ruleset.trade, holdings(holder), holder.read_kit()
    can_reach_stowed = member.is_referee or not is_in_encounter(holder)
    own = {} if member.is_referee else hirelings_own_kit(holder)
    changes: list[Change] = [*changes_to_clear_wear(member.campaign, holder, items)]
    for name, count in items.items():
        have = held.get(name, 0) if can_reach_stowed else carried.get(name, 0)
        if count > have:
            had, takes = trade.quantity(name, have), trade.quantity(name, count)
            raise Refusal(f"{name_of(holder)} has {had} of “{trade.label(name)}”, and this takes {takes}.", "count")
        if held[name] - count < own.get(name, 0):
            raise Refusal(f"{holder} is a hireling, and keeps the {name.lower()} that they came with.", "count")
        from_stowed = min(count, have - carried.get(name, 0))
        from_carried = count - from_stowed
        if from_carried == carried.get(name):
            require_not_in_use(member, holder, name)
        changes += kit_changes(holder.pk, {name: -from_stowed}, stowed=True)
        changes += kit_changes(holder.pk, {name: -from_carried})
    return changes


def changes_to_clear_wear(campaign: Campaign, holder: Holder, items: Mapping[str, int]) -> list[Set]:
    """Return the changes that forget the wear of each item of which the last is leaving."""
    worn = wear.by_item(campaign, holder).keys() & items.keys()
    if not worn:
        return []
    held = holdings(holder)
    return wear.changes_to_set(campaign, holder, {name: 0 for name in worn if items[name] == held.get(name)})


def with_wear_in_names(campaign: Campaign, giver: Holder, items: Mapping[str, int]) -> Counter[str]:
    """Return the items as they would leave the giver, under names that tell their wear."""
    return wear.move_into_names(wear.by_item(campaign, giver), holdings(giver), items)


def changes_to_receive(campaign: Campaign, taker: Holder, items: Mapping[str, int]) -> list[Change]:
    """Return the changes that add items named by `with_wear_in_names`, with their wear."""
    if not isinstance(taker, Character):
        return changes_to_add(campaign, taker, items)
    items, worn = wear.take_from_names(holdings(taker), items)
    return [*changes_to_add(campaign, taker, items), *wear.changes_to_set(campaign, taker, worn)]


def changes_to_sell(member: Member, holder: Holder, items: Mapping[str, int]) -> list[Change]:
    """Return the changes that remove sold items, or refuse.

    `items` are named by `with_wear_in_names`, so that nothing worn is paid for as new.
    """
    campaign, held, leaving = member.campaign, holdings(holder), Counter[str]()
    for name, count in items.items():
        name_in_kit = name if name in held else split_wear(name)[0]
        leaving[name_in_kit] += count
    changes = changes_to_remove(member, holder, leaving)
    if with_wear_in_names(campaign, holder, leaving) != items:
        raise Refusal("A worn thing is sold at its own price, and after any spares. Look the basket over again.")
    return changes


def changes_to_rename(member: Member, holder: Holder, item: str, new: str) -> list[Change]:
    """Return the changes that give one of the item a new name. It keeps its wear."""
    campaign = member.campaign
    removed = [change for change in changes_to_remove(member, holder, {item: 1}) if not isinstance(change, Set)]
    blows = wear.by_item(campaign, holder).get(item, 0) if holdings(holder)[item] == 1 else 0
    worn = {item: 0, new: blows} if blows else {}
    return [*removed, *changes_to_add(campaign, holder, {new: 1}), *wear.changes_to_set(campaign, holder, worn)]


def require_not_in_use(member: Member, holder: Holder, item: str) -> None:
    """Refuse to let a player part with an item that the card counts, or sold armour would still protect."""
    if not member.is_referee and (use := in_use(member.campaign, holder).get(item)):
        raise Refusal(f"{holder}'s {item.lower()} is {use}. Put it by first, from the kit.", "count")


def in_use(campaign: Campaign, holder: Holder) -> Mapping[str, str]:
    """Return the items that the card counts, each with its use, such as "worn"."""
    if not isinstance(holder, Character):
        return {}
    return campaign.ruleset.trade.in_use(as_figure(campaign, holder), campaign.rules)


def is_dead(campaign: Campaign, character: Character) -> bool:
    return campaign.ruleset.trade.is_dead(as_figure(campaign, character, kit={}, natures={}))


def is_in_encounter(holder: Holder) -> bool:
    return isinstance(holder, Character) and is_in_fight(holder)


def hirelings_own_kit(holder: Holder) -> Mapping[str, int]:
    """Return what a hireling came with. It is empty for anyone else."""
    return Hire.objects.filter(character_id=holder.pk).values_list("own_kit", flat=True).first() or {}
