"""What a merchant sells and buys, and for how much."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from uuid import UUID

from django.db.models import Q, QuerySet
from msgspec import Struct
from msgspec.structs import replace

from campaigns.log.changes import Add
from campaigns.models import Campaign, Member
from campaigns.not_found import get_or_not_found
from characters.models import Merchant, Ware
from rules.engine.secrecy import Part
from rules.interface.market import Listing
from rules.interface.wear import split_wear
from rules.refusal import Refusal
from rules.text.sorting import alphabetical


class Offer(Struct, frozen=True):
    """One thing that a merchant deals in. `ware` is its own terms, if it has any."""

    listing: Listing
    ware: Ware | None = None

    @property
    def stock(self) -> int | None:
        """How many are left, or None for plenty."""
        return self.ware.stock if self.ware and self.ware.limited else None

    @property
    def item(self) -> str:
        """The name that it has in a kit."""
        return self.listing.item or self.listing.name


def merchants_for(viewer: Member) -> QuerySet[Merchant]:
    merchants = Merchant.objects.filter(campaign=viewer.campaign, archived=False).prefetch_related("wares")
    merchants = merchants.select_related("location")
    if viewer.is_referee:
        return merchants
    return merchants.filter(Q(location=None) | Q(location__found=True, location__deleted=False), is_open=True)


def is_at_hand(campaign: Campaign, merchant: Merchant) -> bool:
    """Return whether a merchant is where the party is. One with no place is everywhere."""
    return merchant.location_id in (None, campaign.party_at_id)


def why_out_of_reach(campaign: Campaign, merchant: Merchant) -> str:
    """Return why the party cannot deal with a merchant from where it is, or an empty string."""
    if is_at_hand(campaign, merchant):
        return ""
    return f"{merchant} is at {merchant.location}, and the party must be there to deal."


def access_merchant(viewer: Member, merchant_id: UUID) -> Merchant:
    return get_or_not_found(merchants_for(viewer), pk=merchant_id)


def cast_part(merchant: Merchant) -> Part:
    """Return the merchant's part in a story: its name, and who may see it."""
    return Part.all_or_none(merchant.name, public=merchant.is_open and _is_place_known(merchant))


def _is_place_known(merchant: Merchant) -> bool:
    return merchant.location is None or (merchant.location.found and not merchant.location.deleted)


class Stall:
    """A merchant's prices, worked out from the rule set's price lists and its own wares.

    `listed` is every listing of the rules at this merchant's percentage, and `offers` is what it deals in, both by
    name.
    """

    def __init__(self, campaign: Campaign, merchant: Merchant) -> None:
        self.campaign, self.merchant = campaign, merchant
        self.trade = campaign.ruleset.trade
        self.listed = {each.name: self._marked_up(each) for each in self.trade.listings(campaign.rules)}
        self.offers = {name: Offer(each) for name, each in self.listed.items() if each.section in merchant.sections}
        for ware in sorted(merchant.wares.all(), key=lambda each: alphabetical(each.name)):
            if not ware.archived:
                listing = self.listed.get(ware.name) or Listing(ware.name, "", None, None)
                self.offers[ware.name] = Offer(replace(listing, ask=ware.ask, bid=ware.bid), ware)

    def _marked_up(self, listing: Listing) -> Listing:
        bid = self._at_own_rate(listing.bid) if listing.kind == "goods" else None
        return replace(listing, ask=self._at_own_rate(listing.ask), bid=bid)

    def _at_own_rate(self, price: int | None) -> int | None:
        return max(price * self.merchant.percent // 100, 1) if price else price

    def appraise(self, items: Iterable[str]) -> None:
        """Add offers for those items that are worn, by the share of their life that is left. They are not sold on."""
        for item in items:
            plain_name, wear = split_wear(item)
            if not wear or item in self.offers:
                continue
            if bid := self.price(plain_name, selling=True):
                life = self.trade.lifetime(plain_name, self.campaign.rules)
                left = max(bid * (life - wear) // life, 1) if life else bid
                note = f"{self.campaign.ruleset.money(bid)} if it were new"
                self.offers[item] = Offer(
                    replace(self.offers[plain_name].listing, name=item, ask=None, bid=left, note=note)
                )

    def price_after(self, start: int, steps: int) -> int:
        """Return a price moved up, or for negative `steps` down, by haggling."""
        return self.trade.haggling.price(start, steps, self.campaign.rules) if self.trade.haggling else start

    def lowest_price(self, ask: int) -> int:
        """Return the least to which an asking price can be haggled down."""
        haggling = self.trade.haggling
        return self.price_after(ask, -haggling.max_steps(self.campaign.rules)) if haggling else ask

    @cached_property
    def _cheapest(self) -> dict[str, int]:
        """The least for which one of each thing can be had, here or at any open stall within reach of here."""
        others = self.campaign.merchants.filter(is_open=True, archived=False).exclude(pk=self.merchant.pk)
        place = self.merchant.location_id or self.campaign.party_at_id
        others = others.filter(Q(location=None) | Q(location=place))
        cheapest: dict[str, int] = {}
        for stall in (self, *(Stall(self.campaign, each) for each in others.prefetch_related("wares"))):
            for name, offer in stall.offers.items():
                if ask := offer.listing.ask:
                    least = ask if stall.merchant.ability is None else stall.lowest_price(ask)
                    cheapest[name] = min(least, cheapest.get(name, least))
        return cheapest

    def price(self, name: str, *, selling: bool, steps: int = 0) -> int | None:
        """Return the price of one after `steps` in the customer's favour, or None if there is none.

        A customer never gets more for a thing than it could be bought for, so no round trip makes money.
        """
        offer = self.offers.get(name)
        if offer is None or (selling and offer.listing.kind != "goods"):
            return None
        start = offer.listing.bid if selling else offer.listing.ask
        if not start:
            return None
        if not selling:
            return self.price_after(start, -steps)
        price = self.price_after(start, steps)
        return min(price, self._cheapest.get(name, price))

    def changes_to_stock(self, differences: Mapping[str, int]) -> list[Add]:
        """Return the changes to those wares whose stock is limited, or refuse if one would run out."""
        changes = []
        for name, difference in differences.items():
            ware = self.offers[name].ware
            if ware and ware.limited:
                if ware.stock + difference < 0:
                    raise Refusal(f"{self.merchant} has {ware.stock or 'none'} left of “{name}”.")
                changes.append(Add("ware", str(ware.pk), "stock", difference))
        return changes


def access_stall(viewer: Member, merchant_id: UUID) -> Stall:
    return Stall(viewer.campaign, access_merchant(viewer, merchant_id))


def access_stall_to_deal(member: Member, merchant_id: UUID) -> Stall:
    """Return a stall at which the party can deal now, or refuse."""
    stall = access_stall(member, merchant_id)
    if reason := why_out_of_reach(member.campaign, stall.merchant):
        raise Refusal(reason)
    return stall
