"""The referee's pages for playtesting an adventure."""

from contextlib import suppress
from typing import Any
from uuid import UUID

import msgspec
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from campaigns.models import Member
from campaigns.not_found import NotFound, get_or_not_found
from campaigns.web.access import campaign_view
from campaigns.web.responses import attempt, form_page, post_data, request_key
from encounters.access import access_adventure
from encounters.models import Adventure, Place
from encounters.playtest import services, showing
from encounters.playtest.forms import PlaytestForm
from encounters.playtest.job import Asked, Kept
from encounters.playtest.staging import places_in, prepared_of
from encounters.rehearsal import on_board
from encounters.rehearsal.models import Rehearsal
from encounters.rehearsal.progress import show_queue
from encounters.rehearsal.staging import digest_of
from encounters.rehearsal.views import progress_or_none
from encounters.state.history import step_asked
from rules.refusal import Refusal

RUNS = {"typical": "A typical run", "worst": "The party's worst run"}


@campaign_view("referee", "GET", "POST")
def playtest(request: HttpRequest, member: Member, adventure_id: UUID) -> HttpResponse:
    """Show the page. A POST starts a playtest from its form."""
    adventure, ruleset = access_adventure(member, adventure_id), member.campaign.ruleset
    places = places_in(adventure)
    rows, context = show_queue(member.campaign, services.playtests_of(adventure))
    form = PlaytestForm(places, msgspec.convert(rows[-1].asked, Asked) if rows else None, post_data(request))
    if attempt(form, lambda: services.playtest(member, request_key(request), adventure, **form.cleaned_data)):
        return redirect("playtest", member.campaign_id, adventure_id)
    context |= {
        "campaign_id": member.campaign_id,
        "adventure_id": adventure_id,
        "name": adventure.name,
        "why_not": services.why_not(adventure),
        "form": form,
        "places": [(each.encounter.name, form.labels[str(each.pk)], each.title) for each in places],
        "habits": ruleset.tactics.habits,
        "findings": None,
    }
    if done := [each for each in rows if each.state == Rehearsal.State.DONE]:
        is_stale = not context["why_not"] and done[-1].digest != _digest(adventure, places)
        context["findings"] = showing.show_findings(done[-1], ruleset) | {"stale": is_stale}
    return form_page(request, "encounters/playtest/page.html", context)


def _digest(adventure: Adventure, places: list[Place]) -> str:
    with suppress(Refusal):  # the party has been taken out of it
        return digest_of(prepared_of(adventure, places))
    return ""


@campaign_view("referee", "GET", "POST")
def progress(request: HttpRequest, member: Member, adventure_id: UUID) -> HttpResponse:
    """Show the progress of the campaign's active job, which a POST cancels. Once that is over, show the page."""
    access_adventure(member, adventure_id)
    return progress_or_none(request, member) or redirect("playtest", member.campaign_id, adventure_id)


@campaign_view("referee", "GET")
def watch(request: HttpRequest, member: Member, adventure_id: UUID, rehearsal_id: UUID, which: str) -> HttpResponse:
    """Show one step of a playtest's typical or worst run."""
    row = _finished(member, adventure_id, rehearsal_id)
    if which not in RUNS:
        raise NotFound
    findings, run = showing.findings_of(row), msgspec.json.decode(row.runs, type=Kept).runs[which]
    step = step_asked(request.GET.get("step", "1"), len(run.frames))
    context = on_board.show_step(member, row, run, step, findings.names, findings.report.harms)
    return render(request, "encounters/rehearsal/watch.html", context | _heading(member, adventure_id, RUNS[which]))


@campaign_view("referee", "GET")
def heat(
    request: HttpRequest, member: Member, adventure_id: UUID, rehearsal_id: UUID, encounter_id: UUID
) -> HttpResponse:
    """Show on one board where the party was hurt."""
    row, key = _finished(member, adventure_id, rehearsal_id), str(encounter_id)
    board = msgspec.json.decode(row.runs, type=Kept).boards.get(key)
    if board is None:
        raise NotFound
    report, scene = showing.findings_of(row).report, board.snapshot.scene()
    shown = on_board.show_heat(member, row, key, scene, board.party_side, report.heat[key], report.runs)
    for spot in shown["spots"]:
        middle = spot["x"] + 0.5, spot["y"] + 0.5
        spot["place"] = next((each.name for each in board.sites.values() if each.holds(middle)), "")
    return render(request, "encounters/rehearsal/heat.html", shown | _heading(member, adventure_id, board.name))


def _finished(member: Member, adventure_id: UUID, rehearsal_id: UUID) -> Rehearsal:
    rows = services.playtests_of(access_adventure(member, adventure_id))
    return get_or_not_found(rows, pk=rehearsal_id, state=Rehearsal.State.DONE)


def _heading(member: Member, adventure_id: UUID, title: str) -> dict[str, Any]:
    back = reverse("playtest", args=[member.campaign_id, adventure_id])
    return {"title": title, "tag": "playtest", "played": "runs", "back": back}
