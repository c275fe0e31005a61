"""From a point that a figure is sent to, to the move that it makes."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from math import cos, dist, sin, tau

from msgspec import Struct
from msgspec.structs import replace

from rules.board.geometry import Point, rounded, towards
from rules.board.layout import MAN_CLEARANCE
from rules.board.paths import Path, inches_until_within, split, walks_along
from rules.board.routes import Going, Route
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.board import BoardRules, Way, enters_unrevealed_area
from rules.interface.crowd import BRUSH, Crowd
from rules.interface.step import Step
from rules.interface.walker import DOOR_TOLL, MAX_DETOUR, Walker

DARK_DETOUR = 10.0  # inches beyond the straight distance that a way through unexplored ground may cost


class Approach(Struct, frozen=True):
    """The way towards a goal, and how far along it the figure gets."""

    goal: Point
    path: Path  # up to the goal, or to a shut door or a foe that bars the way
    ways: Sequence[Way] = ()  # each as far as it goes; the first is at the gait that was asked for
    why_not: str = ""  # the first way cannot be taken, or gets nowhere
    door: str = ""  # the id of the shut door at which the path ends
    barred_by: str = ""  # or of the foe


def approach(walker: Walker, goal: Point, gait: str = "", touching: AnyFigure | None = None) -> Approach:
    """Work out the move towards a point, or into contact with a figure at the point."""
    start, figure, scene = walker.start, walker.figure, walker.scene
    route = _best_route(walker, goal, touching)
    if route is None:
        return Approach(goal, (start, goal), why_not=_why_no_route(walker, goal))
    path, door = until_barrier(walker.rules, scene, route.path, walker.rules.radius(figure) + 0.1)
    path, foe = _until_foe(walker, path)
    path = walker.crowd.back_to_room(path)
    ways = [_as_far_as_it_goes(walker, way) for way in ways_along(walker, path, gait)]
    why_not = ways[0].why_not
    if not why_not and ways[0].command.to == start and route.path[-1] != start:
        if len(path) > 1:
            why_not = f"There is no room for {figure.name} on the way."
        elif foe:
            why_not = f"{scene[foe].name} is in the way."
        else:
            why_not = walker.rules.obstruction(scene, route.path) if door else "There is no room there."
    return Approach(route.path[-1], path, ways, why_not, "" if foe else door, foe)


def ways_along(walker: Walker, path: Path, gait: str = "") -> Sequence[Way]:
    return walker.rules.ways(walker.scene, walker.figure, path[-1], gait, path[1:-1])


def _as_far_as_it_goes(walker: Walker, way: Way) -> Way:
    """Return the way cut to the figure's allowance, and to where it has room. One with nothing left stays refused."""
    scene = walker.scene
    affordable = way.command.as_far_as_allowed(scene)
    if affordable is way.command or affordable.to == walker.start:
        return way
    path = walker.crowd.back_to_room(affordable.path(scene))
    return next(each for each in ways_along(walker, path, way.key) if each.key == way.key)


def _best_route(walker: Walker, goal: Point, touching: AnyFigure | None) -> Route | None:
    """Return the route to the goal, through any doors. If foes bar every way, return one that ignores them."""
    going = walker.going(DOOR_TOLL, even_locked=True)
    if touching is None:
        goals = [goal if walker.layout.has_room(goal, 0.01) else rounded(towards(goal, walker.start, 0.05))]
    else:
        assert touching.at
        on_its_rim = dist(goal, touching.at) >= walker.rules.radius(touching)
        goals = walker.places_touching(touching, goal if on_its_rim else None)
        if route := (on_its_rim and walker.nearest(goals[:1], going)) or walker.nearest(goals, going):
            return route
    for attempt, detour in _ever_bolder(walker, going, goal):
        if goals and (route := walker.route(goals[0], attempt, detour)):
            return route
    return None


