"""Speaking to a figure. What it answers is a trigger with a line."""

from collections.abc import Iterator
from typing import ClassVar

from rules.engine.actions import FigureAction
from rules.engine.fields import Field, Option, Pick, Values
from rules.engine.needs import Aim, Needs, Reach
from rules.engine.play import AnyPlay
from rules.engine.progress import Event
from rules.engine.scene import AnyFigure, AnyScene
from rules.refusal import Refusal


class Talk(FigureAction, frozen=True, kw_only=True):
    """Talk to one of the referee's figures. It is offered whether or not that one has anything to say."""

    key: ClassVar[str] = "talk"
    label: ClassVar[str] = "Talk"
    group: ClassVar[str] = "People"
    rule: ClassVar[str] = "things"
    verb: ClassVar[str] = "Talk"
    throws: ClassVar[bool] = False
    requires: ClassVar[Needs] = Needs(("speak", "parley"))

    target: str

    @classmethod
    def listeners(cls, scene: AnyScene, actor: AnyFigure) -> Iterator[AnyFigure]:
        """Yield those who could be talked to, however far off."""
        for other in scene.figures.values():
            is_there = other.id != actor.id and not (other.played or other.hidden)
            if is_there and not cls.gate.forbidden(other, scene.rules, "hear"):
                yield other

    @classmethod
    def is_offered(cls, scene: AnyScene, actor: AnyFigure) -> bool:
        return any(cls.listeners(scene, actor))

    @classmethod
    def _aim(cls, scene: AnyScene, figure_id: str) -> Aim:
        return Aim("target", Reach(scene.rules.number("things", "talk")), figure=figure_id)

    @classmethod
    def fields(cls, scene: AnyScene, actor: AnyFigure, values: Values) -> Iterator[Field]:
        shown = []
        for other in cls.listeners(scene, actor):
            far = cls.gate.measure(scene, actor, cls._aim(scene, other.id))
            shown.append(Option(other.id, other.name, f"It is {far}." if far else "", about=other.id))
        near = [each.value for each in shown if not each.why_not]
        yield Pick("target", "To whom", near[0] if len(near) == 1 else None, options=tuple(shown))

    def aims(self, scene: AnyScene) -> Iterator[Aim]:
        yield self._aim(scene, self.target)

    def listener(self, scene: AnyScene) -> AnyFigure:
        """Return the figure that is spoken to, or refuse one that cannot hear."""
        if self.target == self.actor:
            raise Refusal("Choose another figure.", "target")
        if reason := self.gate.forbidden(scene[self.target], scene.rules, "hear"):
            raise Refusal(reason, "target")
        return scene[self.target]

    def resolve(self, play: AnyPlay) -> None:
        play.tell("{who} talks to {other}", who=play[self.actor], other=self.listener(play.scene))
        play.events.append(Event("talked", self.actor, self.target))
