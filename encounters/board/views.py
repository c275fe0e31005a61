"""What every member uses of a board: portraits, and the screen that the whole table watches."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse

from campaigns.access import any_player, require_referee
from campaigns.caching import Cache
from campaigns.live.views import open_stream
from campaigns.log.reading import entries_for, page_of, reader_of
from campaigns.models import Member
from campaigns.not_found import NotFound, get_or_not_found, uuid_or_not_found
from campaigns.pictures.responses import serve_picture
from campaigns.web.access import access_viewer, campaign_view
from campaigns.web.fragments import Region
from encounters.access import access_encounter
from encounters.board.showing import board_regions
from encounters.models import Encounter, State
from encounters.play.roster import show_sides, show_timeline
from encounters.state.history import replay_steps, table_after
from encounters.state.places import party_figures
from encounters.state.table import Table
from encounters.state.whereabouts import parties_elsewhere, parties_in
from rules.engine.secrecy import sees

SHARED_SCREEN_ENTRIES = 5


def viewer_and_table(request: HttpRequest, member: Member, encounter_id: UUID) -> tuple[Member, Table]:
    """Return whose view a picture is for, and the table: as it is now, or `after` a step of the replay."""
    if side := request.GET.get("side"):
        return any_player(member), _table_as_side(member, access_encounter(member, encounter_id), side)
    viewer = any_player(member) if "shared" in request.GET else access_viewer(request, member)
    encounter = access_encounter(viewer, encounter_id)
    if "after" not in request.GET:
        return viewer, Table(encounter)
    step = get_or_not_found(replay_steps(viewer, encounter), uuid=uuid_or_not_found(request.GET["after"]))
    return viewer, table_after(encounter, step)


@campaign_view("member", "GET")
def portrait(request: HttpRequest, member: Member, encounter_id: UUID, figure_id: UUID) -> HttpResponse:
    """Serve the portrait of a figure that the viewer can see."""
    viewer, table = viewer_and_table(request, member, encounter_id)
    seen = str(figure_id) in table.figures and sees(reader_of(viewer), table.cast(), str(figure_id))
    if not seen or not (picture_id := table.portrait_of(str(figure_id))):
        raise NotFound
    return serve_picture(member.campaign, picture_id)


@campaign_view("member", "GET")
def shared_screen(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Show the board and the latest entries as any player may see them, for a screen that all can watch.

    With `?side=`, it shows the referee what that side sees.
    """
    side = request.GET.get("side", "")
    regions = _shared_regions(member, access_encounter(member, encounter_id), Cache(), side)
    context = {"campaign_id": member.campaign_id, "encounter_id": encounter_id, "side": side, "regions": regions}
    return render(request, "encounters/board/screen.html", context)


@campaign_view("member", "GET")
def shared_stream(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    access_encounter(member, encounter_id)
    side = request.GET.get("side", "")
    return open_stream(
        request,
        member,
        member,
        lambda who, cache: _shared_regions(who, access_encounter(who, encounter_id), cache, side),
        signals_of=encounter_id,
    )


def _shared_regions(member: Member, encounter: Encounter, cache: Cache, side: str) -> dict[str, str | Region]:
    if side:
        return _regions_as_side(any_player(member), _table_as_side(member, encounter, side))
    if encounter.state == State.PREPARING:
        parties = parties_in(member.campaign, encounter.adventure_id) if encounter.adventure_id else []
        follow = reverse("shared-screen", args=[member.campaign_id, parties[0].board_id]) if parties else ""
        return {"board": "", "news": render_to_string("encounters/board/news.html", {"follow": follow})}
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
    if (elsewhere := parties_elsewhere(table)) and not party_figures(table):
        context["follow"] = reverse("shared-screen", args=[member.campaign_id, elsewhere[0].board_id])
    return {
        **board_regions(viewer, table, query="shared", still=True),
        "news": render_to_string("encounters/board/news.html", context),
    }


def _table_as_side(member: Member, encounter: Encounter, side: str) -> Table:
    """Return the table as one of its sides sees it, to a referee only."""
    require_referee(member)
    table = Table(encounter, as_side=side)
    if side not in table.sides:
        raise NotFound
    return table


def _regions_as_side(viewer: Member, table: Table) -> dict[str, str | Region]:
    context = {
        "name": f"Seen by {table.sides[table.as_side]}",
        "move": table.encounter.move,
        "turn": table.ruleset.words.turn,
        "sides": list(show_sides(viewer, table)),
        "words": table.ruleset.words,
    }
    return {
        **board_regions(viewer, table, query=f"side={table.as_side}", still=True),
        "news": render_to_string("encounters/board/news.html", context),
    }
