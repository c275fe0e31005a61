"""The dialogs in which the referee draws the region, and the page for its picture."""

from math import dist
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse

from campaigns.jobs.services import start
from campaigns.jobs.views import takes_files
from campaigns.models import Member
from campaigns.pictures.forms import MAX_UPLOAD_BYTES
from campaigns.travel.access import access_location
from campaigns.travel.models import Location
from campaigns.web.access import campaign_view
from campaigns.web.questions import SHOWN
from campaigns.web.responses import attempt, form_page, no_content, post_data, request_key
from encounters.access import standing_table
from encounters.travel import editing, picture
from encounters.travel.atlas import Atlas, access_way
from encounters.travel.chart import Chart
from encounters.travel.forms import MoveForm, PictureForm, PlaceForm, WayForm
from rules.engine.explain import capital
from rules.refusal import Refusal

PLACE_COLUMNS = ("name", "kind", "found", "description", "has_beds", "has_healer", "x", "y", "page_id")
WAY_COLUMNS = ("kind", "miles", "name", "found", "table_id")


@campaign_view("referee", "GET", "POST")
def new_place(request: HttpRequest, member: Member) -> HttpResponse:
    """Add a place at the spot that the address names. It is offered a way from the selected place, or the nearest."""
    atlas = Atlas.of(member)
    chart, spot = Chart(atlas), MoveForm(request.GET)
    x, y = (spot.cleaned_data["x"], spot.cleaned_data["y"]) if spot.is_valid() else chart.free_spot()
    point = chart.point_of(Location(x=x, y=y))
    initial: dict[str, Any] = {"x": x, "y": y, "found": not atlas.places}
    if atlas.places:
        nearest = min(atlas.places.values(), key=lambda each: dist(point, chart.point_of(each)))
        joined = atlas.places.get(request.GET.get("from", ""), nearest)
        initial |= {"start_id": joined.pk, "miles": chart.miles_between(point, chart.point_of(joined))}
    form = PlaceForm(member, atlas, _as_typed(request), initial)
    if attempt(form, lambda: editing.add_place(member, request_key(request), *form.place_and_way())):
        return no_content() if atlas.places else redirect(f"{_region(member)}?draw")
    return form_page(request, "travel/place_form.html", {"form": form, "title": "A new place"})


@campaign_view("referee", "GET", "POST")
def edit_place(request: HttpRequest, member: Member, location_id: UUID) -> HttpResponse:
    """Edit a place in its form, or with `step` move, reveal, hide or remove it."""
    place, key = access_location(member, location_id), request_key(request)
    if "step" in request.POST:
        editing.edit_place(member, key, location_id, _values_of_step(request))
        return redirect(f"{_region(member)}?draw") if request.POST["step"] == "remove" else no_content()
    initial = {name: getattr(place, name) for name in PLACE_COLUMNS}
    form = PlaceForm(member, Atlas.of(member), post_data(request), initial)
    if attempt(form, lambda: editing.edit_place(member, key, location_id, form.changed_values())):
        return no_content()
    return form_page(request, "travel/place_form.html", {"form": form, "title": place.name, "is_saved": True})


def _values_of_step(request: HttpRequest) -> dict[str, Any]:
    step, moved = request.POST["step"], MoveForm(request.POST)
    if step in ("reveal", "hide"):
        return {"found": step == "reveal"}
    if step == "remove":
        return {"deleted": True}
    if not moved.is_valid():
        raise Refusal("That spot is not on the map.")
    return moved.cleaned_data


@campaign_view("referee", "GET", "POST")
def new_way(request: HttpRequest, member: Member) -> HttpResponse:
    """Add a way, between the places that the address names if it does."""
    atlas = Atlas.of(member)
    start, end = (atlas.places.get(request.GET.get(name, "")) for name in ("from", "to"))
    initial: dict[str, Any] = {"found": True, "start_id": start and start.pk, "end_id": end and end.pk, "miles": None}
    if start and end:
        chart = Chart(atlas)
        initial["miles"] = chart.miles_between(chart.point_of(start), chart.point_of(end))
    form = WayForm(atlas, _as_typed(request), initial, is_new=True)
    if attempt(form, lambda: editing.add_way(member, request_key(request), form.cleaned_data)):
        return no_content()
    return _way_dialog(request, member, {"form": form, "title": "A new way"})


@campaign_view("referee", "GET", "POST")
def edit_way(request: HttpRequest, member: Member, way_id: UUID) -> HttpResponse:
    way, key = access_way(member, way_id), request_key(request)
    if request.POST.get("step") == "remove":
        editing.edit_way(member, key, way_id, {"deleted": True})
        return no_content()
    initial = {name: getattr(way, name) for name in WAY_COLUMNS}
    form = WayForm(Atlas.of(member), post_data(request), initial, is_new=False)
    if attempt(form, lambda: editing.edit_way(member, key, way_id, form.changed_values())):
        return no_content()
    context = {"form": form, "title": capital(str(way)), "is_saved": True, "table_id": form.initial["table_id"]}
    return _way_dialog(request, member, context)


def _way_dialog(request: HttpRequest, member: Member, context: dict[str, Any]) -> HttpResponse:
    """Render a way's form. The campaign's tables are written at its standing table."""
    context |= {"campaign_id": member.campaign_id, "standing_table": standing_table(member.campaign).pk}
    return form_page(request, "travel/way_form.html", context)


@takes_files(MAX_UPLOAD_BYTES)
@campaign_view("referee", "GET", "POST")
def edit_picture(request: HttpRequest, member: Member) -> HttpResponse:
    """Upload or remove the region's picture, and say how much of it players see."""
    campaign, key = member.campaign, request_key(request)
    if "remove" in request.POST:
        picture.set_picture(member, key, campaign.region_picture_shown, remove=True)
        return redirect("region", campaign.pk)
    form = PictureForm(post_data(request), request.FILES or None, initial={"shown": campaign.region_picture_shown})

    def save() -> None:
        shown, upload = form.cleaned_data["shown"], form.cleaned_data["picture"]
        if upload:
            title = "Preparing the picture"
            start(picture.prepare_picture, shown, by=member, key=key, page=_region(member), title=title, upload=upload)
        elif campaign.region_picture_id:
            picture.set_picture(member, key, shown)
        else:
            raise Refusal("Choose a picture.", "picture")

    if attempt(form, save):
        return redirect("region", campaign.pk)
    context = {"form": form, "has_picture": campaign.region_picture_id is not None, "back": _region(member)}
    return form_page(request, "travel/picture.html", context)


def _as_typed(request: HttpRequest) -> QueryDict | None:
    """Return a new row's form without what it showed. Its suggestions are nobody's stored values, so none can clash."""
    if request.method != "POST":
        return None
    sent = request.POST.copy()
    for name in [each for each in sent if each.startswith(SHOWN)]:
        del sent[name]
    return sent


def _region(member: Member) -> str:
    return reverse("region", args=[member.campaign_id])
