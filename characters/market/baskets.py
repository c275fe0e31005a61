"""A basket, priced and settled: all of it or none."""

from collections.abc import Iterable, Sequence
from typing import Literal
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from campaigns.log.changes import Change
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome
from campaigns.log.story import story_from
from campaigns.models import Member
from campaigns.not_found import NotFound
from characters.access import access_character, in_play_for, is_in_fight, parties_for
from characters.goods import holders, kits
from characters.goods.holders import Holder, may_spend
from characters.market import stock
from characters.market.stock import Stall
from characters.models import Character, Hire
from rules.engine.explain import Line, Throw
from rules.interface.money import shares
from rules.refusal import Refusal

TRADE_ENTRY = EntryKind("trade", LogFilter.GOODS)

DEALER = "dealer"  # in an entry's data, the id of a character whose move the deal uses up

Purse = Literal["own", "pool", "shared"]


class Basket(Struct, frozen=True):
    """What a customer means to buy or sell, and with which purse."""

    counts: dict[str, int]  # by the name in the merchant's list
    selling: bool = False
    purse: Purse = "own"
    heads: int = 1  # how many have each meal, drink and bed


class Bill(Struct, frozen=True):
    """A basket with its prices."""

    lines: list[tuple[str, int, int]]  # name, count, price of them all

    @property
    def total(self) -> int:
        return sum(price for _, _, price in self.lines)


def access_customer(member: Member, character_id: UUID) -> Character:
    """Return a character in play for whom the member may trade, or raise `NotFound`."""
    customer = access_character(member, character_id, to_change=True)
    if customer.role != Character.Role.CHARACTER or customer.archived:
        raise NotFound
    return customer


def companions(member: Member, customer: Character) -> list[Character]:
    """Return the customer's party, as far as the member knows of it, less its dead."""
    if customer.party not in parties_for(member):
        return [customer]
    party = (each for each in in_play_for(member) if each.party_id == customer.party_id)
    return [each for each in party if not kits.is_dead(member.campaign, each)] or [customer]


def purses(member: Member, customer: Character) -> dict[Purse, Sequence[Holder]]:
    """Return the purses with which the member may have this customer pay, each with its holders."""
    found: dict[Purse, Sequence[Holder]] = {"own": [customer]}
    if customer.party and customer.party in parties_for(member):
        found["pool"] = [customer.party]
        hired = set(Hire.objects.filter(character__party=customer.party).values_list("character", flat=True))
        sharers = [each for each in companions(member, customer) if each.pk not in hired]
        if len(sharers) > 1 and all(may_spend(member, each) for each in sharers):
            found["shared"] = sharers
    return found


def payers(member: Member, customer: Character, purse: Purse) -> Sequence[Holder]:
    """Return the holders of one of the `purses`, or refuse."""
    if found := purses(member, customer).get(purse):
        return found
    raise Refusal("That purse can no longer be used.", "purse")


def bill(stall: Stall, basket: Basket, steps: int = 0) -> Bill:
    """Price a basket after `steps` of haggling in the customer's favour. Refuse one that is empty or has no price."""
    lines = []
    stall.appraise(basket.counts)
    for name, count in basket.counts.items():
        price = stall.price(name, selling=basket.selling, steps=steps)
        if price is None or stall.offers[name].listing.kind == "hireling":
            raise Refusal(f"{stall.merchant} has no price for “{name}”.")
        number = count * basket.heads if stall.offers[name].listing.kind == "service" else count
        lines.append((name, number, number * price))
    if not lines:
        raise Refusal("Put something in the basket first.")
    return Bill(lines)


