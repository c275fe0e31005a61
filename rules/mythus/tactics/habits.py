"""The rules of thumb that a figure fights by, and the words for what it does."""

from collections.abc import Sequence
from math import dist

from rules.engine.briefs import Temper
from rules.interface.autopilot import Decision
from rules.mythus.fight.distance import ARMS_LENGTH, is_in_reach
from rules.mythus.fight.planning import Plan, describe_plan
from rules.mythus.fight.suggesting import best_plan, sized_up
from rules.mythus.figure.condition import is_fleeing, pace
from rules.mythus.figure.gate import BASES
from rules.mythus.state.status import Figure, Scene
from rules.mythus.tactics.nerve import is_badly_hurt
from rules.mythus.turn.hands import in_hand
from rules.mythus.turn.moves import BLOWS, Move
from rules.mythus.turn.sequence import has_acted
from rules.tactics.choosing import HEADLONG
from rules.tactics.view import View

REACH = BASES + ARMS_LENGTH  # inches between middles, within which any blow lands
LOOKS_ABOUT = 3  # every so many CTs, one who is fighting weighs up its other foes again


def carrying_on(scene: Scene, figure: Figure, foe: Figure, temper: Temper) -> Decision | None:
    """Return a new plan against the foe that a figure is fighting, unless it has cause to look about it first.

    It has in every third CT, and whenever it is badly hurt, in a grip, short of its best weapon or loath to fight.
    """
    stance, brief = figure.stance, figure.brief
    if scene.move % LOOKS_ABOUT == 0 or is_badly_hurt(figure) or stance.held or foe.stance.held:
        return None
    if stance.other_hand == "grip" or likes_to_throw(figure) or brief.duty in ("withdraw", "go"):
        return None
    if (stance.dropped and not in_hand(figure, scene.rules)) or is_fleeing(figure) or figure.asleep:
        return None
    if brief.duty == "advance" and brief.whom not in ("", foe.id):
        return None
    plan = best_plan(scene, figure, foe, sized_up(scene, figure, foe)).moves
    if not (plan and is_in_reach(scene, figure, plan[0], foe.id)):
        return None
    reason, command = declared(figure, by_temper(plan, figure, temper), foe)
    return Decision(figure.id, reason, command, foe.id)


def by_temper(plan: Sequence[Move], figure: Figure, temper: Temper) -> Sequence[Move]:
    """Return a plan as a figure would make it. The cautious keep the last of several attacks for a parry."""
    keeps_one = temper == "cautious" and len(plan) > 1 and plan[-1].kind in BLOWS and figure.status.guard == "spare"
    return plan[:-1] if keeps_one else plan


def declared(figure: Figure, plan: Sequence[Move], foe: Figure) -> tuple[str, Plan]:
    """Return a plan in words, and as a command."""
    against = "" if plan[0].kind == "pick_up" else f" against {foe.name}"
    keys, circumstances = [move.key for move in plan], figure.stance.circumstances
    return f"plans {describe_plan(plan)}{against}", Plan.of(
        figure.id, foe.id, keys, habit=False, circumstances=circumstances
    )


def likes_to_throw(figure: Figure) -> bool:
    brief = figure.brief
    return brief.prefers == "shoot" or brief.duty == "shoot" or brief.never_melee


def lets_them_come(view: View, figure: Figure, foe: Figure) -> bool:
    """Return whether a figure leaves its move until last, since it cannot reach its nearest foe, who could answer.

    It takes the foe to be as quick as itself. If the foe comes on meanwhile, the first blow is the figure's.
    """
    brief = figure.brief
    if not (figure.at and foe.at) or brief.duty not in ("", "advance") or brief.squad or likes_to_throw(figure):
        return False
    inches = pace(figure, view.rules)
    is_between = inches < dist(figure.at, foe.at) - REACH <= 2 * inches
    return is_between and not has_acted(foe.stance) and view.fighting.temper(figure, view.rules) not in HEADLONG


def describe_act(move: Move, foe: Figure) -> str:
    """Describe one action, to follow the figure's name."""
    match move.kind:
        case "pick_up":
            return "picks up its weapon"
        case "thrown":
            return f"throws its {move.step.item} at {foe.name}"
        case "grab":
            return f"grabs at {foe.name}"
        case "hold":
            return f"tries a {move.name} on {foe.name}"
        case "escape" | "reversal" | "break_free":
            return f"tries to get free of {foe.name}, by {move.name}"
    return f"attacks {foe.name} with {move.name}"
