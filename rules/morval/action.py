"""The bases of Morval Earth's actions."""

from collections.abc import Callable
from typing import ClassVar

from rules.engine import actions
from rules.engine.gate import Gate
from rules.engine.kept import Keeping
from rules.morval.figure.effects import KEEPING, drop_melee_modifiers
from rules.morval.figure.engagement import disengage_the_fallen
from rules.morval.figure.gate import GATE
from rules.morval.senses import SENSES
from rules.morval.terms import Play
from rules.tactics.noticing import notice

_steps_after_acting: list[Callable[[Play], None]] = []


def after_every_figure_action(step: Callable[[Play], None]) -> None:
    """Register a step to run after every figure's action.

    `ruleset.py` registers the passing of time between fights. That step ends the move, which runs every chapter's
    upkeep, and the chapters import this module: so it cannot be imported from here.
    """
    _steps_after_acting.append(step)


class FigureAction(actions.FigureAction, frozen=True, kw_only=True):
    """A Morval Earth action that is done by, or to, one figure."""

    gate: ClassVar[Gate] = GATE
    keeping: ClassVar[Keeping] = KEEPING

    def follow_up(self, play: Play) -> None:
        disengage_the_fallen(play)
        drop_melee_modifiers(play)
        for step in _steps_after_acting:
            step(play)
        notice(SENSES, play, self)


class TableAction(actions.TableAction, frozen=True, kw_only=True):
    """A Morval Earth action of the referee's that is about no figure in particular."""

    def follow_up(self, play: Play) -> None:
        disengage_the_fallen(play)
        drop_melee_modifiers(play)
        notice(SENSES, play, self)
