"""Mythus on a board."""

import pytest
from msgspec.structs import replace

from rules.board.state import Board
from rules.mythus.clock import EndCT
from rules.mythus.fight.acting import Act
from rules.mythus.fight.tactics import likely_foe
from rules.mythus.ruleset import MYTHUS
from rules.refusal import Refusal
from tests.rules.cast import changed, throw
from tests.rules.mythus.dojo import artist, dummy, held, plan, stage


def on_board(kai, gap=1):
    return stage(replace(kai, at=(0, 0)), replace(dummy(), at=(0, gap)), board=Board(laid=True))


def way(scene, x):
    (found,) = MYTHUS.board.ways(scene, scene["kai"], (x, 0), "")
    return found


def test_a_figure_covers_a_tenth_of_its_move_in_each_ct_in_any_number_of_legs():
    scene = on_board(artist())
    scene = throw(scene, way(scene, 6).command).scene

    assert (way(scene, 2).measure, way(scene, 2).why_not) == ("10″ of 10″", "")
    assert "Too far" in way(scene, 1.9).why_not
    assert not way(throw(scene, EndCT()).scene, 16).why_not


@pytest.mark.parametrize(
    ("kai", "reason"),
    [
        (changed(artist(), status={"damage": 75}), "may go 5″"),
        (changed(artist(), status={"damage": 90}), "is helpless"),
        (changed(artist(), stance={"delay": 3}), "is stunned"),
        (held(artist(), "foe"), "is held"),
    ],
)
def test_what_hinders_a_move(kai, reason):
    with pytest.raises(Refusal, match=reason):
        throw(on_board(kai), way(on_board(kai), 5.1).command)


def test_a_throw_is_measured():
    kai, attack = artist(kit={"Dagger": 1}), Act(actor="kai", target="foe", using="thrown:Dagger")

    assert "medium range" in attack.summary(on_board(kai, 8))
    assert "long range" in attack.summary(on_board(kai, 8.1))
    with pytest.raises(Refusal, match="no further than 20"):
        throw(on_board(kai, 20.1), attack)


@pytest.mark.parametrize(("gap", "routine"), [(3, True), (3.1, False)])
def test_settle_all_stops_at_an_attack_that_is_out_of_reach(gap, routine):
    scene = plan(plan(on_board(artist("grab"), gap), "grab"), actor="foe", target="kai")

    (due,) = MYTHUS.dues(scene)

    assert (due.routine, "out of reach" in due.text) == (routine, not routine)


def test_the_nearest_foe_is_the_default():
    scene = on_board(artist("jab"), 9)
    near = replace(dummy(id="near"), at=(1, 1))

    assert likely_foe(replace(scene, figures=scene.figures | {"near": near}), scene["kai"]) == "near"
