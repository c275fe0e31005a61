"""The party at an adventure's table: walking, taking an exit, leaving and joining."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django_htmx.http import trigger_client_event

from campaigns.models import Member
from campaigns.not_found import NotFound, uuid_or_not_found
from campaigns.web.access import access_viewer, campaign_view
from campaigns.web.responses import no_content, request_key
from encounters.access import access_encounter
from encounters.adventures import party, walking
from encounters.board.forms import parse_drag
from encounters.play import exits
from encounters.state.table import Table
from rules.board.paths import path_length


@campaign_view("member", "GET", "POST")
def walk(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Measure a walk out of danger on a GET, and make it on a POST."""
    viewer = member if request.method == "POST" else access_viewer(request, member)
    encounter = access_encounter(viewer, encounter_id)
    if request.method != "POST":
        table, drag = Table(encounter), parse_drag(request.GET)
        walking.walkers_of(viewer, table, drag, together=False)
        path, why_not = walking.whole_way(viewer, table, drag)
        measure, tone = f"{path_length(path):.1f}″", "bad" if why_not else "good"
        return JsonResponse({"path": path, "measure": measure, "tone": tone, "note": why_not})
    together = bool(request.POST.get("together"))
    notice = walking.walk(member, request_key(request), encounter_id, parse_drag(request.POST), together=together)
    return trigger_client_event(no_content(), "notice", {"text": notice}) if notice else no_content()


@campaign_view("member", "POST")
def take_exit(request: HttpRequest, member: Member, encounter_id: UUID, place_id: UUID) -> HttpResponse:
    exits.take(member, request_key(request), encounter_id, place_id, request.POST.get("who", ""))
    return no_content()


@campaign_view("member", "POST")
def take_step(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Have a character leave the adventure or join it, or for a referee switch the counting of moves."""
    key, data = request_key(request), request.POST
    if "leave" in data:
        party.leave(member, key, encounter_id, uuid_or_not_found(data.get("leave")))
    elif "join" in data:
        party.join(member, key, encounter_id, uuid_or_not_found(data.get("join")))
    elif "count" in data:
        party.count_moves(member, key, encounter_id, counted=data["count"] == "on")
    else:
        raise NotFound
    return no_content()
