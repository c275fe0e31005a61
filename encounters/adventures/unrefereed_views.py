"""The views of play with no referee."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.models import Member
from campaigns.not_found import NotFound, uuid_or_not_found
from campaigns.web.access import campaign_view
from campaigns.web.inputs import int_or_none
from campaigns.web.responses import no_content, request_key
from encounters.access import access_adventure, boards_of, state_of
from encounters.adventures import unrefereed
from encounters.models import State
from encounters.play.taking_back import take_back
from encounters.state.table import Table


@campaign_view("referee", "GET", "POST")
def no_referee(request: HttpRequest, member: Member, adventure_id: UUID) -> HttpResponse:
    """Offer in a dialog to have an adventure run itself. A POST does that, or with `take_over` stops it."""
    if request.method == "POST":
        key, data = request_key(request), request.POST
        if "take_over" in data:
            unrefereed.take_over(member, key, adventure_id)
        else:
            unrefereed.hand_over(member, key, adventure_id, blind="blind" in data, group_may_undo="undo" in data)
        return redirect("adventure-table", member.campaign_id, adventure_id)
    adventure = access_adventure(member, adventure_id)
    boards = list(boards_of(adventure))
    context = {
        "name": adventure.name,
        "is_new": state_of(boards) == State.PREPARING,
        "group_may_undo": adventure.group_may_undo,
        "hindrances": unrefereed.hindrances(adventure, [Table(each) for each in boards]),
    }
    return render(request, "encounters/adventures/no_referee.html", context)


@campaign_view("member", "POST")
def take_step(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Carry out one of the buttons that players have when there is no referee."""
    key, data = request_key(request), request.POST
    move = int_or_none(data.get("move"))
    match data.get("step"):
        case "rest":
            unrefereed.rest(member, key, encounter_id, move, int_or_none(data.get("hour")))
        case "end":
            unrefereed.end(member, key, encounter_id, move)
        case "undo":
            take_back(member, key, encounter_id, uuid_or_not_found(data.get("last")))
        case _:
            raise NotFound
    return no_content()
