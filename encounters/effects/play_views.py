"""The referee's buttons and dialogs for tables, triggers and flags in play."""

from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from uuid import UUID

import msgspec
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.log.reading import reader_of
from campaigns.log.story import Story
from campaigns.models import Entry, Member
from campaigns.web.access import campaign_view
from campaigns.web.responses import no_content, post_data, request_key
from encounters.effects import playing
from encounters.effects.showing import show_flags, show_prepared
from encounters.effects.throw_form import ThrowForm
from encounters.play import services
from encounters.play.orders import Order
from encounters.state.table import Table
from encounters.table.outlook import outlook_for
from rules.adventure.happening import Happen
from rules.engine.explain import Line
from rules.engine.secrecy import sentence
from rules.refusal import Refusal


class Unanswered(Refusal):
    """The form of a throw has errors, which it shows itself."""


@campaign_view("referee", "GET")
def at_hand(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Show a dialog of the tables that can be thrown on, and the flags."""
    table = Table.of(member, encounter_id)
    context = {"prepared": show_prepared(table), "flags": show_flags(table)}
    return render(request, "encounters/effects/at_hand.html", context)


@campaign_view("referee", "GET", "POST")
def throw(request: HttpRequest, member: Member, encounter_id: UUID, table_id: UUID) -> HttpResponse:
    return _dialog(request, member, encounter_id, partial(playing.table_command, table_id=table_id))


@campaign_view("referee", "GET", "POST")
def fire(request: HttpRequest, member: Member, encounter_id: UUID, trigger_id: UUID) -> HttpResponse:
    return _dialog(request, member, encounter_id, partial(playing.trigger_command, trigger_id=trigger_id))


@campaign_view("referee", "GET", "POST")
def fire_due(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    return _dialog(request, member, encounter_id, partial(playing.due_command, due_key=request.GET.get("due", "")))


def _dialog(
    request: HttpRequest, member: Member, encounter_id: UUID, command_at: Callable[[Table], Happen]
) -> HttpResponse:
    """Carry out a command if `do` is sent. Otherwise, or if its answers are wrong, show its questions and its odds."""

    def make_order(member: Member, table: Table) -> Order:
        form = ThrowForm(table, command_at(table), request.POST)
        if not form.is_valid():
            raise Unanswered("")
        return form.order(typed=request.POST["do"] == "type" or "real_dice" in request.POST)

    status = HTTPStatus.OK
    if "do" in request.POST:
        try:
            return _done(request, member, services.act(member, request_key(request), encounter_id, make_order))
        except Unanswered:
            status = HTTPStatus.UNPROCESSABLE_ENTITY
    table = services.table_in_play(member, encounter_id)
    command = command_at(table)
    form = ThrowForm(table, command, post_data(request))
    context = {
        "title": command.title or next(iter(command.setting.tables.values())).name,
        "verb": "Fire" if command.firing else "Throw",
        "form": form,
        "outlook": outlook_for(member, table, form.order().command) if form.is_valid() else None,
    }
    template = "throw_fields" if request.method == "POST" else "throw"
    return render(request, f"encounters/effects/{template}.html", context, status=status)


def _done(request: HttpRequest, member: Member, entries: list[Entry]) -> HttpResponse:
    """Answer a throw that was made. A page that has no log to show the result gets it as a message."""
    if "tell" in request.GET and not entries:
        messages.info(request, "The throw waits at the table for your dice.")
    elif "tell" in request.GET:
        story = msgspec.convert(entries[0].story, Story)
        lines = [each for each in story.lines if isinstance(each, Line) and not each.minor] or story.lines[:1]
        told = (sentence(each, story.cast, reader_of(member)) for each in lines if isinstance(each, Line))
        messages.info(request, ". ".join(told))
    return no_content()


@campaign_view("referee", "POST")
def flag(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Set the flag that `set` names, or clear the one that `clear` names, and draw the flags again."""
    name = request.POST.get("clear") or request.POST.get("set", "")
    playing.set_flag(member, request_key(request), encounter_id, name, on=not request.POST.get("clear"))
    context = {"flags": show_flags(Table.of(member, encounter_id)), "encounter_id": encounter_id}
    return render(request, "encounters/effects/flags.html", context)


@campaign_view("referee", "POST")
def arm(request: HttpRequest, member: Member, encounter_id: UUID, trigger_id: UUID) -> HttpResponse:
    playing.arm_again(member, request_key(request), encounter_id, trigger_id)
    return no_content()
