"""What a rule set supplies so that its figures can play themselves."""

from collections.abc import Iterable, Iterator, Sequence
from math import inf
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

from rules.board.paths import Path
from rules.board.state import Feature
from rules.engine.actions import Action, Due
from rules.engine.briefs import Temper
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.autopilot import Decision
from rules.interface.board import BoardRules
from rules.interface.step import Step
from rules.refusal import Refusal
from rules.tactics.senses import Senses

if TYPE_CHECKING:
    from rules.tactics.playing import Move
    from rules.tactics.view import View

# The helpless are so for a while, and may still be struck. Those who are down are lost to their side, and spared.
Footing = Literal["able", "helpless", "retreating", "routed", "down"]
IN_THE_FIGHT = ("able", "helpless", "retreating")

Gait = Literal["", "run", "furtive"]
# "stand" is staying put on purpose, as to reload, and "evade" is a move that keeps out of melee.
OptionKind = Literal["melee", "charge", "shoot", "cast", "stand", "evade"]


class Option(Struct, frozen=True):
    """Something that a figure could do about its foes now. Of those that its orders allow, the best is taken."""

    kind: OptionKind
    score: float
    reason: str  # follows the figure's name
    command: Action | None = None
    target: str = ""
    step: Step | None = None  # a move on the board that comes first


class Fighting:
    """How one rule set's figures fight. A rule set subclasses it. Where they go, and whether they fight, is shared."""

    moves_and_attacks = False  # whether a figure can still make its attack after any move

    def __init__(self, board: BoardRules, senses: Senses) -> None:
        self.board, self.senses, self.gate = board, senses, senses.gate

    # Facts

    def usual_temper(self, card: Any, rules: Any) -> Temper:
        """Return the temper that is written on a card, or else what the card suggests."""
        return "steady"

    def temper(self, figure: AnyFigure, rules: Any) -> Temper:
        return figure.brief.temper or self.usual_temper(figure.card, rules)

    def footing(self, scene: AnyScene, figure: AnyFigure) -> Footing:
        """Return how far a figure is still in the fight. It must depend on nothing but the figure and the rules."""
        return "down" if self.gate.is_visibly_out(figure, scene.rules) else "able"

    def is_hurt(self, figure: AnyFigure, rules: Any) -> bool:
        """Return whether a figure that was told to withdraw when wounded should do so."""
        return False

    def is_engaged(self, scene: AnyScene, figure: AnyFigure) -> bool:
        """Return whether a figure is locked in a fight, so that it cannot simply walk off."""
        return self.gate.in_melee(figure)

    # Commands

    def options(
        self, view: "View", figure: AnyFigure, foes: Sequence[AnyFigure], *, may_move: bool
    ) -> Iterable[Option]:
        """Yield what a figure could do now about the foes that it knows of, which come nearest first.

        With none, a figure that is free to goes towards them. Read only the view, and yield nothing that is refused.
        """
        raise NotImplementedError

    def pace(self, scene: AnyScene, figure: AnyFigure, gait: Gait = "") -> float:
        """Return the most inches that a figure may still go in this move."""
        return next((each.inches for each in self.board.budgets(scene, figure, gait)), 0) if scene.board else inf

    def step(self, scene: AnyScene, figure: AnyFigure, path: Path, gait: Gait = "") -> Step:
        """Return the move along as much of a path as the ground allows, or raise the `Refusal` that it would meet."""
        way = self.board.ways(scene, figure, path[-1], gait, path[1:-1])[0]
        if way.why_not and (shorter := way.command.as_far_as_allowed(scene)) is not way.command:
            way = self.board.ways(scene, figure, shorter.to, gait, shorter.via)[0]
        if way.why_not:
            raise Refusal(way.why_not)
        return way.command

    def before_moving(self, scene: AnyScene, figure: AnyFigure) -> Action | None:
        """Return what a figure must do before it can move, such as break off a melee or throw for its distance."""
        return None

    def breach(self, scene: AnyScene, figure: AnyFigure, door: Feature) -> Action | None:
        """Return the command with which a figure would break a door on reaching it, or None if it has no hope to."""
        return None

    # The order of a move

    def owed(self, scene: AnyScene, figure: AnyFigure) -> Iterable[Due]:
        """Yield what a figure must settle before it goes on, such as a throw that its path has called for."""
        return ()

    def dues(self, scene: AnyScene) -> Iterable[Due]:
        """Yield all that the rules call for, in order."""
        return ()

    def play(self, move: "Move") -> Iterator[Decision]:
        """Yield the steps of one move, short of ending it. `move.scene` is always up to date."""
        for figure_id in move.order():
            yield from move.act(figure_id)
        yield from move.settle(self.dues)
