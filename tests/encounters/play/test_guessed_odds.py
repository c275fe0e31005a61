"""Rough odds against a face-down card."""

import pytest
from msgspec.structs import replace

from rules.morval.ruleset import MORVAL
from rules.mythus.ruleset import MYTHUS
from tests.rules.morval.cast import KNIGHT, RULES, TIGER, bandit
from tests.rules.mythus import dojo
from tests.rules.script import changed
from tests.state import fresh

HIDDEN_NUMBERS = {"melee": 9, "basic_melee": 8, "strike": 4, "wounded": 7, "crippled": 8, "dead": 9, "sr": 5, "tr": 6}


def test_a_players_guess_is_marked_and_is_the_same_whatever_the_hidden_numbers(referee, player, fight, will, bandits):
    def panels():
        return [each.look(fight, will, "fight", targets=bandits[0]).text for each in (player, referee)]

    guess, exact = panels()
    foe = fresh(bandits[0])
    foe.card |= HIDDEN_NUMBERS
    foe.save()
    guess_now, exact_now = panels()

    assert "A guess" in guess
    assert "≈" in guess
    assert "A guess" not in exact
    assert guess_now == guess
    assert exact_now != exact


@pytest.mark.parametrize("foe", [KNIGHT, TIGER, bandit()], ids=lambda each: each.id)
def test_a_morval_look_alike_keeps_the_looks_and_none_of_the_numbers(foe):
    other = changed(foe, card=HIDDEN_NUMBERS | {"description": "Hero", "tired": 30}, status={"fatigue": 2})
    alike = MORVAL.play.look_alike(foe, RULES)

    assert MORVAL.play.look_alike(other, RULES) == alike
    assert (alike.card.nature, alike.card.armour) == (foe.card.nature, foe.card.armour)


def test_a_mythus_look_alike_keeps_the_arms_and_none_of_the_numbers():
    rules = MYTHUS.rulebook({})
    card = MYTHUS.cards.ready_made()[0].card
    foe = replace(dojo.dummy(), card=card, kit=MYTHUS.kit.starting(card, rules))
    other = changed(foe, card={"attributes": (19,) * 18, "perception": 9, "joss": 3}, status={"guard": "always"})
    alike = MYTHUS.play.look_alike(foe, rules)

    assert MYTHUS.play.look_alike(other, rules) == alike
    assert alike.card.armour == card.armour != ()
