"""The cheapest way from one point of a layout to another. Costs are in inches of good going."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from math import ceil, cos, dist, floor, inf, pi
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from rules.board.cells import Cells
from rules.board.geometry import HAIR, Box, Point, circle, rounded
from rules.board.identity import cached_weakly
from rules.board.layout import MAN_CLEARANCE, PAIRS_AT_ONCE, Layout
from rules.board.paths import Path, inches_until_within, tidied
from rules.board.route_graph import Graph, Legs, corners_of, legs_between
from rules.board.vectors import Flags, Floats, Indexes, Vectors, cross, vectors
from rules.recent import RecentCache

SMALL_LAYOUT = 700  # segments. A larger one is searched in a window around the route, which grows as it must
SMALL_EXPLORED = 100  # the same for one that is being explored, whose graph the next move makes useless
WINDOW_GRID = 8  # inches. Windows are drawn on it, so that routes near one another share a graph
CLEAR_OF = 0.94  # of the distance to a danger, so as to be outside the polygon by which a route goes round it
LEAST_DANGER = 0.3  # inches. One who is nearer than this to its middle is in it already
CIRCLE_SIDES = 12
BYTES_KEPT = 12_000_000  # of graphs and searches
BYTES_A_SEGMENT = 1500  # that Shapely holds for a graph's layout
LEGS_AT_ONCE, LEGS_FOR_EACH = 200, 12  # that are priced in the first try at many goals: in all, and at least for each
WORTH_A_BEND = 0.003  # the share of its cost that a route must save, or the straight line is taken


class Circle(NamedTuple):
    centre: Point
    radius: float

    def is_entered_by(self, path: Path) -> bool:
        return inches_until_within(path, self.centre, self.radius) is not None


def short_of(dangers: Iterable[Circle], *places: Point) -> tuple[Circle, ...]:
    """Return the dangers, each shrunk so as to leave these places out. One who stands close by then goes no closer."""
    shrunk = (Circle(at, min(radius, *(dist(at, each) * CLEAR_OF for each in places))) for at, radius in dangers)
    return tuple(each for each in shrunk if each.radius > LEAST_DANGER)


class Going(Struct, frozen=True):
    """All that differs between one walker and another on the same layout."""

    clearance: float = MAN_CLEARANCE
    tolls: tuple[tuple[str, float], ...] = ()  # for crossing a gate, by its id. Infinity bars it, and none is free
    extras: tuple[tuple[str, float], ...] = ()  # what an inch costs beyond an inch, by kind of ground
    circles: tuple[Circle, ...] = ()  # which its centre stays out of
    explored: Cells | None = None  # if given, it turns only at corners in here


class Route(NamedTuple):
    path: Path
    cost: float

    @property
    def is_direct(self) -> bool:
        """Whether it costs so near the distance that no other is worth looking for."""
        return self.cost <= dist(self.path[0], self.path[-1]) * (1 + WORTH_A_BEND)

    def reversed(self) -> "Route":
        return Route(self.path[::-1], self.cost)


class Distances:
    """The cheapest routes from one origin to everywhere. Making it is the search, and each route is then quick.

    A route costs the same both ways, so those of many figures to one target come from the target's distances.
    """

    def __init__(self, graph: Graph, origin: Point, going: Going) -> None:
        self.graph, self.layout, self.origin, self.going = graph, graph.layout, origin, going
        self._prices = Prices(graph.layout, going)
        self.entry = self._way_in(origin)  # None if it is walled in
        if self.entry is not None:
            self.graph = _round(self.graph.around(self.entry), going.circles)
        count = len(self.graph.points)
        self.costs = np.full(count, inf)  # of reaching each corner
        if self.entry is None:
            return
        firsts = np.flatnonzero(self.graph.may_lead_to(np.array([self.entry], float))[0])
        first_legs = self._leg_costs(np.broadcast_to(self.entry, (len(firsts), 2)), self.graph.points[firsts])
        one = np.concatenate([*(each[0] for each in self.graph.links), np.full(len(firsts), count)], dtype=np.int32)
        other = np.concatenate([*(each[1] for each in self.graph.links), firsts], dtype=np.int32)
        weights = np.concatenate([*(self._prices.of(each[2]) for each in self.graph.links), first_legs])
        usable = np.isfinite(weights)
        if going.explored is not None:
            known = np.append(going.explored.contains_each(self.graph.points), True)
            usable &= known[one] & known[other]
        # Not at the top: SciPy is slow to load, and most of Morval's processes never look for a route.
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        # SciPy takes a weight of 0 for no leg at all, and a leg that is split must not tie with the whole.
        matrix = csr_array((weights[usable] + 1e-6, (one[usable], other[usable])), shape=(count + 1, count + 1))
        [costs], [self._previous] = dijkstra(matrix, directed=False, indices=[count], return_predecessors=True)
        self.costs = costs[:count] + dist(origin, self.entry)

    @property
    def weight(self) -> int:
        """About how many bytes it holds. A graph that goes round circles is counted as its own."""
        return 2000 + 12 * len(self.costs) + (self.graph.weight if self.going.circles else 0)

    def route_to(self, goal: Point) -> Route | None:
        """Return the cheapest route from the origin, or None. A big base stops short of a goal that is by a wall."""
        route = self._prices.straight(self.origin, goal)
        if not (route and route.is_direct):
            [route] = self.bettering({goal: route}).values()
        return self._prices.without_side_steps(route) if route else None

    def bettering(self, straights: Mapping[Point, Route | None]) -> dict[Point, Route | None]:
        """Return the cheapest route to each goal, given the straight one, if any. They still have their side steps."""
        found, goals = dict(straights), list(straights)
        if self.entry is None:
            return found
        are_free = self.graph.is_free(np.array(goals, float))
        ways_out = {goal: goal if free else self._way_in(goal) for goal, free in zip(goals, are_free, strict=True)}
        wanted = [(goal, way_out) for goal, way_out in ways_out.items() if way_out is not None]
        batch = PAIRS_AT_ONCE // (len(self.costs) + 1) + 1
        for some in (wanted[at : at + batch] for at in range(0, len(wanted), batch)):
            lasts, costs = self._last_turns(np.array([way_out for _, way_out in some], float))
            for (goal, way_out), last, to_way_out in zip(some, lasts.tolist(), costs.tolist(), strict=True):
                best, cost = found[goal], to_way_out + dist(way_out, goal)
                if cost < inf and not (best and best.cost <= cost * (1 + WORTH_A_BEND)):
                    path = [*self.path_to_corner(last), way_out]
                    if self.going.clearance <= MAN_CLEARANCE:
                        path.append(goal)
                    found[goal] = Route(tidied((self.origin, *map(rounded, path[1:]))), cost)
        return found

    def _last_turns(self, goals: Floats) -> tuple[Indexes, Floats]:
        """Return the last corner of the cheapest route to each free point, and its cost. The entry is the last corner.

        A leg costs at least its length, so the likeliest are priced first, and then only those that could beat them.
        """
        assert self.entry is not None
        corners = np.vstack([self.graph.points, self.entry])
        so_far = np.append(self.costs, dist(self.origin, self.entry))
        least = so_far + abs(vectors(goals)[:, None] - vectors(corners))
        least[:, :-1][~self.graph.may_lead_to(goals)] = inf
        costs = np.full(least.shape, inf)
        likeliest = min(max(LEGS_AT_ONCE // len(goals), LEGS_FOR_EACH), len(corners) - 1)
        most = np.partition(least, likeliest)[:, likeliest]
        for _ in range(2):
            goal, corner = np.nonzero((least <= most[:, None]) & (least < inf))
            if len(goal):
                costs[goal, corner] = so_far[corner] + self._leg_costs(corners[corner], goals[goal])
            least[goal, corner], most = inf, costs.min(axis=1) + HAIR
        # A tie must go the same way whichever other goals there are.
        return costs.round(9).argmin(axis=1), costs.min(axis=1)

    def _leg_costs(self, starts: Floats, ends: Floats) -> Floats:
        """Return the cost of each leg between free points, which is infinite where anything is in the way."""
        costs, clear = np.full(len(starts), inf), np.flatnonzero(~_meets_circles(self.going.circles, starts, ends))
        clear = clear[self.graph.is_clear(starts[clear], ends[clear])]
        costs[clear] = self._prices.of(legs_between(self.layout, starts[clear], ends[clear]))
        return costs

    def path_to_corner(self, corner: int) -> Path:
        """Return the way from the origin to one of the graph's corners that can be reached."""
        assert self.entry is not None
        turns = []
        while corner != len(self.costs):
            x, y = self.graph.points[corner].tolist()
            turns.append((x, y))
            corner = self._previous[corner]
        return (self.origin, self.entry, *reversed(turns))

    def _way_in(self, point: Point) -> Point | None:
        """Return the point or, if it is too near a wall for the graph, a place to which one steps from it."""
        for place in self.graph.free_places_by(point):
            if place == point or self._prices.of_leg(point, place) < inf:
                return place
        return None


