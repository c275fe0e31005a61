"""The dialog that passes time, its preview, and the buttons that give care to the hurt."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.calendar.forms import PassTimeForm
from campaigns.models import Member
from campaigns.not_found import NotFound
from campaigns.web.access import campaign_view
from campaigns.web.responses import add_refusal, attempt_for_result, form_page, no_content, request_key
from encounters.passing_time import care
from encounters.passing_time.services import NeedsAgreement, pass_time, preview_time
from encounters.play.orders import Stale
from rules.refusal import Refusal


@campaign_view("referee", "GET", "POST")
def advance(request: HttpRequest, member: Member) -> HttpResponse:
    """Pass time. A GET, and anything short of success, is answered with a form and a preview for the page's dialog."""
    form, warning, shown = PassTimeForm(request.GET), "", str(member.campaign.hour)
    if request.method == "POST":
        form, shown = PassTimeForm(request.POST), request.POST.get("clock", "")
        if form.is_valid():
            try:
                pass_time(member, request_key(request), *form.time, shown=shown, agreed=request.POST.get("agreed", ""))
                return no_content()
            except Stale:
                raise
            except NeedsAgreement as refusal:
                warning = refusal.message
            except Refusal as refusal:
                add_refusal(form, refusal)
    context = {"form": form, "warning": warning, "clock": shown, "campaign_id": member.campaign_id}
    return form_page(request, "calendar/advance.html", context | _previewed(member, form))


@campaign_view("referee", "GET")
def preview(request: HttpRequest, member: Member) -> HttpResponse:
    """Draw what the time that is typed so far would do, or why it cannot pass."""
    form = PassTimeForm(request.GET)
    context = _previewed(member, form)
    problems = [message for messages in form.errors.values() for message in messages]
    return render(request, "calendar/preview.html", context | {"problems": problems})


def _previewed(member: Member, form: PassTimeForm) -> dict[str, Any]:
    if form.is_valid() and any(form.time):
        return {"preview": attempt_for_result(form, lambda: preview_time(member, *form.time))}
    return {}


@campaign_view("member", "POST")
def set_care(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    """Give one kind of care, which `give` names, or take away the one that `withdraw` names."""
    name = request.POST.get("give") or request.POST.get("withdraw", "")
    if name not in care.SAID:
        raise NotFound
    care.set_care(member, request_key(request), character_id, name, on=bool(request.POST.get("give")))
    return no_content()
