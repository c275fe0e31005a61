"""A figure opening or shutting a door that it stands at."""

from collections.abc import Iterator
from uuid import UUID

from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.reading import reader_of
from campaigns.log.recording import Outcome, record
from campaigns.models import Entry, Member
from campaigns.not_found import NotFound
from encounters.board.services import feature_of, kind_of, laid_board
from encounters.play.outcomes import outcome_of
from encounters.play.services import table_in_play
from encounters.state.table import Table
from rules.board.state import Feature
from rules.dice.sources import TypedDice
from rules.engine.needs import CONTACT, WORKING_A_DOOR, Aim
from rules.engine.resolve import resolve
from rules.interface.doors import WorkDoor
from rules.interface.leaving import Leave
from rules.refusal import Refusal

DOOR_ENTRY = EntryKind(WorkDoor.key, LogFilter.BOARD)
LEAVE_ENTRY = EntryKind(Leave.key, LogFilter.BOARD)


def is_at_door(table: Table, figure_id: str, door: Feature) -> bool:
    """Return whether a figure is near enough to a door to work it."""
    scene, ruleset = table.scene, table.ruleset
    figure = scene[figure_id]
    is_near = ruleset.board.stands_at(table.board, figure, door)
    return is_near and not ruleset.play.gate.measure(scene, figure, Aim("", CONTACT, feature=door.id))


def cannot_work_doors(table: Table, figure_id: str) -> str:
    """Return why a figure cannot open or shut any door now, or "" if it can."""
    return table.ruleset.play.gate.why_not(WORKING_A_DOOR, table.scene, table.scene[figure_id])


def work(by: Member, key: UUID, encounter_id: UUID, door_id: UUID, *, opening: bool, who: str = "") -> list[Entry]:
    """Have a figure open or shut a door.

    Unless `who` names one, any of the member's figures will do. Only trying a door shows that it is locked.
    """

    def decide(member: Member) -> Iterator[Outcome]:
        table = table_in_play(member, encounter_id)
        yield door_outcome(member, table, door_id, opening=opening, who=who)

    return record(by, key, decide)


def door_outcome(member: Member, table: Table, door_id: UUID, *, opening: bool, who: str) -> Outcome:
    """Return the outcome of `work`, on a table that is in play."""
    board, door = laid_board(table), feature_of(table, door_id)
    if not kind_of(table, door.kind).opens or not board.known(door):
        raise NotFound
    knowledge = table.shown_sight.knowledge_of(reader_of(member))
    as_known = knowledge.board.find(door.id) if knowledge else door
    if as_known is None:
        raise NotFound
    word, own = table.ruleset.board.word_for(table.scene, door), table.controlled_by(member)
    is_broken = table.ruleset.board.is_broken(table.scene, door)
    if knowledge and (as_known.open, door.id in knowledge.broken) != (door.open, is_broken):  # it changed out of sight
        raise Refusal(f"Move up to the {word} first.")
    if is_broken:
        raise Refusal(f"The {word} is breached.")
    if door.open == opening:
        raise Refusal(f"The {word} is already {'open' if opening else 'shut'}.")
    candidates = [figure_id for figure_id in table.figures if figure_id in own and who in ("", figure_id)]
    near = [figure_id for figure_id in candidates if is_at_door(table, figure_id, door)]
    if not near:
        raise Refusal(f"Move up to the {word} first.")
    able = [each for each in near if not cannot_work_doors(table, each)]
    if not able:
        raise Refusal(cannot_work_doors(table, near[0]))
    command = table.ruleset.board.work_door(actor=able[0], door=door.id, opening=opening)
    return outcome_of(table, command, resolve(command, table.scene, TypedDice()), by_referee=member.is_referee)
