"""What each of a figure's moves is worth against one foe, and the best blows that fit in a CT.

Worth is counted in points of damage. A stun or a grip is worth the damage that it keeps the foe from doing. A fight
asks for these thousands of times, so they are worked out once for each pair of cards, kits and conditions.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from rules.engine import scene as engine
from rules.engine.kept import Kept
from rules.interface.defaults import Nothing
from rules.mythus.amount import read_amount
from rules.mythus.fight.averages import chance_to_land, mean_damage, mean_stun
from rules.mythus.fight.look_alike import look_alike
from rules.mythus.figure.condition import conditions
from rules.mythus.figure.schooling import GRAB
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.card import Card
from rules.mythus.state.status import Figure, Scene, Stance, Status, Step
from rules.mythus.turn.moves import BLOWS, FREEING, Move, moves
from rules.mythus.turn.sequence import why_not_fit

MAX_PLAN_LENGTH = 6
MAX_TRIED = 3  # of the best blows, and as many again of the best for their time
LONGEST_GRIP = 4  # CTs that are counted on
LATER = 0.6  # the share of what a grip promises that is counted on, since the fight may move on
OPENING = 0.4  # what is added to blows on a foe that is stunned or pinned, as a share of them
LEAST = 0.01  # the worth of a hit that does nothing, so that the likelier is still preferred


class Fighter(Struct, frozen=True, eq=False):
    """A figure with only its card, arms and conditions. Like figures share one, so it keys caches by identity."""

    figure: Figure
    rules: Rulebook

    def unhindered(self) -> "Fighter":
        return fighter(replace(self.figure, status=Status()), self.rules)


def fighter(figure: Figure, rules: Rulebook) -> Fighter:
    kit, states = tuple(figure.kit.items()), tuple(conditions(figure))
    return _fighter(figure.card, kit, figure.stance.dropped, states, figure.status.kept, rules)


@lru_cache(1024)
def _fighter(
    card: Card,
    kit: tuple[tuple[str, int], ...],
    dropped: tuple[str, ...],
    states: tuple[str, ...],
    kept: tuple[Kept, ...],
    rules: Rulebook,
) -> Fighter:
    return Fighter(
        engine.Figure("", "", "", card, Status(conditions=states, kept=kept), Stance(dropped=dropped), dict(kit)), rules
    )


def as_known_to(figure: Figure, foe: Figure, rules: Rulebook) -> Figure:
    """Return a foe as a figure sizes it up. A player's figure goes by looks, since the card may be face down."""
    return look_alike(foe, rules) if figure.played else foe


class Blows(Struct, frozen=True):
    """Some moves in order, and what they are worth together."""

    moves: tuple[Move, ...] = ()
    worth: float = 0


