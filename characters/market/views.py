"""The market, one merchant's stall, and hiring."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.live.redrawing import redrawn_on_change
from campaigns.log.reading import entries_for, page_of
from campaigns.models import Entry, Member
from campaigns.not_found import NotFound, get_or_not_found, uuid_or_not_found
from campaigns.web.access import campaign_view
from campaigns.web.responses import attempt_for_result, form_page, no_content, post_data, request_key
from characters.access import characters_for, controls, in_play_for, parties_for
from characters.goods.holders import Holder, name_of, url_of
from characters.goods.transfers import GIFT_ENTRY, SPLIT_ENTRY
from characters.market import deals, hiring, showing
from characters.market.baskets import TRADE_ENTRY, access_customer
from characters.market.forms import BasketForm, DealForm, HireForm
from characters.market.hiring import HIRE_ENTRY, WAGES_ENTRY
from characters.market.stock import Stall, access_stall, is_at_hand, merchants_for, why_out_of_reach
from characters.models import Character, Deal
from characters.showing import show_card
from rules.interface.money import rates
from rules.text.sorting import alphabetical

RECENT_TRADES_SHOWN = 12


@campaign_view("member", "GET")
@redrawn_on_change
def market(request: HttpRequest, member: Member) -> HttpResponse:
    """Show the merchants, purses, hirelings, debts and recent trades."""
    ruleset = member.campaign.ruleset
    merchants = [
        {
            "name": each.name,
            "url": each.get_absolute_url(),
            "about": each.description
            or ", ".join(label for key, label in ruleset.trade.sections.items() if key in each.sections),
            "is_open": each.is_open,
            "elsewhere": "" if is_at_hand(member.campaign, each) else str(each.location),
        }
        for each in sorted(merchants_for(member), key=alphabetical)
    ]
    merchants.sort(key=lambda each: bool(each["elsewhere"]))
    purses: list[Holder] = [*parties_for(member), *(each for each in in_play_for(member) if each.is_public)]
    has_coins = any(holder.coins for holder in purses)
    trades = entries_for(member).filter(
        kind__in=(TRADE_ENTRY.key, HIRE_ENTRY.key, WAGES_ENTRY.key, GIFT_ENTRY.key, SPLIT_ENTRY.key, "loot")
    )
    context = {
        "campaign_id": member.campaign_id,
        "merchants": merchants,
        "shops": list(ruleset.trade.shops),
        "purses": [(name_of(each), url_of(each), ruleset.money(each.coins)) for each in purses],
        "rates": rates(ruleset.kit.coins),
        "penniless": parties_for(member).first() if member.is_referee and not has_coins else None,
        "hires": showing.show_hires(member),
        "lately": page_of(member, trades, size=RECENT_TRADES_SHOWN).entries,
        **showing.show_debts(member),
    }
    return render(request, "market/market.html", context)


def _customers(member: Member) -> list[Character]:
    """Return the characters for whom the member may trade: public ones first, and hirelings last."""
    hired = {each.character_id for each in showing.show_hires(member)}
    mine = (each for each in in_play_for(member) if controls(member, each))
    return sorted(mine, key=lambda each: (each.pk in hired, not each.is_public))


def _chosen_customer(request: HttpRequest, member: Member) -> Character | None:
    """Return the customer that the address names, or else the member's first."""
    if "who" in request.GET:
        return access_customer(member, uuid_or_not_found(request.GET["who"]))
    return next(iter(_customers(member)), None)


def _stall_page(
    request: HttpRequest, member: Member, stall: Stall, customer: Character | None, form: BasketForm | None, **more: Any
) -> HttpResponse:
    """Render a stall: its shelves and basket, or the deal that the customer is haggling over."""
    merchant, money = stall.merchant, member.campaign.ruleset.money
    deal = shown_customer = None
    if out_of_reach := why_out_of_reach(member.campaign, merchant):  # so its shelves are only shown
        customer = form = None
    if customer:
        deal = deals.unsettled_deals(member).filter(customer=customer, merchant=merchant).first()
        purse = money(customer.coins)
        shown_customer = {"id": customer.pk, "name": customer.name, "purse": purse, "url": url_of(customer)}
    context = {
        "campaign_id": member.campaign_id,
        "merchant": {
            "id": merchant.pk,
            "name": merchant.name,
            "about": merchant.description,
            "is_open": merchant.is_open,
        },
        "url": merchant.get_absolute_url(),
        "out_of_reach": out_of_reach,
        "customer": shown_customer,
        "customers": [(each.pk, each.name) for each in _customers(member)],
        "selling": bool(form and form.selling),
        "buys": any(each.listing.bid for each in stall.offers.values()),
        "form": form,
        "deal": showing.show_deal(member, stall, deal) if deal else None,
        "deal_form": DealForm(member, None),
        "rates": rates(member.campaign.ruleset.kit.coins),
        "may_type_dice": member.may_type_dice,
    }
    if not deal or (form and form.selling and deal.state == Deal.State.BOUND):
        context["shelves"] = showing.show_shelves(member, stall, customer, form)
        context["basket"] = showing.show_basket(member, stall, customer, form) if customer and form else None
        context["browsing"] = True
    if "struck" in request.GET and customer:
        struck = uuid_or_not_found(request.GET["struck"])
        context["receipt"] = page_of(member, entries_for(member).filter(uuid=struck)).entries
        context["refits"] = showing.show_refits_for_purchase(member, customer, struck)
    return form_page(request, "market/merchant.html", context | more)


