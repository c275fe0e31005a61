"""Actions. An action's class holds its questions and its resolver, and an instance is a command: one set of answers."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, final

from msgspec import Struct

from rules.engine.explain import Modifier
from rules.engine.fields import Field, Values
from rules.engine.gate import Gate
from rules.engine.kept import Keeping
from rules.engine.needs import Aim, Needs
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure, AnyScene
from rules.refusal import Refusal


class Action(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Something that can be done at the table.

    A subclass adds the command's fields. Those here are common to all, and the page asks for them itself.
    """

    key: ClassVar[str]  # stored in the log, so never renamed
    label: ClassVar[str]
    rule: ClassVar[str] = ""  # its page in the reference
    group: ClassVar[str] = ""  # a heading under More; without one, the action has a tab of its own
    verb: ClassVar[str] = "Throw"
    throws: ClassVar[bool] = True  # takes a free modifier, and real dice
    has_odds: ClassVar[bool] = True  # False for a throw that gives a number and no verdict
    referee_only: ClassVar[bool] = False
    secret: ClassVar[bool] = False  # nothing in the game marks it, so players never learn that it took place
    edits: ClassVar[bool] = False  # its fields show stored values, and one left untouched keeps the newest
    routine: ClassVar[bool] = False  # no part of the story, so a recap leaves out its headline
    everyone: ClassVar[bool] = False  # its scene also holds the campaign's other characters, on no side

    bonus: int = 0
    reason: str = ""

    def resolve(self, play: AnyPlay) -> None:
        """Throw, change and explain, or raise a `Refusal`. A refusal must come before the first die."""
        raise NotImplementedError

    def prepare(self, play: AnyPlay) -> None:
        """Make any change that the throw and its odds must already count."""

    def follow_up(self, play: AnyPlay) -> None:
        """Do whatever the rule set does after every one of its actions."""

    def occasion(self, scene: AnyScene) -> str:
        """Return the moment of play in which this would happen. A command made for another is stale."""
        return f"move {scene.move}"

    def summary(self, scene: AnyScene) -> str:
        """Return what the state adds to the command, shown before the throw.

        It must give away no card but the actor's.
        """
        return ""

    def separately(self) -> Sequence["Action"]:
        """Return one command for each throw in this one that does not sway the others.

        The odds of each are found alone, not multiplied out.
        """
        return (self,)

    def decided_among(self, scene: AnyScene) -> set[str] | None:
        """Return the only figures on which the odds depend, or None if that is not known."""
        return None

    @property
    def free(self) -> tuple[Modifier, ...]:
        """The free modifier that was typed with the command, if any, ready to be added to a throw."""
        return (Modifier(self.reason or "free modifier", self.bonus),) if self.bonus else ()


