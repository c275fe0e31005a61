"""The other figures, as they bear on one that moves. Friends can be passed and foes cannot, and nobody is stood on."""

from collections.abc import Collection
from functools import cached_property
from math import dist

from rules.board.geometry import Point
from rules.board.paths import Path, path_length, walks_along
from rules.board.routes import Circle
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.board import BoardRules
from rules.interface.step import Step

BRUSH = 0.1  # inches by which two bases may overlap
STEP = 0.1  # inches between the places that are tried along a path


class Crowd:
    """Those who are on their feet around a figure. The figures in `leaving` are about to make way."""

    def __init__(
        self, rules: BoardRules, step: type[Step], scene: AnyScene, figure: AnyFigure, leaving: Collection[str] = ()
    ) -> None:
        self.rules, self.scene, self.figure = rules, scene, figure
        gone = {figure.id, *leaving, *step.companions(scene, figure)}
        self.others = [
            (other, Circle(other.at, rules.radius(figure) + rules.radius(other) - BRUSH))
            for other in scene.figures.values()
            if other.at and other.id not in gone and not step.gate.is_visibly_out(other, scene.rules)
            if not (other.concealed and figure.played and not other.played)  # stopping for it would betray it
        ]

    @cached_property
    def circles(self) -> tuple[Circle, ...]:
        """The ground that is barred by those who are not its friends. It may leave one that it already overlaps."""
        start = self.figure.at
        assert start
        return tuple(
            Circle(centre, min(radius, dist(start, centre) - 0.01))
            for other, (centre, radius) in self.others
            if not self.scene.are_friendly(self.figure.side, other.side) and dist(start, centre) > BRUSH
        )

    def has_room(self, point: Point) -> bool:
        """Return whether the figure can stand at a point."""
        return all(dist(point, centre) >= radius for _, (centre, radius) in self.others)

    def back_to_room(self, path: Path) -> Path:
        """Return the path as far as the last place on it where the figure can stand."""
        if self.has_room(path[-1]):
            return path
        return next((each for each in reversed(list(walks_along(path, STEP))) if self.has_room(each[-1])), path[:1])

    def on_to_room(self, path: Path, walked: Path) -> Path:
        """Return the first part of a path that is as long as `walked`, and ends where the figure can stand."""
        if self.has_room(walked[-1]):
            return walked
        further = (each for each in walks_along(path, STEP) if path_length(each) > path_length(walked))
        return next((each for each in further if self.has_room(each[-1])), path)