class Prices:
    """What legs cost one walker."""

    def __init__(self, layout: Layout, going: Going) -> None:
        self.layout, self.going = layout, going
        tolls, extras = dict(going.tolls), dict(going.extras)
        self._tolls = np.array([tolls.get(each, 0.0) for each in layout.gate_ids])
        self._extras = np.array([extras.get(each, 0.0) for each in layout.grounds])

    def of(self, legs: Legs) -> Floats:
        """Return the cost of each leg, which is infinite where a gate bars it. Circles are not counted."""
        costs: Floats = legs.lengths + legs.on_ground @ self._extras
        np.add.at(costs, legs.at_gates[0], self._tolls[legs.at_gates[1]])
        return costs

    def between(self, starts: Floats, ends: Floats) -> Floats:
        """Return the cost of each leg, which is infinite where anything but a wall bars it."""
        costs = self.of(legs_between(self.layout, starts, ends))
        costs[_meets_circles(self.going.circles, starts, ends)] = inf
        return costs

    def of_leg(self, start: Point, end: Point) -> float:
        return float(self.between(np.array([start], float), np.array([end], float))[0])

    def straight(self, start: Point, end: Point) -> Route | None:
        """Return the straight line as a route, unless something bars it."""
        return self.straights(start, [end])[end]

    def straights(self, start: Point, ends: Sequence[Point]) -> dict[Point, Route | None]:
        """Return `straight` for each of many ends."""
        found: dict[Point, Route | None] = dict.fromkeys(ends)
        legs = np.array([(start, end) for end in ends], float)
        clear = np.flatnonzero(self.layout.keep_clear(legs, self.going.clearance))
        if len(clear):
            for index, cost in zip(clear.tolist(), self.between(legs[clear, 0], legs[clear, 1]).tolist(), strict=True):
                if cost < inf:
                    found[ends[index]] = Route(tidied((start, ends[index])), cost)
        return found

    def without_side_steps(self, route: Route) -> Route:
        """Leave out the step away from a wall at the start, or towards one at the end, if the path can do without."""
        path = route.path
        for index in (1, -2):
            if len(path) > 2 and dist(*(path[:2] if index == 1 else path[-2:])) < self.going.clearance * 2.3:
                before, turn, after = path[index - 1], path[index], path[index + 1]
                direct = self.straight(before, after)
                if direct and direct.cost <= self.of_leg(before, turn) + self.of_leg(turn, after):
                    path = (*path[:index], *path[index + 1 :])
        return Route(path, route.cost)


