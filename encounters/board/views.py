"""What every member uses of a board: moving, the map, and the screen that the whole table watches."""

from http import HTTPStatus
from uuid import UUID

import msgspec
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django_htmx.http import trigger_client_event

from campaigns.access import any_player
from campaigns.caching import Cache
from campaigns.live.views import open_stream
from campaigns.log.reading import entries_for, page_of, reader_of
from campaigns.models import Member
from campaigns.not_found import NotFound, get_or_not_found, uuid_or_not_found
from campaigns.pictures.responses import serve_picture, serve_picture_from_task
from campaigns.web.access import access_viewer, campaign_view
from campaigns.web.fragments import Region
from campaigns.web.responses import no_content, request_key
from encounters.access import access_encounter
from encounters.board import doors, maps, moving
from encounters.board.drawing import svg_point
from encounters.board.forms import parse_drag
from encounters.board.jobs import mask_map
from encounters.board.showing import board_regions
from encounters.board.tokens import portrait_of
from encounters.models import Encounter, State
from encounters.play.offers import not_by_all
from encounters.play.roster import show_sides, show_timeline
from encounters.state.history import replay_steps, table_after
from encounters.state.table import Table
from rules.engine.secrecy import sees

SHARED_SCREEN_ENTRIES = 5


@campaign_view("member", "GET", "POST")
def move(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Measure a drag on a GET. On a POST make the move, or answer with the ways in which it could be made."""
    encounter = access_encounter(member, encounter_id)
    if request.method != "POST":
        return _measurement(moving.plan(member, Table(encounter), parse_drag(request.GET)))
    drag = parse_drag(request.POST)
    try:
        stayed = moving.move(member, request_key(request), encounter_id, drag)
    except moving.MoveRefused as refusal:
        door_id = refusal.plan.door
        context = {
            "why_not": refusal.message,
            "ways": [(each.key, each.label) for each in refusal.plan.ways],
            "place": moving.PLACE if member.is_referee else "",
            "fields": {name: request.POST.get(name, "") for name in ("figure", "start", "move", "group")},
            "to": svg_point(refusal.plan.to),
            "door": reverse("door", args=[member.campaign_id, encounter_id, door_id]) if door_id else "",
        }
        return render(request, "encounters/board/offer.html", context, status=HTTPStatus.CONFLICT)
    if stayed:
        return trigger_client_event(no_content(), "notice", {"text": not_by_all(stayed)})
    return no_content()


def _measurement(planned: moving.Plan) -> JsonResponse:
    """Say whether a drag is allowed as asked, only in another way, or not at all."""
    if not planned.why_not:
        tone, note = "good", ""
    elif planned.ways:
        tone, note = "warn", planned.ways[0].label
    else:
        tone, note = "bad", planned.why_not
    return JsonResponse({"to": planned.to, "measure": planned.measure, "tone": tone, "note": note})


@campaign_view("member", "POST")
def door(request: HttpRequest, member: Member, encounter_id: UUID, feature_id: UUID) -> HttpResponse:
    """Open or shut a door with one of the member's figures."""
    opening, who = request.POST.get("do") != "shut", request.POST.get("figure", "")
    doors.work(member, request_key(request), encounter_id, feature_id, opening=opening, who=who)
    return no_content()


def _viewer_and_table(request: HttpRequest, member: Member, encounter_id: UUID) -> tuple[Member, Table]:
    """Return whose view a picture is for, and the table: as it is now, or `after` a step of the replay."""
    viewer = any_player(member) if "shared" in request.GET else access_viewer(request, member)
    encounter = access_encounter(viewer, encounter_id)
    if "after" not in request.GET:
        return viewer, Table(encounter)
    step = get_or_not_found(replay_steps(viewer, encounter), uuid=uuid_or_not_found(request.GET["after"]))
    return viewer, table_after(encounter, step)


@campaign_view("member", "GET")
def map_picture(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponseBase:
    """Serve the map, with whatever the viewer may not see painted out."""
    viewer, table = _viewer_and_table(request, member, encounter_id)
    today = Table.of(viewer, encounter_id) if "after" in request.GET else None
    shown = maps.map_for(viewer, table, today)
    if shown is None or request.GET.get("v") != shown.version:
        raise NotFound
    if shown.masks:
        return serve_picture_from_task(mask_map, msgspec.to_builtins(shown))
    return serve_picture(member.campaign, shown.picture_id)


@campaign_view("member", "GET")
def portrait(request: HttpRequest, member: Member, encounter_id: UUID, figure_id: UUID) -> HttpResponse:
    """Serve the portrait of a figure that the viewer can see."""
    viewer, table = _viewer_and_table(request, member, encounter_id)
    seen = str(figure_id) in table.figures and sees(reader_of(viewer), table.cast(), str(figure_id))
    if not seen or not (picture_id := portrait_of(table, str(figure_id))):
        raise NotFound
    return serve_picture(member.campaign, picture_id)


@campaign_view("member", "GET")
def shared_screen(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Show the board and the latest entries as any player may see them, for a screen that all can watch."""
    regions = _shared_regions(member, access_encounter(member, encounter_id), Cache())
    context = {"campaign_id": member.campaign_id, "encounter_id": encounter_id, "regions": regions}
    return render(request, "encounters/board/screen.html", context)


@campaign_view("member", "GET")
def shared_stream(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    access_encounter(member, encounter_id)
    return open_stream(
        request,
        member,
        member,
        lambda who, cache: _shared_regions(who, access_encounter(who, encounter_id), cache),
        signals_of=encounter_id,
    )


def _shared_regions(member: Member, encounter: Encounter, cache: Cache) -> dict[str, str | Region]:
    if encounter.state == State.PREPARING:
        return {"board": "", "news": render_to_string("encounters/board/news.html")}
    viewer, table = any_player(member), cache(("table", encounter.pk), lambda: Table(encounter))
    context = {
        "name": encounter.name,
        "move": encounter.move,
        "turn": table.ruleset.words.turn,
        "sides": list(show_sides(viewer, table)),
        "timeline": show_timeline(viewer, table) if encounter.under_way else (),
        "words": table.ruleset.words,
        "entries": page_of(viewer, entries_for(viewer).filter(place=encounter.pk), size=SHARED_SCREEN_ENTRIES).entries,
    }
    return {
        **board_regions(viewer, table, query="shared", still=True),
        "news": render_to_string("encounters/board/news.html", context),
    }
