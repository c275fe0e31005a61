import random

import pytest

from encounters.board.limits import check_imported, check_limits
from rules.board.geometry import circle
from rules.board.state import Board, Feature
from rules.refusal import Refusal
from tests.dungeons import dungeon


def scribbles(count):
    chance = random.Random(1)
    ends = [tuple((chance.uniform(0, 30), chance.uniform(0, 18)) for _ in "ab") for _ in range(count)]
    return [Feature(str(number), "wall", "line", each) for number, each in enumerate(ends)]


def areas(kind, count):
    return [Feature(str(n), kind, "area", circle((9, 9), 5, 50), values={"height": n + 1}) for n in range(count)]


@pytest.mark.parametrize(
    ("held", "too_much", "cause"),
    [
        (dungeon(3, 5000, wall="wall").features, scribbles(5000), "lie across"),
        (areas("raised", 20), areas("raised", 21), "20 different heights"),
        (areas("woods", 100), areas("woods", 101), "5,000 corners"),
    ],
    ids=["walls", "heights", "woods"],
)
def test_a_board_on_which_sight_would_be_too_slow_is_refused(held, too_much, cause):
    check_limits(Board(features=tuple(held)))
    with pytest.raises(Refusal, match=cause):
        check_limits(Board(features=tuple(too_much)))


@pytest.mark.parametrize(
    ("kind", "values", "cause"),
    [
        ("wall", {"height": "tall"}, "height"),
        ("light", {"colour": "flame"}, "diameter"),
        ("light", {"colour": "url(x)", "across": 4}, "colours"),
    ],
)
def test_an_imported_height_or_light_that_makes_no_sense_is_refused(kind, values, cause):
    with pytest.raises(Refusal, match=cause):
        check_imported(Board(features=(Feature("a", kind, "spot", ((1, 1),), values=values),)))
