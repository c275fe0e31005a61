"""The views behind the table's buttons, outside the action panel. What they do comes back through the stream."""

import re
from http import HTTPStatus
from typing import Any, cast
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.models import Member
from campaigns.not_found import NotFound
from campaigns.web.access import access_viewer, campaign_view
from campaigns.web.inputs import NumberField, int_or_none
from campaigns.web.responses import attempt, no_content, request_key
from encounters.play import figures, services
from encounters.play.offers import selected, split_ids
from encounters.play.real_dice import Answer
from encounters.state.arrangement import MAX_FIGURES
from encounters.state.table import Table
from encounters.table.outlook import due_outlook
from encounters.table.panel.showing import STEPS, steps_for

MAX_INDEX = 999_999


class FacesField(NumberField):
    """One face, or several between spaces or commas."""

    def clean(self, value: Any) -> list[int]:
        clean_one = super().clean
        texts = re.findall(r"[^\s,;]+", value or "")[:MAX_FIGURES]
        return [clean_one(text) for text in texts or [""]]  # a blank gets the error for a missing number


class DieForm(forms.Form):
    face = FacesField(low=-999, high=9999, error_messages={"required": "Type the number that the die shows."})


@campaign_view("member", "POST")
def settle(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Settle one item that is due, or with `all` every routine one."""
    data, key, typed = request.POST, request_key(request), "real_dice" in request.POST
    if "all" in data:
        services.settle_all(member, key, encounter_id, str(data["all"]), typed=typed)
    else:
        due, choice = data.get("due", ""), parse_index(data.get("choice"))
        services.settle(member, key, encounter_id, int_or_none(data.get("move")), due, choice, typed=typed)
    return no_content()


@campaign_view("referee", "POST")
def change_selected(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Hide, show, turn over or remove whichever of the selected figures that applies to."""
    step = request.POST.get("step", "")
    if step not in STEPS:
        raise NotFound

    def choose_figures(table: Table) -> list[str]:
        named = selected(member, table, split_ids(request.POST.get("actor", "")))
        return [each for each in named if step in steps_for(member, table, each)]

    figures.change_figures(member, request_key(request), encounter_id, choose_figures, cast(figures.Step, step))
    return no_content()


@campaign_view("member", "GET")
def due_odds(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Show the odds of a due item's first choice in a dialog."""
    viewer = access_viewer(request, member)
    table = Table.of(viewer, encounter_id)
    due, outlook = due_outlook(viewer, table, request.GET.get("due", ""))
    context = {"text": due.text, "outlook": outlook}
    return render(request, "encounters/table/due_odds.html", context)


@campaign_view("member", "POST")
def give_die(request: HttpRequest, member: Member, encounter_id: UUID, throw_id: UUID) -> HttpResponse:
    """Answer a throw that waits for real dice, with a button or with typed faces."""
    key, step, answer = request_key(request), request.POST.get("step", ""), request.POST.get("answer")
    if answer in ("one", "rest", "reapply", "cancel"):
        services.give_die(member, key, encounter_id, throw_id, step, cast(Answer, answer))
        return no_content()
    form = DieForm({"face": answer or request.POST.get("face")})
    if attempt(form, lambda: services.give_die(member, key, encounter_id, throw_id, step, form.cleaned_data["face"])):
        return no_content()
    return render(request, "forms/errors.html", {"form": form}, status=HTTPStatus.UNPROCESSABLE_ENTITY)


def parse_index(text: str | None) -> int:
    """Return a position in a list, as a page sends it. Anything else is not found."""
    index = int_or_none(text)
    if index is None or index > MAX_INDEX:
        raise NotFound
    return index
