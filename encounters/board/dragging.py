"""What a drag would do. It uses only what the member knows, so trying a move tells them nothing."""

from collections.abc import Collection, Iterator
from functools import partial
from math import dist

from msgspec import Struct
from msgspec.structs import replace

from campaigns.models import Member
from encounters.board.doors import cannot_work_doors
from encounters.board.knowing import known_scene, own_figure, walker_for
from encounters.models import State
from encounters.play.offers import selected
from encounters.play.orders import Stale
from encounters.state.table import Table
from rules.board.geometry import Point, inches, rounded
from rules.board.paths import Path, path_length, split, tidied
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.approach import Approach, approach, place_in_formation, ways_along
from rules.interface.board import Way, enters_unrevealed_area
from rules.interface.step import Step
from rules.interface.walker import Walker

PLACE = "place"  # the referee's way of moving, which no rule governs
SAME_FIGHT = 6  # inches. A group that is dropped on a foe also closes with the others that stand so near it


class Drag(Struct, frozen=True):
    """A request to move a figure to a point."""

    figure: str
    to: Point
    gait: str = ""
    start: Point | None = None  # where the page showed the figure
    move: int | None = None  # the move that the page showed
    group: tuple[str, ...] = ()  # the selected figures, which keep their places beside it
    chosen: bool = False  # the gait was picked from an offer


class Plan(Struct, frozen=True, kw_only=True):
    """How far a drag would take one figure, and what could take it further."""

    figure: str
    path: Path  # as far as it would go, or the refused line
    goal: Point
    measure: str
    step: Step | None = None  # with none, the referee places it
    why_not: str = ""
    rest: Path = ()  # of the way, beyond its allowance
    note: str = ""  # on why it stops short
    further: list[Way] = []  # the other ways of moving that would take it further
    door: str = ""  # the id of one that is in the way, and that the figure can work from where it stands
    touching: str = ""  # the id of the figure that it was dropped on


def followers(member: Member, table: Table, drag: Drag) -> list[str]:
    """Return the rest of the dragged figure's group, from the front, so that those behind file after them."""
    scene, carried = table.scene, table.ruleset.board.step.companions(table.scene, table.scene[drag.figure])
    places = {each: scene[each].at for each in selected(member, table, drag.group) if each != drag.figure}
    gaps = {
        each: dist(at, drag.to) for each, at in places.items() if at and (drag.gait == PLACE or each not in carried)
    }
    return sorted(gaps, key=gaps.__getitem__)


def plan(member: Member, table: Table, drag: Drag) -> Plan:
    """Work out the move of the figure that is dragged."""
    start, to = own_figure(member, table, drag.figure).at, rounded(table.board.clamp(drag.to))
    assert start
    if table.encounter.state == State.FINISHED or not (table.in_play or member.is_referee):
        raise Stale(f"This encounter is {table.encounter.state}, so nothing was done.")
    if member.is_referee and (drag.gait == PLACE or not table.in_play):
        return _placing(drag.figure, start, to)
    scene, group = known_scene(member, table), followers(member, table, drag)
    walker = walker_for(member, table, scene, drag.figure, _able_to_move(table, group))
    met = _figure_under(walker, to, group)
    planned = _plan_for(table, walker, to, drag.gait, met)
    is_attack = met and scene.are_foes(walker.figure.side, met.side) and planned.rest
    if is_attack and not drag.chosen and any(way.command.to == planned.goal for way in planned.further):
        # A walk that was made first would spoil a charge, so the choice comes before it.
        walk = replace(ways_along(walker, planned.path, drag.gait)[0], label="Go as far as it can")
        return replace(planned, why_not="That is too far at this pace.", further=[*planned.further, walk])
    return planned


def plan_to_follow(member: Member, table: Table, scene: AnyScene, lead: Plan, gait: str, waiting: list[str]) -> Plan:
    """Work out the move of the first follower that is `waiting`, in a known scene in which the others have moved."""
    figure, (start, end) = scene[waiting[0]], (lead.path[0], lead.path[-1])
    assert figure.at
    wanted = rounded(table.board.clamp((figure.at[0] + end[0] - start[0], figure.at[1] + end[1] - start[1])))
    if lead.step is None:
        return _placing(figure.id, figure.at, wanted)
    walker = walker_for(member, table, scene, figure.id, _able_to_move(table, waiting[1:]))
    foe = _foe_with_room(walker, scene.figures.get(lead.touching))
    to = foe.at if foe and foe.at else place_in_formation(walker, wanted, lead.path)
    return _plan_for(table, walker, to, gait, foe)


