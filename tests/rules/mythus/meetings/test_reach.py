"""Every kind of move in contact, at its reach, past it and behind a wall."""

import pytest
from msgspec.structs import replace

from rules.board.state import Board, Feature
from rules.dice.sources import RandomDice
from rules.engine.resolve import resolve
from rules.mythus.fight.acting import Act
from rules.mythus.fight.board import Stride
from rules.mythus.fight.planning import Plan
from rules.mythus.rulebook import rulebook
from rules.mythus.ruleset import MYTHUS
from rules.refusal import Refusal
from tests.rules.mythus.dojo import MISS, act, plan
from tests.rules.mythus.meetings.test_states import MOVES, alter, ready_for, succeeds
from tests.rules.script import choosing, throw

WALL = Feature(id="wall", kind="wall", shape="line", points=((-5, 0.5), (5, 0.5)))
# The furthest between middles, at a STEEP of 60, which adds 1″ to a technique's own reach. Bases take up 1″.
# Then whether it is allowed in contact, that far, further and behind a wall: as usual, and if the house only warns.
REACHES = {
    "weapon": (2, "yy--", "yyyy"),  # no reach is printed, so an arm's length
    "pick_up": (2, "yy--", "yyyy"),
    "style": (2.5, "yy--", "yyyy"),  # 1-handed, ½″
    "strike": (3, "yy--", "yyyy"),  # Jab, 1″
    "grab": (4, "yy--", "yyyy"),  # 2″
    "throw": (4, "yy--", "yyyy"),  # Scissors Sweep, 2″
    "thrown": (20, "yy--", "yy-y"),  # a dagger's extreme range, past which it does not carry whatever the house says
    # Those who grapple are in contact, wherever they stand.
    "hold": (2, "yyyy", "yyyy"),
    "escape": (2, "yyyy", "yyyy"),
    "reversal": (2, "yyyy", "yyyy"),
    "break_free": (2, "yyyy", "yyyy"),
    "sticky": (2, "yyyy", "yyyy"),
    "break_away": (2, "yyyy", "yyyy"),
    "block": (2, "----", "----"),  # only ever an answer to a hit
}


def apart(scene, gap, *features):
    scene = alter(alter(scene, "kai", at=(0, 0)), "foe", at=(0, gap))
    if scene["kai"].stance.dropped:
        scene = alter(scene, "kai", stance={"dropped_at": ((0, gap),)})
    return replace(scene, board=Board(laid=True, features=features))


def places(scene, most):
    return [apart(scene, 1), apart(scene, most), apart(scene, most + 0.1), apart(scene, 1, WALL)]


def test_the_table_leaves_out_no_kind_of_move():
    assert set(REACHES) == set(MOVES)


@pytest.mark.parametrize("kind", REACHES)
@pytest.mark.parametrize("house", ["refuse", "warn"])
def test_every_kind_of_move_at_every_distance(kind, house):
    most, refusing, warning = REACHES[kind]
    scene = replace(ready_for(kind), rules=rulebook(choosing(reach=house)))
    command = Act(actor="kai", target="foe", using=MOVES[kind][0])

    found = ["y" if succeeds(resolve, command, each, RandomDice(1)) else "-" for each in places(scene, most)]

    assert "".join(found) == (refusing if house == "refuse" else warning)


@pytest.mark.parametrize("kind", sorted(set(REACHES) - {"block"}))
@pytest.mark.parametrize("house", ["refuse", "warn"])
def test_a_step_is_planned_from_anywhere_and_is_due_only_where_it_can_be_done(kind, house):
    most, refusing, warning = REACHES[kind]
    using, dice, found = MOVES[kind][0], RandomDice(1), ""
    for scene in places(replace(ready_for(kind), rules=rulebook(choosing(reach=house))), most):
        for command in (Plan.of("kai", "foe", [using]), Plan(actor="foe"), Plan(actor="other")):
            scene = resolve(command, scene, dice).scene
        offered = [choice.command for due in MYTHUS.play.dues(scene) for choice in due.choices]
        assert all(succeeds(resolve, each, scene, dice) for each in offered)
        found += "y" if any(getattr(each, "using", "") == using for each in offered) else "-"

    assert found == (refusing if house == "refuse" else warning)


def test_a_thrown_dagger_is_picked_up_where_it_fell():
    scene = act(apart(ready_for("act"), 8), "thrown:Dagger", MISS).scene
    scene = alter(throw(scene, MYTHUS.play.end_move()).scene, "foe", at=(1, 0))

    with pytest.raises(Refusal, match="Dagger is 7″ away, out of reach"):
        act(scene, "pick_up")
    assert act(throw(scene, Stride(actor="kai", to=(0, 6))).scene, "pick_up")["kai"].stance.dropped == ()


def test_of_two_weapons_on_the_ground_the_nearer_is_picked_up():
    scene = apart(ready_for("act"), 8)
    scene = alter(scene, "kai", stance={"dropped": ("Rod", "Dagger"), "dropped_at": ((0, 1), (0, 8))})

    stance = act(scene, "pick_up")["kai"].stance

    assert (stance.dropped, stance.dropped_at) == (("Dagger",), ((0, 8),))


def test_a_weapon_whose_place_was_never_noted_is_within_reach():
    scene = alter(apart(ready_for("act"), 8), "kai", stance={"dropped": ("Dagger",)})

    assert act(scene, "pick_up")["kai"].stance.dropped == ()


def test_a_move_is_stopped_by_a_wall_anywhere_along_it():
    with pytest.raises(Refusal, match="wall is in the way"):
        throw(apart(ready_for("act"), 9, WALL), Stride(actor="kai", to=(0, 6)))


@pytest.mark.parametrize(
    ("off_the_board", "is_routine"), [((), True), (("kai",), False), (("foe",), False), (("kai", "foe"), True)]
)
@pytest.mark.parametrize("using", ["pierce:Dagger", "thrown:Dagger"])
def test_settle_all_leaves_a_blow_onto_or_off_the_board_to_the_referee(using, off_the_board, is_routine):
    scene = apart(ready_for("act"), 1)
    for who in off_the_board:
        scene = alter(scene, who, at=None)
    scene = plan(plan(plan(scene, using), actor="foe"), actor="other")

    (due,) = MYTHUS.play.dues(scene)

    assert (due.routine, "not on the board" in due.text) == (is_routine, not is_routine)
    assert due.choices[0].command.using == using
