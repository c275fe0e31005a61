"""A figure's next step: whether its orders let it fight, and if not, where they send it."""

from collections.abc import Sequence
from math import dist

from rules.board.geometry import Point
from rules.engine.briefs import Duty
from rules.engine.scene import AnyFigure
from rules.interface.autopilot import Decision
from rules.tactics import errands, squads
from rules.tactics.doorways import doorway_to_hold
from rules.tactics.fighting import Option
from rules.tactics.fleeing import flee
from rules.tactics.posts import post_of
from rules.tactics.travelling import give_up, go_along, go_to, hold
from rules.tactics.view import View

MAX_FOES_WEIGHED = 8  # the nearest
STAYING_PUT = ("hold", "shoot")
ESCORT_RANGE = 6.0  # inches from its ward within which an escort fights
KEEP_BACK = 6.0  # inches from a foe at which one who starts no melee stops
HEADLONG = ("reckless", "beast")


def choose(view: View, figure: AnyFigure) -> Decision:
    """Return a figure's next step, or why it holds."""
    fighting, brief, footing = view.fighting, figure.brief, view.footing(figure)
    if footing in ("down", "helpless"):
        return hold(figure, "it is out of the fight" if footing == "down" else "it is helpless")
    if figure.asleep:
        return Decision(figure.id, "sleeps")
    if view.scene.board and not figure.at:
        return give_up(figure, "it is not on the board")
    foes = view.foes(figure)
    if brief.duty == "advance" and brief.whom:
        foes = [each for each in foes if each.id == brief.whom] or foes
    foes = foes[:MAX_FOES_WEIGHED]
    is_hurt = brief.withdraws_when_hurt and fighting.is_hurt(figure, view.rules)
    if footing != "able" or brief.duty == "withdraw" or is_hurt:
        escape = flee(view, figure, foes)
        if (
            escape.command
            or footing != "able"
            or not (foes and (view.scene.board or fighting.is_engaged(view.scene, figure)))
        ):
            return escape
        return _fight(view, figure, foes, may_move=False) or escape
    duty = _duty_now(figure)
    if duty == "go" and brief.places and view.scene.board:
        return errands.go_to_place(view, figure, brief.places[0], "goes where it is sent")
    if fighting.is_engaged(view.scene, figure):
        return _fight(view, figure, foes, may_move=True) or hold(figure, "it is in melee")
    if not (view.scene.board and figure.at):
        return _fight(view, figure, foes, may_move=False) or hold(figure, "it has no foe that it can attack")
    if duty in STAYING_PUT:
        if brief.places and (step := errands.take_place(view, figure, brief.places[0], "goes to its place")):
            return step
        return _fight(view, figure, foes, may_move=False) or hold(figure, _why_idle(view, figure, foes))
    if duty == "ambush":
        return _from_ambush(view, figure, foes)
    if foes and (decision := _against(view, figure, foes, duty)):
        return decision
    return errands.without_a_foe(view, figure, duty, is_watched=bool(foes))


def _why_idle(view: View, figure: AnyFigure, foes: Sequence[AnyFigure]) -> str:
    """Return why one who is to stay put attacks nobody."""
    if figure.brief.duty == "shoot" and not any(view.sees(figure, each) for each in foes):
        return "it sees no foe to shoot at"
    return "it has no foe within reach"


def _duty_now(figure: AnyFigure) -> Duty:
    """Return a figure's duty. One with none advances, and a woken sleeper or a sprung ambusher acts as a sentry."""
    duty = figure.brief.duty
    if duty == "sleep" or (duty == "ambush" and not figure.concealed):
        return "patrol"
    return duty or "advance"


def _fight(
    view: View,
    figure: AnyFigure,
    foes: Sequence[AnyFigure],
    *,
    may_move: bool,
    leash: tuple[Point, float] | None = None,
    must_strike: bool = False,
    must_move: bool = False,
) -> Decision | None:
    """Return the best that the rule set offers and the orders allow. Its move must end within the `leash`."""
    brief, best = figure.brief, None
    if not foes:
        return None
    barred = ["charge"] if brief.never_charge else []
    if brief.never_cast:
        barred.append("cast")
    if brief.never_melee and not view.fighting.is_engaged(view.scene, figure):
        barred += ["melee", "charge"]
    preferred = brief.prefers or ("shoot" if brief.duty == "shoot" else "")

    def rank(option: Option) -> tuple[bool, float]:
        return (option.kind if option.kind != "charge" else "melee") == preferred, option.score

    for option in view.fighting.options(view, figure, foes, may_move=may_move):
        if option.kind in barred or (must_strike and option.command is None) or (must_move and not option.step):
            continue
        if option.step and (not may_move or (leash and dist(option.step.to, leash[0]) > leash[1])):
            continue
        if best is None or rank(option) > rank(best):
            best = option
    if best is None:
        return None
    if best.step:
        return Decision(figure.id, best.reason, best.step, best.target, best.command)
    return Decision(figure.id, best.reason, best.command, best.target)


