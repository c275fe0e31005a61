"""The deeds of the selected figure as JSON, with their odds, and the request that does one."""

from collections.abc import Hashable
from fractions import Fraction
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django_htmx.http import trigger_client_event
from msgspec.structs import replace

from campaigns.log.reading import reader_of
from campaigns.models import Member
from campaigns.web.access import access_viewer, campaign_view
from campaigns.web.inputs import int_or_none
from campaigns.web.responses import no_content, request_key
from encounters.access import access_encounter
from encounters.board.drawing import svg_point
from encounters.board.forms import parse_points
from encounters.board.knowing import own_figure
from encounters.state.table import Table
from encounters.table.deeds import DeedRequest, deeds_of, do_deed, guard_of
from encounters.table.outlook import Chances, odds_for, odds_known_to, show_chances
from rules.engine.explain import percent
from rules.engine.secrecy import reads_all
from rules.interface.deeds import Deed
from rules.refusal import Refusal

# For each kind of deed and foe: the foe that the chances were worked out for, those, and whether they are a guess.
KnownOdds = dict[Hashable, tuple[str, Chances, bool]]


@campaign_view("member", "GET", "POST")
def deeds(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """List a figure's deeds on a GET, and do one on a POST."""
    if request.method == "POST":
        access_encounter(member, encounter_id)
        notice = do_deed(member, request_key(request), encounter_id, _parse_request(request.POST))
        return trigger_client_event(no_content(), "notice", {"text": notice}) if notice else no_content()
    viewer = access_viewer(request, member)
    table = Table.of(viewer, encounter_id)
    figure = own_figure(viewer, table, request.GET.get("figure", ""))
    assert figure.at
    found = deeds_of(viewer, table, figure.id, door=request.GET.get("door", "")) if table.in_play else []
    known: KnownOdds = {}
    return JsonResponse(
        {
            "figure": figure.id,
            "start": svg_point(figure.at),
            "move": table.encounter.move,
            "may_type": viewer.may_type_dice,
            "deeds": [_show_deed(viewer, table, each, known) for each in found],
        }
    )


def _parse_request(data: QueryDict) -> DeedRequest:
    return DeedRequest(
        figure=data.get("figure", ""),
        key=data.get("deed", ""),
        target=data.get("target", ""),
        door=data.get("door", ""),
        start=parse_points(text)[0] if (text := data.get("start")) else None,
        move=int_or_none(data.get("move")),
        guard=data.get("guard", ""),
        typed=bool(data.get("typed")),
    )


def _show_deed(viewer: Member, table: Table, deed: Deed, known: KnownOdds) -> dict[str, Any]:
    chances, is_guess = _chances_of(viewer, table, deed, known)
    hoped = sum((chance for verdict, chance in chances.items() if verdict.success), Fraction())
    is_one_throw = sum(chances.values()) == 1
    command = deed.command
    shown = show_chances(chances, table.shown_cast, reader_of(viewer))
    return {
        "key": deed.key,
        "target": deed.target,
        "door": deed.door,
        "words": deed.words,
        "verb": command.verb if command else deed.key.capitalize() if deed.door else "Go",
        "action": command.key if command else "",
        "throws": bool(command and command.throws),
        "path": deed.step.path(table.scene) if deed.step and not deed.why_not else (),
        "circumstances": deed.circumstances,
        "why_not": deed.why_not,
        "guard": "" if deed.why_not else guard_of(deed),
        "odds": [{"text": each.text, "percent": each.percent, "success": each.success} for each in shown],
        "chance": percent(hoped) if is_one_throw else "",
        "brief": _in_brief(deed, chances, hoped) if is_one_throw else "",
        "guess": is_guess,
    }


def _in_brief(deed: Deed, chances: Chances, hoped: Fraction) -> str:
    """Word the chance of success, and of any harm to the figure itself."""
    assert deed.attack
    own = (
        chance for verdict, chance in chances.items() if verdict.who == deed.attack.actor and verdict.key != "unhurt"
    )
    feared = sum(own, Fraction())
    return f"{deed.hoped} {percent(hoped)}" + (f" · is hurt {percent(feared)}" if feared else "")


def _chances_of(viewer: Member, table: Table, deed: Deed, known: KnownOdds) -> tuple[Chances, bool]:
    """Return the chances that the viewer may know, and whether they are a guess. Alike foes' are worked out once."""
    attack, scene = deed.attack, deed.scene
    if attack is None or scene is None or deed.why_not:
        return {}, False
    is_read = reads_all(reader_of(viewer), table.shown_cast, [deed.target])
    key = deed.key, deed.target if deed.alike is None else deed.alike, is_read
    if key not in known:
        try:
            odds, is_guess = odds_known_to(viewer, table, attack, scene, odds_for(table.campaign, attack, scene))
        except Refusal:
            odds, is_guess = None, False
        known[key] = deed.target, odds.chances if odds else {}, is_guess
    first, chances, is_guess = known[key]
    return {
        replace(each, who=deed.target) if each.who == first else each: chance for each, chance in chances.items()
    }, is_guess
