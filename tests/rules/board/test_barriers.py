"""Barriers and outlines, against brute force on random dungeons and tangles."""

import random
from itertools import pairwise

import numpy as np
import pytest
import shapely

from rules.board.state import Board, Feature
from rules.board.vectors import vectors
from rules.engine.scene import Scene
from rules.interface.board import BoardRules
from tests.dungeons import dungeon, room_centres

RULES = BoardRules()


def line(*points, kind="wall", id=None, **more):
    return Feature(id or f"{kind} {points}", kind, "line", points, **more)


def board_of(*features):
    return Board(laid=True, features=features, sight=True)


def screen_of(board, purpose="sight"):
    return RULES.blocking(Scene(None, {}, {}, None, board=board), purpose)


def tangle(seed):
    """Long walls that cross one another anyhow."""
    chance = random.Random(seed)
    return board_of(*(line(*((chance.uniform(0, 30), chance.uniform(0, 18)) for _ in "ab")) for _ in range(12)))


def sees(board, eye, point):
    """Whether the point is seen, by all three means, which must agree."""
    screen = screen_of(board)
    [answer] = {
        not screen.first((eye, point)),
        not screen.crosses(vectors([eye]), vectors([point]))[0],
        screen.field(eye).contains(shapely.Point(point)),
    }
    return answer


@pytest.mark.parametrize(
    "board",
    [*(dungeon(seed, size, wall="wall") for seed, size in enumerate((60, 200, 450, 1500))), *map(tangle, range(3))],
)
def test_outlines_and_lines_of_sight_agree_with_testing_every_wall(board):
    chance, screen = np.random.default_rng(1), screen_of(board)
    walls = shapely.MultiLineString([each.points for each in board.lines if not each.open])
    compared = 0
    for eye in chance.random((8, 2)) * (board.width, board.height):
        points = eye + chance.normal(0, 5, (150, 2))
        paths = shapely.linestrings([(eye, point) for point in points])
        shapely.prepare(walls)
        blocked = shapely.intersects(walls, paths)
        # A line that passes within a hairline of a wall may go either way.
        plain = blocked | ~shapely.dwithin(walls, paths, 0.07)
        compared += plain.sum()
        field = screen.field(tuple(eye))

        assert field.is_valid
        assert (shapely.contains_xy(field, points) == ~screen.crosses(vectors([eye] * 150), vectors(points))).all()
        assert (shapely.contains_xy(field, points) != blocked)[plain].all()
        assert [bool(screen.first((tuple(eye), tuple(each)))) for each in points[plain][:20]] == list(
            blocked[plain][:20]
        )
    assert compared > 1000


@pytest.mark.parametrize("seed", range(3))
def test_no_sight_leaves_a_shut_room_whose_joints_are_hairline_gaps(seed):
    chance = random.Random(seed)

    def near(point):
        return point[0] + chance.uniform(-0.015, 0.015), point[1] + chance.uniform(-0.015, 0.015)

    corners = [(2, 2), (5, 2), (8, 2), (8, 8), (2, 8), (2, 2)]
    sides = [line(near(one), near(other)) for one, other in pairwise(corners)]
    partition = line((6, 2.04), (6, 7.96))
    screen = screen_of(board_of(*sides, partition))

    for eye in ((4, 4), (5, 5), (2.5, 2.5), (5, 2.5), (5.9, 2.03)):
        assert shapely.box(1.9, 1.9, 6.001, 8.1).contains(screen.field(eye))
        joints = vectors([*corners, (6, 2.02), (6, 7.98)])
        assert screen.crosses(vectors([eye] * 8), joints + 9 * (joints - complex(*eye))).all()


def test_no_sight_passes_exactly_through_a_joint():
    board = board_of(line((0, 4), (4, 4)), line((4, 4), (4, 0)), line((4, 4), (9, 4)))

    assert not any(sees(board, eye, point) for eye, point in [((2, 2), (6, 6)), ((6, 2), (2, 6)), ((4, 6), (4, 2))])


