"""The referee's page for rehearsing an encounter."""

from typing import Any
from uuid import UUID

import msgspec
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from campaigns.models import Member
from campaigns.not_found import NotFound, get_or_not_found
from campaigns.web.access import campaign_view
from campaigns.web.responses import attempt, form_page, no_content, post_data, request_key
from encounters.access import access_encounter
from encounters.models import State
from encounters.rehearsal import on_board, queue, services, showing
from encounters.rehearsal.forms import BalanceForm, RehearseForm
from encounters.rehearsal.job import Asked, Run
from encounters.rehearsal.models import Rehearsal
from encounters.rehearsal.progress import show_progress, show_queue
from encounters.rehearsal.reels import scene_at
from encounters.rehearsal.staging import digest_of, snapshot_of
from encounters.state.history import step_asked
from encounters.state.table import Table

RUNS = {"typical": "A typical fight", "worst": "The party's worst fight"}
ENTRIES_A_PAGE = 150


@campaign_view("referee", "GET", "POST")
def rehearsal(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Show the page. A POST starts a rehearsal from its form."""
    table = Table.of_fight(member, encounter_id)
    last = services.last_asked(table)
    form = RehearseForm(table, last, post_data(request))

    def rehearse() -> None:
        services.rehearse(member, request_key(request), table, **form.cleaned_data)

    return _back_to_page(table) if attempt(form, rehearse) else _page(request, table, rehearse=form)


@campaign_view("referee", "POST")
def start(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Rehearse with the last settings and open the page.

    Nothing is started if a rehearsal is under way, or the last one's results still hold.
    """
    table = Table.of_fight(member, encounter_id)
    rows, last = _rehearsals(table), services.last_asked(table)
    findings = _newest_done(rows, Rehearsal.Kind.FIGHTS)
    under_way = any(row.state == Rehearsal.State.ACTIVE for row in rows)
    if not under_way and (findings is None or findings.digest != digest_of(snapshot_of(table))):
        services.rehearse(
            member, request_key(request), table, last.party, services.distance_to_reuse(table, last), None
        )
    return _back_to_page(table)


@campaign_view("referee", "POST")
def balance(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    table = Table.of_fight(member, encounter_id)
    form = BalanceForm(table, services.last_asked(table).party, None, request.POST)
    if attempt(form, lambda: services.balance(member, request_key(request), table, **form.cleaned_data)):
        return _back_to_page(table)
    return _page(request, table, balance=form)


@campaign_view("referee", "GET", "POST")
def progress(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Show the progress of the campaign's active rehearsal, which a POST cancels.

    Once that is over, the page is drawn again.
    """
    access_encounter(member, encounter_id)
    return progress_or_none(request, member) or redirect("rehearsal", member.campaign_id, encounter_id)


def progress_or_none(request: HttpRequest, member: Member) -> HttpResponse | None:
    """Return the bar of the job that a request names, or None once that is over. A POST cancels it."""
    queue.fail_abandoned()
    row = queue.active().filter(campaign=member.campaign).first()
    if row and str(row.pk) == request.GET.get("of"):
        if request.method != "POST":
            context = {"progress": show_progress(row, is_elsewhere="named" in request.GET)}
            return render(request, "encounters/rehearsal/progress.html", context)
        services.cancel(member, row.pk)
    return None


@campaign_view("referee", "POST")
def use_number(
    request: HttpRequest, member: Member, encounter_id: UUID, rehearsal_id: UUID, number: int
) -> HttpResponse:
    services.use_number(member, request_key(request), encounter_id, rehearsal_id, number)
    return no_content()


@campaign_view("referee", "GET")
def run(request: HttpRequest, member: Member, encounter_id: UUID, rehearsal_id: UUID, which: str) -> HttpResponse:
    """Show the log of a rehearsal's typical or worst fight."""
    row = _finished(member, encounter_id, rehearsal_id)
    findings, played = showing.findings_of(row), _run_of(row, which)
    page = Paginator(played.log, ENTRIES_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "title": RUNS[which],
        "name": row.encounter.name,
        "campaign_id": member.campaign_id,
        "encounter_id": encounter_id,
        "number": played.number,
        "seed": row.asked["seed"],
        "ending": showing.describe_ending(played, findings, member.campaign.ruleset.tactics),
        "page": page,
        "entries": showing.show_beats(played, max(page.start_index() - 1, 0), page.end_index(), row, findings.names),
    }
    return render(request, "encounters/rehearsal/run.html", context)


@campaign_view("referee", "GET")
def watch(request: HttpRequest, member: Member, encounter_id: UUID, rehearsal_id: UUID, which: str) -> HttpResponse:
    """Show one step of a rehearsal's typical or worst fight on the board."""
    row = _finished(member, encounter_id, rehearsal_id)
    findings, played = showing.findings_of(row), _run_of(row, which)
    if not played.frames:
        raise NotFound
    step = step_asked(request.GET.get("step", "1"), len(played.frames))
    party = [each for each, side in findings.sides.items() if side == row.asked["party"]]
    context = on_board.show_step(member, row, played, step, findings.names, party) | _heading(row, RUNS[which])
    return render(request, "encounters/rehearsal/watch.html", context)


@campaign_view("referee", "GET")
def heat(request: HttpRequest, member: Member, encounter_id: UUID, rehearsal_id: UUID) -> HttpResponse:
    """Show on the board where the party was hurt."""
    row = _finished(member, encounter_id, rehearsal_id)
    findings = showing.findings_of(row)
    if findings.heat is None:
        raise NotFound
    board_id, scene = scene_at(_run_of(row, "typical").frames, 1)
    shown = on_board.show_heat(member, row, board_id, scene, row.asked["party"], findings.heat, findings.report.fights)
    return render(request, "encounters/rehearsal/heat.html", shown | _heading(row, row.encounter.name))


def _finished(member: Member, encounter_id: UUID, rehearsal_id: UUID) -> Rehearsal:
    rows = access_encounter(member, encounter_id).rehearsals
    return get_or_not_found(rows, pk=rehearsal_id, kind=Rehearsal.Kind.FIGHTS, state=Rehearsal.State.DONE)


def _run_of(row: Rehearsal, which: str) -> Run:
    if which not in RUNS:
        raise NotFound
    return msgspec.json.decode(msgspec.json.decode(row.runs, type=dict[str, msgspec.Raw])[which], type=Run)


def _heading(row: Rehearsal, title: str) -> dict[str, str]:
    back = reverse("rehearsal", args=[row.campaign_id, row.encounter_id])
    return {"title": title, "tag": "rehearsal", "played": "fights", "back": back}


def _page(request: HttpRequest, table: Table, **forms: Any) -> HttpResponse:
    """Render the page. `forms` are those that were sent and refused."""
    encounter, tactics = table.encounter, table.ruleset.tactics
    rows, in_line = show_queue(table.campaign, services.rehearsals_of(encounter))
    findings, curve = _newest_done(rows, Rehearsal.Kind.FIGHTS), _newest_done(rows, Rehearsal.Kind.BALANCE)
    last, digest = services.last_asked(table), digest_of(snapshot_of(table))
    balances = [msgspec.convert(row.asked, Asked) for row in rows if row.kind == Rehearsal.Kind.BALANCE]
    context: dict[str, Any] = {
        "campaign_id": table.campaign.pk,
        "encounter_id": encounter.pk,
        "name": encounter.name,
        "back": encounter.get_absolute_url(),
        "started": services.STARTED if encounter.state != State.PREPARING else "",
        "habits": tactics.habits,
        "turn": tactics.turn,
        "findings": None,
        "curve": None,
        "rehearse": RehearseForm(table, last),
        "balance": BalanceForm(table, last.party, balances[-1] if balances else None),
    }
    if findings:
        context["findings"] = showing.show_findings(findings, tactics) | {"stale": findings.digest != digest}
    if curve:
        context["curve"] = showing.show_curve(curve, table) | {"stale": curve.digest != digest}
    return form_page(request, "encounters/rehearsal/page.html", context | in_line | forms)


def _rehearsals(table: Table) -> list[Rehearsal]:
    queue.fail_abandoned()
    return list(services.rehearsals_of(table.encounter))


def _newest_done(rows: list[Rehearsal], kind: str) -> Rehearsal | None:
    return next((row for row in reversed(rows) if row.kind == kind and row.state == Rehearsal.State.DONE), None)


def _back_to_page(table: Table) -> HttpResponse:
    return redirect("rehearsal", table.campaign.pk, table.encounter.pk)
