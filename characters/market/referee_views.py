"""The pages on which the referee sets up a merchant."""

from typing import Any, cast
from uuid import UUID

from django.forms.models import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaigns.models import Member
from campaigns.web.access import campaign_view
from campaigns.web.responses import attempt, attempt_for_result, form_page, no_content, post_data, request_key
from characters.market import merchants
from characters.market.forms import MerchantForm, WareForm
from characters.market.showing import show_wares
from characters.market.stock import access_merchant, access_stall
from characters.models import Merchant


@campaign_view("referee", "GET", "POST")
def edit_merchant(request: HttpRequest, member: Member, merchant_id: UUID | None = None) -> HttpResponse:
    """Set up, change, open, close or remove a merchant."""
    key, row = request_key(request), access_merchant(member, merchant_id) if merchant_id else None
    if row and "remove" in request.POST:
        merchants.save_merchant(member, key, merchant_id, {"archived": True})
        return redirect("market", member.campaign_id)
    if row and "open" in request.POST:
        merchants.save_merchant(member, key, merchant_id, {"is_open": request.POST["open"] == "yes"})
        return no_content()
    initial = (
        model_to_dict(row) | {"location_id": row.location_id}
        if row
        else _initial_for_new(member, request.GET.get("shop", ""))
    )
    form = MerchantForm(member, post_data(request), initial)

    def save() -> Merchant:
        values = form.changed_values() if row else form.cleaned_data
        return merchants.save_merchant(member, key, merchant_id, cast(merchants.MerchantSettings, values))

    if saved := attempt_for_result(form, save):
        return redirect(saved)
    return form_page(request, "market/edit_merchant.html", {"form": form, "name": row.name if row else None})


def _initial_for_new(member: Member, shop: str) -> dict[str, Any]:
    """Return a new merchant's settings, filled in for one of the rule set's usual shops if `shop` names one."""
    trade = member.campaign.ruleset.trade
    abilities = trade.haggling.abilities(member.campaign.rules).values() if trade.haggling else ()
    known = {"name": shop, "sections": list(trade.shops[shop])} if shop in trade.shops else {}
    return {"percent": 100, "ability": next(iter(abilities), None), **known}


@campaign_view("referee", "GET", "POST")
def wares(request: HttpRequest, member: Member, merchant_id: UUID) -> HttpResponse:
    """Show a merchant's terms for everything that it deals in, and set or drop its own for one thing."""
    stall, key = access_stall(member, merchant_id), request_key(request)
    if "drop" in request.POST:
        merchants.drop_ware(member, key, merchant_id, request.POST["drop"])
        return no_content()

    rows = show_wares(stall)
    chosen = request.GET.get("item", "")
    form = WareForm(member, post_data(request), rows.get(chosen, {"item": chosen}))
    # Under another name, the chosen item's terms are all meant.
    untouched = form.untouched if not chosen or "item" in form.untouched else set()
    if attempt(form, lambda: merchants.set_ware(member, key, merchant_id, **form.cleaned_data, untouched=untouched)):
        return redirect(request.path)
    context = {"form": form, "rows": rows.values(), "name": stall.merchant.name}
    return form_page(request, "market/wares.html", context | {"back": stall.merchant.get_absolute_url()})
