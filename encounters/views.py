"""The list of encounters, and the steps in one's life."""

from operator import itemgetter
from typing import Any
from uuid import UUID

from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from campaigns.access import require_referee
from campaigns.models import Member
from campaigns.not_found import NotFound
from campaigns.web.access import campaign_view
from campaigns.web.responses import form_page, no_content, post_data, request_key
from encounters import services
from encounters.access import deleted_encounters, encounters_for, state_of
from encounters.adventures import services as adventures
from encounters.models import Adventure, Encounter, State
from encounters.prepare.forms import NewEncounterForm


def show_encounters(viewer: Member, *states: State) -> list[dict[str, Any]]:
    """Return the viewer's encounters and adventures in these states, newest first, as a list shows them."""
    lone = encounters_for(viewer).filter(state__in=states, adventure=None)
    tiles = [(each.created_at, _encounter_tile(viewer, each)) for each in lone]
    boards = Encounter.objects.exclude(state=State.DELETED).only("state", "adventure")
    for adventure in viewer.campaign.adventures.filter(deleted=False).prefetch_related(Prefetch("boards", boards)):
        state = state_of(adventure.boards.all())
        if state in states and (viewer.is_referee or state != State.PREPARING):
            tiles.append((adventure.created_at, _adventure_tile(viewer, adventure, state)))
    return [tile for _, tile in sorted(tiles, key=itemgetter(0), reverse=True)]


def _encounter_tile(viewer: Member, encounter: Encounter) -> dict[str, Any]:
    label = str(State(encounter.state).label)
    if encounter.state != State.PREPARING:
        label += f" · {viewer.campaign.ruleset.words.turn} {encounter.move}"
    return {"name": encounter.name, "url": encounter.get_absolute_url(), "state": encounter.state, "label": label}


def _adventure_tile(viewer: Member, adventure: Adventure, state: State) -> dict[str, Any]:
    route = "adventure" if viewer.is_referee and state != State.RUNNING else "adventure-table"
    url = reverse(route, args=[viewer.campaign_id, adventure.pk])
    label = f"{state.label} · adventure{' · no referee' if adventure.unrefereed else ''}"
    return {"name": adventure.name, "url": url, "state": state, "label": label, "adventure_id": adventure.pk}


@campaign_view("member", "GET", "POST")
def encounters(request: HttpRequest, member: Member) -> HttpResponse:
    """List the encounters, and let a referee create one or an adventure."""
    if request.method == "POST":
        require_referee(member)
    form = NewEncounterForm(member, post_data(request)) if member.is_referee else None
    if form and form.is_valid():
        party = form.cleaned_data["party"]
        name = form.cleaned_data["name"]
        create = adventures.create if "adventure" in request.POST else services.create
        return redirect(create(member, request_key(request), name, UUID(party) if party else None))
    groups = {
        "Under way": show_encounters(member, State.RUNNING, State.PAUSED),
        "In preparation": show_encounters(member, State.PREPARING),
        "Finished": show_encounters(member, State.FINISHED),
    }
    context = {
        "form": form,
        "groups": {title: found for title, found in groups.items() if found},
        "deleted": deleted_encounters(member).filter(adventure=None).order_by("-created_at").values("id", "name"),
        "deleted_adventures": member.campaign.adventures.filter(deleted=True).reverse() if member.is_referee else [],
    }
    return form_page(request, "encounters/encounters.html", context)


@campaign_view("referee", "POST")
def take_step(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Start, pause, resume, finish, copy, delete or bring back an encounter."""
    key, step = request_key(request), request.POST.get("step")
    match step:
        case "pause" | "resume":
            services.pause(member, key, encounter_id, paused=step == "pause")
            return no_content()
        case "finish":
            services.finish(member, key, encounter_id)
            return no_content()
        case "start":
            services.start(member, key, encounter_id)
            return redirect("table", member.campaign_id, encounter_id)
        case "copy":
            return redirect(services.copy(member, key, encounter_id))
        case "delete":
            services.delete(member, key, encounter_id)
            if adventure := member.campaign.adventures.filter(boards=encounter_id).first():
                return redirect(adventure)
            return redirect("encounters", member.campaign_id)
        case "bring-back":
            services.bring_back(member, key, encounter_id)
            return redirect("prepare", member.campaign_id, encounter_id)
    raise NotFound
