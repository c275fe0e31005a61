import random

import pytest

from rules.board.geometry import (
    area,
    beam,
    contains,
    corners,
    crossing,
    inches,
)
from rules.board.state import Board, Feature

ELL = ((0, 0), (6, 0), (6, 2), (2, 2), (2, 6), (0, 6))


def test_a_distance_is_read_to_a_tenth():
    assert [inches((0, 0), to) for to in ((3, 4), (5.04, 0), (5.06, 0))] == [5, 5, 5.1]


def test_the_notch_of_a_concave_outline_is_outside_it():
    assert [contains(ELL, point) for point in ((1, 5), (5, 1), (4, 4), (7, 1))] == [True, True, False, False]


@pytest.mark.parametrize(
    ("other", "share"), [(((1, -1), (1, 1)), 0.25), (((1, 0.1), (1, 1)), None), (((0, 1), (4, 1)), None)]
)
def test_where_a_path_meets_a_line(other, share):
    assert crossing(((0, 0), (4, 0)), other) == share


def test_a_beam_widens_evenly():
    assert area(beam((1, 1), (1, 10), 0, 6)) == pytest.approx(27)


def painted(*layers):
    """A board with a box of paint for each kind and pair of corners."""
    return Board(features=tuple(Feature(str(points), kind, "box", points) for kind, *points in layers))


def test_a_wall_on_the_edge_of_paint_is_known_but_not_one_where_two_pieces_meet():
    upper, lower = ("veil", (0, 0), (4, 2)), ("veil", (0, 2), (4, 4))
    wall = Feature("wall", "wall", "line", ((1, 2), (3, 2)))

    assert painted(upper).known(wall) == wall.segments
    assert painted(upper, lower).known(wall) == []


def test_the_uppermost_paint_decides_what_is_unrevealed():
    chance = random.Random(5)
    for _ in range(20):
        spots = [(chance.uniform(0, 5), chance.uniform(0, 5)) for _ in range(4)]
        layers = [(chance.choice(("veil", "revealed")), (x, y), (x + 2, y + 3)) for x, y in spots]
        board = painted(*layers)

        for point in ((chance.uniform(0, 6), chance.uniform(0, 6)) for _ in range(30)):
            over = [kind for kind, start, end in layers if contains(corners((*start, *end)), point)]
            assert board.is_unrevealed(point) == (over[-1:] == ["veil"])
