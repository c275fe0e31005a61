"""An order, the questions whose answers make one, and the checks that it does not come from an outdated page."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from campaigns.log.reading import reader_of
from campaigns.models import Member
from encounters.play.other_fights import other_fights_warning
from encounters.state.table import Table
from rules.engine.actions import Action, FigureAction, TableAction
from rules.engine.fields import Field, Number, Option, Pick, Picks, Text, Toggle, Values
from rules.engine.secrecy import options_for
from rules.refusal import Refusal

MORE = "More"  # the form's folded section
DESPITE_FIGHTS = "despite_fights"
SECRECY_HELP = "They still see whatever shows on a figure, such as a wound."
ActionT = TypeVar("ActionT", bound=Action)


class Order(Struct, frozen=True):
    """A command, and how it is to be carried out."""

    command: Action
    secret: bool = False
    typed: bool = False  # with real dice
    batch: str = ""  # shared by the orders that one Undo takes back
    title: str = ""  # of that batch, for a throw that has to wait for its dice
    typed_by: tuple[str, ...] = ()  # if any, only these figures' and sides' dice are real
    within_turn: bool = False  # it ends a move of a walk out of danger, which by post ends nobody's turn


class Stale(Refusal):
    """The table is no longer as the page showed it."""


class Answered(Struct, frozen=True):
    """What the answers to an action's questions make."""

    commands: Sequence[Action] = ()
    repeat_guard: str = ""  # a page sends it back with the answers, for `check_not_repeated`
    left_out: dict[str, str] = {}  # why the answers do not suit some of several figures, by id


class Questionnaire:
    """The questions that an action puts to one figure, or to the table, and the command that the answers make."""

    def __init__(self, member: Member, table: Table, action: type[Action], actors: Sequence[str]) -> None:
        self.member, self.table, self.action, self.actors = member, table, action, actors

    def ask(self, values: Values) -> Iterator[Field]:
        """Yield the questions. The caller puts each answer in `values` before taking the next."""
        return questions(self.member, self.table, self.action, self._actor_id, values)

    def conclude(self, values: Values) -> Answered:
        """Make the command, once every question has a valid answer."""
        command = make_command(values, self.action, self._actor_id)
        return Answered([command], make_repeat_guard(self.table, command, [command]))

    @property
    def _actor_id(self) -> str | None:
        return self.actors[0] if self.actors else None


def questions(member: Member, table: Table, action: type[Action], actor_id: str | None, values: Any) -> Iterator[Field]:
    """Yield the action's own questions, then those common to all. A player is offered only what they can see.

    A question that is not put to this member has its default written into `values`.
    """
    scene, cast, reader = table.scene_for(action), table.shown_cast, reader_of(member)
    own = table.controlled_by(member)
    if issubclass(action, FigureAction):
        specs = action.fields(scene, scene[actor_id or ""], values)
    else:
        assert issubclass(action, TableAction)
        specs = action.fields(scene, values)
    for spec in specs:
        if isinstance(spec, Pick):
            seen = options_for(reader, cast, table.shown_sight, spec.options)
            spec = _with_options(spec, tuple(option for option in seen if not spec.own or option.value in own))
        nothing_to_pick = isinstance(spec, Pick) and not spec.options and not spec.required
        if nothing_to_pick or (spec.referee_only and not member.is_referee):
            values[spec.name] = _default_answer(spec)
        else:
            yield spec
    if action.everyone:
        with suppress(Refusal):  # which the page shows in its own place
            if warning := other_fights_warning(table, make_command(values, action, actor_id)):
                yield Toggle(DESPITE_FIGHTS, "Pass the time in the fight too", False, warning)
    if action.throws:
        yield Number("bonus", "Free modifier", section=MORE, required=False, low=-20, high=20)
        yield Text("reason", "Reason for it", "", section=MORE, required=False, limit=60)
        if issubclass(action, FigureAction):
            yield from action.keeping.fields(action.key, scene, scene[actor_id or ""], values)
    if member.is_referee and not action.secret:
        yield Toggle("in_secret", "Keep it from the players", False, SECRECY_HELP, section=MORE)


def _with_options(spec: Pick, options: tuple[Option, ...]) -> Pick:
    """Narrow a question to these options, and its default with it."""
    values, default = {option.value for option in options}, spec.default
    if isinstance(spec, Picks):
        default = tuple(value for value in default or () if value in values)
    elif default and default not in values:
        default = None
    return replace(spec, options=options, default=default)


def _default_answer(spec: Field) -> Any:
    if spec.default is not None:
        return spec.default
    if isinstance(spec, Toggle):
        return False
    return "" if isinstance(spec, Pick | Text) else None


def make_command(answers: Values, action: type[ActionT], actor_id: str | None) -> ActionT:
    """Build the command from its answers. A field with no answer takes its default."""
    values = {name: value for name, value in answers.items() if value is not None}
    return msgspec.convert({**values, "actor": actor_id}, action)


def check_move(table: Table, shown: int | None) -> None:
    """Refuse what was meant for another move than the present one."""
    if shown != table.encounter.move:
        turn = table.ruleset.words.turn
        now = "" if table.between_fights else f" This is {turn} {table.encounter.move}."
        raise Stale(f"That was meant for another {turn}, so nothing was done.{now}")


def make_repeat_guard(table: Table, content: object, commands: Sequence[Action]) -> str:
    """Return a checksum of what is ordered, then a space, then its occasion, such as the round of a melee."""
    occasions = set()
    for command in commands:
        with suppress(Refusal):  # such a command has no occasion, and is refused again when it is tried
            occasions.add(command.occasion(table.scene_for(type(command))))
    return f"{zlib.crc32(msgspec.json.encode(content)):08x} {'; '.join(sorted(occasions))}"


def check_not_repeated(guard_now: str, guard_shown: str) -> None:
    """Refuse the same order as the page showed if its occasion has passed: someone has thrown it meanwhile."""
    checksum_now, checksum_shown = guard_now.partition(" ")[0], guard_shown.partition(" ")[0]
    if checksum_now == checksum_shown and guard_now != guard_shown:
        raise Stale("That has already been thrown, so nothing was done. Look at the log.")