class FigureAction(Action, frozen=True, kw_only=True):
    """An action done by, or to, the one figure that is selected. Its controller may command it."""

    gate: ClassVar[Gate] = Gate()  # its rule set's
    requires: ClassVar[Needs] = Needs()
    aimed_by: ClassVar[str] = "target"  # the question whose answers must be in reach, and are shared out among several
    # What the board shows going from the actor to its target: "blow", "missile" or "spell".
    shown_as: ClassVar[str] = ""
    loud: ClassVar[bool] = False  # it is heard as far as an attack is
    keeping: ClassVar[Keeping] = Keeping({}, {})  # its rule set's kept modifiers

    actor: str
    off_board: bool = False  # the referee says that what is aimed at is in reach
    keep_for: str = ""  # how long the free modifier is kept
    keep_time: int = 1
    drop_kept: tuple[str, ...] = ()

    @property
    def free(self) -> tuple[Modifier, ...]:
        """The free modifier, unless it is kept: then it reaches the throw as the figure's conditions do."""
        return () if self.keep_for else super().free

    def prepare(self, play: AnyPlay) -> None:
        """Drop the kept modifiers that were ticked, and keep the free one if that was asked."""
        if self.drop_kept:
            self.keeping.drop(play, self.actor, lambda each: each.key in self.drop_kept)
        if self.keep_for:
            if not self.bonus:
                raise Refusal("Type the modifier that is to be kept.", "bonus")
            self.keeping.keep(play, self.actor, self.key, super().free[0], self.keep_for, self.keep_time)

    @property
    def actors(self) -> Sequence[str]:
        """The figures that act. Each must pass the gate, and pays the action's cost."""
        return (self.actor,)

    @property
    def aimed_at(self) -> Sequence[str]:
        """The figures named in the answer to the `aimed_by` question."""
        answer = getattr(self, self.aimed_by, None) or ()
        return (answer,) if isinstance(answer, str) else answer

    @classmethod
    def is_offered(cls, scene: AnyScene, actor: AnyFigure) -> bool:
        """Return whether to list the action at all."""
        return True

    @final
    @classmethod
    def why_not(cls, scene: AnyScene, actor: AnyFigure) -> str:
        """Return why the figure cannot do this now, whatever the answers, or "" if it can.

        To add a reason, override `other_reason`.
        """
        return cls.gate.why_not(cls.requirements(scene, actor), scene, actor) or cls.other_reason(scene, actor)

    @classmethod
    def requirements(cls, scene: AnyScene, actor: AnyFigure) -> Needs:
        """Return what the action needs of this figure. Override it where that depends on the figure's situation."""
        return cls.requires

    @classmethod
    def other_reason(cls, scene: AnyScene, actor: AnyFigure) -> str:
        """Return a reason against the action that `requires` cannot state, such as an empty quiver."""
        return ""

    @classmethod
    def why_player_waits(cls, scene: AnyScene, actor: AnyFigure) -> str:
        """Return why it is not yet the figure's turn. Only a player is held to this, and it must betray no secret."""
        return ""

    def also_requires(self, scene: AnyScene) -> Needs | None:
        """Return what these particular answers need, beyond `requirements`."""
        return None

    def aims(self, scene: AnyScene) -> Iterator[Aim]:
        """Yield everything that must be within reach."""
        for each in self.aimed_at:
            yield Aim(self.aimed_by, self.requires.reach, figure=each)

    @classmethod
    def fields(cls, scene: AnyScene, actor: AnyFigure, values: Values) -> Iterator[Field]:
        """Yield the questions. After each `yield`, `values` holds its answer, or None while there is no valid one."""
        yield from ()

    @classmethod
    def share_out(cls, scene: AnyScene, open_to: Mapping[str, Sequence[str]]) -> Mapping[str, Sequence[str] | Refusal]:
        """Return the targets that each of several figures takes on, spread evenly over those that are open to it."""
        taken = Counter[str]()
        picked = {}
        for actor, targets in open_to.items():
            picked[actor] = min(targets, key=taken.__getitem__)
            taken[picked[actor]] += 1
        return group_neighbours(picked, open_to)

    @classmethod
    def together(cls, scene: AnyScene, commands: Sequence[Any]) -> Sequence["FigureAction"]:
        """Return the commands of several figures, with those that are one deed joined."""
        return commands


def group_neighbours(picked: Mapping[str, str], open_to: Mapping[str, Sequence[str]]) -> dict[str, Sequence[str]]:
    """Swap targets among figures that had the same choice, so that neighbours in the roster take the same one."""
    alike: dict[tuple[str, ...], list[str]] = {}
    for actor in picked:
        alike.setdefault(tuple(open_to[actor]), []).append(actor)
    shared: dict[str, Sequence[str]] = {}
    for targets, actors in alike.items():
        in_order = sorted((picked[actor] for actor in actors), key=targets.index)
        for actor, target in zip(actors, in_order, strict=True):
            shared[actor] = [target]
    return shared


class TableAction(Action, frozen=True, kw_only=True):
    """An action of the referee's that is about no figure in particular, such as ending the move."""

    referee_only: ClassVar[bool] = True

    @classmethod
    def is_offered(cls, scene: AnyScene) -> bool:
        """Return whether to list the action at all."""
        return True

    @classmethod
    def fields(cls, scene: AnyScene, values: Values) -> Iterator[Field]:
        """Yield the questions, as `FigureAction.fields` does."""
        yield from ()


class EndsMove(TableAction, frozen=True, kw_only=True):
    """The action that ends a move."""

    spared: tuple[str, ...] = ()  # figures for which no time passes, so that nothing is thrown for them


class Choice(Struct, frozen=True):
    """One way of settling something that is due: a button and its command."""

    label: str
    command: Action


class Due(Struct, frozen=True):
    """Something that the rules now call for. With no choices, it is only a reminder."""

    key: str  # the same for as long as it is the same thing that is due
    text: str
    about: tuple[str, ...]  # every figure and side that the text names or betrays
    choices: tuple[Choice, ...] = ()
    owners: tuple[str, ...] = ()  # figures whose players see it and may settle it; the referee always may
    routine: bool = True  # "Settle all" takes its first choice
    order: int = 50  # its place in the order of a move
    may_finish: bool = False  # the referee is offered the end of the encounter too
    in_turn: bool = False  # it is listed only while nothing comes before it
    asks: bool = False  # its first choice is a throw on a table with modifiers for the referee to tick
    default: int | None = None  # if it is not routine, the choice that is made when nobody is there to make it
