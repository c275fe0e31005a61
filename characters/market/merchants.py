"""The referee's side of the market: merchants and their own terms."""

from collections.abc import Collection, Iterator, Sequence
from typing import TypedDict
from uuid import UUID

from campaigns.access import require_referee
from campaigns.log.changes import Add, Change, column_changes
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.log.story import Story
from campaigns.models import Entry, Member
from campaigns.travel.access import access_location
from characters.goods.kits import item_name
from characters.market.stock import access_merchant, access_stall, cast_part, merchants_for
from characters.models import Merchant, Ware
from rules.engine.explain import Line
from rules.refusal import Refusal

MERCHANT_ENTRY = EntryKind("merchant", LogFilter.GOODS)

MAX_MERCHANTS = 100
MAX_WARES = 200


class MerchantSettings(TypedDict, total=False):
    """Columns of a `Merchant`. Whatever is left out stays as it is."""

    name: str
    description: str
    sections: Sequence[str]
    percent: int
    ability: int | None
    location_id: UUID | None
    is_open: bool
    archived: bool


def save_merchant(by: Member, key: UUID, merchant_id: UUID | None, values: MerchantSettings) -> Merchant:
    """Change a merchant, or set one up if there is no `merchant_id`, and return it."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        if merchant_id:
            merchant = access_merchant(member, merchant_id)
        elif merchants_for(member).count() >= MAX_MERCHANTS:
            raise Refusal(f"A campaign has no more than {MAX_MERCHANTS} merchants. Remove one first.")
        else:
            merchant = Merchant.objects.create(campaign=member.campaign, name=values["name"])
        if place_id := values.get("location_id"):
            access_location(member, place_id)
        changes, was_open = column_changes(merchant, **{"archived": False, **values}), merchant.is_open
        is_open = values.get("is_open", was_open) and not values.get("archived")
        text = "{by} changes {who}" if merchant_id else "{by} sets up {who}"
        if is_open != was_open:
            text = "{who} opens for trade" if is_open else "{who} closes"
        elif values.get("archived"):
            text = "{by} removes {who}"
        if is_open or not was_open:  # one that closes goes by the name that players knew
            merchant.name, merchant.is_open = values.get("name", merchant.name), is_open
            merchant.location_id = values.get("location_id", merchant.location_id)
        if changes:
            yield _outcome(member, merchant, text, changes)

    entries: list[Entry] = record(by, key, decide)
    return Merchant.objects.get(pk=merchant_id or entries[0].subjects[0])


def set_ware(
    by: Member,
    key: UUID,
    merchant_id: UUID,
    item: str,
    ask: int | None,
    bid: int | None,
    stock: int | None,
    untouched: Collection[str] = (),
) -> list[Entry]:
    """Give a merchant its own terms for an item. Those of its own that are named in `untouched` stay as they stand."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        stall = access_stall(member, merchant_id)
        merchant = stall.merchant
        name = item_name(member.campaign, item, stall.listed | stall.offers)
        name = next((each.name for each in stall.listed.values() if each.item == name), name)
        terms = {"ask": ask, "bid": bid, "stock": stock}
        offer = stall.offers.get(name)
        if offer and offer.ware:
            current = {"ask": offer.ware.ask, "bid": offer.ware.bid, "stock": offer.stock}
            terms |= {term: value for term, value in current.items() if term in untouched}
        in_stock = terms.pop("stock")
        if terms["ask"] and terms["bid"] and terms["bid"] > terms["ask"]:
            raise Refusal("A merchant who gives more than the selling price would be a mint.", "bid")
        if name not in stall.offers and merchant.wares.filter(archived=False).count() >= MAX_WARES:
            raise Refusal(f"A merchant has own terms for no more than {MAX_WARES} things.", "item")
        ware = Ware.objects.get_or_create(merchant=merchant, name=name)[0]
        changes: list[Change] = [*column_changes(ware, **terms, limited=in_stock is not None, archived=False)]
        if in_stock is not None and in_stock != ware.stock:
            changes.append(Add("ware", str(ware.pk), "stock", in_stock - ware.stock))
        if changes:
            secret = not any(terms.values())
            yield _outcome(member, merchant, "{who} has new terms for {item}", changes, item=name, secret=secret)

    return record(by, key, decide)


def drop_ware(by: Member, key: UUID, merchant_id: UUID, item: str) -> list[Entry]:
    """Drop a merchant's own terms for an item, so that the price list's apply again."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        merchant = access_merchant(member, merchant_id)
        for ware in merchant.wares.all():
            if ware.name == item and not ware.archived:
                text = "{who} drops the special terms for {item}"
                yield _outcome(member, merchant, text, column_changes(ware, archived=True), item=item, secret=True)

    return record(by, key, decide)


def _outcome(
    member: Member, merchant: Merchant, text: str, changes: Sequence[Change], *, item: str = "", secret: bool = False
) -> Outcome:
    line = Line(text, {"who": str(merchant.pk)}, {"by": str(member), "item": item}, secret=secret)
    return Outcome(MERCHANT_ENTRY, Story((line,), {str(merchant.pk): cast_part(merchant)}), changes)
