"""How the rest of the product has figures play themselves. `rules.tactics` fills this in for a rule set."""

from collections.abc import Callable, Collection, Generator, Sequence
from typing import Any, Protocol

from msgspec import Struct

from rules.board.cells import Cells
from rules.board.geometry import Point
from rules.board.routes import Circle
from rules.board.shapes import NOWHERE, Area
from rules.engine.actions import Action
from rules.engine.briefs import Temper
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.history import History


class Decision(Struct, frozen=True):
    """One step of a figure that plays itself: a command such as a person would give, or None if it holds."""

    figure: str  # blank for something that is due of a whole side
    reason: str  # follows the figure's name, as in "closes with Miste". It may tell secrets
    command: Action | None = None
    target: str = ""  # the figure that it is aimed at
    then: Action | None = None  # what it means to do at the end of this move on the board
    goes_on: bool = False  # it will choose again afterwards, as when it has come to a door
    cannot_obey: bool = False  # it holds because it has no way to do as it was told


class Known(Struct, frozen=True):
    """All that a player knows, for choosing what their figure does. It holds no figure that they do not see."""

    scene: AnyScene
    explored: Cells | None = None
    off_limits: Area = NOWHERE
    dangers: Sequence[Circle] = ()


# Given a figure's id, what its player knows now, or None for one of the referee's.
Knows = Callable[[str], Known | None]
# It is sent the scene that each command left, or None if the command was not carried out or there was none.
Decisions = Generator[Decision, AnyScene | None, None]


class Autopilot(Protocol):
    """Plays figures by their orders."""

    def play_move(
        self, scene: AnyScene, figure_ids: Collection[str], knows: Knows | None = None, history: History | None = None
    ) -> Decisions:
        """Yield the steps of these figures in this move. Begun again, it goes on from wherever the scene has got to.

        With a `history`, through which the commands must be resolved, no choice is made twice in the same scene.
        """

    def preview(self, scene: AnyScene, figure_ids: Collection[str], knows: Knows | None = None) -> list[Decision]:
        """Return the steps of the move, as they would be if no throw changed anything."""

    def look(self, play: AnyPlay) -> None:
        """Let everyone notice what is in view, after a change that no action made. Actions see to this themselves."""

    def alert(self, play: AnyPlay, figure_ids: Collection[str], lead: Point | None) -> None:
        """Wake figures and put them on their guard, as a noise at `lead` would."""

    def temper(self, figure: AnyFigure, rules: Any) -> Temper:
        """Return the temper that a figure is played with: by its orders, or else by its card."""
