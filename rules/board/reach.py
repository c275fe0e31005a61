"""The ground that a walker can get to with what is left of its allowance."""

from collections.abc import Callable, Mapping
from functools import cached_property
from hashlib import blake2b
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np
import shapely

from rules.board.geometry import HAIR
from rules.board.layout import Crossings, Layout, edges_of, lines_of
from rules.board.outline import outline_from
from rules.board.paths import Path, path_length
from rules.board.routes import Distances
from rules.board.screen import NUDGE
from rules.board.shapes import NOWHERE, Area, mended, polygons_of
from rules.board.vectors import Flags, Floats, Vectors, coordinates, vectors

RAYS = 64
BEARINGS = np.exp(2j * np.pi * np.arange(RAYS) / RAYS)
GROUND_GRID = 2  # inches
SMOOTHING = 0.02  # inches


class Budget(NamedTuple):
    """What is left of an allowance at one gait."""

    key: str
    label: str
    inches: float  # on the best of ground
    # Where the ground matters: whether it covers each of many paths, given their lengths and those on each ground.
    # It must compare by value, since outlines are cached by their budgets.
    covers: Callable[[Floats, Mapping[str, Floats]], Flags] | None = None


class Reach:
    """The places that can be got to from the origin of some distances.

    A route runs straight from its last corner, so they are the union of what each corner sees within what is left.
    """

    def __init__(self, distances: Distances, grounds: Mapping[str, Area], inches: float) -> None:
        self._surface = shapely.box(*distances.layout.box)
        paths: list[Path] = [] if distances.entry is None else [(distances.origin, distances.entry)]
        paths += [distances.path_to_corner(each) for each in _corners_that_matter(distances, inches)]
        self._paths = [each for each in paths if path_length(each) < inches]
        self._starts = vectors([each[-1] for each in self._paths])
        (x, y), layout = distances.origin, Layout(distances.layout.box, np.zeros(0), grounds=grounds)
        self._grounds = layout.cropped((x - inches, y - inches, x + inches, y + inches), margin=1)
        edges = vectors(edges_of(_barred_ground(distances, inches))).reshape(-1, 2).T
        edges = edges[:, abs(edges[1] - edges[0]) > HAIR]
        self._views = [_view(edges, each, inches) for each in self._paths]
        self._areas: dict[bytes, Area] = {}  # by a digest of the rays' lengths

    def within(self, budget: Budget) -> Area:
        """Return the ground that a budget reaches."""
        if not self._paths:
            return NOWHERE
        lengths = self._ray_lengths(budget)
        key = blake2b(lengths.tobytes()).digest()
        if key not in self._areas:
            self._areas[key] = self._covered_by(lengths)
        return self._areas[key]

    def _covered_by(self, lengths: Floats) -> Area:
        used = np.flatnonzero(lengths.min(axis=1) > SMOOTHING)
        stars = shapely.polygons(coordinates(self._starts[:, None] + lengths * BEARINGS)[used])
        reached = shapely.union_all(shapely.intersection(stars, [self._views[each] for each in used]))
        whole = polygons_of(reached).buffer(SMOOTHING, join_style="mitre").simplify(SMOOTHING)
        return polygons_of(whole.intersection(self._surface))

    def _ray_lengths(self, budget: Budget) -> Floats:
        """Return how far the budget goes from each corner along each ray, were there no walls."""
        gone = np.array([path_length(each) for each in self._paths]).repeat(RAYS)
        left = np.maximum(budget.inches - gone, 0)
        if budget.covers is None:
            return np.asarray(left).reshape(-1, RAYS)
        low, high = np.zeros(len(left)), left
        for _ in range(9):
            middle = (low + high) / 2
            on_ground = {kind: before + rays.inside(middle) for kind, (before, rays) in self._on_ground.items()}
            fits = budget.covers(gone + middle, on_ground)
            low, high = np.where(fits, middle, low), np.where(fits, high, middle)
        return low.reshape(-1, RAYS)

    @cached_property
    def _on_ground(self) -> dict[str, tuple[Floats, Crossings]]:
        """For each kind of ground, how much of it lies on the way to each ray, and where the rays cross it."""
        legs = np.array([leg for path in self._paths for leg in pairwise(path)], float)
        whose = np.repeat(np.arange(len(self._paths)), [len(each) - 1 for each in self._paths])
        origins, found = self._starts.repeat(RAYS), {}
        rays = coordinates(origins), coordinates(origins + np.tile(BEARINGS, len(self._paths)))
        for kind in self._grounds.grounds:
            inches = self._grounds.crossings(kind, legs[:, 0], legs[:, 1]).inside(
                np.hypot(*(legs[:, 1] - legs[:, 0]).T)
            )
            found[kind] = np.bincount(whose, inches).repeat(RAYS).astype(float), self._grounds.crossings(kind, *rays)
        return found


def _corners_that_matter(distances: Distances, inches: float) -> list[int]:
    """Return the corners that can be reached. Of the many along the edges of ground, keep one in each square."""
    graph, squares = distances.graph, {}
    is_near = (distances.costs < inf) & (np.hypot(*(graph.points - distances.origin).T) < inches)
    for corner in sorted(np.flatnonzero(is_near).tolist(), key=lambda each: -distances.costs[each]):
        is_loose = not graph.sides[corner].any()
        squares[tuple(graph.points[corner] // GROUND_GRID) if is_loose else corner] = corner
    return list(squares.values())


def _view(edges: Vectors, path: Path, inches: float) -> Area:
    """Return the ground that is in a straight line from the end of a path."""
    corners = outline_from(complex(*path[-1]) + NUDGE, edges, inches - path_length(path))
    return mended(shapely.Polygon(coordinates(corners)))


def _barred_ground(distances: Distances, inches: float) -> Area:
    """Return the ground near the origin that no route enters: by walls, under shut doors, and round foes."""
    (x, y), layout, going = distances.origin, distances.layout, distances.going
    barred = {gate for gate, toll in going.tolls if toll == inf}
    shut = lines_of(layout.gates[np.array([each in barred for each in layout.gate_ids], bool)])
    circles = [shapely.Point(centre).buffer(radius, quad_segs=3) for centre, radius in going.circles]
    near = shapely.box(x - inches - 1, y - inches - 1, x + inches + 1, y + inches + 1)
    doors = shapely.buffer(shut[shapely.intersects(shut, near)], 0.003, cap_style="square")
    return polygons_of(shapely.union_all([polygons_of(distances.graph.solid.intersection(near)), *doors, *circles]))
