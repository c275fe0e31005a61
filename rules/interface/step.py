"""The command for a move on the board."""

from collections.abc import Sequence
from typing import ClassVar, Self

from msgspec.structs import replace

from rules.board.geometry import Point
from rules.board.paths import Path, path_length, split
from rules.dice.sources import TypedDice
from rules.engine.actions import FigureAction
from rules.engine.play import AnyPlay, Play
from rules.engine.scene import AnyFigure, AnyScene
from rules.refusal import Refusal


class Step(FigureAction, frozen=True, kw_only=True):
    """Move a figure to a point on the board, in straight legs by way of the points in `via`."""

    key: ClassVar[str] = "step"
    label: ClassVar[str] = "Move on the board"
    rule: ClassVar[str] = ""
    throws: ClassVar[bool] = False

    to: Point
    via: Path = ()
    blocked: bool = False  # it meant to go further, and has met something that it did not know of
    waypoint: int | None = None  # the number of the place in its orders that it is making for

    def path(self, scene: AnyScene) -> Path:
        """Return the whole path, from where the figure stands. Refuse a figure that is not on the board."""
        actor = scene[self.actor]
        if not (scene.board and actor.at):
            raise Refusal(f"{actor.name} is not on the board.")
        return (actor.at, *self.via, self.to)

    def along(self, path: Path) -> Self:
        """Return the same kind of move along another path, which begins where the figure stands."""
        return replace(self, to=path[-1], via=path[1:-1])

    @classmethod
    def companions(cls, scene: AnyScene, figure: AnyFigure) -> Sequence[str]:
        """Return the ids of those who move with a figure, such as its steed."""
        return ()

    def is_too_far(self, scene: AnyScene) -> bool:
        """Return whether the path is longer than the figure may still go."""
        return False

    def as_far_as_allowed(self, scene: AnyScene) -> Self:
        """Return as much of the move as the figure can afford, to a tenth of an inch."""
        if not self.is_too_far(scene):
            return self
        path = self.path(scene)
        allowed, too_far = 0, int(path_length(path) * 10) + 1
        while too_far - allowed > 1:
            tenths = (allowed + too_far) // 2
            if self.along(split(path, tenths / 10)[0]).is_too_far(scene):
                too_far = tenths
            else:
                allowed = tenths
        return self.along(split(path, allowed / 10)[0])

    def resolve(self, play: AnyPlay) -> None:
        self.walk(play)

    def walk(self, play: AnyPlay) -> None:
        """Take the figure to the end of the path, and charge it for that."""
        self.arrive(play, "moves")

    def foreseen(self, scene: AnyScene) -> AnyScene:
        """Return the scene as it would be after the move, if nothing were met on the way."""
        play = Play(scene, TypedDice())
        self.walk(play)
        return play.scene

    def arrive(self, play: AnyPlay, verb: str, length: float | None = None) -> None:
        """Put the figure down, and tell how far it went unless that would show where it has come from unseen."""
        actor, board, path = play[self.actor], play.scene.board, self.path(play.scene)
        assert board
        if length is None:
            length = round(path_length(path), 1)
        far = "" if actor.out_of_sight or board.is_unrevealed(path[0]) else f" {length:g}″"
        play.tell(f"{{who}} {verb}{far}", who=actor)
        play.place(actor.id, self.to, self.via)
        if self.blocked:
            play.say("{who} can go no further that way", who=actor)
