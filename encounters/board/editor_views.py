"""The referee's page for laying out a board, and the drawing that can also be done at the table."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from campaigns.access import require_referee
from campaigns.caching import Cache
from campaigns.jobs.views import takes_files
from campaigns.live.views import open_stream
from campaigns.models import Member
from campaigns.web.access import campaign_view
from campaigns.web.fragments import Region
from campaigns.web.inputs import int_or_none
from campaigns.web.responses import attempt, form_page, no_content, post_data, request_key
from encounters.board import laying, services, setting_out, things, undoing, walls
from encounters.board.emblems import outline, side_colours
from encounters.board.forms import BoardForm, feature_form, parse_points
from encounters.board.map_views import start_laying
from encounters.board.palette import ROOM
from encounters.board.showing import board_regions, tools_for
from encounters.models import Encounter, State
from encounters.state.table import Table
from rules.board import uvtt
from rules.board.state import TRAP, UNREVEALED_AREA


@takes_files(uvtt.MAX_BYTES)
@campaign_view("referee", "GET", "POST")
def board(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Show the editor. A POST lays or resizes the board, puts it away, or shows its map to the players."""
    table, key = Table.of_fight(member, encounter_id), request_key(request)
    if "put_away" in request.POST:
        services.put_away(member, key, encounter_id)
        return redirect("board", member.campaign_id, encounter_id)
    if "show_map" in request.POST:
        laying.show_map(member, key, encounter_id)
        return no_content()
    size = {"width": f"{table.board.width:g}", "height": f"{table.board.height:g}"}
    form = BoardForm(post_data(request), request.FILES or None, initial=size, has_map=bool(table.encounter.map_id))

    def lay() -> None:
        if form.cleaned_data["picture"]:
            width = None if "width" in form.untouched else form.cleaned_data["width"]
            start_laying(request, member, encounter_id, width, form.cleaned_data)
        else:
            del form.cleaned_data["picture"]
            laying.lay(member, key, encounter_id, **form.cleaned_data)

    if attempt(form, lay):
        return redirect("board", member.campaign_id, encounter_id)
    context = {
        "campaign_id": member.campaign_id,
        "encounter_id": encounter_id,
        "name": table.encounter.name,
        "back": _back_from(table.encounter),
        "preparing": table.encounter.state == State.PREPARING,
        "may_start": table.encounter.state == State.PREPARING and not table.encounter.adventure_id,
        "laid": table.board.laid,
        "form": form,
        "tools": tools_for(member),
        "regions": _regions(member, table),
    }
    return form_page(request, "encounters/board/editor.html", context)


def _back_from(encounter: Encounter) -> str:
    if encounter.adventure and encounter.state == State.PREPARING:
        return encounter.adventure.get_absolute_url()
    return encounter.get_absolute_url()


@campaign_view("referee", "GET")
def stream(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Keep the editor's board and list of sides up to date."""

    def regions(viewer: Member, cache: Cache) -> dict[str, str | Region]:
        require_referee(viewer)
        return _regions(viewer, Table.of_fight(viewer, encounter_id))

    return open_stream(request, member, member, regions)


def _regions(member: Member, table: Table) -> dict[str, str | Region]:
    numbers = side_colours(table)
    sides = []
    for side_id, side in table.sides.items():
        if count := len(table.scene.members(side_id)):
            number = numbers[side_id]
            sides.append({"id": side_id, "name": side.name, "count": count, "side": number, "outline": outline(number)})
    return {
        **board_regions(member, table),
        "sides": render_to_string("encounters/board/sides.html", {"sides": sides}),
    }


@campaign_view("referee", "POST")
def draw(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Add a feature such as a wall, or the walls of a room, from the points that the page sends."""
    Table.of_fight(member, encounter_id)  # so that a missing encounter is a 404, whatever was sent
    points = parse_points(request.POST.get("points", ""))
    if request.POST.get("form") == ROOM:
        walls.draw_room(member, request_key(request), encounter_id, points)
        return no_content()
    kind_key = request.POST.get("kind", "")
    services.draw(member, request_key(request), encounter_id, kind_key, points)
    return _offer_more(request, Table.of_fight(member, encounter_id), kind_key) if len(points) == 1 else no_content()


def _offer_more(request: HttpRequest, table: Table, kind_key: str) -> HttpResponse:
    """Offer to make the newest trap spring, or to fill the newest chest."""
    kind, drawn = services.kind_of(table, kind_key), table.board.of_kind(kind_key)
    if not (drawn and (kind.holds or kind.key == TRAP)):
        return no_content()
    context = {
        "campaign_id": table.campaign.pk,
        "encounter_id": table.encounter.pk,
        "feature_id": drawn[-1].id,
        "spring": None if kind.holds else things.new_trigger_link(table, kind, drawn[-1].id),
    }
    return render(request, "encounters/board/drawn.html", context)


@campaign_view("referee", "POST")
def close_gaps(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Close the `gap` in the walls that begins at a point, or every gap."""
    Table.of_fight(member, encounter_id)  # so that a missing encounter is a 404, whatever was sent
    near = parse_points(request.POST["gap"])[0] if "gap" in request.POST else None
    walls.close_gaps(member, request_key(request), encounter_id, near)
    return no_content()


@campaign_view("referee", "POST")
def set_out(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Put a figure, a side or every side on the board."""
    Table.of_fight(member, encounter_id)  # so that a missing encounter is a 404, whatever was sent
    if request.POST.get("who") == "sides":
        setting_out.set_sides_apart(member, request_key(request), encounter_id)
        return no_content()
    centre = parse_points(request.POST.get("points", ""))[0]
    setting_out.set_out(member, request_key(request), encounter_id, request.POST.get("who", ""), centre)
    return no_content()


@campaign_view("referee", "GET", "POST")
def feature(request: HttpRequest, member: Member, encounter_id: UUID, feature_id: UUID) -> HttpResponse:
    """Show a feature's dialog. A POST alters the feature, reshapes it or rubs it out."""
    key = request_key(request)
    if "rub_out" in request.POST:
        if (stretch := int_or_none(request.POST.get("stretch"))) is None:
            services.rub_out(member, key, encounter_id, feature_id)
        else:
            walls.rub_out_stretch(member, key, encounter_id, feature_id, stretch)
        return no_content()
    if "points" in request.POST:
        points, joined = parse_points(request.POST["points"]), bool(request.POST.get("joined"))
        services.reshape(member, key, encounter_id, feature_id, points, joined=joined)
        return no_content()
    table = Table.of_fight(member, encounter_id)
    drawn = services.feature_of(table, feature_id)
    kind = services.kind_of(table, drawn.kind)
    form = feature_form(member.campaign, kind, drawn, post_data(request))

    def save() -> None:
        answers = things.read_contents(member.campaign, form.changed_values())
        services.alter(member, key, encounter_id, feature_id, answers)

    if attempt(form, save):
        return no_content()
    context = {
        "title": drawn.name or kind.label,
        "form": form,
        "is_unrevealed_area": kind.key == UNREVEALED_AREA,
        "triggers": things.triggers_of(table, drawn.id),
        "new_trigger": things.new_trigger_link(table, kind, drawn.id),
    }
    return form_page(request, "encounters/board/feature.html", context)


@campaign_view("referee", "POST")
def turn_back(request: HttpRequest, member: Member, encounter_id: UUID, direction: undoing.Direction) -> HttpResponse:
    """Undo or redo the latest change to the board."""
    undoing.turn_back(member, request_key(request), encounter_id, direction)
    return no_content()
