"""What a rule set says about the board. If it says nothing, figures move as far as they like."""

from collections.abc import Sequence
from typing import Any, ClassVar

from msgspec import Struct

from rules.actions import Action, FigureAction
from rules.board.geometry import Point, Polygon, Segment, along, corners, crossing, inches, stretches
from rules.board.state import VEIL, Board, Feature, Shape
from rules.fields import Field
from rules.play import AnyPlay
from rules.scene import AnyFigure, AnyScene


class Kind(Struct, frozen=True):
    """Something that the referee can draw."""

    key: str
    label: str
    shape: Shape
    look: str  # a class in the board's style sheet
    group: str
    questions: tuple[Field, ...] = ()
    bars: bool = False  # stops movement and sight
    opens: bool = False
    secret: bool = False  # begins hidden


class Way(Struct, frozen=True):
    """One way of making a move that has been measured."""

    key: str
    label: str
    measure: str  # the distance against what is allowed
    command: Action
    why_not: str = ""


class Cloud(Struct, frozen=True):
    """Something that the rules have put on the board for a while."""

    label: str
    outline: Polygon


VEIL_KIND = Kind(VEIL, "Unrevealed area", "box", "veil", "Secrets")


class Step(FigureAction, frozen=True, kw_only=True):
    key: ClassVar[str] = "step"
    label: ClassVar[str] = "Move on the board"
    rule: ClassVar[str] = ""
    throws: ClassVar[bool] = False

    to: Point

    def resolve(self, play: AnyPlay) -> None:
        self.arrive(play, "moves")

    def arrive(self, play: AnyPlay, verb: str) -> None:
        """The distance goes untold if it would show where in an unrevealed area the figure was."""
        actor, board = play[self.actor], play.scene.board
        assert actor.at
        assert board
        far = "" if board.veiled(actor.at) else f" {inches(actor.at, self.to):g}″"
        play.tell(f"{{who}} {verb}{far}", who=actor)
        play.place(actor.id, self.to)


class BoardRules:
    gaits: ClassVar[dict[str, str]] = {}  # ways of moving that can be chosen before a drag

    def kinds(self, rules: Any) -> Sequence[Kind]:
        return (
            Kind("paved", "Paving", "area", "paved", "Ground"),
            Kind("bad", "Rough ground", "area", "rough", "Ground"),
            Kind("slope", "Slope", "area", "slope", "Ground"),
            Kind("ford", "Shallow water", "area", "shallows", "Ground"),
            Kind("deep", "Deep water", "area", "deep", "Ground"),
            Kind("marsh", "Marsh", "area", "marsh", "Ground"),
            Kind("wall", "Wall", "line", "wall", "In the way", bars=True),
            Kind("door", "Door", "line", "door", "In the way", bars=True, opens=True),
            Kind("trap", "Trap", "spot", "trap", "Secrets", secret=True),
            VEIL_KIND,
        )

    def radius(self, figure: AnyFigure) -> float:
        """Of its base."""
        return 0.5

    def ways(self, scene: AnyScene, figure: AnyFigure, to: Point, gait: str) -> Sequence[Way]:
        """The first is the one asked for, and the others are offered if that will not do."""
        assert figure.at
        why_not = self.obstruction(scene, figure, to)
        return [Way("move", "Move", f"{inches(figure.at, to):g}″", Step(actor=figure.id, to=to), why_not)]

    def broken(self, scene: AnyScene, feature: Feature) -> bool:
        return False

    def ground_under(self, board: Board, ground: Any, rules: Any, redrawn: str = "") -> Any:
        """The rule set's own record of the ground, brought into line with the board."""
        return ground

    def clouds(self, scene: AnyScene) -> Sequence[Cloud]:
        return ()

    def footprint(self, scene: AnyScene, command: Action) -> Polygon:
        """The ground that a command would cover."""
        return ()

    def barrier_between(self, scene: AnyScene, path: Segment, *, unseen_too: bool = False) -> Kind | None:
        """In play only what players can see counts, so that no refusal tells of anything else."""
        board = scene.board
        assert board
        met = [
            (share, feature)
            for feature in board.features
            if feature.shape == "line" and not (feature.open or feature.hidden)
            for segment in feature.segments
            if (share := crossing(path, segment)) is not None
        ]
        for share, feature in sorted(met, key=lambda each: each[0]):
            kind = next(each for each in self.kinds(scene.rules) if each.key == feature.kind)
            if kind.bars and (unseen_too or not board.veiled(along(*path, share))) and not self.broken(scene, feature):
                return kind
        return None

    def obstruction(self, scene: AnyScene, figure: AnyFigure, to: Point) -> str:
        assert figure.at
        kind = self.barrier_between(scene, (figure.at, to))
        return f"The {kind.label.lower()} is in the way." if kind else ""


def enters_the_unknown(board: Board, path: Segment) -> bool:
    return any(board.veiled(along(*each, 0.5)) for each in stretches(path, map(corners, board.veils)))
