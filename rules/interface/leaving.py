"""The command for going off the board's edge."""

from typing import ClassVar

from rules.board.geometry import Point
from rules.board.state import Board
from rules.engine.actions import FigureAction
from rules.engine.needs import Needs
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure, AnyScene

AT_THE_EDGE = 0.8  # inches, within which the largest base touches it


def is_at_the_edge(board: Board, place: Point) -> bool:
    return min(*place, board.width - place[0], board.height - place[1]) <= AT_THE_EDGE


class Leave(FigureAction, frozen=True, kw_only=True):
    """Go off the board. The figure stays in the encounter, hidden, and the referee can put it back."""

    key: ClassVar[str] = "leave_board"
    label: ClassVar[str] = "Leave the field"
    throws: ClassVar[bool] = False
    requires: ClassVar[Needs] = Needs(("move",), out_of_melee=True)

    @classmethod
    def other_reason(cls, scene: AnyScene, actor: AnyFigure) -> str:
        if scene.board and actor.at and is_at_the_edge(scene.board, actor.at):
            return ""
        return f"{actor.name} is not at the board's edge."

    def resolve(self, play: AnyPlay) -> None:
        play.tell("{who} leaves the field", who=play[self.actor])
        play.take_off(self.actor)
        play.set_mind(self.actor, left=True)
