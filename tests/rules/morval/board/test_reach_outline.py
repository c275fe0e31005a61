"""The outline of a figure's reach, and its ways into contact, on seeded boards."""

import random
from math import dist

import pytest
import shapely

from rules.board.routes import find_route
from rules.interface.approach import approach
from rules.interface.deeds import path_to_contact
from tests.rules.morval.board.test_board import at, on_board
from tests.rules.morval.board.test_routes import drawn, walker
from tests.rules.morval.cast import WILL, bandit


def scattered(seed, *grounds):
    """Will, at (10, 10), among bent walls, eight foes and patches of ground."""
    chance = random.Random(seed)

    def place(x=10, y=10, within=8):
        return round(x + chance.uniform(-within, within), 2), round(y + chance.uniform(-within, within), 2)

    def three():
        middle = place()
        return [place(*middle, 3) for _ in range(3)]

    foes = [at(bandit(number), *place()) for number in range(1, 9)]
    drawings = [drawn(kind, *three()) for kind in ("inner_wall",) * 4 + grounds]
    return on_board(at(WILL, 10), *foes, *drawings), foes, place


@pytest.mark.parametrize("seed", range(3))
def test_a_drag_gets_to_all_of_the_outline_and_to_nothing_well_outside_it(seed):
    scene, _, place = scattered(seed)
    finder = walker(scene)
    walk = finder.reach()[0][1]
    rim = map(tuple, shapely.get_coordinates(walk.buffer(-0.05)).round(2).tolist())
    just_inside = list(filter(finder.crowd.has_room, rim))
    outside = [each for each in (place(within=6) for _ in range(30)) if walk.distance(shapely.Point(each)) > 0.3]

    def gets_to(goal):
        ways = approach(finder, goal).ways
        return bool(ways) and ways[0].command.to == goal

    assert outside
    assert not list(filter(gets_to, outside))
    assert [each for each in just_inside[:: len(just_inside) // 20] if not gets_to(each)] == []


@pytest.mark.parametrize("seed", range(3))
def test_ways_into_contact_that_are_found_together_cost_what_each_would_alone(seed):
    scene, foes, _ = scattered(seed, "marsh", "marsh")
    finder = walker(scene)
    finder.survey(foes)

    ends = [path[-1] for path, _ in (path_to_contact(finder, foe) for foe in foes) if path]

    assert len(ends) > 3
    for end in ends:
        alone = find_route(finder.layout, finder.start, end, finder.going())
        assert finder.route(end).cost == pytest.approx(alone.cost, rel=0.005)
        assert alone.cost >= dist(finder.start, end) - 1e-6
