"""The odds set a resolver up once, and get what running it whole for each way of the dice would give."""

from typing import ClassVar

import pytest

from rules.dice.sources import Die
from rules.engine.actions import Action
from rules.engine.explain import Verdict
from rules.engine.play import Play
from rules.engine.resolve import odds
from rules.engine.trial import Trial
from rules.morval.melee.actions import Fight
from rules.mythus.fight.acting import Act
from tests.rules.morval.cast import KNIGHT, stage
from tests.rules.tactics.field import Field

D4 = Die(4, 1)


class Counting(Action, frozen=True):
    """Its verdict is the sum of its dice, which it keeps in the scene as it goes."""

    set_ups: ClassVar[list] = []
    throws_early: bool = False
    settles: bool = True

    def resolve(self, play):
        self.set_ups.append(self)
        play.say("It begins")
        if self.throws_early:
            play.set_stance(KNIGHT.id, rounds=play.throw(D4))

        def rest():
            play.set_stance(KNIGHT.id, rounds=play[KNIGHT.id].stance.rounds + play.throw(D4))
            if self.settles:
                play.settle(Verdict(str(play[KNIGHT.id].stance.rounds), ""), tuple)

        play.decide(rest)


def sixteenths(command):
    Counting.set_ups.clear()
    return {int(verdict.key): chance * 16 for verdict, chance in odds(command, stage(KNIGHT)).chances.items()}


def test_each_way_of_the_dice_starts_from_the_one_set_up():
    assert sixteenths(Counting()) == {1: 4, 2: 4, 3: 4, 4: 4}
    assert len(Counting.set_ups) == 1


def test_a_set_up_that_throws_a_die_is_made_again():
    assert sixteenths(Counting(throws_early=True)) == {2: 1, 3: 2, 4: 3, 5: 4, 6: 3, 7: 2, 8: 1}


def test_a_rest_that_settles_nothing_is_a_fault():
    with pytest.raises(AssertionError, match="must always reach `settle`"):
        sixteenths(Counting(settles=False))


@pytest.mark.parametrize("game", ["morval", "mythus"])
def test_the_odds_of_a_fights_throws_are_those_of_the_whole_resolver(game, monkeypatch):
    field = Field(game, 1)
    for number in range(3):
        field.add(f"hero{number}", (5, 5 + number), "advance", side="party")
        field.add(f"foe{number}", (7, 5 + number), "advance")
    field.begin()
    for _ in range(3):
        field.play()
    throws = [(each.command, before) for each, before, _ in field.steps if isinstance(each.command, Fight | Act)]

    resumed = [odds(*each) for each in throws]
    monkeypatch.setattr(Trial, "decide", Play.decide)

    assert len(throws) >= 3
    assert resumed == [odds(*each) for each in throws]
