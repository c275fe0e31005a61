"""The market as a template receives it."""

from typing import Any
from uuid import UUID

from django.forms import BoundField
from django.utils.safestring import SafeString
from msgspec import Struct

from campaigns.log.reading import entries_for, page_of
from campaigns.models import Campaign, Member
from campaigns.web.fragments import cached_html
from characters.access import characters_for
from characters.belongings.showing import ShownRefit, show_refits
from characters.goods.holders import may_spend, name_of
from characters.goods.kits import hirelings_own_kit, in_use
from characters.market import baskets, deals
from characters.market.forms import BasketForm
from characters.market.stock import Stall
from characters.market.wages import current_hires, days_owed, payer_of
from characters.models import Character, Deal
from rules.engine.explain import percent
from rules.engine.secrecy import UNSEEN
from rules.interface.market import Haggler, Haggling
from rules.refusal import Refusal

EXCHANGES_SHOWN = 6


class ShownHire(Struct, frozen=True):
    """A hireling's terms, and what it is owed."""

    character_id: UUID
    payer_id: UUID | None
    name: str
    payer: str
    wage: str
    owed: str  # empty if nothing is
    short: bool
    may_change: bool


class Stepper(Struct, frozen=True):
    """The box in which a customer says how many."""

    id: str
    control: SafeString
    errors: list[str]


class Row(Struct, frozen=True):
    """One thing on a stall's shelves."""

    name: str
    price: str
    note: str
    stepper: Stepper | None = None  # None for a hireling
    most: int | None = None  # that can be bought or sold


def show_shelves(
    member: Member, stall: Stall, customer: Character | None, form: BasketForm | None
) -> dict[str, list[Row]]:
    """Return what can be bought or sold here, by the title of its price list. With no customer, it is only shown."""
    selling, money = bool(form and form.selling), member.campaign.ruleset.money
    fields = {offer.listing.name: _show_stepper(form[name]) for name, offer in form.offers.items()} if form else {}
    steps = deals.opening_steps(member, stall.merchant, customer) if customer else 0
    used = in_use(member.campaign, customer) if customer and selling else {}
    own = hirelings_own_kit(customer) if customer and selling and not member.is_referee else {}
    found: dict[str, list[Row]] = {}
    for name, offer in stall.offers.items():
        price = stall.price(name, selling=selling, steps=0 if offer.listing.kind == "hireling" else steps)
        if price is None or (selling and name not in fields):
            continue
        most, notes = offer.stock, [offer.listing.note]
        if form and selling:
            most = form.held[offer.item] // offer.listing.lot
            notes += [f"has {most:,}", used.get(offer.item, "")]
            if offer.item in own:
                notes.append("the hireling's own")
        elif most is not None:
            notes.append(f"{most:,} left" if most else "sold out")
        row = Row(name, money(price), ", ".join(filter(None, notes)), fields.get(name), most)
        found.setdefault(stall.trade.sections.get(offer.listing.section, "Other wares"), []).append(row)
    return found


def _show_stepper(field: BoundField) -> Stepper:
    """A stall has a hundred of these, nearly all empty, and Django takes long to draw each."""
    errors = [str(each) for each in field.errors]
    control = cached_html(("stepper", field.name, field.value(), errors), field.as_widget)
    return Stepper(field.id_for_label, control, errors)


def show_bill(member: Member, stall: Stall, basket: baskets.Basket, steps: int) -> dict[str, Any]:
    """Return the context of market/bill.html, or only a `hitch` if the basket can no longer be priced."""
    money = member.campaign.ruleset.money
    try:
        bill = baskets.bill(stall, basket, steps)
    except Refusal as refusal:
        return {"hitch": refusal.message}
    lines = [(name, count, money(price)) for name, count, price in bill.lines]
    return {"lines": lines, "total": money(bill.total), "quoted": bill.total, "selling": basket.selling}


def show_basket(member: Member, stall: Stall, customer: Character, form: BasketForm) -> dict[str, Any]:
    """Return the context of market/basket.html, with a bill if the form holds a basket that makes sense."""
    context: dict[str, Any] = {"no_haggling": deals.why_no_haggling(member, stall.merchant, customer)}
    if form.is_bound and not any(name in form.errors for name in (*form.offers, "purse")) and form.basket.counts:
        context |= show_bill(member, stall, form.basket, deals.opening_steps(member, stall.merchant, customer))
    return context