def plans_of_followers(member: Member, table: Table, drag: Drag, lead: Plan) -> Iterator[Plan]:
    """Yield the moves that the rest of the group would make, each after those before it."""
    waiting = [] if lead.why_not else followers(member, table, drag)
    scene, last = known_scene(member, table), lead
    for index in range(len(waiting)):
        if last.step and not last.why_not:
            scene = last.step.foreseen(scene)
        last = plan_to_follow(member, table, scene, lead, drag.gait, waiting[index:])
        yield last


def _placing(figure_id: str, start: Point, to: Point) -> Plan:
    return Plan(figure=figure_id, path=(start, to), goal=to, measure=f"{inches(start, to):g}″")


def _able_to_move(table: Table, figure_ids: Collection[str]) -> set[str]:
    """Return those of the figures that will make way for the others of their group."""
    why_not = table.ruleset.board.step.why_not
    return {
        each for each in figure_ids if not table.cache(("held", each), partial(why_not, table.scene, table.scene[each]))
    }


def _figure_under(walker: Walker, point: Point, group: Collection[str]) -> AnyFigure | None:
    """Return the nearest figure that the walker's base would overlap at a point, other than those that move with it."""
    rules, figure = walker.rules, walker.figure
    moving = {figure.id, *group, *rules.step.companions(walker.scene, figure)}
    gaps = {
        other.id: dist(other.at, point)
        for other in walker.scene.figures.values()
        if other.at and other.id not in moving and dist(other.at, point) < rules.radius(other) + rules.radius(figure)
    }
    return walker.scene[min(gaps, key=gaps.__getitem__)] if gaps else None


def _foe_with_room(walker: Walker, met: AnyFigure | None) -> AnyFigure | None:
    """Return the nearest foe that has room beside it, of the one that the leader was dropped on and those near it."""
    scene, side = walker.scene, walker.figure.side
    if not (met and met.at and scene.are_foes(side, met.side)):
        return None
    near = [
        (dist(centre, walker.start), other)
        for other, (centre, _) in walker.crowd.others
        if scene.are_foes(side, other.side) and dist(centre, met.at) <= SAME_FIGHT and not other.concealed
    ]
    foes = (other for _, other in sorted(near, key=lambda each: each[0]))
    return next((foe for foe in foes if any(map(walker.can_stand_at, walker.places_touching(foe)))), None)


def _plan_for(table: Table, walker: Walker, to: Point, gait: str, touching: AnyFigure | None) -> Plan:
    start = walker.start
    refused = replace(_placing(walker.figure.id, start, to), touching=touching.id if touching else "")
    found = approach(walker, to, gait, touching)
    if not walker.off_limits.is_empty and (not found.ways or enters_unrevealed_area(walker.board, found.path)):
        # It may still go up to a door that leads in.
        found = approach(walker.without_limits(), to, gait, touching)
        if enters_unrevealed_area(walker.board, found.path if found.door else (start, to)) or (
            found.ways and enters_unrevealed_area(walker.board, found.path)
        ):
            return replace(refused, why_not="The referee has yet to reveal what lies that way.")
    if not found.ways:
        return replace(refused, why_not=found.why_not)
    first, *others = found.ways
    path = (start,) if found.why_not else tidied(first.command.path(walker.scene))
    gone = path_length(path)
    further = [way for way in others if not way.why_not and path_length(way.command.path(walker.scene)) > gone + 0.05]
    planned = replace(refused, goal=found.goal, measure=first.measure, step=first.command, further=further)
    if found.why_not:
        planned = replace(planned, path=found.path if len(found.path) > 1 else refused.path, why_not=found.why_not)
    else:
        planned = replace(planned, path=path, rest=() if path[-1] == found.path[-1] else split(found.path, gone)[1])
    return _with_what_bars_it(table, walker, found, planned)


def _with_what_bars_it(table: Table, walker: Walker, found: Approach, planned: Plan) -> Plan:
    """Say what the figure stops at. If it already stands at a door, offer to open it."""
    if found.barred_by:
        return replace(planned, note=f"{walker.scene[found.barred_by].name} is in the way.")
    door = walker.board.find(found.door)
    if door is None or not walker.rules.kinds_by_key(walker.scene.rules)[door.kind].opens:
        return planned
    shut = f"The {walker.rules.word_for(walker.scene, door)} is in the way."
    if not walker.rules.stands_at(walker.board, walker.figure, door):
        return replace(planned, note=shut)
    if reason := cannot_work_doors(table, walker.figure.id):
        return replace(planned, why_not=f"{shut} {reason}", further=[])
    return replace(planned, why_not=shut, door=door.id, further=[])
