"""Getting away: the routed and those who withdraw make for the board's edge, and the retreating fall back."""

from collections.abc import Iterator, Sequence
from math import dist

from msgspec.structs import replace

from rules.board.geometry import Point, rounded, towards
from rules.board.layout import MAN_CLEARANCE
from rules.board.paths import Path, path_length, split
from rules.engine.scene import AnyFigure
from rules.interface.autopilot import Decision
from rules.interface.leaving import is_at_the_edge
from rules.tactics import terrain
from rules.tactics.fighting import Gait
from rules.tactics.posts import ARRIVED
from rules.tactics.travelling import give_up, go_along, go_to, hold
from rules.tactics.view import View
from rules.tactics.ways import Ways, keeps_away

SAFE = 12.0  # inches from the nearest foe, beyond which one who withdraws need not run
AT_BAY = 3.0  # inches
MAX_WAYS_TRIED = 5


def flee(view: View, figure: AnyFigure, foes: Sequence[AnyFigure]) -> Decision:
    """Return the step of a figure that is getting away. A player's figure leaves the board only in a rout."""
    fighting, scene, footing, brief = view.fighting, view.scene, view.footing(figure), figure.brief
    reason = {"routed": "runs away", "retreating": "falls back"}.get(footing, "withdraws")
    if not (scene.board and figure.at):
        if first := fighting.before_moving(scene, figure):
            return Decision(figure.id, reason, first, goes_on=True)
        return hold(figure, f"it {reason}, but there is no board to move on")
    threats = [each.at for each in foes if each.at and view.footing(each) == "able"]
    gap = dist(threats[0], figure.at) if threats else SAFE
    gait: Gait = "run" if footing == "routed" or (footing == "able" and gap < SAFE / 2) else ""
    if footing == "able" and brief.duty == "withdraw" and brief.places:
        if dist(brief.places[0], figure.at) <= ARRIVED:
            return hold(figure, "it has withdrawn to its place")
        if decision := go_to(view, figure, brief.places[0], reason, gait):
            return decision
    leaves = footing == "routed" or (footing == "able" and not (figure.played or brief.stranger))
    if leaves and is_at_the_edge(scene.board, figure.at) and not fighting.board.leave.why_not(scene, figure):
        return Decision(figure.id, "leaves the field", fighting.board.leave(actor=figure.id))
    if not leaves and footing == "able" and gap >= SAFE:
        return hold(figure, "it has withdrawn out of danger")
    if not threats and figure.mind.lead:
        threats = [figure.mind.lead]
    ways, inches = view.ways(figure), fighting.pace(scene, figure, gait) or SAFE / 2
    path = _way_out(ways, threats, inches) if leaves else None
    if path is None and threats:
        path = _way_further_in(ways, threats, inches) or ways.away_from(threats, inches)
    if path is None or (footing == "able" and foes and _is_no_escape(path, threats)):
        return give_up(figure, "it is cornered" if foes else "it knows no way off the board, and hides")
    decision = go_along(view, figure, path, reason, gait)
    is_out = leaves and getattr(decision.command, "to", None) == path[-1] and is_at_the_edge(scene.board, path[-1])
    return replace(decision, goes_on=decision.goes_on or is_out)


def _is_no_escape(path: Path, threats: Sequence[Point]) -> bool:
    """Return whether a way ends so near a threat that the figure had better stand and fight."""
    return path_length(path) < AT_BAY and any(dist(path[-1], each) < AT_BAY for each in threats)


def _way_out(ways: Ways, threats: Sequence[Point], inches: float) -> Path | None:
    """Return the way to the nearest place on the board's edge that does not begin by going towards a threat."""
    start, board = ways.start, ways.board
    if ways.is_open:
        (x, y), far = start, board.width + board.height
        places = [(x, 0.0), (x, board.height), (0.0, y), (board.width, y)]
        places += [rounded(board.clamp(towards(start, each, -far))) for each in threats[:1]]
    else:
        layout, clearance = ways.walker.layout, ways.going.clearance
        places = list(terrain.exits(layout, clearance, terrain.region_at(layout, clearance, start)))

    def trouble(place: Point) -> float:
        """Return the distance, and more for a place that a threat is nearer to."""
        return dist(start, place) + 3 * max(
            (max(dist(start, place) - dist(each, place), 0) for each in threats), default=0
        )

    return next(_safe_ways(ways, sorted(places, key=trouble), threats, inches), None)


def _way_further_in(ways: Ways, threats: Sequence[Point], inches: float) -> Path | None:
    """Return the way to another room, which is further from the threats."""
    if ways.is_open or ways.walker.screen.is_empty or ways.view.known:
        return None
    start, layout = ways.start, ways.walker.layout
    rooms = terrain.lookouts(layout, terrain.region_at(layout, MAN_CLEARANCE, start))
    gaps = {place: min(dist(place, each) for each in threats) for place in (*rooms, start)}
    further = [each for each in rooms if gaps[each] > gaps[start] + 3]
    return next(
        _safe_ways(ways, sorted(further, key=lambda each: dist(start, each) - gaps[each] / 2), threats, inches), None
    )


def _safe_ways(ways: Ways, goals: Sequence[Point], threats: Sequence[Point], inches: float) -> Iterator[Path]:
    for goal in goals[:MAX_WAYS_TRIED]:
        if (path := ways.to(goal)) and len(path) > 1 and keeps_away(split(path, inches)[0], threats):
            yield path
