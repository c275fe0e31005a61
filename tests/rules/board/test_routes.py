"""Routes, against a search of every pair of points that prunes nothing."""

from itertools import combinations, pairwise
from math import inf
from random import Random

import numpy as np
import pytest
import shapely
from scipy.sparse.csgraph import dijkstra

from rules.board import routes
from rules.board.cells import Cells
from rules.board.layout import MAN_CLEARANCE, Layout
from rules.board.paths import inches_until_within, path_length, split
from rules.board.routes import Circle, Going, distances_from, find_route, searches

BOX = (0, 0, 40, 40)


def layout_of(walls=(), doors=(), **grounds):
    return Layout(BOX, np.array(walls, float), np.array(doors, float), [f"door{n}" for n in range(len(doors))], grounds)


def with_doorway(width):
    """A wall across the board at x = 20, with a door in it at y = 10."""
    top, bottom = (20, 10 - width / 2), (20, 10 + width / 2)
    return layout_of([((20, 0), top), (bottom, (20, 40))], [(top, bottom)])


def place(random):
    return round(random.uniform(1, 39), 2), round(random.uniform(1, 39), 2)


def scattered_walls(random, count):
    starts = [place(random) for _ in range(count)]
    return [((x, y), (x + random.uniform(-9, 9), y + random.uniform(-9, 9))) for x, y in starts]


def cheapest(solid, start, goal, marsh=None):
    """The cost by way of every vertex, and of points close together round a marsh that costs double."""
    points = [start, goal, *shapely.get_coordinates(solid.buffer(0.001, join_style="mitre")).tolist()]
    if marsh:
        points += shapely.get_coordinates(marsh.buffer(0.001, join_style="mitre").segmentize(0.3)).tolist()
    points = np.array([each for each in points if min(each) >= 0 and max(each) <= 40])
    pairs = np.array(list(combinations(range(len(points)), 2)))
    legs = shapely.linestrings(points[pairs])
    shapely.prepare(solid)
    clear = ~shapely.intersects(solid, legs)
    costs = shapely.length(legs[clear])
    if marsh:
        costs += shapely.length(shapely.intersection(legs[clear], marsh))
    matrix = np.zeros((len(points), len(points)))
    matrix[tuple(pairs[clear].T)] = costs
    return dijkstra(matrix, directed=False, indices=0)[1]


def solid_round(walls, clearance):
    return shapely.union_all([shapely.LineString(each).buffer(clearance, cap_style="square") for each in walls])


def free_places(random, solid, count):
    return [each for each in (place(random) for _ in range(count)) if not solid.intersects(shapely.Point(each))]


@pytest.mark.parametrize("seed", range(6))
def test_a_route_is_within_a_hundredth_of_the_shortest_and_meets_no_wall_or_foe(seed, monkeypatch):
    monkeypatch.setattr(routes, "SMALL_LAYOUT", 0 if seed % 2 else 700)
    random, clearance = Random(seed), 0.8 if seed % 3 == 0 else MAN_CLEARANCE
    walls, foes = scattered_walls(random, 24), tuple(Circle(place(random), 1.5) for _ in range(4))
    discs = [shapely.Point(centre).buffer(radius, quad_segs=4) for centre, radius in foes]
    solid = shapely.union_all([solid_round(walls, clearance), *discs])
    for start, goal in pairwise(free_places(random, solid.buffer(0.1), 6)):
        route, least = (
            find_route(layout_of(walls), start, goal, Going(clearance, circles=foes)),
            cheapest(solid, start, goal),
        )

        assert (route is None) == (least == inf)
        if route:
            line = shapely.LineString(route.path)
            assert (route.path[0], route.path[-1]) == (start, goal)
            assert line.length <= least * 1.01
            assert line.distance(shapely.MultiLineString(walls)) > clearance - 0.02
            assert all(line.distance(shapely.Point(centre)) >= radius for centre, radius in foes)


