"""The referee's sheet of orders. It stands beside the board, or where there is none in a dialog."""

from collections.abc import Iterator, Sequence
from typing import Any, cast
from uuid import UUID

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django_htmx.http import trigger_client_event

from campaigns.models import Member
from campaigns.web.access import campaign_view
from campaigns.web.questions import Questions
from campaigns.web.responses import attempt, form_page, no_content, request_key
from characters.standing_orders import ESCORTING
from encounters.board.forms import parse_points
from encounters.foes import briefing
from encounters.play.offers import ID_SEPARATOR, names_of
from encounters.play.roster import show_orders
from encounters.state.table import Table
from rules.engine.briefs import DUTIES, MAX_SQUAD_NAME_LENGTH, NO_BRIEF, TEMPERS, Brief
from rules.engine.fields import Field, Option, Pick, Text, Toggle, Values, options
from rules.engine.scene import AnyFigure
from rules.tactics.wording import limit_questions

NO_ORDERS = "none"
MAX_LISTED = 4  # different orders among the chosen figures
# For each duty that takes a second step: what is picked, the prompt, and the button that ends the step.
PICKING = {
    "guard": ("place", "Pick the place to guard.", "Guard where they stand"),
    "patrol": ("path", "Pick the corners of the path, in order.", "That is the path"),
    "advance": ("place", "Pick a place to advance to.", "Advance on any foe"),
    "withdraw": ("place", "Pick a place to withdraw to.", "Just get away"),
    "follow": ("figure", "Pick whom to follow.", "Follow"),
    "protect": ("figure", "Pick whom to protect.", "Protect"),
}


@campaign_view("referee", "GET", "POST")
def orders(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Show the sheet for the figures in `who`, or with `pick` its second step. A posted `do` is carried out."""
    table = Table.of_fight(member, encounter_id)
    data = request.POST if request.method == "POST" else request.GET
    who, do = data.get("who") or data.get("actor", ""), request.POST.get("do", "")
    figures = [table.scene[each] for each in briefing.figures_named(table, who)]
    form = _manner_form(figures, data if do or "pick" in data else None)
    if not do:
        return render(request, "encounters/foes/orders.html", _context(table, who, figures, data, form))

    def carry_out() -> None:
        if do in briefing.ROUSED:
            briefing.rouse(member, request_key(request), encounter_id, who, cast(briefing.Rousing, do))
        else:
            values = form.changed_values() | _duty_values(do, data)
            briefing.give_orders(member, request_key(request), encounter_id, who, values)

    if attempt(form, carry_out):
        return trigger_client_event(no_content(), "sheet:done")
    return form_page(request, "encounters/foes/orders.html", _context(table, who, figures, data, form))


def _duty_values(do: str, data: QueryDict) -> dict[str, Any]:
    """Return the duty that was pressed, with its places and whom. Save has none."""
    if do not in (*DUTIES, NO_ORDERS):
        return {}
    places = parse_points(text) if (text := data.get("places")) else []
    return {"duty": "" if do == NO_ORDERS else do, "places": places, "whom": data.get("whom", "")}


def _manner_form(figures: Sequence[AnyFigure], data: QueryDict | None) -> Questions:
    """Return the questions on squad, temper and limits. An answer that is left alone changes no figure's."""
    briefs = [each.brief for each in figures] or [NO_BRIEF]
    shared = {name: {getattr(each, name) for each in briefs} for name in Brief.__struct_fields__}
    common = Brief(**{name: values.pop() for name, values in shared.items() if len(values) == 1})

    def ask(values: Values) -> Iterator[Field]:
        about = "Those of a side with the same name keep together."
        yield Text("squad", "Squad", common.squad, about, required=False, limit=MAX_SQUAD_NAME_LENGTH)
        leader = next((each.id for each in figures if each.brief.leads and common.squad), "")
        names = {"": "As it is"} | {each.id: each.name for each in figures}
        yield Pick("leader", "Its leader", leader, required=False, options=options(names))
        tempers = (Option(key, label) for key, label in TEMPERS.items())
        yield Pick("temper", "Temper", common.temper, required=False, options=(Option("", "By its card"), *tempers))
        yield from limit_questions(common)
        yield Toggle("stranger", "Knows no trap, lock or secret door here", common.stranger)

    return Questions(ask, data)


def _context(table: Table, who: str, figures: Sequence[AnyFigure], data: QueryDict, form: Questions) -> dict[str, Any]:
    ids, groups = [each.id for each in figures], [(key, label) for key, label, _ in briefing.groups_of(table)]
    on_board = table.board.laid and "in_dialog" not in data
    two_steps = PICKING.keys() if on_board else ESCORTING
    picked = data.get("pick") or data.get("picking", "")
    now = list(dict.fromkeys(show_orders(table, each).summary or "No orders" for each in ids))
    return {
        "campaign_id": table.campaign.pk,
        "encounter_id": table.encounter.pk,
        "on_board": on_board,
        "who": who,
        "ids": ID_SEPARATOR.join(ids),
        "names": names_of(table, ids) if ids else "",
        "groups": groups,
        "is_group": who in dict(groups),
        "singles": [(each.id, each.name) for each in table.scene.figures.values()],
        "now": now[:MAX_LISTED],
        "more": len(now[MAX_LISTED:]),
        "duties": [(key, label, key in two_steps) for key, label in DUTIES.items() if on_board or key != "patrol"],
        "picking": (picked, *PICKING[picked]) if ids and picked in two_steps else None,
        "others": [(each.id, each.name) for each in table.scene.figures.values() if each.id not in ids],
        "any_asleep": any(each.asleep for each in figures),
        "any_unaware": any(each.mind.awareness == "unaware" for each in figures),
        "any_aware": any(each.mind.awareness != "unaware" for each in figures),
        "form": form,
    }
