"""Buying and selling, at the price asked or after haggling."""

from collections.abc import Iterator
from uuid import UUID

import msgspec
from django.db.models import Q, QuerySet

from campaigns.database.json_values import as_json
from campaigns.log.changes import Add, Change, column_changes
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.models import Campaign, Entry, Member
from campaigns.not_found import get_or_not_found
from characters.access import access_character, characters_for
from characters.market import baskets
from characters.market.baskets import Basket, access_customer
from characters.market.stock import Stall, access_stall_to_deal
from characters.models import Character, Deal, Merchant
from characters.showing import as_figure
from rules.dice.sources import Dice, RandomDice, TypedDice
from rules.interface.calendar import HOURS_A_DAY
from rules.interface.market import Haggler, Haggling
from rules.refusal import Refusal

HAGGLE_ENTRY = EntryKind("haggle", LogFilter.GOODS)


def unsettled_deals(viewer: Member) -> QuerySet[Deal]:
    """Return the deals that are still being haggled over or wait to be paid.

    One with a merchant who has closed or is elsewhere is left out for as long, and so for a customer out of play.
    """
    customers = characters_for(viewer).filter(archived=False)
    deals = Deal.objects.filter(state__in=Deal.UNSETTLED, customer__in=customers, merchant__archived=False)
    deals = deals.filter(Q(merchant__location=None) | Q(merchant__location=viewer.campaign.party_at_id))
    deals = deals.select_related("merchant", "customer__party")
    return deals if viewer.is_referee else deals.filter(merchant__is_open=True)


def basket_of(deal: Deal) -> Basket:
    return msgspec.convert(deal.basket, Basket)


def deal_walked_away_from(member: Member, merchant: Merchant, customer: Character) -> Deal | None:
    """Return the last deal that the customer left after throwing, if that was within the last day."""
    left = merchant.deals.filter(customer=customer, state=Deal.State.LEFT, throws__gt=0)
    return left.filter(left_at__gt=member.campaign.hour - HOURS_A_DAY).last()


def opening_steps(member: Member, merchant: Merchant, customer: Character) -> int:
    """Return the steps at which a price starts: ground that was lost before walking away stays lost."""
    left = deal_walked_away_from(member, merchant, customer)
    return min(left.steps, 0) if left else 0


def why_no_haggling(member: Member, merchant: Merchant, customer: Character) -> str:
    """Return why the customer cannot start haggling here, or an empty string."""
    if merchant.ability is None or member.campaign.ruleset.trade.haggling is None:
        return f"{merchant} does not haggle."
    if deal_walked_away_from(member, merchant, customer):
        return f"{customer} walked away, so {merchant} will not haggle again until a day has passed."
    if deal := unsettled_deals(member).filter(customer=customer).first():
        return f"{customer} must first finish the deal with {deal.merchant}."
    return ""


def require_no_deal_in_the_way(
    member: Member, merchant: Merchant, customer: Character, *, selling: bool = False
) -> None:
    """Refuse a customer who is haggling here, or owes for a forced deal. A debtor may sell, to raise the money."""
    for deal in unsettled_deals(member).filter(customer=customer):
        if deal.state == Deal.State.BOUND and not selling:
            raise Refusal(f"{customer} must first pay {deal.merchant} for the deal that was struck.")
        if deal.state != Deal.State.BOUND and deal.merchant == merchant:
            raise Refusal(f"{customer} must first finish haggling with {merchant}.")


def trade(
    by: Member, key: UUID, merchant_id: UUID, customer_id: UUID, basket: Basket, quoted: int | None
) -> list[Entry]:
    """Buy or sell a basket without haggling. `quoted` is the total that the page showed."""

    def decide(member: Member) -> Iterator[Outcome]:
        stall, customer = access_stall_to_deal(member, merchant_id), access_customer(member, customer_id)
        require_no_deal_in_the_way(member, stall.merchant, customer, selling=basket.selling)
        steps = opening_steps(member, stall.merchant, customer)
        _require_price(member, baskets.bill(stall, basket, steps).total, quoted)
        yield baskets.mark_as_move(member, customer, baskets.trade_outcome(member, stall, customer, basket, steps))

    return record(by, key, decide)


def open_deal(by: Member, key: UUID, merchant_id: UUID, customer_id: UUID, basket: Basket) -> list[Entry]:
    """Start haggling over a basket, unless the customer could not pay even the best price."""

    def decide(member: Member) -> Iterator[Outcome]:
        campaign = member.campaign
        stall, customer = access_stall_to_deal(member, merchant_id), access_customer(member, customer_id)
        if reason := why_no_haggling(member, stall.merchant, customer):
            raise Refusal(reason)
        haggling = _haggling(stall)
        baskets.goods_changes(member, stall, customer, basket)  # only for its refusals
        best = baskets.bill(stall, basket, haggling.max_steps(campaign.rules)).total
        try:
            baskets.coin_changes(member, customer, basket, best)
        except Refusal as refusal:
            raise Refusal(f"Even the best price would be {campaign.ruleset.money(best)}. {refusal.message}") from None
        ability = haggling.ability(customer.read_card(campaign), campaign.rules)
        deal = Deal.objects.create(merchant=stall.merchant, customer=customer, basket=as_json(basket), ability=ability)
        total = campaign.ruleset.money(baskets.bill(stall, basket).total)
        headline = baskets.line(stall, customer, "{who} starts haggling with {merchant} at {sum}", sum=total)
        opened = baskets.outcome(
            HAGGLE_ENTRY, stall, [customer], [headline], column_changes(deal, state=Deal.State.OPEN)
        )
        yield baskets.mark_as_move(member, customer, opened)

    return record(by, key, decide)


