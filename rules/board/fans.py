"""Fans of rays from many points at once, each ray as far as the first obstacle that it meets."""

from math import pi, tau

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.board.layout import edges_of, lines_of
from rules.board.shapes import Area, mended
from rules.board.vectors import Flags, Floats, Indexes, Vectors, coordinates, cross, ranges, vectors

WIDEST_GAP = tau / 64  # radians between one ray and the next
ASIDE = 1e-5  # radians between an obstacle's corner and the ray to each side of it
SHORTEST = 0.001  # inches, so that a fan's outline never touches itself
TURN = 8  # more than a whole turn, so that a fan's number times this, plus an angle, sorts rays by fan and then angle


class Fans:
    """Each fan spreads from one of the `eyes`, to both sides of its heading, and by less than a half turn to each.

    Rays pass on both sides of each corner in view, so one straight edge at most closes the gap between two of them.
    `fan` numbers each ray's fan, and `bearings` has its direction. No eye may be inside an obstacle.
    """

    def __init__(self, eyes: Vectors, headings: Vectors, spreads: Floats, reaches: Floats, obstacles: Area) -> None:
        self.eyes = eyes
        counts = np.ceil(2 * spreads / WIDEST_GAP).astype(np.intp)
        fan, step = ranges(np.zeros(len(eyes), np.intp), counts + 1)
        even = fan * TURN + (2 * step / counts[fan] - 1) * spreads[fan]
        whose, edges = _edges_facing(eyes, headings, spreads, reaches, obstacles)
        corners = np.angle(edges)
        aimed = (whose * TURN + corners)[abs(corners) < spreads[whose] - ASIDE]
        rays = np.unique(np.concatenate([even, aimed - ASIDE, aimed + ASIDE]))
        fan = np.rint(rays / TURN).astype(np.intp)
        directions = np.exp(1j * (rays - fan * TURN))
        nearness, nearest = _first_met(rays, directions, whose, edges)
        is_needed = _is_by_a_change(nearest)
        is_needed[rays.searchsorted(even)] = True
        self.fan, self.bearings = fan[is_needed], (directions * headings[fan])[is_needed]
        self._nearness = nearness[is_needed]

    def areas(self, lengths: Floats) -> NDArray[np.object_]:
        """Return the ground that the fans cover, if each ray goes no further than its length."""
        fan, bearings, wall, limit = self.fan, self.bearings, self._nearness, 1 / np.maximum(lengths, SHORTEST)
        # Where one ray ends at an obstacle and the next at its limit, the outline has a corner between them.
        excess = wall - limit
        before = np.flatnonzero((excess[:-1] * excess[1:] < 0) & (fan[:-1] == fan[1:]))
        share = excess[before] / (excess[before] - excess[before + 1])
        bearing, nearness = (each[before] * (1 - share) + each[before + 1] * share for each in (bearings, limit))
        tips = np.insert(bearings / np.maximum(wall, limit), before + 1, bearing / nearness)
        fan = np.insert(fan, before + 1, fan[before])
        firsts = fan.searchsorted(np.arange(len(self.eyes)))
        tips, fan = np.insert(tips, firsts, 0), np.insert(fan, firsts, fan[firsts])
        areas = np.asarray(shapely.polygons(shapely.linearrings(coordinates(self.eyes[fan] + tips), indices=fan)))
        areas = areas[np.maximum.reduceat(abs(tips), firsts + np.arange(len(firsts))) > 10 * SHORTEST]
        for index in np.flatnonzero(~shapely.is_valid(areas)):
            areas[index] = mended(areas[index])
        return areas


def _edges_facing(
    eyes: Vectors, headings: Vectors, spreads: Floats, reaches: Floats, obstacles: Area
) -> tuple[Indexes, Vectors]:
    """Return pairs of a fan's number and an edge that it may meet, as a row of starts over a row of ends.

    Each edge is moved and turned to where it would be if the fan's eye were at 0, and its heading along the x axis.
    """
    edges = edges_of(obstacles)
    rims = 1.1 * (reaches * headings)[:, None] * np.exp(1j * np.outer(spreads, np.linspace(-1, 1, 7)))
    around = lines_of(coordinates(np.column_stack([eyes, eyes[:, None] + rims])))
    fan, edge = shapely.STRtree(lines_of(edges)).query(around)
    seen = (vectors(edges).reshape(-1, 2).T[::-1, edge] - eyes[fan]) / headings[fan]
    faces_eye = cross(seen[0], seen[1]) > 0
    return fan[faces_eye], seen[:, faces_eye]


def _first_met(rays: Floats, directions: Vectors, fan: Indexes, edges: Vectors) -> tuple[Floats, Indexes]:
    """Return 1 over the distance to the first edge that each ray meets, and which that is. With none, 0 and -1."""
    begins, ends = np.angle(edges)
    # An edge that passes behind the eye is taken in two parts.
    behind = np.flatnonzero(ends < begins)
    edge = np.append(np.arange(len(fan)), behind)
    lows = np.append(begins, np.full(len(behind), -pi))
    highs = np.append(np.where(ends < begins, pi, ends), ends[behind])
    firsts = rays.searchsorted(fan[edge] * TURN + lows)
    part, ray = ranges(firsts, rays.searchsorted(fan[edge] * TURN + highs, "right") - firsts)
    edge = edge[part]
    met = cross(directions[ray], ((edges[1] - edges[0]) / cross(edges[0], edges[1]))[edge])
    nearness, nearest = np.zeros(len(rays)), np.full(len(rays), -1)
    np.maximum.at(nearness, ray, met)
    is_first = met == nearness[ray]
    nearest[ray[is_first]] = edge[is_first]
    return nearness, nearest


def _is_by_a_change(values: Indexes) -> Flags:
    """Return whether each value differs from either of its neighbours."""
    changes = values[1:] != values[:-1]
    return np.asarray(np.append(changes, True) | np.append(True, changes))
