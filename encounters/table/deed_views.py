"""The selected figure's reach and deeds as JSON, and the request that does a deed."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django_htmx.http import trigger_client_event

from campaigns.models import Member
from campaigns.web.access import access_viewer, campaign_view
from campaigns.web.inputs import int_or_none
from campaigns.web.responses import no_content, request_key
from encounters.access import access_encounter
from encounters.board.forms import parse_points
from encounters.state.table import Table
from encounters.table.deeds import DeedRequest, do_deed
from encounters.table.options import show_options


@campaign_view("member", "GET", "POST")
def deeds(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Give a figure's reach and deeds on a GET, and do a deed on a POST."""
    if request.method == "POST":
        access_encounter(member, encounter_id)
        notice = do_deed(member, request_key(request), encounter_id, _parse_request(request.POST))
        return trigger_client_event(no_content(), "notice", {"text": notice}) if notice else no_content()
    viewer = access_viewer(request, member)
    table, asked = Table.of(viewer, encounter_id), request.GET
    figure_id, gait, door = (asked.get(name, "") for name in ("figure", "gait", "door"))
    return JsonResponse(show_options(viewer, table, figure_id, gait=gait, door=door))


def _parse_request(data: QueryDict) -> DeedRequest:
    return DeedRequest(
        figure=data.get("figure", ""),
        key=data.get("deed", ""),
        target=data.get("target", ""),
        door=data.get("door", ""),
        start=parse_points(text)[0] if (text := data.get("start")) else None,
        move=int_or_none(data.get("move")),
        guard=data.get("guard", ""),
        typed=bool(data.get("typed")),
    )