def _redirect_to_stall(stall: Stall, customer: Character, entries: Sequence[Entry], *, selling: bool) -> HttpResponse:
    """Redirect to the stall, with a receipt if a deal was struck."""
    sell = "&sell=1" if selling else ""
    struck = "".join(f"&struck={each.uuid}" for each in entries if each.kind in (TRADE_ENTRY.key, HIRE_ENTRY.key))
    return redirect(f"{stall.merchant.get_absolute_url()}?who={customer.pk}{sell}{struck}")


@campaign_view("member", "GET", "POST")
@redrawn_on_change
def merchant(request: HttpRequest, member: Member, merchant_id: UUID) -> HttpResponse:
    """Show a stall, and trade or start haggling. A POST with nothing to `do` asks what the basket comes to."""
    stall, customer = access_stall(member, merchant_id), _chosen_customer(request, member)
    if customer is None:
        return _stall_page(request, member, stall, None, None)
    form, key = BasketForm(member, stall, customer, "sell" in request.GET, post_data(request)), request_key(request)
    do = request.POST.get("do")
    if form.is_bound and not do:
        basket = showing.show_basket(member, stall, customer, form)
        return render(request, "market/basket.html", {"basket": basket, "form": form, "with_errors": True})
    # What was sold is no longer on the form, so a repeat is known before the form is read.
    earlier = list(Entry.objects.filter(author=member, key=key)) if do else []

    def carry_out() -> list[Entry]:
        if do == "haggle":
            return deals.open_deal(member, key, merchant_id, customer.pk, form.basket)
        return deals.trade(member, key, merchant_id, customer.pk, form.basket, form.cleaned_data["quoted"])

    if entries := earlier or attempt_for_result(form, carry_out):
        return _redirect_to_stall(stall, customer, entries, selling=form.selling)
    return _stall_page(request, member, stall, customer, form)


@campaign_view("member", "POST")
def deal(request: HttpRequest, member: Member, deal_id: UUID) -> HttpResponse:
    """Throw for a better price, accept the present one, or walk away."""
    row = get_or_not_found(Deal.objects, pk=deal_id, customer__in=characters_for(member))
    stall = access_stall(member, row.merchant_id)
    form, key, do = DealForm(member, request.POST), request_key(request), request.POST.get("do")
    selling = deals.basket_of(row).selling

    def carry_out() -> list[Entry]:
        match do:
            case "throw":
                return deals.haggle(member, key, deal_id, **form.cleaned_data)
            case "accept":
                return deals.accept(member, key, deal_id, form.cleaned_data["quoted"])
            case "leave":
                return deals.leave(member, key, deal_id)
        raise NotFound

    if not controls(member, row.customer):
        raise NotFound
    if entries := attempt_for_result(form, carry_out):
        return _redirect_to_stall(stall, row.customer, entries, selling=selling)
    basket = BasketForm(member, stall, row.customer, selling, None)
    return _stall_page(request, member, stall, row.customer, basket, deal_form=form)


@campaign_view("member", "GET", "POST")
def hire(request: HttpRequest, member: Member, merchant_id: UUID) -> HttpResponse:
    """Show a hireling's card and wage, and take it on."""
    campaign, kind = member.campaign, request.GET.get("kind", "")
    stall, customer = access_stall(member, merchant_id), _chosen_customer(request, member)
    wage, recruit = stall.price(kind, selling=False), stall.trade.hireling(kind, campaign.rules)
    if customer is None or wage is None or recruit is None:
        messages.info(request, f"{stall.merchant} has nobody of that kind for you to hire.")
        return redirect(stall.merchant)
    form, key = HireForm(member, customer, kind, post_data(request)), request_key(request)

    def carry_out() -> list[Entry]:
        return hiring.hire(member, key, merchant_id, customer.pk, kind=kind, **form.cleaned_data)

    if entries := attempt_for_result(form, carry_out):
        return _redirect_to_stall(stall, customer, entries, selling=False)
    context = {
        "form": form,
        "card": show_card(campaign, kind, recruit.card),
        "kit": [stall.trade.some(*each) for each in recruit.kit.items()],
        "wage": campaign.ruleset.money(wage),
        "quoted": wage,
        "merchant": stall.merchant.name,
        "back": f"{stall.merchant.get_absolute_url()}?who={customer.pk}",
    }
    return form_page(request, "market/hire.html", context)


@campaign_view("member", "POST")
def wages(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    """Pay a hireling what it is owed, or let it go."""
    hiring.settle(member, request_key(request), character_id, dismiss="dismiss" in request.POST)
    return no_content()
