"""Which foe, moves and plan to suggest. The Due strip offers them, and figures that play themselves follow them."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from rules.mythus.fight.averages import chance_to_land
from rules.mythus.fight.distance import inches_between, out_of_reach
from rules.mythus.fight.matchup import Blows, Matchup, as_known_to, fighter, is_useful_hold, matchup
from rules.mythus.figure.condition import out_of_fight, victim_of
from rules.mythus.figure.gate import GATE, once_recovered
from rules.mythus.figure.schooling import GRAB
from rules.mythus.state.status import Figure, Scene
from rules.mythus.turn.allowed import ATTACKING, why_not_move
from rules.mythus.turn.hands import in_hand, is_kept_unarmed
from rules.mythus.turn.moves import BLOWS, FREEING, Move, moves
from rules.mythus.turn.timeline import foes

MAX_SUGGESTED = 3
TURNING_THE_TABLES = 1.5  # how much better than a plain escape a Reversal is
HURTING_ITSELF = 0.6  # and how much worse a Sacrifice Throw is
NEAR = 2  # on a board, foes are ranked by distance in steps of so many inches


def likely_foe(scene: Scene, figure: Figure, planned: str = "") -> str:
    """Return whom it grapples or meant to fight; else the nearest, then its attacker, then the least beset."""
    victim = victim_of(scene, figure.id)
    held = figure.stance.held
    for foe_id in (held.by if held else "", planned, victim.id if victim else "", figure.stance.foe):
        foe = scene.figures.get(foe_id)
        if foe and figure.may_heed(foe) and not out_of_fight(foe, scene.rules):
            return foe.id
    busy = Counter(
        other.stance.foe
        for other in scene.figures.values()
        if not other.hidden and not out_of_fight(other, scene.rules)
    )

    def remoteness(foe: Figure) -> tuple[int, bool, int]:
        return int((inches_between(figure, foe) or 0) // NEAR), foe.stance.foe != figure.id, busy[foe.id]

    best = min(foes(scene, figure), key=remoteness, default=None)
    return best.id if best else ""


def sized_up(scene: Scene, figure: Figure, foe: Figure) -> Matchup:
    """Return what the figure's moves are worth against a foe, as far as it can tell."""
    rules = scene.rules
    return matchup(fighter(figure, rules), fighter(as_known_to(figure, foe, rules), rules))


def suggestions(scene: Scene, figure: Figure, target_id: str, most: int = MAX_SUGGESTED) -> list[Move]:
    """Return the best few moves that it can make now. The first begins its best plan."""
    known, foe = moves(figure, scene.rules), scene.figures.get(target_id)
    ranked: list[Move] = []
    if figure.stance.held:
        ranked = _escapes(scene, figure)
    elif foe:
        odds = sized_up(scene, figure, foe)
        kinds = (*BLOWS, "grab", "hold") if _may_tighten(figure, foe) else (*BLOWS, "grab")
        others = sorted(
            (move for move in known.values() if move.kind in kinds), key=lambda move: -odds.worths[move.key]
        )
        ranked = [*best_plan(scene, figure, foe, odds, _chosen_weapon(scene, figure)).moves[:1], *others]
    is_unarmed = figure.stance.dropped and not (in_hand(figure, scene.rules) or figure.stance.held)
    if is_unarmed and not out_of_reach(scene, figure, known["pick_up"], ""):
        ranked.insert(0, known["pick_up"])
    once_each = {move.key: move for move in ranked}.values()
    return list(islice((move for move in once_each if not why_not_move(scene, figure, move, target_id)), most))


def likely_plan(scene: Scene, figure: Figure, target_id: str) -> list[Move]:
    """Return its last declared plan, as far as that is possible; or else its best, with any weapon that it chose."""
    known, plan = moves(figure, scene.rules), list[Move]()
    for move in (known[key] for key in figure.stance.usual if key in known):
        if not why_not_move(scene, figure, move, target_id, plan):
            plan.append(move)
    if plan:
        return plan
    first, foe = suggestions(scene, figure, target_id, 1), scene.figures.get(target_id)
    if not (first and foe) or first[0].kind == "pick_up":
        return first
    return (
        list(best_plan(scene, figure, foe, sized_up(scene, figure, foe), _chosen_weapon(scene, figure)).moves) or first
    )


