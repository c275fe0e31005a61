"""A kit and purse as a template receives them. Call these only for holders that the viewer may read."""

from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.urls import reverse
from msgspec import Struct

from campaigns.models import Member
from characters.amendments.intent import Amendment, describe
from characters.amendments.services import waiting_proposals
from characters.belongings.forms import KitForm, PurseForm
from characters.belongings.last_one import LAST_OF, undoable_removals
from characters.goods import kits
from characters.goods.holders import Holder, may_spend
from characters.models import Character
from characters.natures import known_artefacts
from characters.showing import as_figure
from rules.text.sorting import alphabetical


class ShownItem(Struct, frozen=True):
    name: str
    label: str
    count: int
    quantity: str
    url: str
    state: str  # "wielded", "worn", "stowed", or nothing
    measured: bool
    nature: str
    secret: bool


class GoneItem(Struct, frozen=True):
    """An item of which the last has just been taken, with the offer to undo that."""

    label: str
    removal: UUID  # the entry that took the last of it


class ShownRefit(Struct, frozen=True):
    """A change to the card that an item allows, such as to wield it."""

    item: str
    verb: str
    changes: list[str]
    overdue: bool
    missing: bool  # not even stowed


def _kit_order(row: ShownItem | GoneItem) -> tuple[Any, ...]:
    """Sort what is in use first and what is stowed last, and otherwise by name."""
    state = row.state if isinstance(row, ShownItem) else ""
    return state == "stowed", not state, alphabetical(row.label)


def show_items(viewer: Member, holder: Holder) -> list[ShownItem]:
    campaign, trade = viewer.campaign, viewer.campaign.ruleset.trade
    used, url = kits.in_use(campaign, holder), reverse("item", args=[campaign.pk, holder.pk])
    known = known_artefacts(viewer)
    items = [
        ShownItem(
            item.name,
            trade.label(item.name),
            item.count,
            trade.quantity(item.name, item.count),
            f"{url}?{urlencode({'item': item.name})}",
            "stowed" if item.stowed else used.get(item.name, ""),
            trade.units_of(item.name) is not None,
            known[item.name].nature if item.name in known else "",
            item.name in known and not known[item.name].revealed,
        )
        for item in holder.items.all()
    ]
    return sorted(items, key=_kit_order)


def _kit_rows(viewer: Member, holder: Holder) -> list[ShownItem | GoneItem]:
    """Return the kit's rows.

    An item that has just gone keeps its place, so no other's minus slides under the finger.
    """
    rows: list[ShownItem | GoneItem] = [*show_items(viewer, holder)]
    if may_spend(viewer, holder):
        label = viewer.campaign.ruleset.trade.label
        removals = {entry.data[LAST_OF]: entry.uuid for entry in undoable_removals(viewer, holder).order_by("id")}
        rows += [GoneItem(label(name), removals[name]) for name in removals.keys() - kits.holdings(holder).keys()]
    return sorted(rows, key=_kit_order)


def show_refits(viewer: Member, holder: Holder) -> list[ShownRefit]:
    """Return the card changes that the kit offers, if the viewer may make them."""
    if not isinstance(holder, Character) or not may_spend(viewer, holder):
        return []
    campaign, held = viewer.campaign, kits.holdings(holder)
    figure = as_figure(campaign, holder)
    return [
        ShownRefit(
            offer.item,
            offer.verb,
            describe(campaign, figure, None, Amendment(offer.card_values)),
            offer.overdue,
            missing=offer.overdue and offer.item not in held,
        )
        for offer in campaign.ruleset.trade.refits(figure, campaign.rules)
    ]


def show_belongings(viewer: Member, holder: Holder) -> dict[str, Any]:
    """Return the context of belongings/panels.html, but for its `hires`."""
    campaign, ruleset = viewer.campaign, viewer.campaign.ruleset
    refits, used = show_refits(viewer, holder), kits.in_use(campaign, holder)
    may_change = may_spend(viewer, holder)
    asked = waiting_proposals(viewer).filter(character_id=holder.pk).values_list("items", flat=True)
    on_the_way = {name for items in asked for name in items}
    return {
        "holder_id": holder.pk,
        "kit": _kit_rows(viewer, holder),
        "purse": ruleset.money(holder.coins),
        "may_spend": may_change,
        "may_gain": viewer.is_referee or (may_change and isinstance(holder, Character)),
        "overdue": [each for each in refits if each.overdue and each.item not in on_the_way],
        "refits": [each for each in refits if each.item not in used],
        "kit_form": KitForm(ruleset),
        "purse_form": PurseForm(ruleset),
    }
