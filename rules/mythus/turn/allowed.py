"""Which moves the situation allows, and against whom."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules.engine.needs import Needs
from rules.mythus.figure.armour import worn
from rules.mythus.figure.condition import sticky_hands_on
from rules.mythus.figure.gate import GATE, once_recovered
from rules.mythus.state.status import Figure, Scene, Step
from rules.mythus.turn.hands import is_kept_unarmed
from rules.mythus.turn.moves import FREEING, Move
from rules.mythus.turn.sequence import why_not_fit

ATTACKING = Needs(("act", "attack"))
STRUGGLING = Needs(("act",))
USING_HANDS = Needs(("act", "hands"))
# What each kind of move needs. How far it reaches is in `distance`.
NEEDS = {
    "weapon": ATTACKING,
    "style": ATTACKING,
    "strike": ATTACKING,
    "throw": ATTACKING,
    "grab": ATTACKING,
    "hold": ATTACKING,
    "thrown": Needs(("act", "shoot")),
    "escape": STRUGGLING,
    "reversal": STRUGGLING,
    "break_free": STRUGGLING,
    "sticky": STRUGGLING,
    "break_away": USING_HANDS,
    "pick_up": USING_HANDS,
    "block": Needs(("parry",)),
}


def aimed_at(actor: Figure, move: Move, target_id: str) -> str:
    """Return whom the move is really against. An escape is from the holder, whoever was picked."""
    if move.kind in ("pick_up", "break_away"):
        return ""
    if actor.stance.held and move.kind in (*FREEING, "sticky"):
        return actor.stance.held.by
    return target_id


def step_for(actor: Figure, move: Move, target_id: str) -> Step:
    return replace(move.step, target=aimed_at(actor, move, target_id))


def why_not_move(scene: Scene, actor: Figure, move: Move, target_id: str, earlier: Sequence[Move] = ()) -> str:
    """Return why the move cannot be made, if the `earlier` ones succeed. It tells only what anyone can see."""
    if reason := GATE.why_not(NEEDS[move.kind], scene, _by_then(actor, earlier)):
        return reason
    if reason := _situation_obstacle(scene, actor, move, aimed_at(actor, move, target_id), earlier):
        return reason
    before = [*actor.stance.done, *[other.step for other in earlier]]
    return why_not_fit(actor, before, move.step, scene.rules, scene.move) if scene.in_encounter else ""


def _by_then(actor: Figure, earlier: Sequence[Move]) -> Figure:
    """Return the figure as it will be when the move falls."""
    if actor.stance.held and any(move.kind in FREEING for move in earlier):
        actor = replace(actor, stance=replace(actor.stance, held=None))
    return once_recovered(actor)


def _situation_obstacle(scene: Scene, actor: Figure, move: Move, target_id: str, earlier: Sequence[Move]) -> str:
    kinds, held = {other.kind for other in earlier}, actor.stance.held
    if move.kind == "block":
        return "It is made in answer to a hit."
    if move.kind in FREEING and not held:
        return "Only when held."
    if (move.step.item or move.kind == "pick_up") and is_kept_unarmed(actor, scene.rules):
        return f"{actor.name} is disarmed, and cannot take up a weapon."
    if move.kind == "pick_up":
        return "" if actor.stance.dropped else "Nothing has been dropped."
    if move.kind == "break_away":
        return "" if sticky_hands_on(scene, actor.id) else "Only from Sticky Hands."
    target = scene.figures.get(target_id)
    if target is None or target.id == actor.id:
        return "It needs a foe."
    hold = move.hold or move.technique
    if hold.breaks and any(piece.plate for piece in worn(target, scene.rules)):
        return "Not on a plate suit."
    return _grip_obstacle(actor, target, move, bool(kinds & {"grab", "reversal"}))


def _grip_obstacle(actor: Figure, target: Figure, move: Move, grabbing: bool) -> str:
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
