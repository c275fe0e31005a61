"""A figure's routes over a scene's board: round walls, foes and dangers, and over the ground at its own cost."""

from collections.abc import Collection, Iterable, Sequence
from copy import copy
from functools import cached_property
from math import atan2, cos, dist, inf, sin, tau
from typing import Any

import numpy as np
from msgspec.structs import replace

from rules.board.cells import Cells
from rules.board.geometry import Point, along, nearest, rounded
from rules.board.identity import cached_by_weight, cached_on_first
from rules.board.layout import Layout, edges_of
from rules.board.paths import Path
from rules.board.reach import Budget, Reach
from rules.board.routes import Circle, Distances, Going, Prices, Route, distances_from, find_route, short_of, window
from rules.board.screen import Screen
from rules.board.shapes import NOWHERE, Area
from rules.board.state import Board, Feature
from rules.board.vectors import vectors
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.board import BoardRules
from rules.interface.crowd import Crowd
from rules.recent import RecentCache

DOOR_TOLL = 6.0  # inches that a figure would sooner walk than open a door
MAX_DETOUR = 60.0  # inches beyond the straight distance. No longer way is looked for
DANGER_DETOUR = 20.0  # and it goes no further out of its way than this to avoid a danger
PLACES_ROUND_A_BASE = 12
FEW_FOES = 16  # so many are all reckoned with, near or far, so that the figures of a side share one graph round them
DRAWINGS_KEPT = 12_000  # on all the boards whose layouts are kept
PAVING = "paved"  # which slows nobody, and so bends no route

# Every page's figure is worked out again after every update, and most updates move nobody near it.
_reaches = RecentCache(600)
_routes_found = RecentCache(600)  # the routes, by their goals, that walkers in the same circumstances share and add to
# Equal layouts are one object, so that all that is cached for one outlasts the opening of a door.
_layouts = RecentCache(DRAWINGS_KEPT, weigh=lambda layout: 100 + layout.size)


