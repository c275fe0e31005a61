"""A board's map: sending a file for it, setting its scale, and fetching its tiles."""

import re
from threading import Lock
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import reverse

from campaigns.jobs.models import Job
from campaigns.jobs.services import start
from campaigns.jobs.showing import show_job
from campaigns.jobs.views import takes_files
from campaigns.log.reading import newest_entry_id
from campaigns.models import Member
from campaigns.not_found import NotFound
from campaigns.pictures.pyramid import Address
from campaigns.pictures.responses import serve_tile
from campaigns.web.access import campaign_view
from campaigns.web.responses import attempt_for_result, form_page, no_content, post_data, request_key
from encounters.access import check_open_to
from encounters.board import laying, maps
from encounters.board.forms import MapFileForm, ScaleForm, parse_points
from encounters.board.jobs import lay_map
from encounters.board.views import viewer_and_table
from encounters.state.table import Table
from rules.board.uvtt import MAX_BYTES
from rules.recent import RecentCache
from rules.refusal import Refusal

TILE_ADDRESS = re.compile(r"([0-9]{1,2})-([0-9]{1,2})-([0-9]{1,2})")

# Whatever changes a viewer's map adds an entry to the log, so until the next one its tiles need no table loaded.
_maps_since_entry = RecentCache(100)
_tables_since_entry = RecentCache(4)  # each with a lock, since a group's pages all ask at once


@campaign_view("member", "GET")
def tile(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponseBase:
    """Serve a tile of the map. One that the viewer may not have, in that version, does not exist."""

    def load() -> maps.ShownMap | None:
        if whose_view.keys() == {"map"}:
            table, lock = _tables_since_entry(moment, lambda: (Table.of(member, encounter_id), Lock()))
            check_open_to(member, table.encounter)
            with lock:
                return maps.map_for(member, table)
        viewer, table = viewer_and_table(request, member, encounter_id)
        return maps.map_for(viewer, table, Table.of(viewer, encounter_id) if "after" in request.GET else None)

    whose_view = {name: request.GET.get(name) for name in sorted(request.GET) if name not in ("tile", "v")}
    moment = member.campaign_id, encounter_id, newest_entry_id(member.campaign_id)
    shown = _maps_since_entry((moment, member.pk, member.role, *whose_view.items()), load)
    asked = TILE_ADDRESS.fullmatch(request.GET.get("tile", ""))
    if not (shown and asked and request.GET.get("map") == shown.key):
        raise NotFound
    address = Address(*map(int, asked.groups()))
    if not shown.has(address, request.GET.get("v", "")):
        raise NotFound
    return serve_tile(shown.picture_id, lambda: shown.tile(address))


@takes_files(MAX_BYTES)
@campaign_view("referee", "GET", "POST")
def map_file(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Take a file that was dropped on the encounter. Its form asks first if the board has anything drawn on it."""
    table = Table.of_fight(member, encounter_id)
    form = MapFileForm(post_data(request), request.FILES or None, drawn=len(table.board.features))
    at_table = "at_table" in request.GET

    def send() -> dict[str, Any]:
        return show_job(start_laying(request, member, encounter_id, None, form.cleaned_data, at_table=at_table))

    if job := attempt_for_result(form, send):
        return render(request, "jobs/job.html", {"job": job})
    return form_page(request, "encounters/board/map_file.html", {"form": form})


def start_laying(
    request: HttpRequest,
    member: Member,
    encounter_id: UUID,
    width: float | None,
    answers: dict[str, Any],
    *,
    at_table: bool = False,
) -> Job:
    """Queue the laying of an uploaded map. Every page that takes such a file shows the job."""
    upload, page = answers["picture"], reverse("board", args=[member.campaign_id, encounter_id])
    args = str(encounter_id), width, upload.name, answers.get("drawings", ""), at_table
    return start(
        lay_map, *args, by=member, key=request_key(request), page=page, title="Preparing the map", upload=upload
    )


@campaign_view("referee", "POST")
def scale(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Set a map's scale from two points on it, and how far apart they really are."""
    Table.of_fight(member, encounter_id)  # so that a missing encounter is a 404, whatever was sent
    form, ends = ScaleForm(request.POST), parse_points(request.POST.get("points", ""))
    if not form.is_valid():
        raise Refusal(f"How many inches long is it? {form.errors['inches'][0]}")
    laying.set_scale(member, request_key(request), encounter_id, ends, form.cleaned_data["inches"])
    return no_content()
