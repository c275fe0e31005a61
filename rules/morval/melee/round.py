"""One round of melee: the scores, the blow, and what a tie does to weapons."""

from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from rules.board.state import RAISED_GROUND
from rules.dice.sources import Die, Tally
from rules.engine.explain import Modifier, Verdict
from rules.morval.figure.arms import CHARGES, in_hand, lose_weapon
from rules.morval.figure.condition import is_helpless, must_dodge, penalties, protection
from rules.morval.figure.effects import CLOCK
from rules.morval.figure.engagement import LineUp
from rules.morval.figure.hands import draw_for_melee, drop
from rules.morval.figure.harm import (
    HARMS,
    VERBS,
    harm_done,
    harm_verdict,
    inflict,
    margins_note,
    parry,
    stun,
    stun_result,
)
from rules.morval.measuring.terrain import TERRAIN
from rules.morval.rulebook import Rulebook
from rules.morval.terms import Figure, Play, d10

FIRST_ROUND_ONLY = (*CHARGES, "full_surprise", "half_surprise")
HIGHER_GROUND = "height"
FOUGHT = "fought"  # how a round spends the move's action
TIE = Verdict("tie", "a tie")

# What `Round._fold` starts from: the total, the strikers' total, their highest score and whose, the lowest and whose.
_START = (0, 0, 0, -1, 0, -1)
Extras = Mapping[str, tuple[Modifier, ...]]


def is_dodging(figure: Figure, rules: Rulebook) -> bool:
    return figure.stance.aim == "dodge" or must_dodge(figure, rules)


def score_modifiers(figure: Figure, rules: Rulebook) -> list[Modifier]:
    """Return everything that is added to a figure's die for its melee score."""
    wielded, stance = in_hand(figure, rules), figure.stance
    found = [Modifier(f"Me with {wielded.weapon.name.lower()}", wielded.melee)]
    if stance.fresh and wielded.weapon.first_round:
        found.append(Modifier("first round", wielded.weapon.first_round))
    if figure.status.mounted:
        found.append(rules.modifier("melee", "mounted"))
    for key in stance.circumstances:
        found.append(rules.modifier("circumstances", key))
    if is_dodging(figure, rules):
        found.append(rules.modifier("melee", "dodging"))
    return found + penalties(figure, rules, "melee")


@lru_cache(1024)
def _struck_verdicts(figure_id: str, is_foe: bool, evading: bool) -> Mapping[str, Verdict]:
    """Return each verdict that a figure is struck. Losing unhurt is a success only for one who set out to dodge."""
    verdicts = {key: harm_verdict(key, figure_id, wanted=is_foe) for key in (*HARMS, "stunned")}
    return verdicts if is_foe or evading else {key: replace(each, success=False) for key, each in verdicts.items()}


