"""Moving on a board, where an inch stands for a yard."""

from collections.abc import Sequence
from typing import ClassVar

from rules.board.geometry import Point, inches
from rules.engine.gate import Gate
from rules.engine.needs import Needs
from rules.interface.board import Step, Way
from rules.mythus.figure.condition import conditions, pace
from rules.mythus.figure.gate import GATE
from rules.mythus.figure.terrain import Terrain
from rules.mythus.state.status import Figure, Play, Scene
from rules.refusal import Refusal


class Stride(Step, frozen=True, kw_only=True):
    """One straight leg of a CT's movement. It costs no attack."""

    rule: ClassVar[str] = "time"
    gate: ClassVar[Gate] = GATE
    requires: ClassVar[Needs] = Needs(("move",))

    def length(self, scene: Scene) -> float:
        """Return the yards covered in this CT, with this leg."""
        actor = scene[self.actor]
        assert actor.at
        return round(actor.stance.moved + inches(actor.at, self.to), 1)

    def hindrance(self, scene: Scene) -> str:
        """Return why this leg cannot be walked: the figure's state, anything along the way, or the distance."""
        actor = scene[self.actor]
        if reason := self.why_not(scene, actor) or BOARD.obstruction(scene, actor, self.to):
            return reason
        most = pace(actor, scene.rules)
        return f"Too far: {actor.name} may go {most:g}″ in a CT." if self.length(scene) > most else ""

    def resolve(self, play: Play) -> None:
        if reason := self.hindrance(play.scene):
            raise Refusal(reason)
        play.set_stance(self.actor, moved=self.length(play.scene))
        self.arrive(play, "moves")


class MythusBoard(Terrain):
    step = Stride

    def is_present(self, scene: Scene, figure: Figure) -> bool:
        return "dead" not in conditions(figure)

    def can_see(self, scene: Scene, figure: Figure) -> bool:
        return not GATE.forbidden(figure, scene.rules, "see")

    def ways(self, scene: Scene, figure: Figure, to: Point, gait: str) -> Sequence[Way]:
        stride = Stride(actor=figure.id, to=to)
        measure = f"{stride.length(scene):g}″ of {pace(figure, scene.rules):g}″"
        return [Way("move", "Move", measure, stride, stride.hindrance(scene))]


BOARD = MythusBoard()
