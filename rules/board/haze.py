"""What sight goes some way into, or not at all, though anything else passes: woods and smoke."""

from functools import lru_cache
from math import tau

import numpy as np
import shapely

from rules.board.geometry import HAIR, Point
from rules.board.outline import FAR
from rules.board.screen import NUDGE
from rules.board.shapes import Area, mended, sides_of
from rules.board.vectors import Flags, Floats, Vectors, coordinates, cross, vectors

RAYS = 360  # around an outline, besides those past each corner and each cloud's edge
ASIDE = 1e-4  # radians between such a ray and what it passes

Smoke = tuple[tuple[Point, float], ...]  # the centre and radius of each cloud


class Haze:
    """Woods, of which a line of sight may cross `depth` inches in all, and smoke, of which it may cross none."""

    def __init__(self, woods: Area, depth: float, smoke: Smoke) -> None:
        self._starts, self._ends = (vectors(each) for each in sides_of(woods))
        self._depth = depth
        self._centres = vectors([centre for centre, _ in smoke])
        self._radii = np.array([radius for _, radius in smoke])
        self.is_empty = not (len(self._starts) or smoke)

    def smoke_hides(self, eyes: Vectors, points: Vectors) -> Flags:
        return self._into_smoke(eyes, _directions(eyes, points)) < abs(points - eyes) + HAIR**2

    def woods_hide(self, eyes: Vectors, points: Vectors) -> Flags:
        return self._into_woods(eyes, _directions(eyes, points)) < abs(points - eyes) - ASIDE

    def _into_smoke(self, eyes: Vectors, directions: Vectors) -> Floats:
        """Return how far each ray goes before it enters smoke."""
        # Turned so that the ray runs along the x axis.
        centres = (self._centres - eyes[:, None]) / directions[:, None]
        half = np.sqrt(np.maximum(self._radii**2 - centres.imag**2, 0))
        is_met = (half > HAIR) & (centres.real + half > 0)
        return np.asarray(np.where(is_met, np.maximum(centres.real - half, 0), FAR).min(axis=1, initial=FAR))

    def _into_woods(self, eyes: Vectors, directions: Vectors) -> Floats:
        """Return how far each ray goes before it has crossed the greatest depth of woods."""
        starts, ends = ((each - eyes[:, None] - NUDGE) / directions[:, None] for each in (self._starts, self._ends))
        rise = ends.imag - starts.imag
        rise[(starts.imag > 0) == (ends.imag > 0)] = np.nan
        # The whole line enters and leaves by turns. What is behind the eye counts as at the eye.
        meetings = np.sort(np.maximum(cross(starts, ends) / rise, 0), axis=1)
        leaves = meetings[:, 1::2]
        enters = meetings[:, ::2][:, : leaves.shape[1]]
        excess = (leaves - enters).cumsum(axis=1) - self._depth
        return np.asarray(np.where(excess > ASIDE, leaves - excess, FAR).min(axis=1, initial=FAR))

    def field(self, point: Point, least: float) -> Area:
        """Return the ground that the haze leaves in sight of a point, which is never less than `least` inches."""
        return _field(self, point, least)


@lru_cache(32)
def haze_of(woods: Area, depth: float, smoke: Smoke) -> Haze:
    """Return the same `Haze` for the same woods and smoke, so that what was worked out for it is kept."""
    return Haze(woods, depth, smoke)


def _directions(eyes: Vectors, points: Vectors) -> Vectors:
    return np.exp(1j * np.angle(points - eyes))


@lru_cache(512)
def _field(haze: Haze, point: Point, least: float) -> Area:
    eye = vectors([point])
    clouds = haze._centres - eye
    spread = np.arcsin(haze._radii / np.maximum(abs(clouds), haze._radii))
    edges = np.concatenate([np.angle(haze._starts - eye), np.angle(clouds) - spread, np.angle(clouds) + spread])
    angles = np.unique(np.concatenate([np.arange(RAYS) * tau / RAYS, edges - ASIDE, edges + ASIDE]) % tau)
    directions = np.exp(1j * angles)
    reach = np.maximum(np.minimum(haze._into_smoke(eye, directions), haze._into_woods(eye, directions)), least)
    return mended(shapely.Polygon(coordinates(eye + directions * reach)))
