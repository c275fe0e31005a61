"""Moving on a board, where an inch stands for a yard."""

from collections.abc import Sequence
from typing import ClassVar, Literal

from rules.board.geometry import Point
from rules.board.paths import Path, path_length
from rules.board.reach import Budget
from rules.engine.gate import Gate
from rules.engine.needs import Needs
from rules.interface.board import BoardRules, Way
from rules.interface.doors import WorkDoor
from rules.interface.leaving import Leave
from rules.interface.walk import Walk
from rules.mythus.figure.condition import conditions, pace
from rules.mythus.figure.gate import GATE
from rules.mythus.figure.terrain import Terrain
from rules.mythus.senses import SENSES
from rules.mythus.state.status import Figure, Play, Scene
from rules.tactics.noticing import notice


class Stride(Walk, frozen=True, kw_only=True):
    """Some or all of a CT's movement. It costs no attack."""

    rule: ClassVar[str] = "time"
    gate: ClassVar[Gate] = GATE
    requires: ClassVar[Needs] = Needs(("move",))
    terrain: ClassVar[BoardRules] = Terrain()

    gait: Literal["move", "furtive"] = "move"

    def length(self, scene: Scene) -> float:
        """Return the yards of its Move used in this CT, with this path. A furtive yard uses more than one."""
        yards = round(path_length(self.path(scene)), 1) / share_of_move(scene, self.gait)
        return round(scene[self.actor].stance.moved + yards, 1)

    def is_too_far(self, scene: Scene) -> bool:
        return self.length(scene) > pace(scene[self.actor], scene.rules)

    def hindrance(self, scene: Scene) -> str:
        """Return why this path cannot be walked: the figure's state, anything along the way, or the distance."""
        actor = scene[self.actor]
        if reason := self.why_not(scene, actor) or BOARD.obstruction(scene, self.path(scene)):
            return reason
        return f"Too far: {actor.name} may go {pace(actor, scene.rules):g}″ in a CT." if self.is_too_far(scene) else ""

    def walk(self, play: Play) -> None:
        play.set_stance(self.actor, moved=self.length(play.scene))
        self.arrive(play, "moves furtively" if self.gait == "furtive" else "moves")

    def follow_up(self, play: Play) -> None:
        notice(SENSES, play, self)


def share_of_move(scene: Scene, gait: str) -> float:
    """Return how much of its Move a figure can go at a gait."""
    return scene.rules.number("noticing", "furtive") / 100 if gait == "furtive" else 1


class Door(WorkDoor, frozen=True, kw_only=True):
    """Open or shut a door."""

    gate: ClassVar[Gate] = GATE
    terrain: ClassVar[BoardRules] = Terrain()

    def follow_up(self, play: Play) -> None:
        notice(SENSES, play, self)


class LeaveField(Leave, frozen=True, kw_only=True):
    """Go off the board's edge."""

    gate: ClassVar[Gate] = GATE


class MythusBoard(Terrain):
    gaits: ClassVar[dict[str, str]] = {"move": "Move", "furtive": "Furtive"}
    step = Stride
    work_door = Door
    leave = LeaveField

    def is_present(self, scene: Scene, figure: Figure) -> bool:
        return "dead" not in conditions(figure)

    def can_see(self, scene: Scene, figure: Figure) -> bool:
        return not GATE.forbidden(figure, scene.rules, "see")

    def ways(self, scene: Scene, figure: Figure, to: Point, gait: str, via: Path = ()) -> Sequence[Way]:
        stride = Stride(actor=figure.id, to=to, via=via, gait="furtive" if gait == "furtive" else "move")
        measure = f"{stride.length(scene):g}″ of {pace(figure, scene.rules):g}″"
        return [Way(stride.gait, self.gaits[stride.gait], measure, stride, stride.hindrance(scene))]

    def budgets(self, scene: Scene, figure: Figure, gait: str) -> Sequence[Budget]:
        if Stride.why_not(scene, figure):
            return ()
        left = max(pace(figure, scene.rules) - figure.stance.moved, 0)
        return [Budget("walk", self.gaits.get(gait, "Move"), left * share_of_move(scene, gait))]


BOARD = MythusBoard()
