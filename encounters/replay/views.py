"""The replay: one step for each entry that the viewer could read."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.log.imported import catching_bad_import
from campaigns.models import Member
from campaigns.web.access import access_viewer, campaign_view, viewer_query
from encounters.access import access_encounter
from encounters.models import State
from encounters.replay.showing import show_step
from encounters.state.history import EARLIER_ENTRIES, replay_steps, step_asked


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
        query = viewer_query(member.pk, viewer.pk)
        context = show_step(viewer, encounter, entries, query)
        context |= {"viewing_as": str(viewer) if query else "", "step": step, "last": last}
        return render(request, "encounters/replay.html", context)
