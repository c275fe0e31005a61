"""What sight goes some way into, or not at all, though anything else passes: woods and smoke."""

from functools import lru_cache
from hashlib import blake2b
from math import pi, tau

import numpy as np
import shapely

from rules.board.geometry import HAIR, Point
from rules.board.outline import FAR
from rules.board.screen import NUDGE
from rules.board.shapes import Area, mended, sides_of
from rules.board.vectors import Flags, Floats, Vectors, coordinates, cross, ranges, spans, vectors

RAYS = 360  # around an outline, besides those past each corner and each cloud's edge
ASIDE = 1e-4  # radians between such a ray and what it passes

Smoke = tuple[tuple[Point, float], ...]  # the centre and radius of each cloud


class Haze:
    """Woods, of which a line of sight may cross `depth` inches in all, and smoke, of which it may cross none."""

    def __init__(self, woods: Area, depth: float, smoke: Smoke) -> None:
        self._sides = np.array([vectors(each) for each in sides_of(woods)])
        self._depth = depth
        self._centres = vectors([centre for centre, _ in smoke])
        self._radii = np.array([radius for _, radius in smoke])
        self.is_empty = not (self._sides.size or smoke)
        self.digest = blake2b(self._sides.tobytes() + repr((depth, smoke)).encode(), digest_size=16).digest()

    def smoke_hides(self, eye: Point, points: Vectors) -> Flags:
        rays = points - complex(*eye)
        return self._into_smoke(complex(*eye), np.angle(rays)) <= abs(rays)

    def woods_hide(self, eye: Point, points: Vectors) -> Flags:
        rays = points - complex(*eye)
        return self._into_woods(complex(*eye), np.angle(rays)) < abs(rays) - ASIDE

    def _into_smoke(self, eye: complex, angles: Floats) -> Floats:
        """Return how far a ray at each angle goes before it enters smoke."""
        centres = (self._centres - eye) / np.exp(1j * angles)[:, None]  # turned so that the ray is the x axis
        half = np.sqrt(np.maximum(self._radii**2 - centres.imag**2, 0))
        is_met = (half > HAIR) & (centres.real + half > 0)
        return np.asarray(np.where(is_met, np.maximum(centres.real - half, 0), FAR).min(axis=1, initial=FAR))

    def _into_woods(self, eye: complex, angles: Floats) -> Floats:
        """Return how far a ray at each angle goes before it has crossed the greatest depth of woods."""
        reach = np.full(len(angles), float(FAR))
        if not (self._sides.size and len(angles)):
            return reach
        sides, by_angle = self._sides - eye - NUDGE, angles.argsort()
        begins, ends = spans(sides)
        firsts, lasts = (angles[by_angle].searchsorted(each) for each in (begins, ends))
        side, place = ranges(firsts, lasts - firsts + len(angles) * (ends < begins))
        ray, steps = by_angle[place % len(angles)], (sides[1] - sides[0])[side]
        met_at = cross(sides[0][side], steps) / cross(np.exp(1j * angles[ray]), steps)

        order = np.lexsort((met_at, ray))
        ray, met_at = ray[order], met_at[order]
        first, after_last, index = ray.searchsorted(ray), ray.searchsorted(ray, "right"), np.arange(len(ray))
        # A ray ends in the open, so it leaves woods at its last meeting and at every second one before that.
        is_leaving = (after_last - index) % 2 == 1
        wooded = np.where(index == first, met_at, np.diff(met_at, prepend=0)) * is_leaving
        so_far = wooded.cumsum()
        excess = so_far - (so_far - wooded)[first] - self._depth
        np.minimum.at(reach, ray[excess > ASIDE], (met_at - excess)[excess > ASIDE])
        return reach

    def field(self, point: Point, least: float) -> Area:
        """Return the ground that the haze leaves in sight of a point, which is never less than `least` inches."""
        return _field(self, point, least)


@lru_cache(256)
def haze_of(woods: Area, depth: float, smoke: Smoke) -> Haze:
    """Return the same `Haze` for the same woods and smoke, so that what was worked out for it is kept."""
    return Haze(woods, depth, smoke)


@lru_cache(512)
def _field(haze: Haze, point: Point, least: float) -> Area:
    eye = complex(*point)
    clouds = haze._centres - eye
    spread = np.arcsin(haze._radii / np.maximum(abs(clouds), haze._radii))
    edges = np.concatenate([np.angle(haze._sides[0] - eye), np.angle(clouds) - spread, np.angle(clouds) + spread])
    angles = np.concatenate([np.arange(RAYS) * tau / RAYS, edges - ASIDE, edges + ASIDE])
    angles = np.unique(((angles + pi) % tau - pi).round(6).clip(-pi, pi))
    reach = np.maximum(np.minimum(haze._into_smoke(eye, angles), haze._into_woods(eye, angles)), least)
    return mended(shapely.Polygon(coordinates(eye + np.exp(1j * angles) * reach)))