def hagglers(campaign: Campaign, haggling: Haggling, deal: Deal) -> tuple[Haggler, Haggler]:
    """Return the customer and the merchant, as the rules of haggling see them."""
    modifiers = tuple(haggling.modifiers(as_figure(campaign, deal.customer), campaign.rules))
    customer = Haggler(str(deal.customer_id), deal.ability, modifiers)
    return customer, Haggler(str(deal.merchant_id), deal.merchant.ability or 0)


def haggle(
    by: Member,
    key: UUID,
    deal_id: UUID,
    throws: int,
    quoted: int | None,
    face: int | None = None,
    reply: int | None = None,
) -> list[Entry]:
    """Record one exchange of haggling. A forced deal is struck in the same entry, so that it cannot be escaped.

    `throws` is how many the page showed; `face` and `reply` are real dice, the customer's and the merchant's.
    """

    def decide(member: Member) -> Iterator[Outcome]:
        deal, stall, customer = _access_deal(member, deal_id)
        basket, campaign = basket_of(deal), member.campaign
        if deal.state != Deal.State.OPEN or deal.throws != throws:
            raise Refusal("The haggling has moved on since this page was drawn. Look at it again.")
        if (face is not None and not member.may_type_dice) or (reply is not None and not member.is_referee):
            raise Refusal("The referee has not allowed real dice for this.")
        _require_price(member, baskets.bill(stall, basket, deal.steps).total, quoted)
        baskets.goods_changes(member, stall, customer, basket)  # only for its refusals
        haggling = _haggling(stall)
        result = haggling.exchange(
            *hagglers(campaign, haggling, deal), deal.steps, _dice(face), _dice(reply), campaign.rules
        )
        total = baskets.bill(stall, basket, result.steps).total
        changes: list[Change] = [Add("deal", str(deal.pk), "throws", 1), *column_changes(deal, steps=result.steps)]
        if result.steps == deal.steps:
            text = "{who} haggles with {merchant}, and the price stays at {sum}"
        else:
            text = "{who} haggles with {merchant}, and the price is now {sum}"
        if result.ending == "firm":
            changes += column_changes(deal, state=Deal.State.FIRM)
        elif result.ending == "forced" and _can_pay(member, customer, basket, total):
            changes += column_changes(deal, state=Deal.State.DONE)
            yield baskets.trade_outcome(member, stall, customer, basket, result.steps, result.told, changes)
            return
        elif result.ending == "forced":
            changes += column_changes(deal, state=Deal.State.BOUND)
            text = "{who} is bound to a deal with {merchant} and cannot yet pay the {sum}"
        headline = baskets.line(stall, customer, text, sum=campaign.ruleset.money(total))
        yield baskets.outcome(HAGGLE_ENTRY, stall, [customer], [headline, *result.told], changes)

    return record(by, key, decide)


def accept(by: Member, key: UUID, deal_id: UUID, quoted: int | None) -> list[Entry]:
    """Strike a deal at the price that haggling has reached. `quoted` is the total that the page showed."""

    def decide(member: Member) -> Iterator[Outcome]:
        deal, stall, customer = _access_deal(member, deal_id)
        _require_price(member, baskets.bill(stall, basket_of(deal), deal.steps).total, quoted)
        done = column_changes(deal, state=Deal.State.DONE)
        struck = baskets.trade_outcome(member, stall, customer, basket_of(deal), deal.steps, changes=done)
        yield baskets.mark_as_move(member, customer, struck)

    return record(by, key, decide)


def may_leave(member: Member, stall: Stall, deal: Deal) -> bool:
    """Return whether the member may end the deal unpaid. A forced one binds while the merchant can supply it."""
    if member.is_referee or deal.state != Deal.State.BOUND:
        return True
    try:
        stall.changes_to_stock({name: -count for name, count, _ in baskets.bill(stall, basket_of(deal)).lines})
    except Refusal:
        return True
    return False


def leave(by: Member, key: UUID, deal_id: UUID) -> list[Entry]:
    """Walk away from a deal, or let the customer off a forced one."""

    def decide(member: Member) -> Iterator[Outcome]:
        deal, stall, customer = _access_deal(member, deal_id)
        if not may_leave(member, stall, deal):
            raise Refusal("The deal binds. Pay for it, or ask the referee to let you off.")
        bound = deal.state == Deal.State.BOUND
        text = "{who} is let off the deal with {merchant}" if bound else "{who} walks away from {merchant}"
        changes = column_changes(deal, state=Deal.State.LEFT, left_at=member.campaign.hour)
        yield baskets.outcome(HAGGLE_ENTRY, stall, [customer], [baskets.line(stall, customer, text)], changes)

    return record(by, key, decide)


def _access_deal(member: Member, deal_id: UUID) -> tuple[Deal, Stall, Character]:
    """Return an unsettled deal whose customer the member controls, with its stall and customer."""
    deal = get_or_not_found(Deal.objects, pk=deal_id, merchant__campaign=member.campaign)
    stall = access_stall_to_deal(member, deal.merchant_id)
    customer = access_character(member, deal.customer_id, to_change=True)
    if deal.state not in Deal.UNSETTLED:
        raise Refusal("That deal is over.")
    return deal, stall, customer


def _haggling(stall: Stall) -> Haggling:
    assert stall.trade.haggling
    return stall.trade.haggling


def _dice(face: int | None) -> Dice:
    return RandomDice() if face is None else TypedDice(face)


def _can_pay(member: Member, customer: Character, basket: Basket, total: int) -> bool:
    try:
        baskets.coin_changes(member, customer, basket, total)
    except Refusal:
        return False
    return True


def _require_price(member: Member, total: int, quoted: int | None) -> None:
    """Refuse a price that is no longer the one that the page showed."""
    if total != quoted:
        raise Refusal(f"The price is now {member.campaign.ruleset.money(total)}. Press again if that suits.")
