"""The pages for exporting and importing. All but the two small exports run as jobs."""

from collections.abc import Callable
from http import HTTPStatus
from typing import IO, Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from campaigns.jobs.services import JobTask, start
from campaigns.jobs.views import takes_files
from campaigns.models import Member
from campaigns.web.access import access_viewer, campaign_view
from campaigns.web.responses import attempt, catching_refusals, form_page, post_data, request_key
from encounters.access import access_adventure, access_encounter, encounters_for
from encounters.models import State
from morval_site.exchange import archive, jobs, packing
from morval_site.exchange.downloads import download
from morval_site.exchange.forms import CampaignFileForm, FileForm, TypesForm
from morval_site.exchange.trial_import import Unimportable, check_importable


def _download_or_warn(
    request: HttpRequest, member: Member, name: str, write: Callable[[IO[bytes]], None]
) -> HttpResponseBase:
    """Send the export, or a warning page first if no import would take it."""

    def write_and_check(file: IO[bytes]) -> None:
        write(file)
        check_importable(file, member.campaign)

    try:
        return download(name, write if "anyway" in request.GET else write_and_check)
    except Unimportable as cause:
        context = {"cause": str(cause), "by_link": request.method != "POST"}
        return render(request, "exchange/unimportable.html", context, status=HTTPStatus.CONFLICT)


@campaign_view("referee", "GET", "POST")
def export_campaign(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method != "POST":
        return render(request, "exchange/export.html", {"heading": "Export the campaign", "back": "settings"})
    start(jobs.export_campaign, by=member, key=request_key(request), page=request.path, title="Exporting")
    return redirect(request.path)


@campaign_view("member", "GET", "POST")
def export_copy(request: HttpRequest, member: Member) -> HttpResponse:
    viewer = access_viewer(request, member)
    if request.method != "POST":
        return render(request, "exchange/export.html", {"heading": "A player's copy", "back": "people"})
    player_id = None if viewer.is_referee else str(viewer.pk)
    start(jobs.export_copy, player_id, by=member, key=request_key(request), page=request.path, title="Making the copy")
    return redirect(request.get_full_path())


@campaign_view("referee", "GET", "POST")
def export_adventure(request: HttpRequest, member: Member, adventure_id: UUID) -> HttpResponse:
    adventure = access_adventure(member, adventure_id)
    if request.method != "POST":
        return render(request, "exchange/export.html", {"heading": f"Share {adventure}", "adventure": adventure})
    key, page = request_key(request), request.path
    start(jobs.export_adventure, str(adventure_id), by=member, key=key, page=page, title="Making the file")
    return redirect(request.path)


@campaign_view("referee", "GET")
def export_encounter(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponseBase:
    encounter = access_encounter(member, encounter_id)
    if encounter.adventure_id:  # a board's places and exits make sense only with the rest
        return redirect("export-adventure", member.campaign_id, encounter.adventure_id)
    return _download_or_warn(
        request, member, encounter.name, lambda file: packing.export_encounter(member, encounter_id, file)
    )


@campaign_view("referee", "POST")
def export_types(request: HttpRequest, member: Member) -> HttpResponseBase:
    form = TypesForm(member, request.POST)
    if not form.is_valid():
        return _share_page(request, member, FileForm(), form)
    types = form.cleaned_data["types"] or form.all
    return _download_or_warn(
        request, member, f"{member.campaign} types", lambda file: packing.export_types(member, types, file)
    )


def _start_import(request: HttpRequest, by: Any, form: FileForm, work: JobTask, *args: Any) -> None:
    file = form.cleaned_data["file"]
    start(work, *args, by=by, key=request_key(request), page=request.path, title=f"Importing {file.name}", upload=file)


@takes_files(archive.MAX_BYTES)
@campaign_view("referee", "GET", "POST")
def share(request: HttpRequest, member: Member) -> HttpResponse:
    """Show the page for sharing encounters and types, and start an import from it."""
    form = FileForm(post_data(request), request.FILES or None)
    if attempt(form, lambda: _start_import(request, member, form, jobs.import_part)):
        return redirect(request.path)
    return _share_page(request, member, form, TypesForm(member))


def _share_page(request: HttpRequest, member: Member, form: FileForm, types: TypesForm) -> HttpResponse:
    encounters = encounters_for(member).filter(adventure=None).exclude(state=State.BETWEEN).values("id", "name")
    adventures = member.campaign.adventures.filter(deleted=False).values("id", "name")
    context = {"form": form, "types": types, "encounters": encounters, "adventures": adventures}
    return form_page(request, "exchange/share.html", context)


@takes_files(archive.MAX_BYTES)
@require_http_methods(["GET", "HEAD", "POST"])
@catching_refusals
def import_campaign(request: HttpRequest) -> HttpResponse:
    form = CampaignFileForm(post_data(request), request.FILES or None)
    if attempt(
        form, lambda: _start_import(request, request.user, form, jobs.import_campaign, form.cleaned_data["as_exporter"])
    ):
        return redirect(request.path)
    return form_page(request, "exchange/import.html", {"form": form})
