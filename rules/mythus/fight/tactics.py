"""Which moves the situation allows, and which to suggest, so that a fight needs few choices."""

from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from rules.mythus.armour import worn
from rules.mythus.condition import out, stuck_to, victim_of
from rules.mythus.fight.distance import between
from rules.mythus.fight.moves import BLOWS, FREEING, Move, in_hand
from rules.mythus.fight.sequence import misfit
from rules.mythus.fight.timeline import foes
from rules.mythus.state import Figure, Scene, Step

LONGEST_PLAN = 6
MOST_SUGGESTED = 3
NEAR = 2  # on a board, foes are ranked by distance in steps of so many inches


def aimed_at(actor: Figure, move: Move, target_id: str) -> str:
    """Some moves have only one possible object, whoever was picked."""
    if move.kind in ("pick_up", "break_away"):
        return ""
    if actor.stance.held and move.kind in (*FREEING, "sticky"):
        return actor.stance.held.by
    return target_id


def step_for(actor: Figure, move: Move, target_id: str) -> Step:
    return replace(move.step, target=aimed_at(actor, move, target_id))


def obstacle(scene: Scene, actor: Figure, move: Move, target_id: str, earlier: Sequence[Move] = ()) -> str:
    """Why the move cannot be made, supposing that the `earlier` ones succeed. It tells only what anyone can see."""
    if reason := _situation(scene, actor, move, aimed_at(actor, move, target_id), earlier):
        return reason
    before = [*actor.stance.done, *(each.step for each in earlier)]
    return misfit(actor, before, move.step, scene.rules, scene.move) if scene.in_encounter else ""


def _situation(scene: Scene, actor: Figure, move: Move, target_id: str, earlier: Sequence[Move]) -> str:
    kinds, held = {each.kind for each in earlier}, actor.stance.held
    if move.kind == "block":
        return "It is made in answer to a hit."
    if move.kind in FREEING and not held:
        return "Only when held."
    if held and move.kind not in (*FREEING, "sticky") and not kinds & set(FREEING):
        return "Not while held."
    if move.kind == "pick_up":
        return "" if actor.stance.dropped else "Nothing has been dropped."
    if move.kind == "break_away":
        return "" if stuck_to(scene, actor.id) else "Only from Sticky Hands."
    target = scene.figures.get(target_id)
    if target is None or target.id == actor.id:
        return "It needs a foe."
    hold = move.hold or move.technique
    if hold.breaks and any(piece.plate for piece in worn(target, scene.rules)):
        return "Not on a plate suit."
    return _grip(actor, target, move, bool(kinds & {"grab", "reversal"}))


def _grip(actor: Figure, target: Figure, move: Move, grabbing: bool) -> str:
    grip = target.stance.held
    holding = grip is not None and grip.by == actor.id and grip.state != "entangled"
    if move.kind == "grab" and (holding or (grip and grip.by != actor.id)):
        return "That foe is already held."
    if move.kind == "hold" and not (holding or grabbing):
        return "It needs a Grab first."
    if move.kind == "hold" and grip and grip.name == move.technique.name:
        return "That hold is already on."
    if move.kind == "sticky" and not (holding or grabbing or actor.stance.held):
        return "Only when held, or after a Grab."
    if move.kind == "sticky" and actor.stance.sticking == target.id:
        return "Contact is already made."
    return ""


def likely_foe(scene: Scene, figure: Figure, planned: str = "") -> str:
    """Whom it grapples, or meant to fight, or else the nearest: first its attacker, then the least beset."""
    victim = victim_of(scene, figure.id)
    known = (figure.stance.held and figure.stance.held.by, planned, victim and victim.id, figure.stance.foe)
    for each in known:
        if each and (foe := scene.figures.get(each)) and not (foe.hidden or out(foe)):
            return foe.id
    busy = [each.stance.foe for each in scene.figures.values() if not each.hidden and not out(each)]

    def remoteness(foe: Figure) -> tuple[int, bool, int]:
        return int((between(figure, foe) or 0) // NEAR), foe.stance.foe != figure.id, busy.count(foe.id)

    best = min(foes(scene, figure), key=remoteness, default=None)
    return best.id if best else ""


def suggestions(
    scene: Scene, figure: Figure, known: dict[str, Move], target_id: str, most: int = MOST_SUGGESTED
) -> list[Move]:
    """The best few that it can do now. Nothing of the foe's card is weighed."""
    item = in_hand(figure, known)
    kinds = FREEING if figure.stance.held else (*BLOWS, "grab", *["pick_up"] * (not item))
    grip = (victim := victim_of(scene, figure.id)) and victim.stance.held
    # A change of hold would waste the one that is on.
    if grip and not (figure.stance.held or grip.breaks or grip.sleeps_at is not None or grip.state == "immobilized"):
        kinds = (*kinds, "hold")

    def merit(move: Move) -> tuple[bool, bool, bool, int, int]:
        worth = 0 if figure.stance.held else move.worth
        return move.kind == "pick_up", move.kind == "hold", move.step.item == item, worth, move.chance

    ranked = sorted([move for move in known.values() if move.kind in kinds], key=merit, reverse=True)
    return list(islice((move for move in ranked if not obstacle(scene, figure, move, target_id)), most))


def likely_plan(scene: Scene, figure: Figure, known: dict[str, Move], target_id: str) -> list[Move]:
    """What it was last told to do, as far as that is possible; else its best move, as often as that fits."""
    plan: list[Move] = []
    for move in (known[key] for key in figure.stance.usual if key in known):
        if not obstacle(scene, figure, move, target_id, plan):
            plan.append(move)
    if plan:
        return plan
    plan = suggestions(scene, figure, known, target_id, 1)
    while plan and plan[0].kind in BLOWS and len(plan) < LONGEST_PLAN:
        if obstacle(scene, figure, plan[0], target_id, plan):
            break
        plan.append(plan[0])
    return plan