def show_deal(member: Member, stall: Stall, deal: Deal) -> dict[str, Any]:
    """Return the context of market/deal.html: the price, the odds of the next throw, and the haggling so far."""
    campaign, basket, haggling = member.campaign, deals.basket_of(deal), stall.trade.haggling
    assert haggling
    customer, merchant = deals.hagglers(campaign, haggling, deal)
    now, start = show_bill(member, stall, basket, deal.steps), show_bill(member, stall, basket, 0)
    better = show_bill(member, stall, basket, min(deal.steps + 1, haggling.max_steps(campaign.rules)))
    odds = [_show_odds(campaign, haggling, str(deal.customer), customer, merchant, is_customer=True)]
    if haggling.merchant_replies(campaign.rules):
        odds.append(_show_odds(campaign, haggling, stall.merchant.name, merchant, customer, is_customer=False))
    return now | {
        "id": deal.pk,
        "state": deal.state,
        "throws": deal.throws,
        "start": start.get("total"),
        "better": better.get("total") if better != now else "",
        "hopeless": not any(hoped for *_, hoped in odds[0]),
        "abilities": (customer.ability, merchant.ability),
        "odds": odds,
        "may_leave": deals.may_leave(member, stall, deal),
        "exchange": page_of(
            member, entries_for(member).filter(subjects__contains=[deal.pk]), size=EXCHANGES_SHOWN
        ).entries,
    }


def _show_odds(
    campaign: Campaign, haggling: Haggling, name: str, thrower: Haggler, other: Haggler, *, is_customer: bool
) -> list[tuple[str, str, str, str, bool]]:
    """Return each result of one side's throw: its chance in three forms, its text, and whether the customer gains."""
    rows = []
    for verdict, chance in haggling.odds(thrower, other, campaign.rules).items():
        text, is_hoped_for = verdict.text.format(who=name), verdict.success == is_customer
        rows.append((percent(chance), str(chance), f"{float(chance):.4f}", text, is_hoped_for))
    return rows


def show_wares(stall: Stall) -> dict[str, dict[str, Any]]:
    """Return the merchant's terms for each thing, by name, as the referee would type them. Its own come first."""

    def money(amount: int | None) -> str:
        return stall.campaign.ruleset.money(amount).replace(",", "") if amount else ""

    rows = {}
    for name, offer in sorted(stall.offers.items(), key=lambda each: each[1].ware is None):
        paid = stall.price(name, selling=True)
        rows[name] = {
            "item": name,
            "ask": money(offer.listing.ask),
            "bid": money(offer.listing.bid),
            "stock": offer.stock,
            "own": offer.ware is not None,
            "capped": money(paid) if paid != offer.listing.bid else "",
        }
    return rows


def show_refits_for_purchase(member: Member, customer: Character, struck: UUID) -> list[ShownRefit]:
    """Return the offers to take up what the entry `struck` bought: armour does nothing until the card counts it."""
    changes = entries_for(member).filter(uuid=struck).values_list("changes", flat=True).first() or ()
    bought = {each["field"] for each in changes if each["store"] == "kit" and each["amount"] > 0}
    unused = bought - in_use(member.campaign, customer).keys()
    return [each for each in show_refits(member, customer) if each.item in unused] if unused else []


def show_hires(viewer: Member) -> list[ShownHire]:
    """Return the hirelings that the viewer knows of. A payer that they do not know of stays unnamed."""
    campaign, shown = viewer.campaign, []
    for hire in current_hires(campaign).filter(character__in=characters_for(viewer)):
        purse, owed = payer_of(hire), days_owed(campaign, hire, campaign.hour) * hire.wage
        known = viewer.is_referee or purse.is_public
        shown.append(
            ShownHire(
                hire.character_id,
                purse.pk if known else None,
                str(hire.character),
                name_of(purse) if known else UNSEEN,
                campaign.ruleset.money(hire.wage),
                campaign.ruleset.money(owed) if owed and known else "",
                known and owed > purse.coins,
                may_spend(viewer, purse),
            )
        )
    return shown


def show_hires_of(viewer: Member, holder_id: UUID) -> list[ShownHire]:
    """Return the hires in which this character or pool is the hireling or the payer."""
    return [each for each in show_hires(viewer) if holder_id in (each.character_id, each.payer_id)]


def show_debts(viewer: Member) -> dict[str, Any]:
    """Return the context of market/debts.html: unpaid wages, and forced deals that are not yet paid for."""
    bound = deals.unsettled_deals(viewer).filter(state=Deal.State.BOUND)
    return {
        "unpaid": [each for each in show_hires(viewer) if each.owed],
        "bound": [
            (str(each.customer), each.merchant.name, f"{each.merchant.get_absolute_url()}?who={each.customer_id}")
            for each in bound
        ],
    }