@lru_cache(maxsize=4)  # a side's figures have the same foes, and pay other tolls on the same graph
def _round(graph: Graph, circles: tuple[Circle, ...]) -> Graph:
    """Return a graph whose legs go round some circles."""
    if not circles:
        return graph
    return graph.without_legs(partial(_meets_circles, circles)).with_corners(*_round_circles(circles))


class Searches(NamedTuple):
    """What is kept for one layout and clearance: its graph, and the latest `Distances` on it."""

    graph: Graph
    distances: RecentCache
    weight: int = 0


# The graph of a whole large board takes seconds to build, so it counts for less, lest its own windows push it out.
searches = RecentCache(BYTES_KEPT, weigh=lambda each: min(each.weight, BYTES_KEPT // 4))


def distances_from(layout: Layout, origin: Point, going: Going) -> Distances:
    """Return the `Distances` from a point, which are kept for whoever asks the same again."""
    key = layout, going.clearance
    graph, kept, _ = searches(key, lambda: Searches(Graph(*key), RecentCache(BYTES_KEPT // 4, attrgetter("weight"))))
    found: Distances | None = kept.get((origin, going))
    if found is None:
        found = kept((origin, going), lambda: Distances(graph, origin, going))
        weight = BYTES_A_SEGMENT * (20 + layout.size) + graph.weight + kept.weight
        searches.put(key, Searches(graph, kept, weight))
    return found


def find_route(layout: Layout, start: Point, goal: Point, going: Going, detour: float = inf) -> Route | None:
    """Return the cheapest route, or None if there is none that costs at most `detour` more than the distance.

    Most circles are nowhere near the way, so each is reckoned with only once a route has run into it.
    """
    met: tuple[Circle, ...] = ()
    while route := _search(layout, start, goal, replace(going, circles=met), dist(start, goal) + detour):
        ahead = [each for each in going.circles if each not in met and each.is_entered_by(route.path)]
        if not ahead:
            return route
        met += _with_neighbours(ahead, [each for each in going.circles if each not in met])
    return None


def _with_neighbours(circles: list[Circle], others: list[Circle]) -> tuple[Circle, ...]:
    """Return the circles, and those of the others that make one obstacle with them."""
    found = list(circles)
    for one in found:
        found += [
            each for each in others if dist(one.centre, each.centre) < one.radius + each.radius and each not in found
        ]
    return tuple(found)


def _search(layout: Layout, start: Point, goal: Point, going: Going, most: float) -> Route | None:
    if not (layout.size or going.circles):
        return Route(tidied((start, goal)), dist(start, goal))
    straight = Prices(layout, going).straight(start, goal)
    if straight and straight.is_direct:
        return straight
    margin = float(WINDOW_GRID)
    while True:
        part = window(layout, (start, goal), margin, going)
        route = distances_from(part, start, going).route_to(goal)
        outside = _least_by_way_of_outside(part.box, layout.box, start, goal)
        if route and route.cost <= min(outside, most):
            return route
        if outside >= most:
            return None
        margin *= 2


def window(layout: Layout, points: Path, margin: float, going: Going) -> Layout:
    """Return as much of a layout as lies within `margin` of the box round some points. A small one is kept whole."""
    if layout.size <= (SMALL_LAYOUT if going.explored is None else SMALL_EXPLORED):
        return layout
    (xs, ys), (left, top, right, bottom) = zip(*points, strict=True), layout.box
    box = (
        max(floor((min(xs) - margin) / WINDOW_GRID) * WINDOW_GRID, left),
        max(floor((min(ys) - margin) / WINDOW_GRID) * WINDOW_GRID, top),
        min(ceil((max(xs) + margin) / WINDOW_GRID) * WINDOW_GRID, right),
        min(ceil((max(ys) + margin) / WINDOW_GRID) * WINDOW_GRID, bottom),
    )
    if (box[2] - box[0]) * (box[3] - box[1]) > (right - left) * (bottom - top) / 2:
        return layout
    return _cropped(layout, box)


@cached_weakly(32)
def _cropped(layout: Layout, box: Box) -> Layout:
    return layout.cropped(box, margin=2)


def _least_by_way_of_outside(box: Box, whole: Box, start: Point, goal: Point) -> float:
    """Return the least that a route could cost if it left the box: the distance to the goal's image in a side."""
    least = inf
    for side, (edge, limit) in enumerate(zip(box, whole, strict=True)):
        if edge != limit:
            image = (goal[0], 2 * edge - goal[1]) if side % 2 else (2 * edge - goal[0], goal[1])
            least = min(least, dist(start, image))
    return least


def _round_circles(circles: tuple[Circle, ...]) -> tuple[Floats, Floats]:
    """Return the corners of a polygon round each circle, less those that are inside another circle."""
    outlines = (
        circle(centre, 2 * (radius + 0.01) / cos(pi / CIRCLE_SIDES), CIRCLE_SIDES) for centre, radius in circles
    )
    points, sides = corners_of([np.array([*each, each[0]]) for each in outlines])
    centres, radii = np.array([each.centre for each in circles]), np.array([each.radius for each in circles])
    outside = (np.linalg.norm(points[:, None] - centres, axis=2) >= radii).all(axis=1)
    return points[outside], sides[outside]


def _meets_circles(circles: tuple[Circle, ...], starts: Floats, ends: Floats) -> Flags:
    """Return whether each leg comes inside any of the circles."""
    found = np.zeros(len(starts), bool)
    if not circles:
        return found
    centres, radii = vectors([each.centre for each in circles]), np.array([each.radius for each in circles])
    first, runs = vectors(starts), vectors(ends - starts)
    lengths = abs(runs)
    way: Vectors = np.divide(runs, lengths, out=np.ones_like(runs), where=lengths > 0)
    # Few circles are near the line of any one leg, and one product finds those.
    lines = np.column_stack([-way.imag, way.real, cross(first, way)])
    columns = np.array([centres.real, centres.imag, np.ones(len(radii))]) / radii
    batch = PAIRS_AT_ONCE // len(radii) + 1
    for at in range(0, len(lines), batch):
        leg, near = np.divmod(np.flatnonzero(abs(lines[at : at + batch] @ columns) < 1) + at * len(radii), len(radii))
        centre = (centres[near] - first[leg]) * way[leg].conj()
        found[leg[abs(centre - np.minimum(np.maximum(centre.real, 0), lengths[leg])) < radii[near]]] = True
    return found
