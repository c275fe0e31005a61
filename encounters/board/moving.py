"""Making the move that a drag asks for, with the rest of its group."""

from collections.abc import Iterator
from math import dist
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from campaigns.log.batches import as_one_line
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.models import Member
from encounters.board.dragging import Drag, Plan, followers, plan, plan_to_follow
from encounters.board.knowing import known_scene
from encounters.play import real_dice
from encounters.play.offers import reasons_in_brief
from encounters.play.orders import Stale, check_move
from encounters.play.outcomes import outcome_of
from encounters.state.arrangement import Arrangement
from encounters.state.following import Follower
from encounters.state.scripts import encounters_with_triggers, script_of
from encounters.state.table import Table
from rules.adventure.stopping import stopped_short
from rules.board.geometry import Point
from rules.board.paths import walks_along
from rules.dice.sources import TypedDice
from rules.engine.resolve import resolve
from rules.interface.approach import as_it_turns_out
from rules.interface.step import Step
from rules.refusal import Refusal

STEP_ENTRY = EntryKind(Step.key, LogFilter.BOARD)


class MoveRefused(Refusal):
    """A move cannot be made as it was asked for. Its plan holds any other ways of making it."""

    def __init__(self, planned: Plan) -> None:
        super().__init__(planned.why_not)
        self.plan = planned


class Moved(Struct):
    """What there is to tell of a move that was made."""

    stayed: list[str] = []  # why any of the group were left behind
    notice: str = ""
    next: Plan | None = None  # for the rest of the way, if a run or a door's opening would take the figure further


def move(by: Member, key: UUID, encounter_id: UUID, drag: Drag) -> Moved:
    """Move a figure as far as it can go, and its group after it. Raise `MoveRefused` if it cannot set out."""
    moved = Moved()

    def decide(member: Member) -> Iterator[Outcome]:
        table = Table.of(member, encounter_id)
        planned = plan(member, table, drag)
        check_unmoved(table, drag.figure, drag.start, drag.move)
        outcomes = _move_group(member, table, drag, planned, moved)
        yield from as_one_line(outcomes, key.hex, "{who} move") if drag.group else outcomes
        figure = table.scene[drag.figure]
        if figure.at != planned.path[-1]:
            moved.notice = stopped_on_the_way(figure.name)
        elif planned.step and figure.at != planned.goal:
            rest = plan(member, table, drag)
            moved.next = rest if rest.why_not and (rest.further or rest.door) else None

    record(by, key, decide)
    return moved


def check_unmoved(table: Table, figure_id: str, start: Point | None, move: int | None) -> None:
    """Refuse a request from a page that showed the figure somewhere else, or another move."""
    check_move(table, move)
    if start is None or start != table.scene[figure_id].at:
        raise Stale(f"{table.scene[figure_id].name} has been moved meanwhile, so nothing was done.")


def stopped_on_the_way(name: str) -> str:
    return f"{name} has stopped on the way, and keeps the rest of the move."


def _move_group(member: Member, table: Table, drag: Drag, lead: Plan, moved: Moved) -> Iterator[Outcome]:
    """Yield the leader's move, and then the others', which keep their places about wherever it has got to."""
    follower, waiting, reasons = Follower(table), followers(member, table, drag), {}
    yield from follower.follow_each(_move_one(member, table, lead))
    end = table.scene[drag.figure].at
    if end == lead.path[0]:
        return
    if lead.step and end and end != lead.path[-1]:
        lead = replace(
            lead, path=(*min(walks_along(lead.path, 0.25), key=lambda each: dist(each[-1], end)), end), touching=""
        )
    for index, figure_id in enumerate(waiting):
        try:
            planned = plan_to_follow(member, table, known_scene(member, table), lead, drag.gait, waiting[index:])
            yield from follower.follow_each(_move_one(member, table, planned))
        except Refusal as refusal:
            reasons[figure_id] = refusal.message
    moved.stayed = reasons_in_brief(table, reasons)


def _move_one(member: Member, table: Table, planned: Plan) -> Iterator[Outcome]:
    """Yield the outcome of one figure's move, if it goes anywhere."""
    if planned.why_not:
        raise MoveRefused(planned)
    if planned.path[-1] == planned.path[0]:
        return
    if planned.step:
        yield walk_outcome(member, table, planned.step)
        return
    arrangement, row = Arrangement(table), table.figures[planned.figure]
    arrangement.say("{who} is moved by the referee", row)
    arrangement.draft.set(row, at=planned.path[-1])
    yield arrangement.outcome(STEP_ENTRY)


def walk_outcome(member: Member, table: Table, step: Step, batch: str = "") -> Outcome:
    """Carry out a move that was planned on what the member knows. It is logged with the path that was walked."""
    real_dice.check_not_waiting(member, table, step)
    step = as_it_turns_out(table.ruleset.board, table.scene, step, keep_out_of_paint=not member.is_referee)
    if any(each == table.encounter.pk for each, *_ in encounters_with_triggers(table.campaign)):
        step = stopped_short(script_of(table), table.scene, step)
    play = resolve(step, table.scene, TypedDice())
    return outcome_of(table, step.along(play.trails[step.actor]), play, batch=batch)