class Walker:
    """Finds routes for one figure that is on the board.

    Give it the scene as the figure's side knows it, and it uses nothing else. A route then turns only on `explored`
    ground, never enters what is `off_limits`, and keeps out of `dangers` if it can.
    """

    def __init__(
        self,
        rules: BoardRules,
        scene: AnyScene,
        figure: AnyFigure,
        *,
        explored: Cells | None = None,
        off_limits: Area = NOWHERE,
        dangers: Sequence[Circle] = (),
        leaving: Collection[str] = (),
    ) -> None:
        assert scene.board
        assert figure.at
        self.rules, self.scene, self.board, self.figure, self.start = rules, scene, scene.board, figure, figure.at
        self.explored, self.off_limits, self.dangers = explored, off_limits, dangers
        self.screen = rules.blocking(scene, "movement")
        self.layout, self.shut_doors = layout_of(scene.board, rules, scene.rules, self.screen, off_limits)
        self.crowd = Crowd(rules, rules.step, scene, figure, leaving)
        self.horizon = 0.0  # see `survey`
        self._surveyed: dict[Point, Route | None] = {}
        self._foes_to_survey: Sequence[AnyFigure] = ()
        self._places_beside: dict[str, list[Point]] = {}
        self._standing_room: dict[Point, bool] = {}

    def going(self, door_toll: float = inf, *, even_locked: bool = False) -> Going:
        """Return how the figure goes, with its foes in the way. Give a toll for routes that plan to open doors."""
        rules, scene, figure = self.rules, self.scene, self.figure
        tolls = [(door.id, inf if door.locked and not even_locked else door_toll) for door in self.shut_doors]
        if rules.jumps:
            toll = rules.jump_toll(scene, figure)
            tolls += [(each.id, toll) for kind in rules.jumps for each in self.board.of_kind(kind)]
        extras = tuple(rules.ground_costs(scene, figure).items()) if self.layout.grounds else ()
        return Going(rules.clearance(scene, figure), tuple(tolls), extras, self.crowd.circles, self.explored)

    @cached_property
    def _going(self) -> Going:
        return self.going()

    def route(self, goal: Point, going: Going | None = None, detour: float = MAX_DETOUR) -> Route | None:
        """Return the best route to a point, or None. By default it passes no shut door."""
        if going is None and self.horizon:
            return self._straightened(self._surveyed_route(goal))
        going = going or self._going
        route = find_route(self.layout, self.start, goal, going, detour)
        return self._safer(route, going) if route else None

    def _safer(self, route: Route, going: Going) -> Route:
        """Return a route to the same place that keeps out of the dangers, if there is one that is not much longer."""
        goal = route.path[-1]
        dangers = short_of(self.dangers, self.start, goal)
        if not any(each.is_entered_by(route.path) for each in dangers):
            return route
        detour = route.cost - dist(self.start, goal) + DANGER_DETOUR
        return (
            find_route(self.layout, self.start, goal, replace(going, circles=(*going.circles, *dangers)), detour)
            or route
        )

    @cached_property
    def budgets(self) -> Sequence[Budget]:
        """What is left of its allowance at its usual gait, and then at any faster."""
        return self.rules.budgets(self.scene, self.figure, "")

    def survey(self, foes: Sequence[AnyFigure] = ()) -> None:
        """Prepare for many routes, of which only those that it could make now matter. One search serves them all.

        The ways into contact with the `foes` are found together, when the first of them is wanted.
        """
        self.horizon, self._foes_to_survey = max((each.inches for each in self.budgets), default=0), foes
        key = self.layout.digest, self.start, self._within(self.horizon, self._going), self.horizon
        self._surveyed = _routes_found(key, dict)

    def look_ahead(self, *choices: Sequence[Point]) -> None:
        """Find at once the routes that `nearest` will want for each choice of places, which is far quicker."""
        goals = [each for places in choices for each in places if each not in self._surveyed]
        self._surveyed.update((each, None) for each in goals if dist(self.start, each) > self.horizon)
        goals = [each for each in goals if each not in self._surveyed]
        if not goals:
            return
        straights = self._prices.straights(self.start, goals)
        direct = {goal: route for goal, route in straights.items() if route and route.is_direct}
        self._surveyed.update(direct)
        bent: dict[Point, Route | None] = {}
        for places in choices:
            best = min((route.cost for each in places if (route := self._surveyed.get(each))), default=inf)
            unknown = (each for each in places if each not in self._surveyed)
            bent |= {each: straights[each] for each in unknown if dist(self.start, each) < best}
        if bent:
            self._surveyed.update(self._surroundings.bettering(bent))

    def _surveyed_route(self, goal: Point) -> Route | None:
        if goal not in self._surveyed:
            self.look_ahead([goal])
        route = self._surveyed[goal]
        return self._safer(route, self._going) if route else None

    def _straightened(self, route: Route | None) -> Route | None:
        """Return a surveyed route without needless side steps. Of many that are compared, only the best needs this."""
        return self._prices.without_side_steps(route) if route else None

    def is_near(self, other: AnyFigure) -> bool:
        """Return whether another figure is near enough to be touched by the end of a surveyed route."""
        assert other.at
        return dist(self.start, other.at) - self.rules.radius(self.figure) - self.rules.radius(other) <= self.horizon

    def places_beside(self, other: AnyFigure) -> list[Point]:
        """Return the `places_touching` another figure at which there is room to stand."""
        if other.id not in self._places_beside:
            self._places_beside[other.id] = [each for each in self.places_touching(other) if self.can_stand_at(each)]
        return self._places_beside[other.id]

    def route_into_contact(self, foe: AnyFigure) -> Route | None:
        """Return the best surveyed route to a place beside a foe."""
        foes, self._foes_to_survey = self._foes_to_survey, ()
        self.look_ahead(*(self.places_beside(each) for each in foes if self.is_near(each)))
        return self.nearest(self.places_beside(foe))

    @cached_property
    def _prices(self) -> Prices:
        return Prices(self.layout, self._going)

    @cached_property
    def _surroundings(self) -> Distances:
        return self.distances(self.horizon, self._going)

    def distances(self, inches: float, going: Going) -> Distances:
        """Return the routes from the figure to everywhere that is within so many inches."""
        part = window(self.layout, (self.start,), inches, going)
        if len(going.circles) > FEW_FOES:
            going = self._within(inches, going)
        return distances_from(part, self.start, going)

    def _within(self, inches: float, going: Going) -> Going:
        """Return a going without the circles that no route of so many inches could meet."""
        near = tuple(each for each in going.circles if dist(each.centre, self.start) < inches + each.radius)
        return replace(going, circles=near)

    def reach(self, gait: str = "") -> list[tuple[Budget, Area]]:
        """Return the ground that the figure can still get to, for each way of moving that it has any left of."""
        budgets = [each for each in self.rules.budgets(self.scene, self.figure, gait) if each.inches >= 0.1]
        if not budgets:
            return []
        inches = max(each.inches for each in budgets)
        # A jump takes nothing off the allowance until it is thrown for.
        going = replace(self._going, tolls=tuple(each for each in self._going.tolls if each[1] == inf))

        def outline() -> list[tuple[Budget, Area]]:
            found = Reach(self.distances(inches, going), _grounds_of(self.board, self.rules), inches)
            return [(each, found.within(each)) for each in budgets]

        key = self.layout.digest, self.board.digest, self.start, self._within(inches, going), tuple(budgets)
        return _reaches(key, outline)

    def without_limits(self) -> "Walker":
        """Return the same walker with nothing off limits."""
        free = copy(self)
        free.off_limits, free.horizon = NOWHERE, 0
        free.layout = layout_of(self.board, self.rules, self.scene.rules, self.screen, NOWHERE)[0]
        return free

    def nearest(self, places: Iterable[Point], going: Going | None = None) -> Route | None:
        """Return the best route to any of the places at which there is room to stand."""
        best, is_surveyed = None, going is None and self.horizon
        for place in sorted(places, key=lambda each: dist(self.start, each)):
            if best and dist(self.start, place) >= best.cost - 0.05:
                break
            if not self.can_stand_at(place):
                continue
            route = self._surveyed_route(place) if is_surveyed else self.route(place, going)
            if route and route.path[-1] == place and (best is None or route.cost < best.cost):
                best = route
        return self._straightened(best) if is_surveyed else best

    def can_stand_at(self, place: Point) -> bool:
        if place not in self._standing_room:
            is_free = self.board.clamp(place) == place and self.crowd.has_room(place)
            self._standing_room[place] = is_free and self.layout.has_room(place, self._going.clearance)
        return self._standing_room[place]

    def places_touching(self, other: AnyFigure, facing: Point | None = None) -> list[Point]:
        """Return places at which the figure touches another with no wall between. The first is towards `facing`."""
        there, (x, y) = other.at, facing or self.start
        assert there
        gap, bearing = self.rules.radius(self.figure) + self.rules.radius(other), atan2(y - there[1], x - there[0])
        turns = (bearing + tau * each / PLACES_ROUND_A_BASE for each in range(PLACES_ROUND_A_BASE))
        places = [rounded((there[0] + gap * cos(turn), there[1] + gap * sin(turn))) for turn in turns]
        walled_off = self.screen.crosses(vectors([there]).repeat(len(places)), vectors(places))
        return [place for place, is_walled_off in zip(places, walled_off, strict=True) if not is_walled_off]

    def places_at(self, door: Feature) -> list[Point]:
        """Return places on both sides of a door from which the figure can work it."""
        gap, places = self.rules.radius(self.figure) + 0.1, []
        for start, end in door.segments:
            length = dist(start, end) or 1
            across = (end[1] - start[1]) / length * gap, (start[0] - end[0]) / length * gap
            spots = [along(start, end, share) for share in (0.5, 0.1, 0.9)]
            if length > 4 * gap:
                spots.append(nearest((spots[1], spots[2]), self.start))
            places += [rounded((x + side * across[0], y + side * across[1])) for x, y in spots for side in (1, -1)]
        return places


