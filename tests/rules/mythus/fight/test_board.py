"""Mythus on a board."""

from itertools import combinations

import pytest
from msgspec.structs import replace

from rules.board.geometry import inches
from rules.board.state import UNREVEALED_AREA, Board, Feature
from rules.interface.crowd import BRUSH
from rules.mythus.clock.actions import EndCT
from rules.mythus.fight.acting import Act
from rules.mythus.fight.distance import close_in
from rules.mythus.fight.suggesting import likely_foe
from rules.mythus.rulebook import rulebook
from rules.mythus.ruleset import MYTHUS
from rules.mythus.turn.moves import moves
from rules.refusal import Refusal
from tests.rules.mythus.dojo import HIT, MISS, RULES, act, artist, dummy, held, plan, stage
from tests.rules.script import changed, throw

JAB = moves(artist("jab"), RULES)["jab"]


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
    with pytest.raises(Refusal, match="beyond the range of 20"):
        throw(on_board(kai, 20.1), attack)


def test_an_attack_out_of_reach_is_refused_unless_the_house_only_warns():
    kai, grab = artist("grab"), Act(actor="kai", target="foe", using="grab")
    lenient = replace(on_board(kai, 3.1), rules=rulebook({"chosen": {"reach": "warn"}}))

    assert throw(on_board(kai, 3), grab, HIT)["foe"].stance.held
    with pytest.raises(Refusal, match=r"Foe is 2\.1″ away, out of reach"):
        throw(on_board(kai, 3.1), grab, HIT)
    assert "out of reach" in grab.summary(lenient)
    assert throw(lenient, grab, HIT)["foe"].stance.held


def test_those_who_grapple_reach_each_other():
    grabbed = act(on_board(artist("grab", "joint_lock", steep=31), 3.5), "grab", HIT).scene

    assert act(grabbed, "joint_lock", HIT)["foe"].stance.held.name == "Joint Lock"
    assert act(grabbed, "break_free", HIT, MISS, actor="foe", target="kai")["foe"].stance.held is None


def due_at(gap, *features, **kai):
    scene = replace(on_board(replace(artist("jab"), **kai), gap), board=Board(laid=True, features=features))
    scene = plan(plan(scene, "jab"), actor="foe", target="kai")
    return scene, MYTHUS.play.dues(scene)[0]


@pytest.mark.parametrize(("gap", "stops_at", "then"), [(6, 5, "Jab"), (20, 10, "Hold back")])
def test_the_due_strip_closes_in_as_far_as_the_move_allows(gap, stops_at, then):
    scene, due = due_at(gap)

    after = throw(scene, due.choices[0].command).scene

    (following,) = MYTHUS.play.dues(after)
    assert (due.choices[0].label, due.routine, after["kai"].at) == ("Close in", True, (0, stops_at))
    assert (following.choices[0].label, following.routine, following.key != due.key) == (then, True, True)


@pytest.mark.parametrize("gap", [4, 20])
def test_those_who_close_in_on_one_foe_stand_clear_of_each_other(gap):
    foe = replace(dummy(), at=(5 + gap, 9))
    band = [replace(artist("jab", id=f"kai{each}"), at=(5 - each % 2, 7 + each // 2)) for each in range(8)]
    scene = stage(*band, foe, board=Board(laid=True))

    for each in band:
        scene = throw(scene, close_in(scene, each, foe, JAB)).scene

    places = [each.at for each in scene.figures.values()]
    assert min(inches(*pair) for pair in combinations(places, 2)) >= 1 - BRUSH
    assert all(inches(each, foe.at) <= 2 for each in places) == (gap == 4)


def test_closing_in_does_not_step_round_a_hidden_figure():
    scene, lurker = on_board(artist("jab"), 6), replace(dummy(id="lurker"), at=(0, 5), hidden=True)
    haunted = replace(scene, figures=scene.figures | {"lurker": lurker})

    assert close_in(haunted, *scene.figures.values(), JAB).to == (
        0,
        5,
    )


def test_closing_in_goes_round_a_wall():
    scene, due = due_at(6, Feature(id="wall", kind="wall", shape="line", points=((0, 3), (2, 3))))

    stride = due.choices[0].command

    assert (due.routine, min(x for x, _ in stride.via) > 2) == (True, True)
    assert inches(throw(scene, stride)["kai"].at, (0, 6)) == 1


def test_settle_all_moves_no_players_figure_and_nobody_through_a_wall_or_into_the_unknown():
    wall = Feature(id="wall", kind="wall", shape="line", points=((-2, 3), (200, 3)))
    unrevealed = Feature(id="veil", kind=UNREVEALED_AREA, shape="box", points=((-2, 2), (200, 4)))

    assert not due_at(6, played=True)[1].routine
    for due in (due_at(6, wall)[1], due_at(6, unrevealed)[1]):
        assert ([each.label for each in due.choices], due.routine) == (["Hold back"], False)


@pytest.mark.parametrize("using", ["pierce:Dagger", "thrown:Dagger"])
def test_a_closed_door_stops_a_blow_and_a_throw(using):
    def attack(**door):
        feature = Feature(id="door", kind="door", shape="line", points=((-1, 0.7), (1, 0.7)), **door)
        scene = replace(on_board(artist(kit={"Dagger": 1}), 1.5), board=Board(laid=True, features=(feature,)))
        return act(scene, using, MISS)

    assert attack(open=True).verdicts[0].key == "miss"
    with pytest.raises(Refusal, match="Foe is behind the door"):
        attack()


def test_the_nearest_foe_is_the_default():
    scene = on_board(artist("jab"), 9)
    near = replace(dummy(id="near"), at=(1, 1))

    assert likely_foe(replace(scene, figures=scene.figures | {"near": near}), scene["kai"]) == "near"
