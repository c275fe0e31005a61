"""The region's page, a place's page, and the buttons that move the party."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.live.redrawing import redrawn_on_change
from campaigns.log.views import ask_again
from campaigns.models import Member
from campaigns.not_found import NotFound, uuid_or_not_found
from campaigns.pictures.responses import cacheable_picture
from campaigns.travel.access import access_location
from campaigns.web.access import campaign_view
from campaigns.web.responses import no_content, request_key
from encounters.passing_time.services import NeedsAgreement
from encounters.travel import meeting, proposals, services, showing
from encounters.travel.atlas import Atlas
from encounters.travel.chart import Chart
from encounters.travel.company import Company
from encounters.travel.forms import JourneyForm, ReasonForm
from encounters.travel.map_showing import show_map
from encounters.travel.picture import given_away, picture_for, picture_version
from encounters.travel.quoting import Quote, plan_journey, quote
from rules.refusal import Refusal


@campaign_view("member", "GET")
@redrawn_on_change
def region(request: HttpRequest, member: Member) -> HttpResponse:
    """Show the map and its list, with the journey that the address asks about. `?draw` is the referee's editor."""
    atlas = Atlas.of(member)
    is_drawing = member.is_referee and ("draw" in request.GET or not atlas.places)
    context: dict[str, Any] = {"campaign_id": member.campaign_id, "is_referee": member.is_referee}
    quoted = None
    if not is_drawing:
        company = Company(member.campaign)
        form = JourneyForm(atlas, company, request.GET)
        quoted = _quote_for(form, atlas, company)
        context |= showing.show_party(member, atlas, company)
        context |= {"form": form, "reason_form": ReasonForm(), "latest": showing.show_latest(member)}
        context["quote"] = quoted and showing.show_quote(atlas, company, quoted)
    context |= {
        "is_drawing": is_drawing,
        "map": show_map(Chart(atlas), quoted.journey if quoted else None),
        "places": showing.show_list(atlas),
        "given_away": given_away(member.campaign, atlas) if member.is_referee else [],
    }
    return render(request, "travel/region.html", context)


def _quote_for(form: JourneyForm, atlas: Atlas, company: Company) -> Quote | None:
    """Return the quote that a form asks for. If the journey cannot be made, the form is told why."""
    if not (form.is_valid() and form.cleaned_data["to"]):
        return None
    goal, unfound = form.cleaned_data["to"], form.cleaned_data.get("unfound", False)
    try:
        return quote(company, plan_journey(atlas, company, goal, form.choices, unfound=unfound))
    except Refusal as refusal:
        form.why_not = refusal.message
        return None


def _sent_journey(request: HttpRequest, member: Member) -> JourneyForm:
    """Return the journey that a button's address names, or refuse."""
    form = JourneyForm(Atlas.of(member), Company(member.campaign), request.GET)
    if not (form.is_valid() and form.cleaned_data["to"]):
        raise Refusal("That journey can no longer be made. Look at it again.")
    return form


@campaign_view("member", "GET")
@redrawn_on_change
def location(request: HttpRequest, member: Member, location_id: UUID) -> HttpResponse:
    context = showing.show_place(member, Atlas.of(member), access_location(member, location_id))
    context |= {"campaign_id": member.campaign_id, "is_referee": member.is_referee}
    return render(request, "travel/location.html", context)


@campaign_view("member", "GET")
def picture(request: HttpRequest, member: Member) -> HttpResponse:
    """Send as much of the region's picture as the member may see. The address must name that version of it."""
    chart = Chart(Atlas.of(member))
    version = picture_version(chart)
    if not version or request.GET.get("v") != version:
        raise NotFound
    return cacheable_picture(picture_for(chart))


@campaign_view("referee", "POST")
def travel(request: HttpRequest, member: Member) -> HttpResponse:
    """Move the party, or stop it. A warning about the time that would pass is put to the referee in a dialog."""
    try:
        return _take_step(request, member)
    except NeedsAgreement as warning:
        sent = {name: request.POST[name] for name in ("step", "shown", "proposal", "one_day") if name in request.POST}
        return ask_again(request, "travel/warning.html", {"warning": warning.message, "sent": sent})


def _take_step(request: HttpRequest, member: Member) -> HttpResponse:
    key, sent = request_key(request), request.POST
    departure = services.Departure(sent.get("shown", ""), sent.get("agreed", ""), "one_day" in sent)
    match sent.get("step"):
        case "set-out":
            form = _sent_journey(request, member)
            unfound = form.cleaned_data.get("unfound", False)
            services.set_out(member, key, form.cleaned_data["to"], form.choices, departure, unfound=unfound)
            return redirect("region", member.campaign_id)
        case "fight":
            return redirect(meeting.fight(member, key))
        case "accept":
            proposals.accept(member, key, uuid_or_not_found(sent.get("proposal")), departure)
        case "go-on":
            services.go_on(member, key, departure)
        case "halt":
            services.halt(member, key)
        case "pass-by":
            meeting.pass_by(member, key)
        case "put":
            services.put_party(member, key, uuid_or_not_found(sent.get("place")))
        case _:
            raise NotFound
    return no_content()


@campaign_view("member", "POST")
def propose(request: HttpRequest, member: Member) -> HttpResponse:
    """Propose the journey that the address names, or with `drop` withdraw or decline a proposal."""
    key = request_key(request)
    if "drop" in request.POST:
        proposals.drop(member, key, uuid_or_not_found(request.POST["drop"]))
        return no_content()
    form, why = _sent_journey(request, member), ReasonForm(request.POST)
    if not why.is_valid():
        raise Refusal(str(why.errors["reason"][0]))
    proposals.propose(member, key, form.cleaned_data["to"], form.choices, why.cleaned_data["reason"])
    return redirect("region", member.campaign_id)
