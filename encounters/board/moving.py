"""Dragging a figure: what the move would be, and making it."""

from collections.abc import Iterator
from math import dist
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.reading import reader_of
from campaigns.log.recording import Outcome, record
from campaigns.log.undoing import BATCH_KEY
from campaigns.models import Member
from campaigns.not_found import NotFound
from encounters.board.doors import cannot_work_doors, is_at_door
from encounters.board.services import kind_of, laid_board
from encounters.models import State
from encounters.play import real_dice
from encounters.play.offers import reasons_in_brief, selected
from encounters.play.orders import Stale, check_move
from encounters.play.outcomes import outcome_of
from encounters.state.arrangement import Arrangement
from encounters.state.following import Follower
from encounters.state.table import Table
from rules.board.geometry import Point, inches, rounded, towards
from rules.board.state import Feature
from rules.dice.sources import TypedDice
from rules.engine.resolve import resolve
from rules.engine.secrecy import sees
from rules.interface.board import Step, Way, enters_unrevealed_area
from rules.refusal import Refusal

STEP_ENTRY = EntryKind(Step.key, LogFilter.BOARD)

PLACE = "place"  # the referee's way of moving, which no rule governs


class Drag(Struct, frozen=True):
    """A request to move a figure to a point."""

    figure: str
    to: Point
    gait: str = ""
    start: Point | None = None  # where the page showed the figure
    move: int | None = None  # the move that the page showed
    group: tuple[str, ...] = ()  # the selected figures, which keep their places beside it


class Plan(Struct, frozen=True):
    """Where a drag would end, how far that is, and the ways in which the rules allow it."""

    to: Point
    measure: str
    ways: list[Way]  # those that the rules allow
    why_not: str = ""  # against the way that was asked for
    door: str = ""  # the id of one that is in the way, and within the figure's reach


class MoveRefused(Refusal):
    """A move cannot be made as it was asked for. Its plan holds any other ways of making it."""

    def __init__(self, planned: Plan) -> None:
        super().__init__(planned.why_not)
        self.plan = planned


def plan(member: Member, table: Table, drag: Drag) -> Plan:
    """Work out what a drag would do. It uses only what the member can see, so trying a move tells them nothing."""
    board = laid_board(table)
    if drag.figure not in table.controlled_by(member):
        raise NotFound
    figure = table.scene[drag.figure]
    start, to = figure.at, rounded(board.clamp(drag.to))
    if start is None:
        raise NotFound
    if table.encounter.state == State.FINISHED or not (table.in_play or member.is_referee):
        raise Stale(f"This encounter is {table.encounter.state}, so nothing was done.")
    if member.is_referee and (drag.gait == PLACE or not table.in_play):
        return Plan(to, f"{inches(start, to):g}″", [])
    to = _stop_at_contact(member, table, drag, start, to)
    if not member.is_referee and enters_unrevealed_area(board, (start, to)):
        known = table.ruleset.board.barrier_between(table.scene, (start, to), only_known=True)
        why_not = "The referee has yet to reveal what lies that way."
        return _with_door_in_the_way(table, drag, known, Plan(to, f"{inches(start, to):g}″", [], why_not))
    ways = table.ruleset.board.ways(table.scene, figure, to, drag.gait)
    allowed = [each for each in ways if not each.why_not]
    planned = Plan(to, (allowed or ways)[0].measure, allowed, ways[0].why_not)
    barrier = None if allowed else table.ruleset.board.barrier_between(table.scene, (start, to))
    return _with_door_in_the_way(table, drag, barrier, planned)


def _with_door_in_the_way(table: Table, drag: Drag, barrier: Feature | None, planned: Plan) -> Plan:
    """If the barrier is a door, give that as the reason, and offer to open it if the figure can."""
    if barrier is None or not kind_of(table, barrier.kind).opens:
        return planned
    shut = f"The {table.ruleset.board.word_for(table.scene, barrier)} is in the way."
    if not is_at_door(table, drag.figure, barrier):
        return replace(planned, why_not=f"{shut} Move up to it to open it.")
    if reason := cannot_work_doors(table, drag.figure):
        return replace(planned, why_not=f"{shut} {reason}")
    return replace(planned, why_not=shut, door=barrier.id)


def _stop_at_contact(member: Member, table: Table, drag: Drag, start: Point, to: Point) -> Point:
    """Return where a figure stops.

    Dropped on another, it stops where their bases touch. Those that move with it make way.
    """
    cast, reader, radius = table.cast(), reader_of(member), table.ruleset.board.radius
    moving = {drag.figure, *selected(member, table, drag.group)}
    for other in table.scene.figures.values():
        if other.at and other.id not in moving and sees(reader, cast, other.id):
            touching = radius(other) + radius(table.scene[drag.figure])
            if dist(other.at, to) < touching:
                facing = start if dist(other.at, to) < radius(other) else to
                return rounded(table.board.clamp(towards(other.at, facing, touching)))
    return to


def move(by: Member, key: UUID, encounter_id: UUID, drag: Drag) -> list[str]:
    """Move a figure, and the rest of its group by as much.

    Return why any of those stayed behind. Raises `MoveRefused` if the dragged figure cannot go as asked.
    """
    stayed: list[str] = []

    def decide(member: Member) -> Iterator[Outcome]:
        table = Table.of(member, encounter_id)
        planned = plan(member, table, drag)
        check_move(table, drag.move)
        if drag.start is None or drag.start != table.scene[drag.figure].at:
            raise Stale(f"{table.scene[drag.figure].name} has been moved meanwhile, so nothing was done.")
        batch = key.hex if drag.group else ""
        reasons = {}
        follower = Follower(table)
        starts = {each: table.scene[each].at for each in selected(member, table, drag.group)}
        yield from follower.follow_each(_move_outcomes(member, table, drag, planned, batch))
        across, down = planned.to[0] - drag.start[0], planned.to[1] - drag.start[1]
        for figure_id, start in starts.items():
            if figure_id != drag.figure and start and (across or down):
                alongside = replace(drag, figure=figure_id, start=start, to=(start[0] + across, start[1] + down))
                try:
                    its_plan = plan(member, table, alongside)
                    yield from follower.follow_each(_move_outcomes(member, table, alongside, its_plan, batch))
                except Refusal as refusal:
                    reasons[figure_id] = refusal.message
        stayed.extend(reasons_in_brief(table, reasons))

    record(by, key, decide)
    return stayed


def _move_outcomes(member: Member, table: Table, drag: Drag, planned: Plan, batch: str) -> Iterator[Outcome]:
    """Yield the outcome of one figure's move, if it goes anywhere. With no way in the plan, it is placed."""
    if planned.why_not:
        raise MoveRefused(planned)
    if planned.to == drag.start:
        return
    arrangement, row = Arrangement(table), table.figures[drag.figure]
    if not planned.ways:
        arrangement.say("{who} is moved by the referee", row)
        arrangement.draft.set(row, at=planned.to)
        yield replace(arrangement.outcome(STEP_ENTRY), data={BATCH_KEY: batch} if batch else {})
        return
    command = planned.ways[0].command
    real_dice.check_not_waiting(member, table, command)
    play = resolve(command, table.scene, TypedDice())
    for figure_id in play.touched:
        arrangement.draft.set(table.figures[figure_id], at=play[figure_id].at)
    play.details += arrangement.lines
    yield outcome_of(table, command, play, batch=batch, draft=arrangement.draft)
