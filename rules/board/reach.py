"""The ground that a walker can get to with what is left of its allowance."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from itertools import pairwise
from math import inf, pi
from typing import NamedTuple

import numpy as np
import shapely

from rules.board.fans import Fans
from rules.board.layout import Crossings, Layout, lines_of
from rules.board.paths import path_length
from rules.board.routes import CIRCLE_SIDES, Distances
from rules.board.shapes import NOWHERE, Area, holds, holds_each, polygons_of
from rules.board.vectors import Flags, Floats, Indexes, Vectors, coordinates, vectors

GROUND_GRID = 2  # inches
SMOOTHING = 0.02  # inches
OVERLAP = 0.15  # radians that are added to each side of a fan, so that it leaves no crack beside the next
ROUND = np.exp(2j * pi * np.arange(CIRCLE_SIDES) / CIRCLE_SIDES)
HALVINGS = 8  # of the doubt about how far a ray goes over ground

_smoothed = partial(shapely.simplify, preserve_topology=False)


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

    A route runs straight from its last corner, so they are the union of a fan from each corner, as long as what is
    left there. Only the ground behind the corner is new, so the fan spreads no wider than a route could turn.
    """

    def __init__(self, distances: Distances, grounds: Layout, inches: float) -> None:
        self._surface, self._grounds = shapely.box(*distances.layout.box), grounds
        barred = _barred_ground(distances, inches)
        if distances.entry is None or holds(barred, distances.entry):
            self._paths = []
            return
        corners = _corners_that_matter(distances, inches)
        corners = corners[~holds_each(barred, vectors(distances.graph.points[corners]))]
        paths = [distances.path_to_corner(each) for each in corners]
        headings, spreads = _turns(vectors([each[-2] for each in paths]), corners, distances)
        # The first two fans are the two halves of the circle round the start.
        paths = [(distances.origin, distances.entry)] * 2 + paths
        headings, spreads = np.append([0, pi], headings), np.append([pi / 2, pi / 2], spreads)
        gone = np.array([path_length(each) for each in paths])
        used = np.flatnonzero(gone < inches)
        self._paths, self._gone = [paths[each] for each in used], gone[used]
        if self._paths:
            eyes = vectors([each[-1] for each in self._paths])
            self._fans = Fans(eyes, np.exp(1j * headings[used]), spreads[used] + OVERLAP, inches - self._gone, barred)

    def within(self, budget: Budget) -> Area:
        """Return the ground that a budget reaches."""
        if not self._paths:
            return NOWHERE
        reached = shapely.union_all(_smoothed(self._fans.areas(self._ray_lengths(budget)), SMOOTHING / 4))
        whole = _smoothed(polygons_of(reached), SMOOTHING)
        return polygons_of(whole.intersection(self._surface))

    def _ray_lengths(self, budget: Budget) -> Floats:
        """Return how far the budget goes along each ray, were there no walls."""
        gone = self._gone[self._fans.fan]
        left: Floats = np.maximum(budget.inches - gone, 0)
        if budget.covers is None:
            return left
        (before, rays), kinds = self._on_ground, self._grounds.grounds
        lengths: Floats = np.zeros(len(left))
        for halving in range(1, HALVINGS + 1):
            tried = lengths + left / 2**halving
            on_ground = dict(zip(kinds, (before + rays.inside(tried)).T, strict=True))
            lengths = np.where(budget.covers(gone + tried, on_ground), tried, lengths)
        return lengths

    @cached_property
    def _on_ground(self) -> tuple[Floats, Crossings]:
        """How much of each kind of ground lies on the way to each ray, and where the rays cross the ground's edges."""
        fans = self._fans
        starts, ends = np.array([leg for path in self._paths for leg in pairwise(path)], float).transpose(1, 0, 2)
        on_legs = self._grounds.crossings(starts, ends).inside(np.hypot(*(ends - starts).T))
        on_paths = np.add.reduceat(on_legs, np.cumsum([0, *(len(each) - 1 for each in self._paths[:-1])]))
        origins = fans.eyes[fans.fan]
        return on_paths[fans.fan], self._grounds.crossings(coordinates(origins), coordinates(origins + fans.bearings))


def _turns(befores: Vectors, corners: Indexes, distances: Distances) -> tuple[Floats, Floats]:
    """Return the middle of the bearings on which a route may leave each corner, and how far they spread to each side.

    It turns towards the obstacle, until it runs along its side. Where there is none, it may go any way but back.
    """
    graph = distances.graph
    arriving = np.angle(vectors(graph.points[corners]) - befores)
    sides = vectors(graph.sides[corners]).reshape(-1, 2)
    one, other = np.angle(sides / np.exp(1j * arriving)[:, None]).T
    turn, is_loose = np.where(abs(one) < abs(other), one, other), sides[:, 0] == 0
    return arriving + np.where(is_loose, 0, turn / 2), np.where(is_loose, pi / 2, abs(turn) / 2)


def _corners_that_matter(distances: Distances, inches: float) -> Indexes:
    """Return the corners that can be reached. Of the many along the edges of ground, keep one in each square."""
    graph = distances.graph
    near = np.flatnonzero((distances.costs < inf) & (np.hypot(*(graph.points - distances.origin).T) < inches))
    near = near[distances.costs[near].argsort(kind="stable")]
    is_loose = ~graph.sides[near].any(axis=(1, 2))
    cheapest = np.unique(vectors(graph.points[near[is_loose]] // GROUND_GRID), return_index=True)[1]
    return np.append(near[~is_loose], near[is_loose][cheapest])


def _barred_ground(distances: Distances, inches: float) -> Area:
    """Return the ground near the origin that no route enters: by walls, under shut doors, and round foes."""
    (x, y), layout, going = distances.origin, distances.layout, distances.going
    barred = {gate for gate, toll in going.tolls if toll == inf}
    shut = lines_of(layout.gates[np.array([each in barred for each in layout.gate_ids], bool)])
    centres, radii = vectors([each.centre for each in going.circles]), [each.radius for each in going.circles]
    circles = np.asarray(shapely.polygons(coordinates(centres[:, None] + np.outer(radii, ROUND))))
    near = shapely.box(x - inches - 1, y - inches - 1, x + inches + 1, y + inches + 1)
    doors = shapely.buffer(shut[shapely.intersects(shut, near)], 0.003, cap_style="square")
    return polygons_of(shapely.union_all([polygons_of(distances.graph.solid.intersection(near)), *doors, *circles]))
