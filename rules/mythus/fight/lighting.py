"""Tending a torch or lantern. The articles have no rule for it, so it is ours."""

from typing import ClassVar

from rules.engine.needs import Needs
from rules.interface import lights
from rules.mythus.action import FigureAction
from rules.mythus.state.status import Figure, Play, Scene
from rules.mythus.turn.hands import light_in_hand


class TendLight(lights.TendLight, FigureAction, frozen=True, kw_only=True):
    """A light takes the hand that would hold a shield."""

    group: ClassVar[str] = "Fighting"
    requires: ClassVar[Needs] = Needs(("hands", "work"))

    @classmethod
    def in_hand(cls, scene: Scene, actor: Figure) -> str:
        return light_in_hand(actor)

    def hold(self, play: Play, item: str) -> None:
        play.set_status(self.actor, light=item)
