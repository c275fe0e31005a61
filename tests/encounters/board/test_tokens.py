"""How tokens are told apart."""

import re
from typing import get_args

import pytest

from encounters.board.emblems import EMBLEMS, NEUTRAL, PARTY, tags
from rules.engine.emblems import Emblem, emblem_of_arms
from tests import factories


def colours(person, encounter):
    found = re.findall(r'class="token side-(\d).*? data-name="(.*?)"', person.get("table", encounter).html)
    return {name: int(colour) for colour, name in found}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Bandit 3", "Wide Will", "Tiger"], ["3", "WW", "Ti"]),
        (["Nidderling 1", "Nomad 1", "Nomad 2"], ["Ni1", "No1", "No2"]),
        (["Guard", "Guard (2)"], ["Gu", "2"]),
        (["Bandit 1", "Bandit 2", "Bandit 3", "Bandit archer 1", "Rat 2"], ["B1", "B2", "B3", "BA1", "R2"]),
        (["Mad Meg", "Madame Miste", "?!"], ["MMe", "MMi", "?"]),
    ],
)
def test_tags_differ(names, expected):
    assert list(tags(dict(enumerate(names))).values()) == expected


@pytest.mark.parametrize(
    ("held", "emblem"),
    [(["Latch crossbow"], "crossbow"), (["Torch", "Two-handed axe"], "axe"), (["Bo stick"], "staff"), ([], "person")],
)
def test_an_emblem_follows_what_is_in_hand(held, emblem):
    assert emblem_of_arms(held) == emblem


def test_every_emblem_is_drawn():
    assert set(EMBLEMS) == set(get_args(Emblem))


def test_the_party_keeps_its_colour_wherever_its_side_is_listed(referee, player, laid):
    party, foes = laid.sides.all()
    laid.sides.filter(pk=party.pk).update(position=9)
    factories.start(referee.member, laid)
    at_odds = colours(player, laid)
    laid.sides.filter(pk=foes.pk).update(neutral=True)

    assert at_odds["Wide Will"] == PARTY
    assert at_odds["Bandit 1"] not in (PARTY, NEUTRAL)
    assert colours(player, laid)["Bandit 1"] == NEUTRAL