class Round:
    """The contest between a lone figure and a group of one to four, as the one who called for it sees it."""

    def __init__(self, play: Play, fight: LineUp, actor: str, extras: Extras) -> None:
        self.play, self.rules, self.fight, self.everyone = play, play.rules, fight, fight.everyone
        self.number = fight.round(play.scene)
        self.lone = self.as_it_fights(play[fight.lone])
        self.group = [self.as_it_fights(play[each]) for each in fight.group]
        self.foes = fight.group if actor == fight.lone else (fight.lone,)
        self.evading = is_dodging(play[actor], self.rules)
        self.dodged = Verdict("dodged", "a dodge wins, and nobody is hurt", success=self.evading)
        self.defenceless = is_helpless(self.lone, self.rules)
        self.throwers = self.group if self.defenceless else [*self.group, self.lone]
        self.modifiers = [
            [*score_modifiers(each, self.rules), *self._higher_ground(each), *extras.get(each.id, ())]
            for each in self.throwers
        ]
        self.bonuses = [sum([modifier.value for modifier in each]) for each in self.modifiers]
        self.strikers = [not is_dodging(each, self.rules) for each in self.group]
        self.lone_dodges = not self.defenceless and is_dodging(self.lone, self.rules)
        self.last, self.striking = len(self.group) - 1, sum(self.strikers)
        self.gang_bonus, self.strikers_bonus = self._gang_bonus(len(self.group)), self._gang_bonus(self.striking)
        self.dice = [d10("melee", each.id) for each in self.throwers]
        self.best = 0  # the index of the group's highest scorer who is not dodging

    def as_it_fights(self, figure: Figure) -> Figure:
        """Return the figure as this round is to score it. A subclass may change its weapon."""
        return figure

    def _higher_ground(self, figure: Figure) -> list[Modifier]:
        """Return the bonus of one whom the board puts above all its foes, unless it has claimed that already."""
        board = self.play.scene.board
        if not (board and board.of_kind(RAISED_GROUND)) or HIGHER_GROUND in figure.stance.circumstances:
            return []
        foes = self.group if figure.id == self.lone.id else [self.lone]
        if all(TERRAIN.is_above(self.play.scene, figure, foe) for foe in foes):
            return [self.rules.modifier("circumstances", HIGHER_GROUND)]
        return []

    def resolve(self) -> None:
        """Fight the round: throw the scores, strike the blow, then settle and apply the result."""
        self.play.decide(self._fight)

    def _fight(self) -> None:
        lead, index = self._throw_scores()
        winner, stun_dice = self.group[self.best], 1
        if lead is None or (lead < 0 and self.lone_dodges):
            verdict = self.dodged
        elif lead > 0 or self.defenceless:
            key, stun_dice = self._blow(winner, self.lone, lead)
            verdict = self._struck_verdict(key, self.lone.id)
        elif lead < 0:
            loser = self._victim(index)
            key, stun_dice = self._blow(self.lone, loser, -lead)
            verdict = self._struck_verdict(key, loser.id)
        else:
            verdict = TIE
        verdict = self.play.settle(verdict, self._verdicts)
        self._spend_round()
        self._apply(verdict, winner, stun_dice)

    def _throw_scores(self) -> tuple[int | None, int]:
        """Throw and show the scores. Returns the group's lead, and the index of its member who strikes or is struck.

        The lead is None when the group holds its own only by dodging.
        """
        play, size = self.play, len(self.group)
        faces = play.roll_all(self.dice, Tally(_START, self._fold))
        for index, face in enumerate(faces):
            play.show("melee", face.die.by, (face,), *self.modifiers[index])
        state: Any = _START
        for index in range(size):
            state = self._fold(state, index, faces[index].value)
        mean, strikers_mean, best, _ = state
        self.best = max(best, 0)
        if size > 1:
            self._show_mean("together", mean, size)
        if 0 < self.striking < size:
            self._show_mean("to strike, without those who dodge", strikers_mean, self.striking)
        if self.defenceless:
            return (None if best < 0 else strikers_mean + self.strikers_bonus), self.best
        return self._contest(state, faces[size].value + self.bonuses[size])

    def _show_mean(self, label: str, mean: int, size: int) -> None:
        gang = [self.rules.modifier("melee", f"against_one_{size}")] if size > 1 else []
        self.play.show(label, None, (), Modifier("mean, rounded up", mean), *gang, against=self.fight.group)

    def _gang_bonus(self, size: int) -> int:
        """Return the bonus for so many fighting one."""
        return self.rules.number("melee", f"against_one_{size}") if size > 1 else 0

    def _contest(self, state: Any, lone_score: int) -> tuple[int | None, int]:
        """Return the group's lead over the lone figure, and the index of its member who strikes or is struck.

        A group is scored with its dodgers to see whether it loses, and without them to see whether it strikes.
        """
        mean, strikers_mean, best, worst = state
        lead = mean + self.gang_bonus - lone_score
        if lead < 0:
            return lead, worst
        if best >= 0:
            strikers_lead = strikers_mean + self.strikers_bonus - lone_score
            if strikers_lead > 0:
                return strikers_lead, best
        return (None if lead else 0), 0

    def _fold(self, state: Any, index: int, value: int) -> Hashable:
        """Add one more die to the tally of the scores.

        It keeps only what can still matter, which makes the odds of four against one quick. The state begins as
        `_START`. After the group's last die it is the group's mean, the strikers' mean, and the indexes of the best and
        the worst. After the lone figure's die it is the result of `_contest`.
        """
        score = value + self.bonuses[index]
        if index > self.last:
            return self._contest(state, score)
        total, strikers_total, high, best, low, worst = state
        total += score
        if self.strikers[index]:
            strikers_total += score
            if best < 0 or score > high:
                high, best = score, index
        if worst < 0 or score < low:
            low, worst = score, index
        if index == self.last:  # the means are rounded up
            return -(-total // (index + 1)), -(-strikers_total // (self.striking or 1)), best, worst
        return total, strikers_total, high, best, low, worst

    def _victim(self, worst: int) -> Figure:
        """Return the member of a losing group who is struck: the lowest scorer or, by an optional rule, any."""
        if len(self.group) > 1 and self.rules.option("group_victim") == "random":
            return self.group[self.play.throw(Die(len(self.group), 1, "who is struck", self.lone.id)) - 1]
        return self.group[worst]

    def _blow(self, winner: Figure, loser: Figure, difference: int) -> tuple[str, int]:
        """Work out the winner's strike. Return the harm done and, for a stun, its number of dice."""
        wielded = in_hand(winner, self.rules)
        name = wielded.weapon.name.lower()
        sums = [Modifier("score" if self.defenceless else "difference", difference), Modifier(name, wielded.strike)]
        if self.defenceless:
            sums.append(self.rules.modifier("melee", "helpless_foe"))
        sums += [*penalties(winner, self.rules, "strike"), *protection(loser, self.rules)]
        against_parry = [Modifier(name, wielded.weapon.foe_parry)] if wielded.weapon.foe_parry else []
        sums += parry(self.play, loser, loser.card.parry_melee, *against_parry)
        stunning = winner.stance.aim == "stun"
        note = f"to stun, against W {loser.card.wounded}" if stunning else margins_note(loser.card)
        strike = self.play.show("strike", winner.id, (), *sums, note=note, against=self.everyone)
        if not stunning:
            return harm_done(loser, self.rules, strike), 1
        dice = strike - loser.card.wounded
        limit = self.rules.number("melee", "stun_limit") if wielded.stun is None else wielded.stun
        if self.rules.option("stun_five") == "needed":
            return ("stunned" if strike >= limit and dice > 0 else "unhurt"), max(dice, 1)
        return stun_result(dice, limit), max(dice, 1)

    def _verdicts(self) -> Iterator[Verdict]:
        """Yield every verdict that this round could have, for the referee to choose from in overruling."""
        if not self.defenceless:
            yield TIE
        if not self.defenceless or not any(self.strikers):
            yield self.dodged
        at_risk = (self.lone.id,) if self.defenceless else self.everyone
        for figure_id in at_risk:
            yield from _struck_verdicts(figure_id, figure_id in self.foes, self.evading).values()

    def _struck_verdict(self, key: str, figure_id: str) -> Verdict:
        return _struck_verdicts(figure_id, figure_id in self.foes, self.evading)[key]

    def _spend_round(self) -> None:
        """Count the round against everyone who threw: it is their action, and it is strenuous."""
        for thrower in self.throwers:
            CLOCK.count_round(self.play, thrower.id, missed=self.number - thrower.stance.rounds - 1)
            draw_for_melee(self.play, thrower.id)
            lasting = tuple(key for key in thrower.stance.circumstances if key not in FIRST_ROUND_ONLY)
            acted = thrower.stance.acted or FOUGHT
            self.play.set_stance(
                thrower.id, rounds=self.number, fresh=False, circumstances=lasting, acted=acted, exerted=True
            )

    def _apply(self, verdict: Verdict, best: Figure, stun_dice: int) -> None:
        """Tell the verdict and carry it out. `best` is the member of the group who strikes if the group wins."""
        play = self.play
        if verdict.who is None:
            ending = "fight to a tie" if verdict == TIE else "trade no blows: the dodge holds"
            names = {f"ally{index}": each for index, each in enumerate(self.group)}
            group = ", ".join(f"{{{slot}}}" for slot in names)
            play.tell(f"{group} and {{lone}} {ending}", lone=self.lone, **names)
            if verdict == TIE:
                for thrower in self.throwers:
                    self._test_weapon(thrower)
            return
        loser = play[verdict.who]
        winner = best if loser.id == self.lone.id else self.lone
        if verdict.key == "unhurt":
            play.tell("{winner} strikes {loser} but does no harm", winner=winner, loser=loser)
            return
        play.tell(f"{{winner}} {VERBS[verdict.key]} {{loser}}", winner=winner, loser=loser)
        if verdict.key == "stunned":
            stun(play, loser.id, stun_dice, by=winner.id)
        else:
            inflict(play, loser.id, verdict.key)

    def _test_weapon(self, figure: Figure) -> None:
        """Throw for whether a weapon breaks or is dropped after a tie."""
        weapon = in_hand(figure, self.rules).weapon
        if weapon.natural:
            return
        luck = penalties(figure, self.rules, "every")
        result = self.rules.result("tie", self.play.throw(d10("weapon, after a tie", figure.id), *luck))
        if result == "broken":
            spare = lose_weapon(self.play, figure.id)
            text = "{who}'s {weapon} breaks, leaving {spare}"
            self.play.say(text, who=figure, weapon=weapon.name.lower(), spare=spare.name.lower())
        elif result == "dropped":
            drop(self.play, figure.id, (weapon.name,))
