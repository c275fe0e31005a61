"""Which foe, moves and plan to suggest, so that a fight needs few choices."""

from itertools import islice

from rules.mythus.fight.distance import inches_between, out_of_reach
from rules.mythus.figure.condition import out_of_fight, victim_of
from rules.mythus.state.status import Figure, Scene
from rules.mythus.turn.allowed import why_not_move
from rules.mythus.turn.hands import in_hand
from rules.mythus.turn.moves import BLOWS, FREEING, Move
from rules.mythus.turn.timeline import foes

MAX_PLAN_LENGTH = 6
MAX_SUGGESTED = 3
NEAR = 2  # on a board, foes are ranked by distance in steps of so many inches


def likely_foe(scene: Scene, figure: Figure, planned: str = "") -> str:
    """Return whom it grapples or meant to fight; else the nearest, then its attacker, then the least beset."""
    victim = victim_of(scene, figure.id)
    held = figure.stance.held
    for foe_id in (held.by if held else "", planned, victim.id if victim else "", figure.stance.foe):
        foe = scene.figures.get(foe_id)
        if foe and figure.may_heed(foe) and not out_of_fight(foe, scene.rules):
            return foe.id
    busy = [
        other.stance.foe
        for other in scene.figures.values()
        if not other.hidden and not out_of_fight(other, scene.rules)
    ]

    def remoteness(foe: Figure) -> tuple[int, bool, int]:
        return int((inches_between(figure, foe) or 0) // NEAR), foe.stance.foe != figure.id, busy.count(foe.id)

    best = min(foes(scene, figure), key=remoteness, default=None)
    return best.id if best else ""


def suggestions(
    scene: Scene, figure: Figure, known: dict[str, Move], target_id: str, most: int = MAX_SUGGESTED
) -> list[Move]:
    """Return the best few moves that it can make now. Nothing of the foe's card is weighed."""
    item = in_hand(figure, scene.rules)
    kinds: tuple[str, ...] = FREEING if figure.stance.held else (*BLOWS, "grab")
    if figure.stance.dropped and not (item or figure.stance.held or out_of_reach(scene, figure, known["pick_up"], "")):
        kinds = (*kinds, "pick_up")
    victim = victim_of(scene, figure.id)
    grip = victim.stance.held if victim else None
    # A change of hold would waste the one that is on.
    if grip and not (figure.stance.held or grip.breaks or grip.sleeps_at is not None or grip.state == "immobilized"):
        kinds = (*kinds, "hold")

    def merit(move: Move) -> tuple[bool, bool, bool, int, int]:
        worth = 0 if figure.stance.held else move.worth
        return move.kind == "pick_up", move.kind == "hold", move.step.item == item, worth, move.chance

    ranked = sorted([move for move in known.values() if move.kind in kinds], key=merit, reverse=True)
    return list(islice((move for move in ranked if not why_not_move(scene, figure, move, target_id)), most))


def likely_plan(scene: Scene, figure: Figure, known: dict[str, Move], target_id: str) -> list[Move]:
    """Return its last declared plan, as far as that is possible; else its best move, as often as fits."""
    plan: list[Move] = []
    for move in (known[key] for key in figure.stance.usual if key in known):
        if not why_not_move(scene, figure, move, target_id, plan):
            plan.append(move)
    if plan:
        return plan
    plan = suggestions(scene, figure, known, target_id, 1)
    while plan and plan[0].kind in BLOWS and len(plan) < MAX_PLAN_LENGTH:
        if why_not_move(scene, figure, plan[0], target_id, plan):
            break
        plan.append(plan[0])
    return plan
