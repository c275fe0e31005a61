"""Yielding and running away. The articles have no rule for either, so this is ours."""

from collections.abc import Iterator
from typing import ClassVar

from rules.engine.fields import Field, Toggle, Values
from rules.engine.needs import Needs
from rules.mythus.action import DECIDING, FigureAction
from rules.mythus.state.status import Figure, Play, Scene
from rules.mythus.turn.grips import let_go

YIELDED, FLEEING = "yielded", "fleeing"


class GiveUp(FigureAction, frozen=True, kw_only=True):
    """Stop fighting, until the referee says otherwise."""

    key: ClassVar[str] = "give_up"
    label: ClassVar[str] = "Yield or flee"
    rule: ClassVar[str] = "tempers"
    group: ClassVar[str] = "Fighting"
    verb: ClassVar[str] = "Give up"
    throws: ClassVar[bool] = False
    requires: ClassVar[Needs] = DECIDING

    flee: bool = False

    @classmethod
    def is_offered(cls, scene: Scene, actor: Figure) -> bool:
        return scene.in_encounter

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        return "" if scene.in_encounter else "There is no fight to give up."

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield Toggle("flee", "Run away, instead of yielding", False)

    def summary(self, scene: Scene) -> str:
        return "It attacks no more in this encounter, unless the referee ends that with Set status."

    def resolve(self, play: Play) -> None:
        actor = play[self.actor]
        let_go(play, self.actor)
        # With no board there is no ground to cover, so it is gone at once.
        state = FLEEING if self.flee and actor.at else YIELDED
        others = (each for each in actor.status.conditions if each not in (YIELDED, FLEEING))
        play.set_status(self.actor, conditions=(*others, state))
        play.set_stance(self.actor, plan=(), foe="", sticking="")
        play.tell("{who} takes flight" if self.flee else "{who} yields", who=actor)
