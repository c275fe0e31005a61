"""A board cut down to what has been explored."""

import pytest
import shapely

from rules.board.cells import Cells
from rules.board.known import plain_outline
from rules.board.state import Board, Feature
from rules.interface.board import BoardRules
from rules.interface.knowledge import Appearance, Chart, open_cells

RULES = BoardRules()
WEST = Cells.of(shapely.box(0, 2, 10, 8))


def line(key, *points, kind="wall", **more):
    return Feature(key, kind, "line", points, **more)


def known(*features, ground=WEST):
    board = Board(laid=True, sight=ground is not None, features=features)
    return Chart(Appearance(board, RULES, None, {}, frozenset()), ground or open_cells(board)).board.features


def test_the_face_of_a_wall_is_known_and_nothing_behind_it():
    behind = line("joins", (10, 5), (15, 5)), line("beyond", (10.3, 0), (10.3, 9))
    marsh = Feature("marsh", "marsh", "area", ((9.97, 3), (14, 3), (14, 7), (9.97, 7)))

    assert known(line("face", (10, 17.3), (10, 0.41)), *behind, marsh) == (line("face", (10, 2), (10, 8)),)


@pytest.mark.parametrize(
    "walls",
    [
        [line("a", (10, 0), (10, 12))],
        [line("b", (10, 0), (10, 4)), line("a", (10, 5), (10, 12))],
        [line("b", (10, 0), (10, 4)), line("under", (10, 4), (10, 5)), line("a", (10, 5), (10, 12))],
        [line("a", (10, 12), (10, 5.02)), line("b", (10, 0), (10, 4.3))],
    ],
)
def test_a_secret_door_leaves_no_mark_in_its_wall(walls):
    secret = line("secret", (10, 4), (10, 5), kind="secret_door", hidden=True, name="Zq")

    assert known(*walls, secret) == (line("a", (10, 2), (10, 8)),)


@pytest.mark.parametrize(("edge", "is_known"), [(10.0, True), (9.96, True), (9.92, True), (9.7, False)])
def test_paint_that_runs_a_pixel_over_a_wall_leaves_it_and_its_door(edge, is_known):
    wall, door = line("wall", (10, 1), (10, 9)), line("door", (10, 4), (10, 5), kind="door", locked=False)
    paint = Feature("paint", "veil", "box", ((edge, 0), (20, 12)))

    assert known(wall, door, paint, ground=None) == ((wall, door) if is_known else ())
    assert bool(Board(features=(wall, door, paint)).known(door)) == is_known


def test_an_outline_keeps_no_point_where_a_ray_to_an_unseen_wall_stopped():
    traced = shapely.Polygon([(10, 3.217), (10, 8), (0, 8), (0, 2), (4.4, 2.0000001), (10, 2)])

    assert plain_outline(traced).wkb == plain_outline(shapely.box(0, 2, 10, 8)).wkb