class Matchup:
    """One fighter against another. Get it from `matchup`."""

    def __init__(self, own: Fighter, foe: Fighter) -> None:
        self._own, self._foe, self.rules = own, foe, own.rules
        # Its actions fall when any stun is over.
        states = tuple(each for each in own.figure.status.conditions if each != "stunned")
        self.figure, self.foe = replace(own.figure, status=replace(own.figure.status, conditions=states)), foe.figure
        self.scene: Scene = engine.Scene(self.rules, {}, {}, Nothing())
        self.moves = moves(self.figure, self.rules)
        self._plans: dict[object, Blows] = {}

    # Damage alone

    @cached_property
    def chances(self) -> dict[str, float]:
        rolled = (move for move in self.moves.values() if move.bac or move.kind == "break_free")
        return {move.key: chance_to_land(self.scene, self.figure, move, self.foe) for move in rolled}

    @cached_property
    def damages(self) -> dict[str, float]:
        return {key: mean_damage(self.scene, self.figure, move, self.foe) for key, move in self.moves.items()}

    @cached_property
    def damage_in_a_ct(self) -> float:
        return self._damage_with(lambda move: True)

    def _damage_with(self, suits: Callable[[Move], bool]) -> float:
        """Return the most damage in a CT with these blows. Half attacks make odd and even CTs differ."""
        blows = [move for move in self.moves.values() if move.kind in BLOWS and suits(move)]
        return sum(self._best(self.figure, blows, self.damages, ct).worth for ct in (1, 2)) / 2

    @cached_property
    def threat(self) -> float:
        """The damage that the foe does to the fighter in a CT, when nothing hinders either."""
        return matchup(self._foe.unhindered(), self._own.unhindered()).damage_in_a_ct

    # With stuns and grips

    @cached_property
    def worths(self) -> dict[str, float]:
        """What one use of each attack is worth."""
        attacks = (move for move in self.moves.values() if move.kind in (*BLOWS, "thrown", "grab", "hold"))
        return {
            move.key: self.damages[move.key] + self.chances[move.key] * max(self._gain(move), LEAST) for move in attacks
        }

    @cached_property
    def worth_in_a_ct(self) -> float:
        """What a whole CT spent on this foe is worth."""
        blows = sum(self.best_blows(self.figure, ct).worth for ct in (1, 2)) / 2
        return max(blows, self.worths.get(GRAB, 0))

    def _gain(self, move: Move) -> float:
        """Return what a success is worth, apart from its damage."""
        if move.kind == "hold":
            return self._gain_of_hold(move)
        if move.kind == "grab":
            holds = [
                self.chances[key] * self._gain_of_hold(each) for key, each in self.moves.items() if each.kind == "hold"
            ]
            given_up = self.damage_in_a_ct - self._damage_with(leaves_a_hand)
            return LATER * (self._cts_held * (self.threat - given_up) + self._keeps_grip * max(holds, default=0))
        stuns = move.stun and not any("stun" in self.rules.conditions[key].immune_to for key in conditions(self.foe))
        cts = mean_stun(self.foe, self.rules) / max(self.foe.card["PNSpd"], 1) if stuns else 0
        if move.technique.entangles and not self.foe.status.conditions:
            cts += LATER * self._cts_held
        return cts * (self.threat + OPENING * self.damage_in_a_ct)

    def _gain_of_hold(self, hold: Move) -> float:
        if hold.technique.sleep:
            dice = read_amount(hold.technique.sleep)
            meanwhile = self.damage_in_a_ct * (dice.twice_mean / 2 + dice.plus)  # what its blows would have done
            return self._keeps_grip * max(self.foe.card.cl - meanwhile, 0)
        return self._cts_held * OPENING * self.damage_in_a_ct if hold.technique.immobilizes else 0

    @cached_property
    def _keeps_grip(self) -> float:
        """The chance that the foe does not get free in its first CT, when that is easiest."""
        theirs = matchup(self._foe.unhindered(), self._own.unhindered())
        escapes = [move for move in theirs.moves.values() if move.kind in FREEING]
        stays = 1.0
        for move in theirs._best(theirs.figure, escapes, theirs.chances, 2).moves:
            stays *= 1 - theirs.chances[move.key]
        return stays

    @cached_property
    def _cts_held(self) -> float:
        """The CTs for which a grip keeps the foe out of a fight in which it would otherwise still be standing."""
        return min(0.5 + (LONGEST_GRIP - 0.5) * self._keeps_grip, self.foe.card.cl / max(self.damage_in_a_ct, 1) / 2)

    # Plans

    def best_blows(self, figure: Figure, ct: int, *, item: str | None = None, gripping: bool = False) -> Blows:
        """Return the blows of most worth that the figure still has room for. `item` keeps it to one weapon, or none."""
        stance = figure.stance
        done = tuple([replace(step, target="", at=None) for step in stance.done])
        key = done, stance.lost + stance.delay, ct % 2, item, gripping
        if key not in self._plans:
            blows = [move for move in self.moves.values() if move.kind in BLOWS and item in (None, move.step.item)]
            if gripping:
                blows = [move for move in blows if leaves_a_hand(move)]
            self._plans[key] = self._best(figure, blows, self.worths, ct)
        return self._plans[key]

    def _best(self, figure: Figure, among: Sequence[Move], worths: dict[str, float], ct: int) -> Blows:
        """Try the likeliest moves in runs of one, and then of another. More switches seldom fit."""
        gap = self.rules.number("martial", "gap")
        by_worth = sorted(among, key=lambda move: -worths[move.key])
        by_time = sorted(by_worth, key=lambda move: -worths[move.key] / max(move.step.sf + gap, 1))
        tried = list({move.key: move for move in (*by_worth[:MAX_TRIED], *by_time[:MAX_TRIED])}.values())

        def runs(before: Blows, move: Move) -> Iterator[Blows]:
            steps: list[Step] = [*figure.stance.done, *(each.step for each in before.moves)]
            while len(before.moves) < MAX_PLAN_LENGTH and not why_not_fit(figure, steps, move.step, self.rules, ct):
                steps.append(move.step)
                before = Blows((*before.moves, move), before.worth + worths[move.key])
                yield before

        openings = [run for move in tried for run in runs(Blows(), move)]
        # It keeps to one weapon in a CT, though it may kick or punch as well.
        mixed = [
            run
            for opening in openings
            for move in tried
            if move is not (first := opening.moves[0]) and move.step.item in (first.step.item, "")
            for run in runs(opening, move)
        ]
        return max((*openings, *mixed), key=lambda each: round(each.worth, 6), default=Blows())


@lru_cache(2048)
def matchup(own: Fighter, foe: Fighter) -> Matchup:
    return Matchup(own, foe)


def leaves_a_hand(move: Move) -> bool:
    """Return whether a blow can be struck without letting go of a held foe."""
    return move.other_hand == "free" and move.kind != "throw"


def is_useful_hold(move: Move) -> bool:
    """Return whether a move is a hold that does more than a Grab. What a broken bone costs is for the referee."""
    return move.kind == "hold" and bool(move.technique.sleep or move.technique.immobilizes)