def goods_changes(member: Member, stall: Stall, customer: Character, basket: Basket) -> list[Change]:
    """Return the changes to the kit and the stock, or refuse if either cannot bear them."""
    counts = {name: count for name, count, _ in bill(stall, basket).lines}
    offers = [(stall.offers[name], count) for name, count in counts.items()]
    items = {offer.item: count * offer.listing.lot for offer, count in offers if offer.listing.kind == "goods"}
    if basket.selling:
        return [*kits.changes_to_sell(member, customer, items), *stall.changes_to_stock(counts)]
    taken = {name: -count for name, count in counts.items()}
    return [*stall.changes_to_stock(taken), *kits.changes_to_add(member.campaign, customer, items)]


def coin_changes(member: Member, customer: Character, basket: Basket, total: int) -> list[tuple[Holder, Change]]:
    """Return each payer with the change to its purse, or refuse if one cannot bear its share."""
    who = payers(member, customer, basket.purse)
    changes: list[tuple[Holder, Change]] = []
    for holder, share in zip(who, shares(total, len(who)), strict=True):
        change = holders.credit(holder, share) if basket.selling else holders.debit(member.campaign, holder, share)
        changes.append((holder, change))
    return changes


def trade_outcome(
    member: Member,
    stall: Stall,
    customer: Character,
    basket: Basket,
    steps: int,
    haggling: Sequence[Line | Throw] = (),
    changes: Sequence[Change] = (),
) -> Outcome:
    """Return the whole deal as one outcome, with the lines and `changes` of any `haggling` that led up to it."""
    money, priced = member.campaign.ruleset.money, bill(stall, basket, steps)
    delivered = goods_changes(member, stall, customer, basket)
    paid = coin_changes(member, customer, basket, priced.total)
    what = [name if count == 1 else f"{count:,} × {name}" for name, count, _ in priced.lines]
    text = "{who} sells {what} to {merchant} for {sum}" if basket.selling else "{who} pays {merchant} {sum} for {what}"
    summary = what[0] if len(what) == 1 else f"{sum(count for _, count, _ in priced.lines):,} things"
    lines = [line(stall, customer, text, what=summary, sum=money(priced.total)), *haggling]
    if len(what) > 1:
        lines += [
            holders.line("{what}: {sum}", who=customer, what=each, sum=money(price))
            for each, (_, _, price) in zip(what, priced.lines, strict=True)
        ]
    if basket.purse != "own":
        text = "{sum} to {who}" if basket.selling else "{sum} from {who}"
        for (each, _), share in zip(paid, shares(priced.total, len(paid)), strict=True):
            lines.append(holders.line(text, who=each, sum=money(share)))
    everyone = [customer, *(each for each, _ in paid)]
    return outcome(TRADE_ENTRY, stall, everyone, lines, [*delivered, *(change for _, change in paid), *changes])


def mark_as_move(member: Member, customer: Character, deal: Outcome) -> Outcome:
    """Mark a player's deal in mid-encounter, for the encounter to charge. The referee is the judge of their own."""
    if member.is_referee or not is_in_fight(customer):
        return deal
    return replace(deal, data={DEALER: customer.pk})


def line(stall: Stall, customer: Character, text: str, /, **values: object) -> Line:
    """Return a line about `{who}` and `{merchant}`, only for those who know of the customer."""
    who = {"who": str(customer.pk), "merchant": str(stall.merchant.pk)}
    return Line(text, who, {slot: str(value) for slot, value in values.items()}, gives_away=(str(customer.pk),))


def outcome(
    kind: EntryKind, stall: Stall, who: Sequence[Holder], lines: Iterable[Line | Throw], changes: Sequence[Change]
) -> Outcome:
    """Return an outcome at a stall. The first of `who` is the customer; its encounter's turn log shows it too."""
    cast = {str(each.pk): holders.cast_part(each) for each in who} | {
        str(stall.merchant.pk): stock.cast_part(stall.merchant)
    }
    haggling = stall.trade.haggling
    lines = list(lines)
    has_throws = any(isinstance(each, Throw) for each in lines)
    story = story_from(lines, cast, haggling.rule if haggling and has_throws else "")
    return Outcome(kind, story if who[0].is_public else story.secret(), changes, holders.encounter_of(who))