def _chosen_weapon(scene: Scene, figure: Figure) -> str | None:
    """Return what the figure has been made to wield, which is "" for bare hands, or None if it is free to choose."""
    return in_hand(figure, scene.rules) if figure.status.wielding else None


def best_plan(scene: Scene, figure: Figure, foe: Figure, odds: Matchup, item: str | None = None) -> Blows:
    """Return the plan of most worth against a foe in reach, in the rest of the CT. `item` keeps it to one weapon."""
    if figure.stance.held:
        escape = next((move for move in _escapes(scene, figure) if not why_not_move(scene, figure, move, foe.id)), None)
        return Blows((escape,), odds.damage_in_a_ct) if escape else Blows()
    if GATE.forbidden(once_recovered(figure), scene.rules, *ATTACKING.abilities):
        return Blows()
    if is_kept_unarmed(figure, scene.rules):
        item = ""
    grip = foe.stance.held
    is_gripping = grip is not None and grip.by == figure.id and grip.state != "entangled"
    best = odds.best_blows(figure, scene.move, item=item, gripping=is_gripping)
    if is_gripping:
        if not best.moves:
            best = odds.best_blows(figure, scene.move, item=item)
        grapple = _best_hold(scene, figure, foe, odds) if _may_tighten(figure, foe) else Blows()
    else:
        grapple = _grab(scene, figure, foe, odds, best.worth)
    return grapple if grapple.worth > best.worth else best


def _grab(scene: Scene, figure: Figure, foe: Figure, odds: Matchup, to_beat: float) -> Blows:
    """Return a Grab and whatever hold fits after it, if that is worth more than the blows and is possible."""
    grab = odds.moves.get(GRAB)
    if grab is None or odds.worths[GRAB] <= to_beat or why_not_move(scene, figure, grab, foe.id):
        return Blows()
    return Blows((grab, *_best_hold(scene, figure, foe, odds, [grab]).moves), odds.worths[GRAB])


def _best_hold(scene: Scene, figure: Figure, foe: Figure, odds: Matchup, earlier: Sequence[Move] = ()) -> Blows:
    """Return the hold of most worth, if it fits. A lesser one would only stand in its way."""
    hold = max(filter(is_useful_hold, odds.moves.values()), key=lambda move: odds.worths[move.key], default=None)
    if hold is None or why_not_move(scene, figure, hold, foe.id, earlier):
        return Blows()
    return Blows((hold,), odds.worths[hold.key])


def _may_tighten(figure: Figure, foe: Figure) -> bool:
    """Return whether the figure has the foe in a plain grip. A change of hold would waste one that is on."""
    grip = foe.stance.held
    if grip is None or grip.by != figure.id:
        return False
    return grip.state == "held" and not grip.breaks and grip.sleeps_at is None


def _escapes(scene: Scene, figure: Figure) -> list[Move]:
    """Return a held figure's ways of getting free, the best first."""
    assert figure.stance.held
    holder = scene.figures.get(figure.stance.held.by)
    escapes = [move for move in moves(figure, scene.rules).values() if move.kind in FREEING]
    if holder is None:
        return escapes
    holder = as_known_to(figure, holder, scene.rules)

    def merit(move: Move) -> tuple[float, bool, int]:
        chance = chance_to_land(scene, figure, move, holder)
        if move.hold:
            chance *= TURNING_THE_TABLES
        if move.technique.sacrifice:
            chance *= HURTING_ITSELF
        return chance, bool(move.hold and move.hold.sleep), move.worth

    return sorted(escapes, key=merit, reverse=True)


def can_hope_to_escape(scene: Scene, figure: Figure) -> bool:
    """Return whether a held figure has any chance of getting free."""
    assert figure.stance.held
    holder = scene.figures.get(figure.stance.held.by)
    return holder is None or chance_to_land(scene, figure, _escapes(scene, figure)[0], holder) > 0