@pytest.mark.parametrize("wall", [((5, 0), (5, 18)), ((0, 5), (30, 5)), ((0, 10), (10, 0)), ((0, 0), (18, 18))])
def test_a_viewer_exactly_on_a_wall_sees_one_side_of_it(wall):
    assert sees(board_of(line(*wall)), (5, 5), (6, 7)) != sees(board_of(line(*wall)), (5, 5), (4, 3))


@pytest.mark.parametrize("point", [(7, 4), (3, 4), (7, 8), (3, 8)])
def test_a_viewer_on_the_very_end_of_a_wall_sees_past_it(point):
    assert sees(board_of(line((5, 0), (5, 5))), (5, 5), point)


def test_a_door_cuts_through_two_walls_that_nearly_coincide_and_leaves_no_crack_when_shut():
    walls = line((5, 0), (5, 4.5), (5, 18)), line((5.12, 0), (5.12, 18))
    shut, opened = (board_of(*walls, line((5.2, 4), (5.2, 5), kind="door", open=each)) for each in (False, True))

    assert sees(opened, (2, 4.5), (8, 4.5))
    assert not sees(opened, (2, 6), (8, 6))
    assert not sees(shut, (2, 4.5), (8, 4.5))
    assert screen_of(shut).field((5.1, 4.5)).intersection(shapely.box(5.01, 0, 30, 18)).area < 0.2
    assert RULES.barriers(shut, None) is RULES.barriers(opened, None)


def test_a_door_does_not_cut_a_wall_that_meets_it_at_an_angle():
    board = board_of(line((5, 4), (5, 5), kind="door", open=True), line((3, 4), (7, 4), id="across"))

    assert screen_of(board).first(((5.1, 3), (5.1, 5))) == "across"


@pytest.mark.parametrize("walls", [[((5, 0), (5, 18))], [((5, 0), (5, 4)), ((5, 5), (5, 18))]])
def test_a_hidden_door_leaves_the_outline_of_a_plain_wall_until_it_stands_open(walls):
    def board(**state):
        return board_of(*(line(*each) for each in walls), line((5, 4), (5, 5), kind="secret_door", **state))

    plain = screen_of(board_of(line((5, 0), (5, 18)))).field((2, 6))

    assert screen_of(board(hidden=True)).field((2, 6)).equals_exact(plain, 1e-6, normalize=True)
    assert all(sees(board(hidden=hidden, open=True), (2, 4.5), (8, 4.5)) for hidden in (False, True))


@pytest.mark.parametrize(
    ("kind", "stopped"),
    [
        ("wall", {"movement", "sight", "missiles"}),
        ("window", {"movement"}),
        ("portcullis", {"movement"}),
        ("hedge", {"movement", "sight"}),
        ("curtain", {"sight"}),
    ],
)
def test_what_each_kind_stops(kind, stopped):
    board, path = board_of(line((5, 0), (5, 9), kind=kind)), ((2, 4), (8, 4))

    assert {each for each in ("movement", "sight", "missiles") if screen_of(board, each).first(path)} == stopped


def test_narrow_gaps_are_listed_but_not_hairlines_doorways_or_short_stubs():
    board = board_of(
        line((0, 1), (4, 1)),
        line((4.3, 1), (8, 1)),
        line((8.01, 1), (12, 1), (12, 1.3)),
        line((13, 1), (15, 1)),
        line((2, 5), (2, 1.2)),
    )

    assert sorted(map(sorted, RULES.barriers(board, None).gaps)) == [[(2, 1), (2, 1.2)], [(4, 1), (4.3, 1)]]


@pytest.mark.parametrize("segments", [40, 450, 5000])
def test_a_dungeon_has_the_segments_asked_for_and_is_closed(segments):
    board = dungeon(3, segments, wall="wall")

    assert len(board.lines) == segments
    assert board.surface.contains(screen_of(board).field(room_centres(board)[-1]))