def _from_ambush(view: View, figure: AnyFigure, foes: Sequence[AnyFigure]) -> Decision:
    """Strike if that can be done in this move. Otherwise wait, unless a comrade has sprung the ambush."""
    here, earshot = post_of(figure), view.fighting.senses.number(view.rules, "noise")
    near = [each for each in foes if dist(here, each.at or here) <= earshot]
    if decision := _fight(view, figure, near, may_move=True, must_strike=True):
        return decision
    comrades = (each for each in view.near(here, earshot) if view.is_friend(each) and each.brief.duty == "ambush")
    if near and any(not each.concealed and each.mind.awareness == "hunting" for each in comrades):
        return _close_in(view, figure, near)
    return Decision(figure.id, "lies in wait")


def _against(view: View, figure: AnyFigure, foes: Sequence[AnyFigure], duty: Duty) -> Decision | None:
    """Return what a figure that is free to move does about its foes, or None if its orders say to let them be."""
    assert figure.at
    is_headlong = view.fighting.temper(figure, view.rules) in HEADLONG
    leash = None
    if duty == "guard":
        leash = errands.guarded_place(figure), float(view.fighting.senses.number(view.rules, "guard"))
    elif duty in ("follow", "protect") and (ward := errands.ward_of(view, figure)) and ward.at:
        leash = ward.at, ESCORT_RANGE if duty == "protect" else ESCORT_RANGE / 2
        if dist(figure.at, ward.at) > ESCORT_RANGE:  # it has been left behind, and catches up before it fights
            return _fight(view, figure, foes, may_move=True, leash=leash, must_move=True)
        if duty == "protect":
            foes = [each for each in foes if dist(each.at or ward.at, ward.at) <= ESCORT_RANGE / 2] or foes
    if duty == "guard" and leash and not is_headlong and (doorway := doorway_to_hold(view, figure, foes, *leash)):
        going = Decision(figure.id, "holds the doorway")
        if dist(doorway, figure.at) > 0.25:
            going = errands.go_to_place(view, figure, doorway, "goes to hold the doorway")
        if going.command and view.fighting.moves_and_attacks:
            return going
        return _fight(view, figure, foes, may_move=False) or going
    if decision := _fight(view, figure, foes, may_move=True, leash=leash):
        return decision
    if leash:
        centre, reach = leash
        foes = [each for each in foes if duty != "follow" and dist(each.at or centre, centre) <= reach]
    if not foes:
        return None
    if not is_headlong and (decision := squads.keep_formation(view, figure, foes)):
        return decision
    return _close_in(view, figure, foes)


def _close_in(view: View, figure: AnyFigure, foes: Sequence[AnyFigure]) -> Decision:
    """Go towards the nearest foe that has room beside it, or else as near as can be to the nearest."""
    ways, most = view.ways(figure), squads.common_pace(view, figure)
    foes = [each for each in foes if view.footing(each) == "able"] or foes
    first = foes[0]
    assert first.at
    if figure.brief.never_melee:
        gap = dist(ways.start, first.at) - KEEP_BACK
        if gap < 1 and view.sees(figure, first):
            return hold(figure, "it is to keep out of melee")
        most = min(most or gap, gap) if gap >= 1 else 2
    elif view.fighting.senses.are_touching(figure, first) and not ways.is_walled(ways.start, first.at):
        return hold(figure, f"it is beside {first.name}, and can do no more now")
    elif dist(ways.start, first.at) <= view.fighting.pace(view.scene, figure) + 3:
        for foe in foes[:3]:
            if path := ways.to_contact(foe):
                return go_along(view, figure, path, f"advances on {foe.name}", most=most)
    for foe in foes[:3]:
        if foe.at and (decision := go_to(view, figure, foe.at, f"advances on {foe.name}", most=most)):
            return decision
    return give_up(figure, f"it knows no way to {first.name}")
