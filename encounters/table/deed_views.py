"""The deeds of the selected figure as JSON, with their odds, and the request that does one."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django_htmx.http import trigger_client_event

from campaigns.models import Member
from campaigns.web.access import access_viewer, campaign_view
from campaigns.web.inputs import int_or_none
from campaigns.web.responses import no_content, request_key
from encounters.access import access_encounter
from encounters.board.drawing import svg_point
from encounters.board.forms import parse_points
from encounters.board.knowing import own_figure
from encounters.state.table import Table
from encounters.table.deed_showing import show_deeds
from encounters.table.deeds import DeedRequest, do_deed


@campaign_view("member", "GET", "POST")
def deeds(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """List a figure's deeds on a GET, and do one on a POST."""
    if request.method == "POST":
        access_encounter(member, encounter_id)
        notice = do_deed(member, request_key(request), encounter_id, _parse_request(request.POST))
        return trigger_client_event(no_content(), "notice", {"text": notice}) if notice else no_content()
    viewer = access_viewer(request, member)
    table = Table.of(viewer, encounter_id)
    figure = own_figure(viewer, table, request.GET.get("figure", ""))
    assert figure.at
    return JsonResponse(
        {
            "figure": figure.id,
            "start": svg_point(figure.at),
            "move": table.encounter.move,
            "may_type": viewer.may_type_dice,
            "deeds": show_deeds(viewer, table, figure.id, request.GET.get("door", "")),
        }
    )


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
