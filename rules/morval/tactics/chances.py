"""The exact odds of blows and shots, from the few numbers that decide them.

The resolvers give the same odds, but take milliseconds for each, and a figure weighs dozens in a move.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from rules.morval.figure.arms import in_hand
from rules.morval.figure.condition import is_helpless, must_dodge, net_penalty
from rules.morval.figure.gate import GATE
from rules.morval.figure.hands import SHIELD, things_held
from rules.morval.figure.harm import harm_of_a_wound
from rules.morval.melee.round import FIRST_ROUND_ONLY, score_modifiers
from rules.morval.rulebook import Rulebook
from rules.morval.state.card import Card
from rules.morval.state.nerve import Fear, Morale
from rules.morval.state.status import Stance, Status
from rules.morval.terms import Figure

FACES = range(10)
WOUND = 0.3  # what a wound is worth, where putting a figure out of the fight is worth 1


class Fighter(NamedTuple):
    """All the numbers of a figure that bear on a blow or a shot."""

    bonus: int  # to its die in every round
    opening: int  # more in the next round only
    strike: int
    foe_parry: int
    parry: int | None
    missile_parry: int | None
    shield: int
    wounded_by: int
    felled_by: int
    dodges: bool
    helpless: bool
    aim: int  # to hit with a missile
    force: int = 0  # added to a missile's strike


class Hurt(NamedTuple):
    """The chances that a figure, or one of a group, is felled or only wounded."""

    felled: float = 0
    wounded: float = 0

    @property
    def worth(self) -> float:
        return self.felled + WOUND * self.wounded


def fighter(figure: Figure, rules: Rulebook, *, fresh: bool = False, charge: str = "") -> Fighter:
    """Return a figure's numbers. `fresh` is for a fight that it has yet to join, perhaps with a charge.

    One that dodges by choice is taken to strike, as it will when that pays.
    """
    stance = figure.stance
    circumstances = (*stance.circumstances, charge) if charge else stance.circumstances
    nerve = stance.fear, stance.morale
    return _fighter(figure.card, figure.status, nerve, circumstances, fresh or stance.fresh, rules)


@lru_cache(4096)
def _fighter(
    card: Card,
    status: Status,
    nerve: tuple[Fear, Morale],
    circumstances: tuple[str, ...],
    fresh: bool,
    rules: Rulebook,
) -> Fighter:
    lasting = tuple(key for key in circumstances if key not in FIRST_ROUND_ONLY)
    stance = Stance(foes=("",), fear=nerve[0], morale=nerve[1], circumstances=lasting)
    figure = Figure("", "", "", card, status, stance, {status.holding: 1})
    at_first = replace(figure, stance=replace(stance, fresh=fresh, circumstances=circumstances))
    bonus, first = (sum(each.value for each in score_modifiers(state, rules)) for state in (figure, at_first))
    wielded = in_hand(figure, rules)
    has_shield = SHIELD in things_held(figure, rules) and not GATE.forbidden(figure, rules, "parry")
    force, parries, tough = (net_penalty(figure, rules, to) for to in ("strike", "parry", "toughness"))
    in_melee, of_missiles = (
        needs - parries if has_shield and needs is not None else None
        for needs in (card.parry_melee, card.parry_missile)
    )
    felled_by = min(card.wounded if harm_of_a_wound(figure, rules) == "crippled" else card.crippled, card.dead)
    return Fighter(
        bonus=bonus,
        opening=first - bonus,
        strike=wielded.strike + force,
        foe_parry=wielded.weapon.foe_parry,
        parry=in_melee,
        missile_parry=of_missiles,
        shield=card.shield_strength,
        wounded_by=card.wounded + tough,
        felled_by=felled_by + tough,
        dodges=must_dodge(figure, rules),
        helpless=is_helpless(figure, rules),
        aim=net_penalty(figure, rules, "missile"),
        force=force,
    )


def dodging(one: Fighter, rules: Rulebook) -> Fighter:
    """Return the numbers of a fighter that dodges."""
    return one if one.dodges else one._replace(bonus=one.bonus + rules.number("melee", "dodging"), dodges=True)


def chance_of(least: int) -> float:
    """Return the chance that a D10 shows at least this."""
    return min(max(10 - least, 0), 10) / 10


def hurt_by(strikes: Sequence[tuple[int, float]], victim: Fighter, parried: float = 0) -> Hurt:
    """Return what some strikes, each with its chance, do to a figure that has this chance to parry."""
    felled = wounded = 0.0
    for less, share in ((0, 1 - parried), (victim.shield, parried)):
        for strike, chance in strikes if share else ():
            if strike - less >= victim.felled_by:
                felled += share * chance
            elif strike - less >= victim.wounded_by:
                wounded += share * chance
    return Hurt(felled, wounded)


@lru_cache(4096)
def shot_odds(needs: int, strike: int, target: Fighter) -> Hurt:
    """Return what a missile does that hits on this number."""
    parried = 0 if target.missile_parry is None else chance_of(target.missile_parry)
    return hurt_by([(face + strike, chance_of(needs) / 10) for face in FACES], target, parried)


@lru_cache(16384)
def melee_odds(lone: Fighter, group: tuple[Fighter, ...], rules: Rulebook) -> tuple[Hurt, Hurt]:
    """Return what a move's two rounds do to a lone figure and to the group. The second counts if nobody falls."""
    first = round_odds(lone, group, rules, opening=True)
    second = round_odds(lone, group, rules, opening=False)
    goes_on = 1 - first[0].felled - first[1].felled
    to_lone, to_group = (
        Hurt(one.felled + goes_on * two.felled, one.wounded + goes_on * two.wounded)
        for one, two in zip(first, second, strict=True)
    )
    return to_lone, to_group


