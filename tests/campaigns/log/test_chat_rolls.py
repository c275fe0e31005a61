"""Rolls in the chat, as the table sees them."""

from uuid import uuid4

import pytest

from campaigns.log import talk
from campaigns.log.recording import Outcome, record
from campaigns.log.story import Story
from campaigns.log.talk import ROLL_ENTRY
from rules.dice.sources import Die, Face, TypedDice
from rules.engine.explain import Line, Throw
from rules.registry import RULE_SETS
from tests.factories import CharacterFactory, add_figures


@pytest.fixture
def falling(monkeypatch):
    return lambda *faces: monkeypatch.setattr(talk, "RandomDice", lambda: TypedDice(*faces))


def test_a_dropped_die_is_shown_and_named_as_dropped(player, fight, falling):
    falling(3, 1, 6, 4)
    player.post("chat", fight, text="/roll 4d6 kh3")

    page = player.get("table", fight)

    assert "Pip rolls 4D6kh3: 13" in page
    assert "= 13 keep the highest 3" in page
    assert 'class="die d6 dropped" role="img" aria-label="D6 showing 1, typed, dropped"' in page.html.replace(
        " typed dropped", " dropped"
    )
    assert 'aria-label="D6 showing 3, typed"' in page.html


def test_avraes_command_repeats(player, fight, falling):
    falling(3, 1)
    player.post("chat", fight, text="/rr 2 d6+1")

    assert "Pip rolls 2 × 1D6 + 1: 4, 2" in player.get("table", fight)


def test_a_number_comes_from_the_rollers_own_card(referee, player, campaign, fight, will, falling):
    falling(4)
    tr = will.read_card(campaign).tr
    player.post("chat", fight, text="/roll d10+TR")

    assert f"Pip rolls 1D10 + TR ({tr}): {4 + tr}" in player.get("table", fight)
    assert "“STR” is not a number on your card" in player.post("chat", fight, text="/roll 2d6+STR")
    assert "“Miste.TR” is not a number on your card" in player.post("chat", fight, text="/roll 2d6+Miste.TR")
    assert "You have no card here to take “TR” from" in referee.post("chat", fight, text="/roll 2d6+TR")


def test_with_several_cards_the_roller_says_whose(referee, player, campaign, fight, will, falling):
    falling(4)
    squire = CharacterFactory(campaign=campaign, name="Tom Tiddler", controller=player.member)
    assert player.post("chat", fight, text="/roll d10+TR").status == 204  # Tom is not in the fight
    add_figures(referee.member, fight, squire)

    refusal = player.post("chat", fight, text="/roll d10+TR")
    assert all(each in refusal for each in ("Say whose “TR” it is:", "Wide Will.TR", "Tom Tiddler.TR"))
    assert refusal.text.count(".TR") == 2
    assert player.post("chat", fight, text="/roll d10+tom.tr").status == 204


def test_a_mythus_card_gives_its_attributes_and_skills():
    mythus = RULE_SETS["mythus"]
    card = next(each.card for each in mythus.cards.ready_made() if each.card.skills)

    numbers = mythus.cards.numbers(card, mythus.rulebook({}))

    assert (numbers["PMPow"], numbers[card.skills[0].name]) == (card["PMPow"], card.skills[0].steep)


def test_a_roll_from_an_earlier_version_shows_as_it_did(player, fight):
    headline = Line("{who} rolls {roll}: {total}", values={"who": "Pip", "roll": "2D6 + 1", "reason": "", "total": "6"})
    story = Story((headline, Throw("2D6", None, (Face(Die(6, 1), 2), Face(Die(6, 1), 3)), (), 5)))
    record(player.member, uuid4(), lambda member: [Outcome(ROLL_ENTRY, story, place=fight.pk)])

    page = player.get("table", fight)

    assert "Pip rolls 2D6 + 1: 6 2D6 23 = 5".replace(" ", "") in page.text.replace(" ", "")
    assert ["dropped" in die.html for die in page.tree.css("#log .die")] == [False, False]
