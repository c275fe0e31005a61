"""Who sees what on a board: past its barriers, through its woods and smoke, and by what light there is.

This is geometry alone. Unrevealed paint, and the referee's hiding of a figure, are for whoever asks to add.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from hashlib import blake2b
from itertools import compress
from math import inf

import msgspec
import numpy as np
import shapely
from msgspec.structs import replace

from rules.board.geometry import HAIR, Point
from rules.board.haze import Haze
from rules.board.identity import cached_weakly
from rules.board.screen import NUDGE, Screen
from rules.board.shapes import NOWHERE, Area, disc, holds_each, polygons_of, union_of
from rules.board.vectors import Flags, Floats, Vectors, coordinates, vectors
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.board import ARMS_LENGTH, BoardRules, Light
from rules.recent import RecentCache

_views = RecentCache(200_000, weigh=lambda view: 200 + int(shapely.get_num_coordinates(view)))  # by viewpoint
_visions = RecentCache(8)  # by the id of a scene, which is kept so that its id is not used again


class Vision:
    """Sight in one scene, which must have a board. Get it from `sight_of`.

    A figure is seen when the middle of its base is. On a board without sight there is no darkness.
    """

    def __init__(self, rules: BoardRules, scene: AnyScene) -> None:
        assert scene.board
        self.rules, self.scene, self.board = rules, scene, scene.board
        self.screen, self.haze = rules.blocking(scene, "sight"), rules.haze(scene)
        self.has_darkness = self.board.has_darkness
        self._views: dict[str, Area] = {}  # by side
        self._seen_from: dict[object, dict[str, bool]] = {}  # see `_row_of`
        self.is_clear = self.screen.is_empty and self.haze.is_empty and not self.has_darkness

    # Figures and points

    def sees(self, figure: AnyFigure, other: AnyFigure) -> bool:
        """Return whether one figure sees another. Those in contact do, even in smoke or the dark."""
        if figure.at and other.at and not self.has_darkness and self.haze.is_empty and self._ranges(figure)[2] == inf:
            return figure.at == other.at or not self.screen.hits((figure.at, other.at))  # which are cached
        if self.scene.figures.get(other.id) is other:
            return self._row_of(figure)[other.id]
        return bool(self.who_sees([figure], [other])[0, 0])

    def _row_of(self, viewer: AnyFigure) -> dict[str, bool]:
        """Return whether a viewer sees each of the scene's figures, which costs little more than asking about one."""
        key, figures = (viewer.at, self._ranges(viewer)), self.scene.figures
        if key not in self._seen_from:
            row = self.who_sees([viewer], list(figures.values()))[0]
            self._seen_from[key] = dict(zip(figures, row.tolist(), strict=True))
        return self._seen_from[key]

    def are_alike(self, one: AnyFigure, other: AnyFigure) -> bool:
        """Return whether putting one figure in the place of another would change nothing that anyone sees."""

        def optics(figure: AnyFigure) -> object:
            light = self.rules.light_of(self.scene, figure), figure.played, figure.concealed
            return figure.at, figure.side, self.rules.radius(figure), self._ranges(figure), light

        return optics(one) == optics(other)

    def sees_point(self, figure: AnyFigure, point: Point) -> bool:
        return bool(figure.at and self.who_sees_points([figure], [point])[0, 0])

    def who_sees(self, viewers: Sequence[AnyFigure], targets: Sequence[AnyFigure]) -> Flags:
        """Return a row for each viewer, with a column for each target. Off the board, none sees or is seen."""
        placed = [number for number, each in enumerate(targets) if each.at]
        found = np.zeros((len(viewers), len(targets)), bool)
        radii = [self.rules.radius(targets[number]) for number in placed]
        found[:, placed] = self.who_sees_points(viewers, [each.at for each in targets if each.at], radii)
        return found

    def who_sees_points(
        self, viewers: Sequence[AnyFigure], points: Sequence[Point], radii: Sequence[float] | float = 0
    ) -> Flags:
        """Return a row for each viewer, with a column for each point. `radii` are those of any bases on the points."""
        ranges = np.array([self._ranges(each) for each in viewers]).reshape(-1, 3)
        touch, in_dark, in_light = ranges.T[:, :, None]
        eyes, places = vectors([each.at or (0, 0) for each in viewers]), vectors(points)
        gaps = abs(places - eyes[:, None])
        is_felt = gaps <= touch + radii
        found: Flags = is_felt | (gaps <= in_light)
        if self.is_clear:
            return found
        viewer, point = found.nonzero()
        found[viewer, point] = ~self.screen.crosses(eyes[viewer], places[point])
        if self.has_darkness:
            needs_light = found & ~is_felt & (gaps > in_dark)
            is_dark = needs_light.any(axis=0)
            is_dark[is_dark] = ~self.are_lit(places[is_dark])
            found &= ~(needs_light & is_dark)
        if not self.haze.is_empty:
            for figure, row, felt in zip(viewers, found, is_felt, strict=True):
                if figure.at and (beyond := row & ~felt).any():
                    far = places[beyond]
                    row[beyond] = ~(self.haze.smoke_hides(figure.at, far) | self.haze.woods_hide(figure.at, far))
        return found

    def viewpoint(self, viewers: Sequence[AnyFigure]) -> bytes:
        """Return a digest of all that decides what some viewers see. It holds until they, a light or a door move."""
        return _digest((self._surroundings, [(each.at, self._ranges(each)) for each in viewers]))

    @cached_property
    def _surroundings(self) -> bytes:
        board = self.board
        light = (board.darkness.wkb, [(each.at, each.across) for each in self.lights]) if self.has_darkness else None
        return _digest((board.width, board.height, self.screen.digest, self.haze.digest, light))

    def reach_in_dark(self, figure: AnyFigure) -> float:
        """Return how far from its middle a figure sees where there is no light."""
        return max(self._ranges(figure)[1], 0)

    def _ranges(self, figure: AnyFigure) -> tuple[float, float, float]:
        """Return how far from its middle a figure feels, sees in the dark, and sees what is lit."""
        rules, scene = self.rules, self.scene
        if not (figure.at and rules.is_present(scene, figure)):
            return -inf, -inf, -inf
        touch = rules.radius(figure) + ARMS_LENGTH
        if not rules.can_see(scene, figure):
            return touch, touch, touch
        in_dark = (
            max(rules.sight_number(scene.rules, "dark"), rules.dark_sight(scene, figure)) if self.has_darkness else 0
        )
        return touch, max(rules.radius(figure) + in_dark, touch), inf

    # Sides

    def watchers(self, side_id: str) -> list[AnyFigure]:
        """Return the figures on the board whose sight a side shares: its own, and its allies'."""
        return [each for each in self.scene.figures.values() if each.at and self.scene.are_friendly(side_id, each.side)]

    def seen_by(self, side_id: str) -> frozenset[str]:
        """Return the ids of the figures on the board that a side and its allies see, with their own."""
        return self.seen_by_any(self.watchers(side_id))

    def seen_by_any(self, viewers: Sequence[AnyFigure]) -> frozenset[str]:
        """Return the ids of the figures that any of the viewers sees, with their own."""
        own = frozenset(each.id for each in viewers)
        others = [each for each in self.scene.figures.values() if each.id not in own]
        seen = self.who_sees(viewers, others).any(axis=0)
        return own | {others[number].id for number in np.flatnonzero(seen)}

    def view_of(self, side_id: str) -> Area:
        """Return the ground that a side and its allies see."""
        if side_id not in self._views:
            self._views[side_id] = self.view_from(*sorted(self.watchers(side_id), key=lambda each: each.id))
        return self._views[side_id]

    def view_from(self, *figures: AnyFigure) -> Area:
        """Return the ground that any of these figures sees."""

        def unite() -> Area:
            return union_of([self._view(each.at, *self._ranges(each)) for each in figures if each.at])

        return _views(self.viewpoint(figures), unite)

    def _view(self, at: Point, touch: float, in_dark: float, in_light: float) -> Area:
        if touch < 0:
            return NOWHERE
        field = _field(self.screen, self.haze, self.board.surface, at, touch, in_light)
        if not self.has_darkness or field.is_empty:
            return field
        return _in_light(field, self.board.daylight, tuple(map(self.lit_by, self.lights_near(field))), at, in_dark)

    def along(self, figure: AnyFigure, points: Iterable[Point]) -> Iterator[tuple["Vision", AnyFigure]]:
        """Yield sight, and the figure, as they would be with it at each of the points. Its light goes with it."""
        for point in points:
            moved = replace(figure, at=point)
            yield Vision(self.rules, replace(self.scene, figures=self.scene.figures | {figure.id: moved})), moved

    # Light

    @cached_property
    def lights(self) -> Sequence[Light]:
        return self.rules.lights(self.scene)

    @cached_property
    def _light_places(self) -> Vectors:
        return vectors([each.at for each in self.lights])

    @cached_property
    def _light_radii(self) -> Floats:
        return np.array([each.across / 2 for each in self.lights])

    def lights_near(self, area: Area) -> list[Light]:
        """Return the lights that would reach an area if nothing were in the way."""
        (left, top, right, bottom), places, radii = area.bounds, self._light_places, self._light_radii
        in_box = places.real.clip(left, right) + 1j * places.imag.clip(top, bottom)
        near = abs(places - in_box) < radii
        near[near] = shapely.distance(area, shapely.points(coordinates(places[near]))) < radii[near]
        return list(compress(self.lights, near))

    def are_lit(self, places: Vectors) -> Flags:
        """Return whether there is light to see by at each place."""
        found = ~holds_each(self.board.darkness, places + NUDGE)
        if found.all():
            return found
        in_reach = abs(places - self._light_places[:, None]) <= self._light_radii[:, None] + HAIR
        light, place = (in_reach & ~found).nonzero()
        found[place[~self.screen.crosses(self._light_places[light], places[place])]] = True
        return found

    def lit_by(self, light: Light) -> Area:
        """Return the ground that one light reaches."""
        return _lit_by(self.screen, light.at, light.across / 2)

    @cached_property
    def lit(self) -> Area:
        """All the ground that has light to see by."""
        if not self.has_darkness:
            return self.board.surface
        lamplit = _union(tuple(map(self.lit_by, self.lights)))
        return polygons_of(_union((self.board.daylight, lamplit)).intersection(self.board.surface))


