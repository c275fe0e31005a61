"""The sheet of Play the foes, and its buttons. What they do comes back through the stream."""

from collections.abc import Sequence
from uuid import UUID

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django_htmx.http import trigger_client_event

from campaigns.models import Member
from campaigns.not_found import NotFound
from campaigns.web.access import campaign_view
from campaigns.web.inputs import int_or_none
from campaigns.web.responses import no_content, request_key
from encounters.access import access_encounter
from encounters.board.forms import parse_points
from encounters.foes import services
from encounters.foes.lineup import LEFT_OUT, PLAYED, Part, usual_parts
from encounters.foes.plan import show_plan
from encounters.play.offers import split_ids
from encounters.play.services import table_in_play
from encounters.state.table import Table
from rules.refusal import Refusal

PART = "part-"  # with a figure's id, the name of its field
SWITCHES = ("plays_at_end_move", "waits_for_dice")
MAX_TOLD = 3  # reasons in a notice. The log has them all
MAX_LABELLED = 6  # arrows. With more, only the one in hand has its reasons written beside it


@campaign_view("referee", "GET", "POST")
def plan(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Show the plan for the foes, or for the figures in `actor`, with any changes that are sent. `do` plays it."""
    data = request.POST if request.method == "POST" else request.GET
    if "do" in request.POST:
        access_encounter(member, encounter_id)
        move, guard = int_or_none(data.get("move")), data.get("guard", "")
        stuck = services.play(member, request_key(request), encounter_id, move, _parse_parts(data), guard=guard)
        return trigger_client_event(_telling(stuck), "sheet:done")
    table = table_in_play(member, encounter_id)
    if reason := services.why_not_playable(table):
        raise Refusal(reason)
    sent = _parse_parts(data) if int_or_none(data.get("move")) == table.encounter.move else {}
    usual = usual_parts(table, split_ids(data.get("actor", "")))
    parts = {each: _if_still_possible(table, each, sent.get(each, part)) for each, part in usual.items()}
    shown = show_plan(member, table, parts)
    context = {
        "campaign_id": member.campaign_id,
        "encounter_id": encounter_id,
        "actor": data.get("actor", ""),
        "move": table.encounter.move,
        "guard": services.plan_guard(table),
        "parts": [each for each in shown if not each.is_idle],
        "idle": [each for each in shown if each.is_idle],
        "is_labelled": sum(bool(each.way or each.strikes) for each in shown) <= MAX_LABELLED,
        "words": table.ruleset.words,
        "by_timeline": table.ruleset.play.by_timeline,
        "plays_at_end_move": table.encounter.plays_at_end_move,
        "waits_for_dice": table.encounter.waits_for_dice,
        "has_real_dice": table.campaign.players_type_dice,
    }
    return render(request, "encounters/foes/plan.html", context)


def _parse_parts(data: QueryDict) -> dict[str, Part]:
    return {name.removeprefix(PART): _parse_part(str(data[name])) for name in data if name.startswith(PART)}


def _parse_part(text: str) -> Part:
    kind, _, rest = text.partition(":")
    match kind:
        case "out":
            return LEFT_OUT
        case "hold":
            return Part("hold")
        case "target":
            return Part("target", target=rest)
        case "place":
            return Part("place", place=parse_points(rest)[0])
    return PLAYED


def _if_still_possible(table: Table, figure_id: str, part: Part) -> Part:
    """Return a part, unless its target has gone or is no foe."""
    scene, target = table.scene, table.scene.figures.get(part.target)
    is_possible = part.kind != "target" or (target and scene.are_foes(scene[figure_id].side, target.side))
    return part if is_possible else PLAYED


@campaign_view("member", "POST")
def play_own(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Play the member's selected figures by their standing orders, or `stop` doing so.

    There is no preview, which would tell a player what lies in the way.
    """
    if "stop" in request.POST:
        services.stop(member, encounter_id)
        return no_content()
    parts = dict.fromkeys(split_ids(request.POST.get("actor", "")), PLAYED)
    move = int_or_none(request.POST.get("move"))
    return _telling(services.play(member, request_key(request), encounter_id, move, parts))


@campaign_view("referee", "POST")
def switch(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Turn one of the switches `on`, or off."""
    if (name := request.POST.get("switch", "")) not in SWITCHES:
        raise NotFound
    services.set_switches(member, request_key(request), encounter_id, **{name: "on" in request.POST})
    return no_content()


@campaign_view("referee", "POST")
def end_move(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    move, typed = int_or_none(request.POST.get("move")), "real_dice" in request.POST
    return _telling(services.end_move(member, request_key(request), encounter_id, move, typed=typed))


def _telling(stuck: Sequence[str]) -> HttpResponse:
    """Answer with a notice of why any figures could not obey."""
    text = " ".join(stuck[:MAX_TOLD])
    if len(stuck) > MAX_TOLD:
        text += f" And {len(stuck) - MAX_TOLD} more."
    return trigger_client_event(no_content(), "notice", {"text": text}) if text else no_content()
