import random

import numpy as np
import pytest
import shapely

from rules.board.cells import Cells
from rules.board.shapes import NOWHERE, area_within


def scribble(chance):
    return area_within([(chance.uniform(-1, 6), chance.uniform(-1, 6)) for _ in range(9)])


def as_array(cells):
    return cells.window(0, 0, 50, 50)


@pytest.mark.parametrize("seed", range(8))
def test_cells_are_those_whose_centres_are_inside_and_behave_as_sets(seed):
    chance = random.Random(seed)
    one, other = scribble(chance), scribble(chance)
    y, x = (np.mgrid[:50, :50] + 0.5) / 8
    in_one, in_other = shapely.contains_xy(one, x, y), shapely.contains_xy(other, x, y)
    these, those = Cells.of(one), Cells.of(other)

    assert (as_array(these) == in_one).all()
    assert (as_array(these | those) == in_one | in_other).all()
    assert (as_array(these - those) == in_one & ~in_other).all()
    assert (as_array(these & those) == in_one & in_other).all()
    assert (these.contains_each(np.column_stack([x.ravel(), y.ravel()])) == in_one.ravel()).all()
    assert [these.contains(point) for point in zip(x[20], y[20], strict=True)] == list(in_one[20])


def test_speckled_cells_come_back_from_their_bytes_and_their_shape():
    cells = Cells(np.random.default_rng(1).random((20, 30)) < 0.6, 3, 5)

    assert Cells.from_bytes(cells.to_bytes()) == cells
    assert cells.area.is_valid
    assert Cells.of(cells.area) == cells


def test_no_cells_are_no_bytes_and_no_shape():
    assert Cells.of(NOWHERE) == Cells.from_bytes(b"") == Cells()
    assert Cells().area.is_empty


@pytest.mark.parametrize("damage", [lambda data: data[:5], lambda data: data[:10], lambda data: b"\xff" * 8 + data[8:]])
def test_damaged_bytes_are_refused(damage):
    with pytest.raises(ValueError, match="The cells are"):
        Cells.from_bytes(damage(Cells.of(shapely.box(1, 1, 3, 3)).to_bytes()))
