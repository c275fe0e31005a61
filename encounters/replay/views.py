"""The replay: one step for each entry that the viewer could read."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from msgspec.structs import replace

from campaigns.log.imported import catching_bad_import
from campaigns.log.reading import show_all
from campaigns.models import Member
from campaigns.web.access import access_viewer, campaign_view, viewer_query
from encounters.access import access_encounter
from encounters.board.showing import board_regions
from encounters.models import State
from encounters.play.roster import show_sides, show_timeline
from encounters.state.history import EARLIER_ENTRIES, replay_steps, step_asked, table_after
from encounters.state.table import Table


@campaign_view("member", "GET")
def replay(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Show the table as it stood after one step of a finished encounter."""
    viewer = access_viewer(request, member)
    encounter = access_encounter(viewer, encounter_id)
    if encounter.state != State.FINISHED:
        return redirect(encounter)
    steps = replay_steps(viewer, encounter)
    last = steps.count()
    step = step_asked(request.GET.get("step", "1"), last)
    entries = list(steps[max(step - 1 - EARLIER_ENTRIES, 0) : step])
    with catching_bad_import(member.campaign_id, entries[-1].uuid):
        table = table_after(encounter, entries[-1])
        query = viewer_query(member.pk, viewer.pk)
        context = {
            "campaign_id": member.campaign_id,
            "encounter_id": encounter_id,
            "title": encounter.name,
            "query": query,
            "viewing_as": str(viewer) if query else "",
            "step": step,
            "last": last,
            "move": entries[-1].move or table.encounter.move,
            "entries": [replace(each, can_undo=False, can_overrule=False) for each in show_all(viewer, entries)],
            "sides": list(show_sides(viewer, table)),
            "timeline": show_timeline(viewer, table),
            "words": table.ruleset.words,
            "regions": board_regions(
                viewer, table, query=f"{query}&after={entries[-1].uuid}", still=True, today=Table(encounter)
            ),
        }
        return render(request, "encounters/replay.html", context)
