"""What a defender does about a hit: parry, Martial Block and disarming, or Fall/Roll."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rules.engine.explain import Modifier
from rules.engine.needs import Needs
from rules.mythus.figure import arms
from rules.mythus.figure.condition import hindrances, terms_for
from rules.mythus.figure.gate import GATE
from rules.mythus.figure.memo import cached_by_arms
from rules.mythus.figure.rolls import SUCCESSES, Result, at_difficulty, percentile
from rules.mythus.figure.schooling import BLOCK
from rules.mythus.rulebook import Rulebook, total
from rules.mythus.state.status import Figure, Play, Scene, Step
from rules.mythus.tables import Weapon
from rules.mythus.turn.chances import armour_penalty
from rules.mythus.turn.hands import in_hand, lose_weapon, shield_in_hand
from rules.mythus.turn.moves import BLOWS, Move, carried, moves
from rules.mythus.turn.sequence import (
    attacks_allowed,
    attacks_used,
    has_acted,
    hurry_penalty,
    part_that_fits,
    why_not_fit,
)
from rules.mythus.turn.timeline import record_step

PARRIABLE = (*BLOWS, "grab", "thrown")
PARRYING = Needs(("parry",))
ROLLING = Needs(("act",))


class Parry(Struct, frozen=True):
    """One way to ward off a hit. `disarm` is the Difficulty Rating at which the attacker keeps the weapon."""

    step: Step
    chance: tuple[Modifier, ...]
    disarm: str = ""


def _shield_move(figure: Figure, shield: Weapon, rules: Rulebook) -> Move:
    pool = arms.weapon_attacks(arms.weapon_steep(figure.card, shield, rules), rules)
    return Move("weapon", Step(shield.name, "", "", 0, pool), arms.weapon_bac(figure.card, shield, rules))


def _ways_to_parry(defender: Figure, attack: Move, rules: Rulebook) -> Iterator[Parry]:
    """Yield each of shield, Martial Block, weapon and bare hands that can meet this attack."""

    def way(name: str, move: Move, row: str, role: Literal["parry", "block"] = "parry", disarm: str = "") -> Parry:
        step = replace(move.step, name=name, group=role, cap=None, role=role)
        difficulty = rules.number("parry", row)
        if role == "block":
            difficulty -= 1
        return Parry(step, at_difficulty(move.bac, difficulty, rules), disarm or move.technique.disarm)

    card, known = defender.card, moves(defender, rules)
    if shield := shield_in_hand(defender, rules):
        yield way(shield.name, _shield_move(defender, shield, rules), "shield")
    if attack.kind == "thrown":
        return
    item, armed = in_hand(defender, rules), bool(attack.step.item)
    own = [move for move in known.values() if move.step.item == item and move.kind in (*BLOWS, "grab")]
    if block := known.get(BLOCK):
        disarm = next((move.technique.disarm for move in own if move.technique.disarm), "")
        unarmed_row = "bare" if armed else "hand"
        yield way(block.name, block, "weapon" if item else unarmed_row, "block", disarm)
    for move in own:
        if item:
            yield way(item, move, "weapon")
        elif not armed:
            # A technique's own bonus helps it to land, and is no help in warding off a blow.
            yield way("bare hands", replace(move, bac=(move.bac[0], *arms.perception(card))), "hand")


def _can_afford(scene: Scene, defender: Figure, step: Step) -> bool:
    """Return whether the defender has an attack for this parry that its standing orders let it spend."""
    stance, rules, ct = defender.stance, scene.rules, scene.move
    if not scene.in_encounter:
        return True
    if why_not_fit(defender, stance.done, step, rules, ct):
        return False
    if defender.status.guard == "always":
        return True
    if stance.start is None and not has_acted(stance):
        return attacks_used(stance.done) + 1 < attacks_allowed(step, ct)  # it keeps one attack for itself
    return part_that_fits(defender, [*stance.done, step], stance.plan, rules, ct) == stance.plan


def _has_no_attack_to_spare(scene: Scene, defender: Figure) -> bool:
    """Return whether all of its attacks are used or planned, as is usual, so that no way to parry need be tried."""
    stance = defender.stance
    planned = 0 if defender.status.guard == "always" else len(stance.plan)
    most = attacks_allowed(_most_skilled(defender, scene.rules), scene.move)
    return scene.in_encounter and attacks_used(stance.done) + planned >= most


@cached_by_arms
def _most_skilled(figure: Figure, rules: Rulebook) -> Step:
    """Return the step whose STEEP allows most attacks, among a figure's moves and shields."""
    shields = (_shield_move(figure, each, rules) for each in carried(figure, rules) if each.shield)
    return max((move.step for move in (*moves(figure, rules).values(), *shields)), key=lambda step: step.pool)


