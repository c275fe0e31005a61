"""Doors and walls that are drawn on the board: which are offered, and what a breach takes out."""

import pytest
from msgspec.structs import replace

from rules.board.state import Board, Feature
from rules.morval.hazards.breaching import Breach
from rules.morval.hazards.obstacles import obstacle_field
from rules.morval.measuring.terrain import TERRAIN
from tests.dungeons import dungeon, room_centres
from tests.rules.morval.cast import KNIGHT, stage
from tests.rules.script import changed, throw


def line(key, kind, *points, **more):
    return Feature(key, kind, "line", points, values={"strength": 6}, **more)


def scene_with(at, *features, **settings):
    return stage(changed(KNIGHT, at=at), board=Board(True, 40, 20, features, **settings))


def offered(scene):
    return {each.value: each.label for each in obstacle_field(scene, scene["knight"]).options}


def blow(scene, face):
    tool = next(each for each in Breach.fields(scene, scene["knight"], {"waive": True}) if each.name == "tool").default
    return throw(scene, Breach(actor="knight", obstacle="wall", tool=tool, waive=True), face).scene


@pytest.mark.parametrize(("sight", "expected"), [(True, ["wall"]), (False, ["wall", "behind"])])
def test_a_figure_is_offered_only_what_its_side_knows_of(sight, expected):
    scene = scene_with(
        (9, 10),
        line("wall", "inner_wall", (10, 0), (10, 20)),
        line("secret", "secret_door", (10, 9), (10, 11), hidden=True),
        line("behind", "door", (15, 9), (15, 11)),
        line("covered", "door", (3, 9), (3, 11)),
        Feature("paint", "veil", "box", ((0, 0), (5, 20))),
        sight=sight,
    )

    assert list(offered(scene)) == expected


def test_a_large_board_offers_only_the_nearest_and_stores_nothing():
    board = replace(dungeon(segments=450), sight=False)
    scene = stage(changed(KNIGHT, at=room_centres(board)[7]), board=board)

    assert len(offered(scene)) == 12 + 8
    assert scene.ground.obstacles == ()


def test_namesakes_are_told_apart_by_direction():
    scene = scene_with((9, 10), line("a", "door", (7, 9), (7, 11)), line("b", "door", (8, 12), (10, 12)))

    assert offered(scene) == {"a": "Door, strength 6, 1.5″ west", "b": "Door, strength 6, 1.5″ south"}


@pytest.mark.parametrize(
    ("at", "gap", "standing"),
    [
        ((9.4, 10), ((10, 9), (10, 11)), [((2, 2), (10, 2), (10, 9)), ((10, 11), (10, 18))]),
        ((9.4, 16.8), ((10, 15.8), (10, 18)), [((2, 2), (10, 2), (10, 15.8))]),
        ((9.5, 2.6), ((9.6, 2), (10, 2), (10, 3.6)), [((2, 2), (9.6, 2)), ((10, 3.6), (10, 18))]),
    ],
)
def test_a_breach_takes_two_inches_out_of_a_long_wall(at, gap, standing):
    scene = blow(scene_with(at, line("wall", "inner_wall", (2, 2), (10, 2), (10, 18))), 9)

    broken = {each.points: TERRAIN.is_broken(scene, each) for each in scene.board.features}
    assert broken == {gap: True} | dict.fromkeys(standing, False)
    assert [each.id for each in scene.ground.obstacles] == ["wall"]


def test_a_blow_that_fails_changes_nothing():
    before = scene_with((9.4, 10), replace(line("wall", "inner_wall", (10, 2), (10, 18)), values={"strength": 40}))
    after = blow(before, 0)

    assert (after.board, after.ground) == (before.board, before.ground)
