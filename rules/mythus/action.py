"""The bases of Mythus's actions."""

from typing import ClassVar

from rules.engine import actions
from rules.engine.gate import Gate
from rules.engine.kept import Keeping
from rules.engine.needs import Needs
from rules.mythus.figure.effects import KEEPING
from rules.mythus.figure.gate import GATE
from rules.mythus.senses import SENSES
from rules.mythus.state.status import Play, Scene
from rules.mythus.turn.aftermath import update_stances
from rules.tactics.noticing import notice

DECIDING = Needs(("plan",))  # for a choice that takes no time, which a figure can make while held or stunned
STUDYING = Needs(("work",))


def _follow_up(play: Play, command: actions.Action) -> None:
    update_stances(play)
    notice(SENSES, play, command)


class FigureAction(actions.FigureAction, frozen=True, kw_only=True):
    """An action of one figure. It passes Mythus's gate, and holds and plans are updated after it."""

    gate: ClassVar[Gate] = GATE
    keeping: ClassVar[Keeping] = KEEPING

    def follow_up(self, play: Play) -> None:
        _follow_up(play, self)


class TableAction(actions.TableAction, frozen=True, kw_only=True):
    """An action of the whole table. Holds and plans are updated after it."""

    def follow_up(self, play: Play) -> None:
        _follow_up(play, self)


def why_not_at_leisure(scene: Scene) -> str:
    return "Not during an encounter." if scene.in_encounter else ""