def round_odds(lone: Fighter, group: tuple[Fighter, ...], rules: Rulebook, *, opening: bool) -> tuple[Hurt, Hurt]:
    """Return what one round does to a lone figure and to the group. It is exact unless only some of a group dodge."""
    own, *bonuses = (each.bonus + (each.opening if opening else 0) for each in (lone, *group))
    gang = rules.number("melee", f"against_one_{len(group)}") if len(group) > 1 else 0
    lead = gang + bonuses[0] + (rules.number("melee", "helpless_foe") if lone.helpless else -own)
    wins, losses = _leads(tuple([each - bonuses[0] for each in bonuses]), lead, lone.helpless)
    if rules.option("group_victim") == "random":
        losses = (tuple([(margin, chance / len(group)) for each in losses for margin, chance in each]),) * len(group)
    to_lone = [_blows(margins, each, lone) for each, margins in zip(group, wins, strict=True)]
    to_group = [_blows(margins, lone, each) for each, margins in zip(group, losses, strict=True)]
    return Hurt(*map(sum, zip(*to_lone, strict=True))), Hurt(*map(sum, zip(*to_group, strict=True)))


Margins = tuple[tuple[int, float], ...]  # differences of score, each with its chance


def _blows(margins: Margins, winner: Fighter, loser: Fighter) -> Hurt:
    if winner.dodges:
        return Hurt()
    parried = 0 if loser.parry is None else chance_of(loser.parry - winner.foe_parry)
    return hurt_by([(margin + winner.strike, chance) for margin, chance in margins], loser, parried)


@lru_cache(4096)
def _leads(bonuses: tuple[int, ...], lead: int, unopposed: bool) -> tuple[tuple[Margins, ...], tuple[Margins, ...]]:
    """Return for each of a group the margins by which it strikes, and those by which it is struck."""
    least, as_best, as_worst = _means(bonuses)
    die, start = ([1.0], least + lead) if unopposed else ([0.1] * 10, least + lead - 9)
    best, worst = ([enumerate(np.convolve(row, die).tolist(), start) for row in rows] for rows in (as_best, as_worst))
    wins = tuple(tuple([(margin, chance) for margin, chance in row if margin > 0 or unopposed]) for row in best)
    losses = tuple(
        tuple([(-margin, chance) for margin, chance in row if margin < 0 and not unopposed]) for row in worst
    )
    return wins, losses


@lru_cache(1024)
def _means(bonuses: tuple[int, ...]) -> tuple[int, list[list[float]], list[list[float]]]:
    """Return a group's least mean, and for each member the chance of each mean with it as the best, and the worst."""
    size = len(bonuses)
    scores = np.indices((10,) * size).reshape(size, -1) + np.array(bonuses)[:, None]
    means = -(-scores.sum(axis=0) // size)
    least = int(means.min())
    as_best, as_worst = (
        (np.bincount(who * 10 + means - least, minlength=size * 10).reshape(size, 10) / 10**size).tolist()
        for who in (scores.argmax(axis=0), scores.argmin(axis=0))
    )
    return least, as_best, as_worst
