"""Sight and height as Mythus uses them."""

import pytest
from msgspec.structs import replace

from rules.board.geometry import corners
from rules.board.state import Board, Feature
from rules.engine.needs import Aim, Reach
from rules.mythus.fight.distance import close_in
from rules.mythus.figure.gate import GATE
from rules.mythus.turn.moves import moves
from tests.rules.mythus.dojo import MISS, act, artist, dummy, stage

THROWN, BLOW = Reach(10, sight=True), Reach(1)


def on_board(gap, *features, dark=False):
    board = Board(laid=True, features=features, sight=True, dark=dark)
    return stage(replace(artist("jab"), at=(5, 5)), replace(dummy(), at=(5 + gap, 5)), board=board)


def across(kind):
    return Feature(kind, kind, "line", ((5.5, 0), (5.5, 18)))


@pytest.mark.parametrize(
    ("scene", "thrown", "blow"),
    [
        (on_board(1, across("wall")), "out of sight", "out of sight"),
        (on_board(1, across("portcullis")), "", "behind the portcullis"),
        (on_board(1, dark=True), "", ""),
        (on_board(2, dark=True), "out of sight", "out of sight"),
    ],
)
def test_an_attack_needs_sight_and_a_way_through(scene, thrown, blow):
    reasons = [GATE.measure(scene, scene["kai"], Aim("", reach, figure="foe")) for reach in (THROWN, BLOW)]

    assert reasons == [thrown, blow]


@pytest.mark.parametrize(("height", "bonus"), [(0.9, []), (1, [10])])
def test_higher_ground_adds_to_the_fac(height, bonus):
    step = Feature("step", "raised", "area", corners((0, 0, 5.5, 18)), values={"height": height})
    play = act(on_board(1, step), "jab", MISS)
    terms = [term for detail in play.details for term in getattr(detail, "modifiers", ())]

    assert [term.value for term in terms if term.label == "higher ground"] == bonus


def test_a_player_is_offered_no_approach_through_the_dark_which_would_tell_that_no_wall_is_there():
    scenes = on_board(6), on_board(6, dark=True)
    kai = replace(scenes[0]["kai"], played=True)

    assert [bool(close_in(each, kai, each["foe"], moves(kai, each.rules)["jab"])) for each in scenes] == [True, False]
