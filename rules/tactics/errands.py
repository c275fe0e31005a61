"""What a figure does while it has no foe to deal with: follow a lead, search, patrol, escort, or return to its post."""

from collections.abc import Iterator, Sequence
from math import atan2, cos, dist, radians, sin, tau

from msgspec.structs import replace

from rules.board.geometry import Point, rounded
from rules.board.paths import path_length, split
from rules.engine.briefs import Duty
from rules.engine.scene import AnyFigure
from rules.interface.autopilot import Decision
from rules.interface.step import Step
from rules.tactics import squads
from rules.tactics.posts import ARRIVED, legs_to_come, post_of, waypoints
from rules.tactics.travelling import LEAST_MOVE, give_up, go_along, go_to, hold
from rules.tactics.view import View

AT_HAND = 2.0  # inches from its ward at which an escort stops
CROWDED_OUT = 3.5  # inches from a waypoint, which is near enough if there is no room to go nearer
RINGS = (1.2, 2.4, 3.6)  # inches round a place that is taken
SEARCH_RADII = (4.0, 2.0)  # inches round its lead
# Degrees by which a searcher turns, the first that is open. From its lead it goes onward if it can. After that it goes
# round the lead, always the same way and never straight across, so that it does not retrace its steps.
ONWARD = (0, 45, -45, 90, -90, 135, -135, 180)
ROUND = (90, 135, 45, 0)


def without_a_foe(view: View, figure: AnyFigure, duty: Duty, *, is_watched: bool) -> Decision:
    """Return the step of a figure that knows of no foe or, if it `is_watched`, of none that it may go for."""
    if duty in ("follow", "protect"):
        return squads.keep_formation(view, figure) or _escort(view, figure)
    if decision := squads.keep_formation(view, figure):
        return decision
    if not is_watched and (decision := _follow_lead(view, figure, duty)):
        return decision
    if duty == "guard":
        return _stay_at(view, figure, guarded_place(figure), "stands guard")
    if places := waypoints(view.fighting.board, view.scene, figure):
        return _go_on(view, figure, places)
    if duty == "advance":
        return hold(figure, "it knows of no foe" if figure.brief.duty else "it has no orders, and knows of no foe")
    if figure.brief.duty == "patrol":
        return give_up(figure, "it was given no path to patrol")
    return _stay_at(view, figure, post_of(figure), "keeps watch")


def guarded_place(figure: AnyFigure) -> Point:
    return figure.brief.places[0] if figure.brief.places else post_of(figure)


def ward_of(view: View, figure: AnyFigure) -> AnyFigure | None:
    """Return the one whom a figure is to follow or protect, if it knows where that one is."""
    ward = view.scene.figures.get(figure.brief.whom)
    return ward if ward and ward.at and ward.id != figure.id else None


def go_to_place(view: View, figure: AnyFigure, place: Point, reason: str) -> Decision:
    decision = go_to(view, figure, place, reason, most=squads.common_pace(view, figure))
    return decision or give_up(figure, "it knows no way to its place")


def _stay_at(view: View, figure: AnyFigure, place: Point, reason: str) -> Decision:
    is_back = figure.mind.awareness != "unaware"
    step = take_place(view, figure, place, "returns to its post" if is_back else "goes to its post")
    return step or Decision(figure.id, reason)


def take_place(view: View, figure: AnyFigure, place: Point, reason: str) -> Decision | None:
    """Return the step to a place or, if that is taken, to the nearest free one round it. Return None once there."""
    ways, (x, y) = view.ways(figure), place
    if (gap := dist(ways.start, place)) < LEAST_MOVE:
        return None
    if ways.has_room(place):
        return go_to_place(view, figure, place, reason)
    for ring in RINGS:
        if gap <= ring + LEAST_MOVE and not ways.is_walled(place, ways.start):
            return None
        turns = (tau * each / 12 for each in range(12))
        around = [rounded((x + ring * cos(turn), y + ring * sin(turn))) for turn in turns]
        for spot in sorted(around, key=lambda each: dist(each, ways.start)):
            if ways.has_room(spot) and ways.is_clear(place, spot):
                return go_to_place(view, figure, spot, reason)
    return go_to_place(view, figure, place, reason)