def sight_of(rules: BoardRules, scene: AnyScene) -> Vision:
    """Return sight in a scene that has a board.

    Its figures are copied, and compared with those of the last time, because a `Play` replaces them within its scene.
    """
    key, figures = (id(rules), id(scene)), list(scene.figures.values())
    kept: tuple[AnyScene, list[AnyFigure], Vision] | None = _visions.get(key)
    if kept is None or kept[1] != figures:
        kept = scene, figures, Vision(rules, replace(scene, figures=scene.figures.copy()))
        _visions.put(key, kept)
    return kept[2]


def _digest(value: object) -> bytes:
    return blake2b(msgspec.msgpack.encode(value), digest_size=16).digest()


# These are kept from scene to scene, so that a move costs only the views that it changes.


@cached_weakly(1024)
def _field(screen: Screen, haze: Haze, surface: Area, at: Point, touch: float, reach: float) -> Area:
    """Return what a figure would see if all were lit."""
    field = surface if screen.is_empty else screen.field(at).intersection(surface)
    if reach < inf:
        field = polygons_of(field).intersection(disc(at, reach))
    elif not haze.is_empty:
        field = polygons_of(field).intersection(haze.field(at, touch))
    return polygons_of(field)


@lru_cache(1024)
def _in_light(field: Area, daylight: Area, lit: tuple[Area, ...], at: Point, in_dark: float) -> Area:
    return polygons_of(field.intersection(union_of([daylight, *lit, disc(at, in_dark)])))


@cached_weakly(2048)
def _lit_by(screen: Screen, at: Point, radius: float) -> Area:
    return _lit_among(screen.around(at, radius), at, radius)


@lru_cache(1024)
def _lit_among(screen: Screen, at: Point, radius: float) -> Area:
    return polygons_of(screen.field(at, radius).intersection(disc(at, radius)))


_union = lru_cache(64)(union_of)
