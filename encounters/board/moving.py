"""Dragging a figure: what the move would be, and making it."""

from collections.abc import Iterator
from math import dist
from uuid import UUID

from django.http import Http404
from msgspec import Struct
from msgspec.structs import replace

from campaigns.log.reading import reader_of
from campaigns.log.recording import Outcome, record
from campaigns.log.story import sees
from campaigns.models import Entry, Member
from encounters.board.doors import can_work
from encounters.board.services import kind_of, laid_board, minding_veils
from encounters.models import State
from encounters.play import real_dice
from encounters.play.orders import Stale, check_move
from encounters.play.outcomes import outcome_of
from encounters.prepare.arrangement import Arrangement
from encounters.table import Table
from rules.board.facet import Step, Way, enters_the_unknown
from rules.board.geometry import Point, inches, rounded, towards
from rules.board.state import Feature
from rules.dice.sources import TypedDice
from rules.refusal import Refusal
from rules.resolve import resolve

PLACE = "place"  # the referee's way of moving, which no rule governs


class Drag(Struct, frozen=True):
    figure: str
    to: Point
    gait: str = ""
    start: Point | None = None  # where the page showed the figure
    move: str | None = None


class Plan(Struct, frozen=True):
    to: Point
    measure: str
    ways: list[Way]  # those that the rules allow
    why_not: str = ""  # against the way that was asked for
    door: str = ""  # the id of one that is in the way, and within the figure's reach


def plan(member: Member, table: Table, drag: Drag) -> Plan:
    """Built only from what the member can see, so that trying a move tells them nothing."""
    board = laid_board(table)
    if drag.figure not in table.controlled_by(member) or (start := table.scene[drag.figure].at) is None:
        raise Http404
    figure, to = table.scene[drag.figure], rounded(board.holding(drag.to))
    if table.encounter.state == State.FINISHED or not (table.in_play or member.is_referee):
        raise Stale(f"This encounter is {table.encounter.state}, so nothing was done.")
    if member.is_referee and (drag.gait == PLACE or not table.in_play):
        return Plan(to, f"{inches(start, to):g}″", [])
    to = _up_to_contact(member, table, drag.figure, start, to)
    if not member.is_referee and enters_the_unknown(board, (start, to)):
        known = table.ruleset.board.barrier_between(table.scene, (start, to), only_known=True)
        why_not = "The referee has yet to reveal what lies that way."
        return _at_a_door(table, drag, known, Plan(to, f"{inches(start, to):g}″", [], why_not))
    ways = table.ruleset.board.ways(table.scene, figure, to, drag.gait)
    allowed = [each for each in ways if not each.why_not]
    planned = Plan(to, (allowed or ways)[0].measure, allowed, ways[0].why_not)
    barrier = None if allowed else table.ruleset.board.barrier_between(table.scene, (start, to))
    return _at_a_door(table, drag, barrier, planned)


def _at_a_door(table: Table, drag: Drag, barrier: Feature | None, planned: Plan) -> Plan:
    if barrier is None or not kind_of(table, barrier.kind).opens:
        return planned
    shut = f"The {table.ruleset.board.word_for(table.scene, barrier)} is in the way."
    if can_work(table, drag.figure, barrier):
        return replace(planned, why_not=shut, door=barrier.id)
    return replace(planned, why_not=f"{shut} Move up to it to open it.")


def _up_to_contact(member: Member, table: Table, figure_id: str, start: Point, to: Point) -> Point:
    """A figure dropped on another stops where their bases touch."""
    cast, reader, radius = table.cast(), reader_of(member), table.ruleset.board.radius
    for other in table.scene.figures.values():
        if other.at and other.id != figure_id and sees(reader, cast, other.id):
            touching = radius(other) + radius(table.scene[figure_id])
            if dist(other.at, to) < touching:
                facing = start if dist(other.at, to) < radius(other) else to
                return rounded(table.board.holding(towards(other.at, facing, touching)))
    return to


def move(by: Member, key: UUID, encounter_id: UUID, drag: Drag) -> list[Entry]:
    """Raises `Unsettled` if it cannot be made as asked."""

    def decide(member: Member) -> Iterator[Outcome]:
        table = Table.of(member, encounter_id)
        planned, arrangement = plan(member, table, drag), Arrangement(table)
        row = table.figures[drag.figure]
        check_move(table, drag.move)
        if drag.start != table.scene[drag.figure].at:
            raise Stale(f"{table.name(row)} has been moved meanwhile, so nothing was done.")
        if planned.why_not:
            raise Unsettled(planned)
        if planned.to == drag.start:
            return
        if not planned.ways:
            arrangement.say("{who} is moved by the referee", row)
            with minding_veils(arrangement):
                arrangement.draft.set(row, at=planned.to)
            yield arrangement.outcome(Step.key)
            return
        command = planned.ways[0].command
        real_dice.check_not_waiting(member, table, command)
        play = resolve(command, table.scene, TypedDice())
        with minding_veils(arrangement):
            for each in play.touched:
                arrangement.draft.set(table.figures[each], at=play[each].at)
        play.details += arrangement.lines
        yield outcome_of(table, command, play, draft=arrangement.draft)

    return record(by, key, decide)


class Unsettled(Refusal):
    def __init__(self, planned: Plan) -> None:
        super().__init__(planned.why_not)
        self.plan = planned