@pytest.mark.parametrize("seed", range(3))
def test_a_route_over_costly_ground_is_within_a_hundredth_of_the_cheapest(seed):
    random = Random(seed)
    walls, marsh = scattered_walls(random, 4), shapely.Polygon([(17, 9), (21, 8), (24, 30), (21, 20), (18, 29)])
    start, goal = (12, random.uniform(12, 28)), (29, random.uniform(12, 28))

    route = find_route(layout_of(walls, marsh=marsh), start, goal, Going(extras=(("marsh", 1),)))

    line = shapely.LineString(route.path)
    assert route.cost == pytest.approx(line.length + line.intersection(marsh).length, abs=0.05)
    assert route.cost <= cheapest(solid_round(walls, MAN_CLEARANCE), start, goal, marsh) * 1.01


def test_a_route_from_or_to_a_place_beside_a_wall_stays_on_its_own_side():
    random = Random(1)
    walls = scattered_walls(random, 20)
    layout, lines = layout_of(walls), shapely.MultiLineString(walls)
    beside = [(round((a[0] + b[0]) / 2 + 0.07, 2), round((a[1] + b[1]) / 2 - 0.05, 2)) for a, b in walls]
    found = [route for pair in pairwise(beside) if (route := find_route(layout, *pair, Going()))]

    assert len(found) > 10
    assert not any(shapely.LineString(route.path).intersects(lines) for route in found)


@pytest.mark.parametrize(
    ("width", "clearance", "passes"),
    [(0.78, MAN_CLEARANCE, True), (0.15, MAN_CLEARANCE, True), (1.5, 0.8, False), (1.7, 0.8, True)],
)
def test_a_man_passes_any_door_and_a_big_base_only_one_as_wide_as_itself(width, clearance, passes):
    assert bool(find_route(with_doorway(width), (15, 20), (25, 20), Going(clearance))) == passes


def test_a_big_base_cannot_edge_into_a_narrow_doorway():
    route = find_route(with_doorway(1), (15, 10), (19.9, 10), Going(0.8))

    assert route.path[-1][0] < 19.3


def test_shutting_a_door_bars_it_and_builds_no_new_graph():
    layout = with_doorway(1)
    through = find_route(layout, (15, 20), (25, 20), Going())
    built = {each.graph for each in searches.values()}

    assert find_route(layout, (15, 20), (25, 20), Going(tolls=(("door0", inf),))) is None
    assert find_route(layout, (15, 20), (25, 20), Going(tolls=(("door0", 6),))).cost == pytest.approx(through.cost + 6)
    assert {each.graph for each in searches.values()} <= built


@pytest.mark.parametrize(("toll", "crosses"), [(0.1, True), (3, False), (inf, False)])
def test_a_gate_that_stands_alone_is_gone_round_if_that_is_cheaper(toll, crosses):
    hedge = ((20, 18), (20, 22))
    route = find_route(layout_of(doors=[hedge]), (15, 20), (25, 20), Going(tolls=(("door0", toll),)))

    assert shapely.LineString(route.path).intersects(shapely.LineString(hedge)) == crosses


@pytest.mark.parametrize(("width", "passes"), [(2, False), (3, True)])
def test_one_figure_holds_a_doorway(width, passes):
    going = Going(circles=(Circle((20, 10), 0.9),))

    assert bool(find_route(with_doorway(width), (15, 10), (25, 10), going)) == passes


def test_a_route_turns_only_on_explored_ground():
    layout, south = layout_of([((20, 8), (20, 30))]), Cells.of(shapely.box(0, 9, 40, 40))

    assert max(y for _, y in find_route(layout, (15, 10), (25, 10), Going()).path) == 10
    assert max(y for _, y in find_route(layout, (15, 10), (25, 10), Going(explored=south)).path) > 30


def test_the_distances_to_a_target_are_kept_and_give_each_figures_route():
    layout = with_doorway(1)
    distances = distances_from(layout, (25, 20), Going())

    assert distances_from(with_doorway(1), (25, 20), Going()) is distances
    for start in ((15, 20), (3, 3), (30, 30)):
        assert distances.route_to(start).reversed().path == find_route(layout, start, (25, 20), Going()).path


def test_a_path_is_measured_and_cut_along_its_legs():
    path = ((0, 0), (3, 0), (3, 4))

    assert path_length(path) == 7
    assert split(path, 4) == (((0, 0), (3, 0), (3, 1)), ((3, 1), (3, 4)))
    assert split(path, 3) == (path[:2], path[1:])
    assert split(path, 9) == (path, ((3, 4),))
    assert inches_until_within(path, (3, 4), 1) == 6
    assert inches_until_within(path, (0, 2), 1) is None
