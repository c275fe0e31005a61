"""Pointing at a place on the board."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse

from campaigns.live.signals import Signal, send_signal
from campaigns.models import Member
from campaigns.web.access import campaign_view
from campaigns.web.responses import no_content
from encounters.board.forms import parse_points
from encounters.board.services import laid_board
from encounters.state.table import Table
from rules.board.geometry import rounded
from rules.refusal import Refusal


@campaign_view("member", "POST")
def point(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Show a place to everyone at the table. With `gather`, the referee also brings their views to it.

    Only the place and the member's name are sent, whatever lies there.
    """
    board = laid_board(Table.of(member, encounter_id))
    points = parse_points(request.POST.get("at", ""))
    if len(points) != 1:
        raise Refusal("Point at one place.")
    gather = member.is_referee and bool(request.POST.get("gather"))
    detail: dict[str, object] = {"at": rounded(board.clamp(points[0])), "who": str(member), "gather": gather}
    send_signal(Signal(member.campaign_id, encounter_id, detail))
    return no_content()
