"""The doors and walls on a board: which of them a figure knows of, and the stretch of a wall that its blows fall on."""

from math import dist
from uuid import NAMESPACE_OID, uuid5

import numpy as np
import shapely
from msgspec.structs import replace
from shapely.ops import substring

from rules.board.geometry import Point, nearest
from rules.board.identity import cached_by_identity, cached_on_first
from rules.board.shapes import Area
from rules.board.state import CHEST, STUB, Board, Feature
from rules.board.vectors import Indexes
from rules.interface.sight import sight_of
from rules.morval.measuring.terrain import DOORS, TERRAIN, WALLS
from rules.morval.terms import Figure, Play, Scene

NEAR_INCHES = 60
MAX_DOORS, MAX_WALLS = 12, 8  # that one figure is offered
BREACH_INCHES = 2  # wide enough for the largest base
SHORTEST_STUMP = 0.5  # inches. No less of a wall is left standing beside a breach
VIEW_SLACK = 0.05  # inches. A wall that is seen lies on the very edge of the view


class _Segments:
    """The segments of a board's doors and walls that are not hidden."""

    def __init__(self, board: Board) -> None:
        lines = [each for kind in DOORS + WALLS for each in board.of_kind(kind) if not each.hidden]
        self.features = [each for each in lines for _ in each.points[1:]]
        self.ends = np.array([segment for each in lines for segment in each.segments], dtype=float).reshape(-1, 2, 2)
        self._top_lefts, self._bottom_rights = self.ends.min(axis=1), self.ends.max(axis=1)

    def around(self, shape: Area, inches: float) -> Indexes:
        """Return the indexes of the segments whose boxes come so near to the box of any part of a shape."""
        boxes = shapely.bounds(shapely.get_parts(shape))[:, None]
        overlaps = (self._top_lefts <= boxes[..., 2:] + inches) & (self._bottom_rights >= boxes[..., :2] - inches)
        return np.flatnonzero(overlaps.all(axis=2).any(axis=0))

    @cached_on_first(4)
    def seen_in(self, view: Area) -> Indexes:
        """Return the indexes of the segments that are in a view."""
        near = self.around(view, VIEW_SLACK)
        ends = self.ends[near]
        # Without its very ends, a wall that joins a seen one from behind does not touch the view.
        inwards = ends[:, ::-1] - ends
        share = np.minimum(STUB / np.maximum(np.hypot(*inwards.T).T, STUB), 0.4)
        faces = shapely.linestrings(ends + inwards * share[:, :, None])
        return np.asarray(near[shapely.dwithin(faces, view, VIEW_SLACK)])


@cached_on_first()
def _segments_of(board: Board) -> _Segments:
    return _Segments(board)


@cached_by_identity(64)
def known_near(scene: Scene, figure: Figure) -> list[tuple[Feature, Point]]:
    """Return the nearest doors and walls that a figure's side sees, and the chests found locked, each with its place.

    On a board without sight, a side sees all that is not unrevealed.
    """
    board = scene.board
    if board is None:
        return []
    segments, here = _segments_of(board), shapely.Point(_place_of(board, figure))
    found = segments.around(here, NEAR_INCHES)
    if board.sight and len(found):
        found = np.intersect1d(found, segments.seen_in(sight_of(TERRAIN, scene).view_of(figure.side)))
    lines = np.asarray(shapely.linestrings(segments.ends[found]))
    gaps = shapely.distance(here, lines)
    known = ~shapely.contains(board.unrevealed, lines)
    doors: dict[str, tuple[Feature, Point]] = {}
    walls: dict[str, tuple[Feature, Point]] = {}
    for index in found[known][np.lexsort((found[known], gaps[known]))].tolist():
        feature = segments.features[index]
        chosen, limit = (doors, MAX_DOORS) if feature.kind in DOORS else (walls, MAX_WALLS)
        if len(chosen) < limit and feature.id not in chosen:
            ends = tuple(map(tuple, segments.ends[index].tolist()))
            if pieces := board.known(replace(feature, points=ends)):
                places = (nearest(piece, (here.x, here.y)) for piece in pieces)
                chosen[feature.id] = feature, min(places, key=lambda place: dist(place, (here.x, here.y)))
    chests = [(each, each.points[0]) for each in board.of_kind(CHEST) if each.tried and board.known(each)]
    return [*doors.values(), *walls.values(), *chests]


def _place_of(board: Board, figure: Figure) -> Point:
    return figure.at or (board.width / 2, board.height / 2)


def set_stretch_apart(play: Play, obstacle_id: str, by: str) -> None:
    """Cut a long wall so that only its stretch nearest a figure keeps its id, and so takes the damage."""
    board = play.scene.board
    wall = board.find(obstacle_id) if board else None
    if board is None or wall is None or wall.kind not in WALLS:
        return
    line = shapely.LineString(wall.points)
    if line.length < BREACH_INCHES + 2 * SHORTEST_STUMP:
        return
    middle = line.project(shapely.Point(_place_of(board, play[by])))
    start = min(max(middle - BREACH_INCHES / 2, 0), line.length - BREACH_INCHES)
    end = start + BREACH_INCHES
    if start < SHORTEST_STUMP:
        start = 0
    if end > line.length - SHORTEST_STUMP:
        end = line.length

    def between(one: float, other: float) -> tuple[Point, ...]:
        return tuple((round(x, 4), round(y, 4)) for x, y in substring(line, one, other).coords)

    rest = [between(*ends) for ends in ((0, start), (end, line.length)) if ends[0] < ends[1]]
    others = [replace(wall, id=_unused_id(board, f"{wall.id} {points}"), points=points) for points in rest]
    play.redraw(replace(wall, points=between(start, end)), *others)


def _unused_id(board: Board, seed: str) -> str:
    """Return an id for a new drawing. It depends only on the seed, so that a throw made again gives the same one."""
    new_id = str(uuid5(NAMESPACE_OID, seed))
    return _unused_id(board, new_id) if board.find(new_id) else new_id
