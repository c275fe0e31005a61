"""What figures see at one moment. It is worked out once, for all viewers and all requests, until something changes."""

from collections.abc import Mapping
from functools import cached_property
from hashlib import blake2b

import msgspec
import numpy as np
import shapely

from rules.board.cells import Cells
from rules.board.geometry import Point
from rules.board.identity import cached_by_identity
from rules.board.known import plain_outline
from rules.board.shapes import Area, polygons_of
from rules.board.state import Feature
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.board import BoardRules
from rules.interface.knowledge import Appearance, Chart, LastSeen, open_ground
from rules.interface.sight import Vision, sight_of
from rules.recent import RecentCache

Eyes = frozenset[str]  # the ids of figures that share their sight

AT_HAND = 0.05  # inches beyond the edge of a view within which a wall, or a point on one, is still seen

_encode = msgspec.msgpack.Encoder(order="deterministic").encode
# These are keyed by the ids of a board and a rulebook, which their values keep alive.
_lookouts = RecentCache(32)
_appearances = RecentCache(20_000, weigh=lambda appearance: appearance.board.weight)
_charts = RecentCache(12_000, weigh=lambda chart: chart.board.weight)
# By viewpoint, whether each base is seen. While the players stand still, only a figure that moves is looked for again.
_bases_seen = RecentCache(1024)


class Lookout:
    """The views on a scene that has a board. Nobody sees into its unrevealed paint."""

    def __init__(self, board_rules: BoardRules, scene: AnyScene) -> None:
        assert scene.board
        self.board_rules, self.scene, self.board = board_rules, scene, scene.board
        self.cache = RecentCache(64)

    @classmethod
    def on(cls, board_rules: BoardRules, scene: AnyScene) -> "Lookout":
        """Return the lookout on a scene, which is the one used before if nothing in the scene differs."""
        figures = b"".join(map(_digest_of, scene.figures.values()))
        state = blake2b(_encode((figures, scene.sides, scene.ground, scene.move, scene.hour))).digest()
        return _lookouts((id(scene.board), id(scene.rules), state), lambda: cls(board_rules, scene))

    @cached_property
    def vision(self) -> Vision:
        return sight_of(self.board_rules, self.scene)

    @cached_property
    def broken(self) -> frozenset[str]:
        """The ids of the walls and doors that are breached."""
        return self.board_rules.broken(self.scene)

    def figures_seen(self, eyes: Eyes) -> frozenset[str]:
        """Return the ids of the figures on the board that any of the eyes sees, whether or not they are hidden."""
        return self.cache(("figures", eyes), lambda: self._figures_seen(eyes))

    def _figures_seen(self, eyes: Eyes) -> frozenset[str]:
        targets = [each for each in self.scene.figures.values() if each.at and each.id not in eyes]
        if not self.board.unrevealed.is_empty:
            targets = [each for each in targets if each.at and not self.board.is_unrevealed(each.at)]
        if not (eyes and targets):
            return eyes
        viewers, radius = self._figures(eyes), self.board_rules.radius
        is_seen: dict[tuple[Point | None, float], bool] = _bases_seen(self.viewpoint(eyes), dict)
        bases = [(each.at, radius(each)) for each in targets]
        if new := {base: each for base, each in zip(bases, targets, strict=True) if base not in is_seen}:
            seen = np.asarray(self.vision.who_sees(viewers, list(new.values())).any(axis=0))
            is_seen.update(zip(new, seen.tolist(), strict=True))
        return eyes.union(each.id for each, base in zip(targets, bases, strict=True) if is_seen[base])

    def viewpoint(self, eyes: Eyes) -> bytes:
        """Return a digest of all that decides what the eyes see, but for the paint."""
        return self.cache(("viewpoint", eyes), lambda: self.vision.viewpoint(self._figures(eyes)))

    def _figures(self, eyes: Eyes) -> list[AnyFigure]:
        return [self.scene[each] for each in sorted(eyes)]

    def view(self, eyes: Eyes) -> Area:
        """Return the ground that any of the eyes sees."""
        if not self.board.sight:
            return open_ground(self.board)
        return self.cache(("view", eyes), lambda: self._view(eyes))

    def _view(self, eyes: Eyes) -> Area:
        return _plain_view(self.vision.view_from(*self._figures(eyes)), self.board.unrevealed)

    def sees_place(self, eyes: Eyes, point: Point, radius: float) -> bool:
        """Return whether any of the eyes sees a point, or the edge of something around it, such as smoke."""
        place, view = shapely.Point(point), self.view(eyes)
        if place.dwithin(view, AT_HAND):
            return True
        if not radius or not place.dwithin(view, radius + AT_HAND):
            return False
        return self.vision.screen.field(point, radius + 2 * AT_HAND).intersection(view).area > AT_HAND**2

    def cells(self, eyes: Eyes) -> Cells:
        """Return `view` as cells."""
        return _cells_of(self.view(eyes))

    def chart(self, explored: Cells, missed: Mapping[str, LastSeen]) -> Chart:
        """Return the drawings that are known on some ground, with those that were `missed` as they were last seen."""
        broken = self.broken.difference(missed).union(each for each, state in missed.items() if state.broken)
        board, rules = self.board, self.scene.rules
        key = id(board), id(rules), frozenset(missed.items()), broken
        appearance = _appearances(key, lambda: Appearance(board, self.board_rules, rules, missed, broken))
        return _charts((appearance, explored), lambda: Chart(appearance, explored))

    def state_of(self, feature: Feature) -> LastSeen:
        return LastSeen(feature.open, feature.hidden, feature.id in self.broken)


@cached_by_identity(1024)
def _digest_of(figure: AnyFigure) -> bytes:
    return blake2b(_encode(figure), digest_size=16).digest()


# A figure that moves unlit changes nobody else's view, which is then the same object as before.


@cached_by_identity(32)
def _plain_view(view: Area, unrevealed: Area) -> Area:
    return plain_outline(view if unrevealed.is_empty else polygons_of(view.difference(unrevealed)))


@cached_by_identity(32)
def _cells_of(view: Area) -> Cells:
    return Cells.of(view)


def shows(view: Area, feature: Feature) -> bool:
    """Return whether any of a drawing is in a view, or on its edge."""
    return bool(shapely.dwithin(_shape_of(feature), view, AT_HAND))


def _shape_of(feature: Feature) -> Area:
    if feature.shape == "spot":
        return shapely.Point(feature.points[0])
    return shapely.LineString(feature.points) if feature.shape == "line" else feature.area