@cached_on_first()
def _grounds_of(board: Board, rules: BoardRules) -> Layout:
    """Return a layout of all the ground that bears on an allowance, paving too."""
    return Layout((0, 0, board.width, board.height), np.zeros(0), grounds=rules.grounds(board))


@cached_by_weight(DRAWINGS_KEPT, weigh=lambda board: board.weight)
def layout_of(
    board: Board, rules: BoardRules, rulebook: Any, screen: Screen, off_limits: Area
) -> tuple[Layout, list[Feature]]:
    """Return a board as routes see it, and its shut doors. `screen` is what stops movement on it now."""
    barriers, kinds = rules.barriers(board, rulebook), rules.kinds_by_key(rulebook)
    doors = {
        each.id: each
        for key, kind in kinds.items()
        if kind.opens and kind.stops_movement
        for each in board.of_kind(key)
        if not each.hidden
    }
    is_door = np.array([each in doors for each in barriers.owners], bool)
    door_ids = [barriers.owners[each] for each in np.flatnonzero(is_door)]
    shut = dict.fromkeys(barriers.owners[each] for each in np.flatnonzero(is_door & screen.mask))
    jumps = [(each.id, piece) for kind in rules.jumps for each in board.of_kind(kind) for piece in each.segments]
    walls = np.concatenate([barriers.ends[screen.mask & ~is_door].reshape(-1, 2, 2), edges_of(off_limits)])
    gates = np.concatenate(
        [barriers.ends[is_door].reshape(-1, 2, 2), np.reshape([each for _, each in jumps], (-1, 2, 2))]
    )
    grounds = {kind: area for kind, area in rules.grounds(board).items() if kind != PAVING}
    layout = Layout((0, 0, board.width, board.height), walls, gates, [*door_ids, *(each for each, _ in jumps)], grounds)
    return _layouts(layout, lambda: layout), [doors[each] for each in shut]


def way_of_a_man(rules: BoardRules, board: Board, rulebook: Any, start: Point, goal: Point) -> Path | None:
    """Return a man's shortest way across a board with nobody on it, opening any door, or None if there is none."""
    screen = rules.barriers(board, rulebook).screen("movement")
    route = find_route(layout_of(board, rules, rulebook, screen, NOWHERE)[0], start, goal, Going())
    return route.path if route else None
