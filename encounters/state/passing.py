"""What is seen while figures move: by those who move, and of them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress, pairwise
from math import ceil, dist

import numpy as np
import shapely

from campaigns.caching import Cache
from encounters.state.sight import Group, Sight
from rules.board.cells import Cells
from rules.board.geometry import Point, along
from rules.board.shapes import Area
from rules.board.vectors import vectors
from rules.engine.scene import AnyFigure
from rules.engine.secrecy import Audience
from rules.interface.knowledge import open_cells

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

    def _views_from(self, mover: str) -> list[Area]:
        vision, figure = self.sight.lookout.vision, self.sight.scene[mover]
        steps = vision.along(figure, self.points[mover])
        return self._cache(mover, lambda: [there.view_from(moved) for there, moved in steps])

    def views(self, side: str) -> list[Area]:
        """Return what a side's movers saw from each of their steps."""
        movers = self.sight.eyes([side]).intersection(self.points)
        return [view for each in sorted(movers) for view in self._views_from(each)]

    def cells(self, side: str) -> Cells:
        """Return all of `views` as cells, less what is unrevealed."""
        return Cells.united(map(Cells.of, self.views(side))) & open_cells(self.sight.board)

    def of_figure(self, figure_id: str) -> Audience:
        """Return who caught sight of a figure on their way, or on its."""
        if not self.points:
            return ()
        return self.sight.audience(lambda group: figure_id in self._glimpsed[group])

    @property
    def glimpsed(self) -> set[str]:
        """The figures that anyone caught sight of."""
        return set().union(*self._glimpsed.values()) if self.points else set()

    @cached_property
    def _glimpsed(self) -> dict[Group, set[str]]:
        return {group: set(self._glimpsed_by(group)) for group in set(self.sight.groups.values())}

    def _glimpsed_by(self, group: Group) -> Iterator[str]:
        sight, eyes = self.sight, self.sight.eyes(group)
        seen_at_last = sight.lookout.figures_seen(eyes)
        figures = sight.scene.figures
        exposed = {}
        if not eyes.isdisjoint(self.points):
            places_of = ((key, each.at) for key, each in figures.items() if each.at and key not in seen_at_last)
            exposed = {key: place for key, place in places_of if not sight.board.is_unrevealed(place)}
        for mover in self.points:
            if mover in eyes and exposed:
                places = shapely.points(list(exposed.values()))
                seen = np.any([shapely.intersects(places, view) for view in self._views_from(mover)], axis=0)
                yield from compress(exposed, seen)
            elif mover not in seen_at_last and self._is_seen_passing(figures[mover], [figures[each] for each in eyes]):
                yield mover

    def _is_seen_passing(self, mover: AnyFigure, watchers: Sequence[AnyFigure]) -> bool:
        """Return whether any of the watchers saw a figure at one of its steps. Walls are tried before light."""
        vision, board = self.sight.lookout.vision, self.sight.board
        points = [each for each in self.points[mover.id] if not board.is_unrevealed(each)]
        if not (points and watchers):
            return False
        starts, ends = np.meshgrid(vectors([each.at for each in watchers if each.at]), vectors(points))
        is_walled_off = vision.screen.crosses(starts.ravel(), ends.ravel()).reshape(starts.shape).all(axis=1)
        steps = vision.along(mover, [points[index] for index in np.flatnonzero(~is_walled_off)])
        return any(there.who_sees(watchers, [moved]).any() for there, moved in steps)


def _steps_along(trail: Sequence[Point]) -> list[Point]:
    """Return a trail's corners, and points between them."""
    step = max(STEP_INCHES, sum(dist(*leg) for leg in pairwise(trail)) / MAX_STEPS)
    points = list(trail[:1])
    for start, end in pairwise(trail):
        count = ceil(dist(start, end) / step)
        points += [along(start, end, number / count) for number in range(1, count)]
        points.append(end)
    return points
