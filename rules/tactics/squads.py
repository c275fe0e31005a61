"""Squads. The leader carries out the orders, and the rest keep the places round it in which they were set out."""

from collections.abc import Sequence
from math import dist

from rules.board.geometry import Point, nearest, rounded
from rules.engine.scene import AnyFigure
from rules.interface.autopilot import Decision
from rules.tactics.posts import post_of
from rules.tactics.travelling import LEAST_MOVE, go_along
from rules.tactics.view import View
from rules.tactics.ways import Ways

WIDEST_RANK = 8.0  # inches. One that was set out further from its leader closes up
STRAGGLING = 6.0  # inches out of its place at which the leader slows down for a member
DOORSTEP = 2.0  # inches from a shut door
BREAK_RANKS = 3.0  # inches from a foe


def leader_of(view: View, figure: AnyFigure) -> AnyFigure | None:
    """Return who leads a figure's squad now: the one who was told to, or else the first that is still able."""
    if not figure.brief.squad:
        return None
    return next((each for each in view.squad(figure) if _is_in_the_ranks(view, each)), None)


def _is_in_the_ranks(view: View, figure: AnyFigure) -> bool:
    has_withdrawn = figure.brief.withdraws_when_hurt and view.fighting.is_hurt(figure, view.rules)
    return bool(figure.at) and view.footing(figure) == "able" and not (figure.asleep or has_withdrawn)


def common_pace(view: View, figure: AnyFigure) -> float:
    """Return the most that a leader goes, so that its slowest member keeps up. For anyone else, return 0."""
    if not figure.at or leader_of(view, figure) is not figure:
        return 0
    members = [each for each in view.squad(figure) if each is not figure and each.at and _is_in_the_ranks(view, each)]
    paces = [pace for each in members if (pace := view.fighting.pace(view.scene, each)) >= 1]
    if not paces:
        return 0
    worst = max(dist(each.at or figure.at, figure.at) - dist(post_of(each), post_of(figure)) for each in members)
    return min(paces) / 2 if worst > STRAGGLING else min(paces)


def keep_formation(view: View, figure: AnyFigure, foes: Sequence[AnyFigure] = ()) -> Decision | None:
    """Return a member's step to its place or, where there is no room for that, into file behind the leader.

    Return None for one that is on its own: the leader, and everyone once the fighting is close.
    """
    leader = leader_of(view, figure)
    if not (leader and leader.at and figure.at) or leader is figure or view.fighting.is_engaged(view.scene, leader):
        return None
    if any(foe.at and min(dist(foe.at, leader.at), dist(foe.at, figure.at)) <= BREAK_RANKS for foe in foes):
        return None
    if foes and not view.foes(leader):
        return None
    ways, (x, y), (leader_x, leader_y) = view.ways(figure), post_of(figure), post_of(leader)
    scale = min(1, WIDEST_RANK / (dist((x, y), (leader_x, leader_y)) or 1))
    place = rounded((leader.at[0] + (x - leader_x) * scale, leader.at[1] + (y - leader_y) * scale))
    if dist(place, figure.at) < LEAST_MOVE and not ways.is_walled(leader.at, figure.at):
        return Decision(figure.id, f"keeps its place by {leader.name}")
    is_free = ways.is_clear(place, place) and not ways.is_walled(leader.at, place) and ways.has_room(place)
    if is_free and not _blocks_a_door(ways, leader, place) and (path := ways.to(place)):
        return go_along(view, figure, path, f"keeps formation with {leader.name}")
    path = ways.to(leader.at)
    return go_along(view, figure, path, f"files behind {leader.name}") if path else None


def _blocks_a_door(ways: Ways, leader: AnyFigure, place: Point) -> bool:
    """Return whether a place is on the step of a shut door, where a leader on the march may need to stand."""
    if ways.is_open or leader.at == post_of(leader):
        return False
    sides = (segment for door in ways.walker.shut_doors for segment in door.segments)
    return any(dist(nearest(each, place), place) < DOORSTEP for each in sides)