def _ever_bolder(walker: Walker, going: Going, goal: Point) -> Iterator[tuple[Going, float]]:
    yield going, MAX_DETOUR
    if going.circles:
        yield replace(going, circles=()), MAX_DETOUR
    if walker.explored is not None and not walker.explored.contains(goal):
        yield replace(going, circles=(), explored=None), DARK_DETOUR


def _why_no_route(walker: Walker, goal: Point) -> str:
    going = walker.going(DOOR_TOLL, even_locked=True)
    if going.clearance > MAN_CLEARANCE and walker.route(goal, replace(going, clearance=MAN_CLEARANCE, circles=())):
        return f"The way there is too narrow for {walker.figure.name}."
    straight = ways_along(walker, (walker.start, goal))[0]
    if reason := walker.rules.obstruction(walker.scene, (walker.start, goal)):
        return reason
    if straight.why_not and not straight.command.is_too_far(walker.scene):
        return straight.why_not
    return f"{walker.figure.name} finds no way there."


def until_barrier(rules: BoardRules, scene: AnyScene, path: Path, short_by: float) -> tuple[Path, str]:
    """Return the path to a little short of the first wall or shut door across it, and that drawing's id."""
    screen, gone = rules.blocking(scene, "movement"), 0.0
    for leg in pairwise(path):
        for share, feature_id in screen.hits(leg)[:1]:
            return split(path, gone + share * dist(*leg) - short_by)[0], feature_id
        gone += dist(*leg)
    return path, ""


def _until_foe(walker: Walker, path: Path) -> tuple[Path, str]:
    """Return the path to where it touches the first foe that bars it, and that foe's id."""
    met = [(gap, each) for each in walker.crowd.circles if (gap := inches_until_within(path, *each)) is not None]
    if not met:
        return path, ""
    gap, circle = min(met)
    foe = next(other for other, _ in walker.crowd.others if other.at == circle.centre)
    return split(path, gap - BRUSH)[0], foe.id


def as_it_turns_out(rules: BoardRules, scene: AnyScene, step: Step, *, keep_out_of_paint: bool) -> Step:
    """Cut a move that was planned on what a side knows to what the real walls and ground allow."""
    path, barrier = until_barrier(rules, scene, step.path(scene), rules.radius(scene[step.actor]))
    is_blocked = bool(barrier)
    if keep_out_of_paint and scene.board and len(path) > 1 and enters_unrevealed_area(scene.board, path):
        is_painted = scene.board.is_unrevealed
        outside = takewhile(lambda walked: not is_painted(walked[-1]), walks_along(path, 0.1))
        path, is_blocked = [path[:1], *outside][-1], True
    possible = step.along(path).as_far_as_allowed(scene)
    if possible.to == step.to and not is_blocked:
        return step
    walked = Crowd(rules, type(step), scene, scene[step.actor]).back_to_room(possible.path(scene))
    return replace(step.along(walked), blocked=is_blocked and possible.to == path[-1])


def place_in_formation(walker: Walker, wanted: Point, leader: Path) -> Point:
    """Return a follower's place: the one wanted, if it is free and no wall parts it from the leader.

    Otherwise it is the nearest such place, which in a passage is in file behind the leader.
    """
    base = 2 * walker.rules.radius(walker.figure)
    around = (
        rounded((wanted[0] + ring * base * cos(turn), wanted[1] + ring * base * sin(turn)))
        for ring in (0.5, 1, 1.5, 2, 3)
        for turn in (tau * each / 12 for each in range(12))
    )

    def suits(place: Point) -> bool:
        return walker.can_stand_at(place) and not walker.screen.first((leader[-1], place))

    if suits(wanted):
        return wanted
    behind = (each[-1] for each in walks_along(leader[::-1], base / 4))
    beside = sorted(around, key=lambda each: dist(each, wanted) + dist(each, leader[-1]) / 4)
    return next(filter(suits, beside), None) or next(filter(walker.can_stand_at, behind), leader[0])