def best_parry(scene: Scene, defender: Figure, attack: Move) -> Parry | None:
    """Return the likeliest parry that the defender can make, if any."""
    if attack.kind not in PARRIABLE or defender.status.guard == "never" or GATE.why_not(PARRYING, scene, defender):
        return None
    if _has_no_attack_to_spare(scene, defender):
        return None
    extra = hindrances(defender, scene.rules) + hurry_penalty(defender, scene.rules)
    extra += terms_for(defender, scene.rules, "parry")
    ways = (replace(parry, chance=parry.chance + extra) for parry in _ways_to_parry(defender, attack, scene.rules))
    possible = (parry for parry in ways if total(parry.chance) > 0 and _can_afford(scene, defender, parry.step))
    return max(possible, key=lambda each: (total(each.chance), bool(each.disarm)), default=None)


def try_parry(play: Play, defender_id: str, parry: Parry) -> Result:
    """Spend an attack on the parry, and roll for it."""
    record_step(play, defender_id, parry.step)
    purpose = parry.step.name if parry.step.role == "block" else "parry"
    result = percentile(play, defender_id, purpose, parry.chance, outward=True)
    if result == "fumble":
        fumble(play, defender_id)
    return result


def fumble(play: Play, figure_id: str) -> None:
    """Cost a figure the rest of its CT, for a Special Failure."""
    if play.scene.in_encounter:
        play.set_stance(figure_id, fumbled=True, plan=())
        play.say("{who} fumbles, and loses the rest of the CT", who=play[figure_id], outward=True)


def disarm(play: Play, attacker_id: str, item: str, difficulty: str) -> bool:
    """Roll for the attacker to keep its weapon, and return whether it was lost."""
    attacker, rules = play[attacker_id], play.rules
    grip = tuple(Modifier(name, attacker.card[name]) for name in ("PMPow", "PNSpd"))
    chance = at_difficulty(grip, rules.step(difficulty), rules) + terms_for(attacker, rules, "every")
    if percentile(play, attacker_id, "keeping the weapon", chance) in SUCCESSES:
        return False
    lose_weapon(play, attacker_id, item)
    return True


def rolls_with_it(play: Play, defender_id: str, attacker_id: str, attack: Move) -> bool:
    """Try Fall/Roll against a throw, and return whether it worked. It costs no attack, but has a limit."""
    defender, rules = play[defender_id], play.rules
    if not (attack.kind == "throw" or attack.technique.sacrifice) or GATE.why_not(ROLLING, play.scene, defender):
        return False
    fall = next((move for move in moves(defender, rules).values() if move.technique.cushions), None)
    if not fall or sum(step.group == fall.step.group for step in defender.stance.done) >= (fall.technique.attacks or 1):
        return False
    chance = fall.bac + armour_penalty(defender, play[attacker_id], rules) + hindrances(defender, rules)
    record_step(play, defender_id, replace(fall.step, role="roll"))
    return percentile(play, defender_id, fall.name, chance, against=[attacker_id]) in SUCCESSES
