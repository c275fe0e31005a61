"""What is seen while figures move: by those who move, and of them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, reduce
from itertools import pairwise
from math import ceil, dist
from operator import or_

from campaigns.caching import Cache
from encounters.state.sight import Group, Sight
from rules.board.cells import Cells
from rules.board.geometry import Point, along
from rules.board.shapes import Area
from rules.engine.scene import AnyFigure
from rules.engine.secrecy import Audience
from rules.interface.knowledge import open_cells
from rules.interface.sight import Vision

Trails = Mapping[str, Sequence[Point]]  # by figure, from where it started to where it stopped

STEP_INCHES = 1.0  # a figure looks about this often, which is once in any doorway that it passes
MAX_STEPS = 100


class Passing:
    """The steps of the figures that moved in one entry, with everything else as it stands after that."""

    def __init__(self, sight: Sight, trails: Trails) -> None:
        self.sight = sight
        self.points = {
            figure_id: _steps_along(trail)
            for figure_id, trail in trails.items()
            if sight.board.sight and figure_id in sight.scene.figures
        }
        self._cache = Cache()

    def _steps(self, figure_id: str) -> list[tuple[Vision, AnyFigure]]:
        vision, figure = self.sight.lookout.vision, self.sight.scene[figure_id]
        return self._cache(figure_id, lambda: list(vision.along(figure, self.points[figure_id])))

    def views(self, side: str) -> list[Area]:
        """Return what a side's movers saw from each of their steps."""
        movers = self.sight.eyes([side]).intersection(self.points)
        return [vision.view_from(moved) for each in sorted(movers) for vision, moved in self._steps(each)]

    def cells(self, side: str) -> Cells:
        """Return all of `views` as cells, less what is unrevealed."""
        return reduce(or_, map(Cells.of, self.views(side)), Cells()) & open_cells(self.sight.board)

    def of_figure(self, figure_id: str) -> Audience:
        """Return who caught sight of a figure on their way, or on its."""
        if not self.points:
            return ()
        return self.sight.audience(lambda group: figure_id in self._glimpsed[group])

    @cached_property
    def _glimpsed(self) -> dict[Group, set[str]]:
        return {group: set(self._glimpsed_by(group)) for group in set(self.sight.groups.values())}

    def _glimpsed_by(self, group: Group) -> Iterator[str]:
        sight, eyes = self.sight, self.sight.eyes(group)
        seen_at_last = sight.lookout.figures_seen(eyes)
        unseen = {each for each in sight.scene.figures if each not in seen_at_last and sight.figures[each].at}
        for mover in self.points:
            targets = unseen if mover in eyes else unseen & {mover}
            for vision, _ in self._steps(mover) if targets else ():
                figures = vision.scene.figures
                exposed = [figures[each] for each in targets if not sight.board.is_unrevealed(figures[each].at)]
                seen = vision.who_sees([figures[each] for each in eyes], exposed).any(axis=0)
                yield from (each.id for each, is_seen in zip(exposed, seen, strict=True) if is_seen)


def _steps_along(trail: Sequence[Point]) -> list[Point]:
    """Return a trail's corners, and points between them."""
    step = max(STEP_INCHES, sum(dist(*leg) for leg in pairwise(trail)) / MAX_STEPS)
    points = list(trail[:1])
    for start, end in pairwise(trail):
        count = ceil(dist(start, end) / step)
        points += [along(start, end, number / count) for number in range(1, count)]
        points.append(end)
    return points
