"""The referee's page for an encounter's sides, figures and notes, before the start and during play."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, cast, get_args
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaigns.models import Member
from campaigns.not_found import NotFound
from campaigns.web.access import campaign_view
from campaigns.web.questions import Questions
from campaigns.web.responses import attempt, form_page, no_content, post_data, request_key
from characters.goods.kits import is_dead
from encounters import services
from encounters.models import Figure, Presence, Side, State
from encounters.play import figures
from encounters.play.roster import show_orders
from encounters.play.starting import has_party
from encounters.prepare.forms import AddFiguresForm, details_form, figure_form, side_form, who_choices
from encounters.state.table import Table


@campaign_view("referee", "GET", "POST")
def prepare(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Show the page. A POST saves the encounter's name, notes and open table."""
    table = Table.of_fight(member, encounter_id)
    form = details_form(table.encounter, post_data(request))
    form.point_out_clashes()
    if attempt(form, lambda: services.edit(member, request_key(request), encounter_id, form.changed_values())):
        return _back_to_page(member, encounter_id)
    return _page(request, member, table, details=form)


@campaign_view("referee", "POST")
def add_figures(request: HttpRequest, member: Member, encounter_id: UUID, side_id: UUID) -> HttpResponse:
    table = Table.of_fight(member, encounter_id)
    form = AddFiguresForm(
        who_choices(member, keep=request.POST.get("who", "")), _side_or_not_found(table, side_id), request.POST
    )
    if attempt(
        form, lambda: figures.add_figures(member, request_key(request), encounter_id, side_id, **form.cleaned_data)
    ):
        return _back_to_page(member, encounter_id)
    return _page(request, member, table, adding={side_id: form})


@campaign_view("referee", "GET", "POST")
def side(request: HttpRequest, member: Member, encounter_id: UUID, side_id: UUID | None = None) -> HttpResponse:
    """Show or save a side's form. A posted `step` adds a side, removes one, or changes all of its figures."""
    key = request_key(request)
    if side_id and request.POST.get("step") == "remove_side":
        figures.remove_side(member, key, encounter_id, side_id)
        return no_content()
    if not side_id and "step" in request.POST:
        figures.save_side(member, key, encounter_id, None, {})
        return no_content()
    if side_id and "step" in request.POST:
        figures.change_side_figures(member, key, encounter_id, side_id, _posted_step(request))
        return no_content()
    table = Table.of_fight(member, encounter_id)
    row = _side_or_not_found(table, side_id) if side_id else None
    form = side_form(table, row, post_data(request))
    title = row.name if row else "A new side"
    return _small_form(
        request,
        table,
        title,
        form,
        lambda: figures.save_side(member, key, encounter_id, side_id, form.changed_values()),
    )


@campaign_view("referee", "GET", "POST")
def figure(request: HttpRequest, member: Member, encounter_id: UUID, figure_id: UUID) -> HttpResponse:
    """Show or save a figure's form. A posted `step` makes one change, such as hiding it."""
    key = request_key(request)
    if "step" in request.POST:
        figures.change_figure(member, key, encounter_id, figure_id, _posted_step(request))
        return no_content()
    table = Table.of_fight(member, encounter_id)
    if (row := table.figures.get(str(figure_id))) is None:
        raise NotFound
    form = figure_form(table, row, post_data(request))
    return _small_form(
        request,
        table,
        table.name(row),
        form,
        lambda: figures.edit_figure(member, key, encounter_id, figure_id, form.changed_values()),
    )


def _small_form(
    request: HttpRequest, table: Table, title: str, form: Questions, save: Callable[[], object]
) -> HttpResponse:
    """Save a valid form and go back, or show the form on a page of its own."""
    form.point_out_clashes()
    if attempt(form, save):
        return redirect("prepare", table.campaign.pk, table.encounter.pk)
    context = {"title": title, "form": form, "encounter_id": table.encounter.pk, "encounter_name": table.encounter.name}
    return form_page(request, "encounters/small_form.html", context)


def _page(
    request: HttpRequest,
    member: Member,
    table: Table,
    details: Questions | None = None,
    adding: Mapping[UUID, AddFiguresForm] | None = None,
) -> HttpResponse:
    """Render the page. `details` and `adding`, which is by side, are forms that were sent and refused."""
    encounter, choices = table.encounter, who_choices(member)
    taking_part, latecomers = table.figures, _latecomers(table)
    listed = [row for figure_id, row in table.rows.items() if figure_id in taking_part or row.presence == Presence.LEFT]
    sides = [
        {
            "id": side.pk,
            "name": side.name,
            "neutral": side.neutral,
            "allies": [table.sides[ally].name for ally in table.scene.sides[side_id].allies],
            "figures": [_show_figure(table, row) for row in listed if row.side_id == side.pk],
            "latecomers": latecomers.get(side.pk, []),
            "form": (adding or {}).get(side.pk) or AddFiguresForm(choices, side),
        }
        for side_id, side in table.sides.items()
    ]
    context = {
        "encounter_id": encounter.pk,
        "name": encounter.name,
        "state": encounter.state,
        "state_label": State(encounter.state).label,
        "adventure": encounter.adventure,
        "may_start": not encounter.adventure or has_party(table),
        "sides": sides,
        "takes_orders": table.ruleset.autopilot is not None,
        "on_board": table.board.laid,
        "details": details or details_form(encounter),
    }
    return form_page(request, "encounters/prepare.html", context)


def _latecomers(table: Table) -> dict[UUID, list[tuple[UUID, str]]]:
    """Return those who have joined a party since it was put in the encounter, by the side that most of it is on."""
    if table.encounter.state != State.PREPARING:
        return {}
    places = Counter((row.character.party_id, row.side_id) for row in table.figures.values() if row.character.party_id)
    # By party. The commonest side comes last, and so is the one that is kept.
    sides: dict[UUID | None, UUID] = dict(place for place, _ in reversed(places.most_common()))
    found: dict[UUID, list[tuple[UUID, str]]] = {}
    for character in table.campaign.characters.filter(party__in=sides, archived=False).exclude(pk__in=table.rows):
        if not is_dead(table.campaign, character):
            found.setdefault(sides[character.party_id], []).append((character.pk, character.name))
    return found


def _show_figure(table: Table, row: Figure) -> dict[str, Any]:
    character, figure_id = row.character, str(row.character_id)
    face = table.ruleset.cards.face(character.read_card(table.campaign), table.campaign.rules)
    return {
        "id": figure_id,
        "name": table.shown_name(row),
        "url": character.pattern.get_absolute_url(),
        "about": face.rows[0],
        "hidden": table.is_concealed(row),
        "revealed": row.revealed,
        "is_public": character.is_public,
        "leader": table.scene.sides[str(row.side_id)].leader == figure_id,
        "orders": show_orders(table, figure_id).summary if figure_id in table.scene.figures else "",
        "left": row.presence == Presence.LEFT,
    }


def _side_or_not_found(table: Table, side_id: UUID) -> Side:
    if str(side_id) not in table.sides:
        raise NotFound
    return table.sides[str(side_id)]


def _posted_step(request: HttpRequest) -> figures.Step:
    if request.POST["step"] not in get_args(figures.Step):
        raise NotFound
    return cast(figures.Step, request.POST["step"])


def _back_to_page(member: Member, encounter_id: UUID) -> HttpResponse:
    return redirect("prepare", member.campaign_id, encounter_id)
