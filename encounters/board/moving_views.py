"""Moving on the board: a drag's measurement, the move itself, and doors."""

from http import HTTPStatus
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import trigger_client_event

from campaigns.models import Member
from campaigns.web.access import access_viewer, campaign_view
from campaigns.web.responses import no_content, request_key
from encounters.access import access_encounter
from encounters.board import doors, dragging, moving
from encounters.board.dragging import Drag, Plan
from encounters.board.drawing import svg_point
from encounters.board.forms import parse_drag
from encounters.play.offers import not_by_all
from encounters.state.table import Table


@campaign_view("member", "GET", "POST")
def move(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Measure a drag on a GET. On a POST make the move, and offer whatever would take the figure further."""
    viewer = member if request.method == "POST" else access_viewer(request, member)
    encounter = access_encounter(viewer, encounter_id)
    if request.method != "POST":
        return _measurement(viewer, Table(encounter), parse_drag(request.GET))
    drag = parse_drag(request.POST)
    try:
        moved = moving.move(member, request_key(request), encounter_id, drag)
    except moving.MoveRefused as refusal:
        return _offer(request, member, encounter_id, drag, refusal.plan, HTTPStatus.CONFLICT)
    response = _offer(request, member, encounter_id, drag, moved.next, HTTPStatus.OK) if moved.next else no_content()
    if notice := " ".join(filter(None, [moved.notice, not_by_all(moved.stayed) if moved.stayed else ""])):
        trigger_client_event(response, "notice", {"text": notice})
    return response


def _offer(
    request: HttpRequest, member: Member, encounter_id: UUID, drag: Drag, rest: Plan, status: int
) -> HttpResponse:
    """Say why the figure goes no further, with a button for each way in which it could."""
    fields = {name: request.POST.get(name, "") for name in ("figure", "move", "group")}
    context = {
        "why_not": "That is as far as it goes at this pace."
        if status == HTTPStatus.OK and rest.further
        else rest.why_not,
        "ways": [(each.key, each.label) for each in rest.further],
        "place": dragging.PLACE if member.is_referee else "",
        "fields": fields | {"start": svg_point(rest.path[0])},
        "to": svg_point(rest.goal if rest.touching and not drag.group else drag.to),
        "door": reverse("door", args=[member.campaign_id, encounter_id, rest.door]) if rest.door else "",
    }
    return render(request, "encounters/board/offer.html", context, status=status)


def _measurement(viewer: Member, table: Table, drag: Drag) -> JsonResponse:
    """Say how a drag would go: all the way, only so far or only in another way, or not at all."""
    planned = dragging.plan(viewer, table, drag)
    if planned.further:
        tone, note = "warn", planned.further[0].label
    elif planned.why_not:
        tone, note = "bad", planned.why_not
    elif planned.rest or planned.note:
        tone, note = "warn", "As far as it can go" if planned.rest else planned.note
    else:
        tone, note = "good", ""
    others = [each for each in dragging.plans_of_followers(viewer, table, drag, planned) if not each.why_not]
    return JsonResponse(
        {
            "to": planned.path[-1],
            "path": planned.path,
            "rest": planned.rest,
            "measure": planned.measure,
            "tone": tone,
            "note": note,
            "ways": [{"key": each.key, "label": each.label} for each in planned.further],
            "others": [{"id": each.figure, "to": each.path[-1], "path": each.path} for each in others],
        }
    )


@campaign_view("member", "POST")
def door(request: HttpRequest, member: Member, encounter_id: UUID, feature_id: UUID) -> HttpResponse:
    """Open or shut a door with one of the member's figures."""
    opening, who = request.POST.get("do") != "shut", request.POST.get("figure", "")
    doors.work(member, request_key(request), encounter_id, feature_id, opening=opening, who=who)
    return no_content()