def _escort(view: View, figure: AnyFigure) -> Decision:
    ward, ways = ward_of(view, figure), view.ways(figure)
    if not (ward and ward.at):
        return give_up(figure, f"it does not know where to find the one that it is to {figure.brief.duty}")
    path = ways.to(ward.at)
    if path is None:
        return give_up(figure, f"it knows no way to {ward.name}")
    is_parted = ways.until_door(path)[1] is not None
    if (length := path_length(path)) <= AT_HAND + LEAST_MOVE and not is_parted:
        return Decision(figure.id, f"stays by {ward.name}")
    short_of_it = path if is_parted else split(path, length - AT_HAND + 0.5)[0]
    return go_along(view, figure, short_of_it, f"follows {ward.name}", most=squads.common_pace(view, figure))


def _follow_lead(view: View, figure: AnyFigure, duty: Duty) -> Decision | None:
    """Go to where a foe was last seen or heard, and there search about. A guard goes only so far."""
    mind, ways = figure.mind, view.ways(figure)
    if mind.lead is None:
        return None
    if duty == "guard" and dist(mind.lead, guarded_place(figure)) > view.fighting.senses.number(view.rules, "guard"):
        return None
    if not mind.searching and dist(mind.lead, ways.start) > LEAST_MOVE:
        reason = "goes to where it last saw a foe" if mind.awareness == "hunting" else "goes to see what the noise was"
        return go_to(view, figure, mind.lead, reason, most=squads.common_pace(view, figure))
    place = next((each for each in _places_to_search(figure, mind.lead) if ways.is_clear(mind.lead, each)), None)
    if place is None or dist(place, ways.start) <= ARRIVED:
        return Decision(figure.id, "searches")
    return go_to(view, figure, place, "searches")


def _places_to_search(figure: AnyFigure, lead: Point) -> Iterator[Point]:
    """Yield the places round its lead to which a searcher might go next, the best first."""
    assert figure.at
    is_at_lead = dist(figure.at, lead) <= ARRIVED
    start, end = (post_of(figure), lead) if is_at_lead else (lead, figure.at)
    bearing = atan2(end[1] - start[1], end[0] - start[0])
    for degrees in ONWARD if is_at_lead else ROUND:
        turn = bearing + radians(degrees)
        for radius in SEARCH_RADII:
            yield rounded((lead[0] + radius * cos(turn), lead[1] + radius * sin(turn)))


def _go_on(view: View, figure: AnyFigure, places: Sequence[Point]) -> Decision:
    """Go to the next waypoint that can be reached."""
    ways, brief = view.ways(figure), figure.brief
    reason = "patrols" if brief.duty == "patrol" else "advances" if brief.places else "looks for a foe"
    ahead = [each for each in legs_to_come(figure, len(places)) if dist(places[each], ways.start) > ARRIVED]
    for leg in ahead:
        if decision := go_to(view, figure, places[leg], reason, most=squads.common_pace(view, figure)):
            step = decision.command
            if step is None and leg != ahead[-1] and _is_crowded_out(view, figure, places[leg]):
                continue
            return replace(decision, command=replace(step, waypoint=leg)) if isinstance(step, Step) else decision
    if ahead:
        return give_up(figure, "it knows no way on")
    return hold(figure, "it has gone as far as it was told to, and knows of no foe")


def _is_crowded_out(view: View, figure: AnyFigure, place: Point) -> bool:
    """Return whether others, such as its own squad, stand on a place that a figure has all but reached."""
    ways = view.ways(figure)
    return dist(place, ways.start) <= CROWDED_OUT and not ways.has_room(place) and not ways.is_walled(ways.start, place)
