"""The table's page, and the stream that keeps it fresh."""

from functools import partial
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from campaigns.access import current_members
from campaigns.caching import Cache
from campaigns.live.views import open_stream
from campaigns.log.reading import entries_for, page_of
from campaigns.models import Member, Role
from campaigns.not_found import NotFound
from campaigns.web.access import access_viewer, campaign_view, viewer_query
from campaigns.web.fragments import Region
from encounters.access import access_encounter, standing_table
from encounters.board.showing import tools_for
from encounters.models import Encounter, State
from encounters.state.table import Table
from encounters.state.visits import missed_by, note_visit
from encounters.table.options import streamed_options
from encounters.table.panel.asking import ask_rules
from encounters.table.panel.parsing import PanelRequest
from encounters.table.panel.showing import show_panel
from encounters.table.panel.views import link_context
from encounters.table.panel_stream import StreamedPanel
from encounters.table.showing import regions, table_for


@campaign_view("member", "GET")
def between_fights(request: HttpRequest, member: Member) -> HttpResponse:
    """Go to the campaign's standing table."""
    return redirect(standing_table(member.campaign))


@campaign_view("member", "GET")
def table(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Draw the whole page. After this, its stream and its action panel each redraw their own parts."""
    viewer = access_viewer(request, member)
    encounter = access_encounter(viewer, encounter_id)
    if encounter.state == State.PREPARING:
        return redirect(encounter)
    missed = None
    if encounter.pace.by_post and viewer == member:
        missed = missed_by(member, encounter)
        note_visit(member, encounter)
    # The log is read first: whatever happens after it is sent again by the stream.
    log = page_of(viewer, entries_for(viewer).filter(place=encounter_id))
    cache = Cache()
    loaded = cache(("table", encounter_id), lambda: Table(encounter))
    players = current_members().filter(campaign=member.campaign, role=Role.PLAYER) if member.is_referee else []
    context = link_context(member, viewer, encounter_id) | {
        "title": encounter.name,
        "when_closed": _instead_of_table(member, encounter),
        "page": log,
        "missed": missed and missed.query,
        "place": encounter_id,
        "cursor": log.entries[-1].id if log.entries else "",
        "regions": regions(viewer, encounter_id, cache, query=viewer_query(member.pk, viewer.pk)),
        "panel": show_panel(viewer, loaded, ask_rules(viewer, loaded, PanelRequest())),
        "players": [(each.pk, str(each)) for each in players],
        "viewing_as": str(viewer) if viewer != member else "",
        "takes_maps": viewer.is_referee and encounter.under_way,
        "may_type": viewer.may_type_dice,
        "on_board": loaded.board.laid,
        "tools": tools_for(viewer),
    }
    return render(request, "encounters/table.html", context)


def _instead_of_table(member: Member, encounter: Encounter) -> str:
    """Return where an open table goes when its start is undone."""
    if encounter.adventure_id:
        return reverse("adventure-table", args=[member.campaign_id, encounter.adventure_id])
    if member.is_referee:
        return reverse("prepare", args=[member.campaign_id, encounter.pk])
    return reverse("home", args=[member.campaign_id])


@campaign_view("member", "GET")
def stream(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Open the page's stream of new entries, changed regions and fresh panels."""
    viewer = access_viewer(request, member)
    if access_encounter(viewer, encounter_id).state == State.PREPARING:
        raise NotFound
    query = viewer_query(member.pk, viewer.pk)
    links = link_context(member, viewer, encounter_id)
    streamed = StreamedPanel(encounter_id, links)

    def regions_once_started(who: Member, cache: Cache) -> dict[str, str | Region]:
        if table_for(who, encounter_id, cache).encounter.state == State.PREPARING:
            raise NotFound
        return regions(who, encounter_id, cache, query=query)

    options = partial(streamed_options, encounter_id)
    return open_stream(request, member, viewer, regions_once_started, encounter_id, streamed, options=options)
