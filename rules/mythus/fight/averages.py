"""What one move does on average. These are the attack's own sums, without trying each fall of the dice."""

from collections import Counter
from functools import lru_cache

from rules.mythus.fight.blow import location_of, through_armour
from rules.mythus.figure.armour import protection, worn
from rules.mythus.figure.condition import hindrances, terms_for
from rules.mythus.figure.rolls import result_of
from rules.mythus.rulebook import Rulebook, total
from rules.mythus.state.status import Figure, Scene
from rules.mythus.turn.chances import fac, own_terms, unless_outmatched
from rules.mythus.turn.grips import contest_chances
from rules.mythus.turn.moves import Move

PERCENTILE = range(1, 101)


@lru_cache(1024)
def _shares(chance: int, rules: Rulebook) -> tuple[float, float]:
    """Return how often a roll against this chance succeeds, and how often it is a Special Success."""
    results = Counter(result_of(roll, chance, rules) for roll in PERCENTILE)
    return (results["special"] + results["success"]) / 100, results["special"] / 100


@lru_cache(256)
def _totals(count: int, sides: int) -> dict[int, float]:
    """Return the chance of each total of so many dice."""
    if not count:
        return {0: 1.0}
    found: dict[int, float] = {}
    for so_far, share in _totals(count - 1, sides).items():
        for face in range(1, sides + 1):
            found[so_far + face] = found.get(so_far + face, 0) + share / sides
    return found


@lru_cache(16)
def _locations(rules: Rulebook) -> dict[str, float]:
    """Return the chance of each strike location."""
    return {
        location: rolls / 100 for location, rolls in Counter(location_of(each, rules) for each in PERCENTILE).items()
    }


def _fac(scene: Scene, figure: Figure, move: Move, foe: Figure) -> int:
    return total(unless_outmatched(fac(scene, figure, foe, move), figure, foe, move))


def chance_to_land(scene: Scene, figure: Figure, move: Move, foe: Figure) -> float:
    """Return the chance that a move succeeds, if it is not parried."""
    rules = scene.rules
    if move.kind != "break_free":
        return _shares(_fac(scene, figure, move, foe), rules)[0]
    # The chance of meeting each Difficulty Rating. The harder one met wins.
    ours = [_shares(each, rules)[0] for each in contest_chances(figure, own_terms(scene, figure, move), rules)]
    theirs = [_shares(each, rules)[0] for each in contest_chances(foe, hindrances(foe, rules), rules)]
    return sum(
        (met - harder) * (1 - matched) for met, harder, matched in zip(ours, [*ours[1:], 0], theirs, strict=True)
    )


def mean_damage(scene: Scene, figure: Figure, move: Move, foe: Figure) -> float:
    """Return the damage that an attempt does on average, through the foe's armour and with its misses."""
    if not move.dice:
        return 0
    rules, dice, plus = scene.rules, move.dice, total(move.plus + terms_for(figure, scene.rules, "damage"))
    hits, specials = _shares(_fac(scene, figure, move, foe), rules)
    harm, mean = "" if move.technique.sacrifice else move.harm, 0.0
    outfit = worn(foe, rules)
    for location, share in _locations(rules).items():
        armour = protection(outfit, location, harm)
        usual, most = _damage_of_a_hit(dice.count, dice.sides, plus, armour, location, rules)
        mean += share * ((hits - specials) * usual + specials * most)
    return mean


@lru_cache(4096)
def _damage_of_a_hit(
    count: int, sides: int, plus: int, armour: int, location: str, rules: Rulebook
) -> tuple[float, int]:
    """Return the mean and the most that get through the armour at one location."""
    totals = _totals(count, sides)
    damage = {rolled: through_armour(rolled + plus, armour, location, "", rules)[0].damage for rolled in totals}
    return sum(damage[rolled] * share for rolled, share in totals.items()), damage[count * sides]


def mean_stun(foe: Figure, rules: Rulebook) -> float:
    """Return the segments that a stun roll costs the foe on average."""
    totals = _totals(rules.number("martial", "stun"), 10)
    return sum(max(0, rolled - foe.card.rl(rules)) * share for rolled, share in totals.items())
