"""What somebody knows of a board: the ground that they have explored, and the drawings on it as they last saw them."""

from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from hashlib import blake2b
from itertools import compress
from typing import Any

import msgspec
import numpy as np
import shapely
from msgspec import Struct
from msgspec.structs import replace

from rules.board.cells import Cells
from rules.board.identity import cached_on_first
from rules.board.known import Ends, left_to_right, part_in, pieces_beside
from rules.board.shapes import Area, polygons_of
from rules.board.state import CHEST, PAINT, Board, Feature
from rules.interface.board import BoardRules

IN_LINE = 0.1  # inches within which a secret door lies in a wall, or joins its end


class LastSeen(Struct, frozen=True, omit_defaults=True):
    """How a drawing stood before it changed out of sight."""

    open: bool = False
    hidden: bool = False
    broken: bool = False


class Appearance:
    """A board's drawings as they look to an onlooker: nothing hidden, no private name, and each secret door a wall.

    `missed` holds those that are to look as they were last seen, and `broken` those that are to look breached.
    """

    def __init__(
        self, board: Board, board_rules: BoardRules, rules: Any, missed: Mapping[str, LastSeen], broken: frozenset[str]
    ) -> None:
        kinds = board_rules.kinds_by_key(rules)
        self.board, self.rules, self.broken = board, rules, broken
        self.merged: dict[str, str] = {}  # by a wall's id, that of the one which it is drawn as part of
        self.others: list[Feature] = []  # areas and spots
        walls, doors, secret_doors = [], [], []
        for feature in board.features:
            if seen := missed.get(feature.id):
                feature = replace(feature, open=seen.open, hidden=seen.hidden or feature.hidden)
            opens = kinds[feature.kind].opens
            if feature.kind in PAINT or (feature.hidden and not opens):
                continue
            if feature.name and not feature.name_shown:
                feature = replace(feature, name="")
            if feature.goods or feature.coins or feature.kind == CHEST:
                feature = replace(feature, goods={}, coins=0, locked=False)
            if not feature.tried and (feature.key or feature.lock != "plain"):
                feature = replace(feature, key="", lock="plain")
            if feature.shape != "line":
                self.others.append(feature)
            elif not opens:
                walls.append(feature)
            elif feature.hidden and not feature.open:
                secret_doors.append(feature)
            else:
                doors.append(replace(feature, hidden=False, locked=False))
        self.owners, self._ends = _segments_of(walls)
        for door in secret_doors:
            for segment in door.segments:
                self._wall_up(Feature(door.id, board_rules.wall, "line", segment))
        door_owners, door_ends = _segments_of(doors)
        self.first_door = len(self.owners)
        self.owners += door_owners
        self._ends = left_to_right(np.concatenate([self._ends, door_ends]))

    def _wall_up(self, door: Feature) -> None:
        """Make a secret door one with the walls in line with it, so that no end or id marks its place."""
        owners, ends, doorway = self.owners, self._ends, np.array(door.points, float)
        runs = ends[:, 1] - ends[:, 0]
        lengths = np.maximum(np.hypot(*runs.T), 1e-9)
        directions = runs / lengths[:, None]
        to_door = doorway[None] - ends[:, :1]
        along = (to_door * directions[:, None]).sum(axis=2)
        across = (to_door * (directions[:, ::-1] * (1, -1))[:, None]).sum(axis=2)
        low, high = along.min(axis=1), along.max(axis=1)
        joins = (np.abs(across).max(axis=1) <= IN_LINE) & (high >= -IN_LINE) & (low <= lengths + IN_LINE)
        joining = [owners[index].id for index in np.flatnonzero(joins)]
        is_within_a_wall = (joins & (low > IN_LINE) & (high < lengths - IN_LINE)).any()
        if is_within_a_wall or self.broken.intersection(joining):
            return
        if not joining:
            self.owners, self._ends = [*owners, door], np.concatenate([ends, doorway[None]])
            return
        longest = int(np.argmax(lengths * joins))
        door_ends = ends[longest, 0] + along[longest, :, None] * directions[longest]
        points = np.concatenate([ends[joins].reshape(-1, 2), door_ends])
        places = points @ directions[longest]
        whole = points[[places.argmin(), places.argmax()]].round(3)
        absorbed = [*joining, *(each for each, into in self.merged.items() if into in joining)]
        self.merged |= dict.fromkeys(absorbed, owners[longest].id)
        self.owners = [*compress(owners, ~joins), owners[longest]]
        self._ends = np.concatenate([ends[~joins], whole[None]])

    def lines_beside(self, ground: Cells | None, paint: Cells) -> Iterator[Feature]:
        """Yield each piece of wall that borders the ground, and each door whole. With no ground, yield them all.

        They come in the order of their places, which says nothing of how they were drawn.
        """
        indices, pieces = np.arange(len(self.owners)), self._ends
        if ground is not None:
            indices, pieces = pieces_beside(self._ends, ground, paint)
        order = np.lexsort(pieces.reshape(-1, 4).T[::-1])
        doors = {}
        for index, (start, end) in zip(indices[order].tolist(), pieces[order].tolist(), strict=True):
            owner = self.owners[index]
            if index < self.first_door:
                yield replace(owner, points=(tuple(start), tuple(end)))
            else:
                doors[owner.id] = owner
        yield from doors.values()


def _segments_of(lines: list[Feature]) -> tuple[list[Feature], Ends]:
    """Return the line that each segment belongs to, and the segments."""
    owners = [line for line in lines for _ in line.points[1:]]
    return owners, np.array([each for line in lines for each in line.segments], float).reshape(-1, 2, 2)


@cached_on_first()
def paint_cells(board: Board) -> Cells:
    """Return the cells under unrevealed paint."""
    return Cells.of(board.unrevealed)


@cached_on_first()
def open_ground(board: Board) -> Area:
    """Return the board less its unrevealed paint."""
    return polygons_of(board.surface.difference(board.unrevealed))


@cached_on_first()
def open_cells(board: Board) -> Cells:
    """Return `open_ground` as cells."""
    return _cells_of(open_ground(board))


_cells_of = lru_cache(8)(Cells.of)  # a wall that is changed or a door that is opened leaves the open ground as it was


class Chart:
    """The drawings that are known on some explored ground."""

    def __init__(self, appearance: Appearance, explored: Cells) -> None:
        self.appearance, board = appearance, appearance.board
        self.is_whole = not board.sight and board.unrevealed.is_empty
        self.areas: dict[str, Area] = {}  # by id, with the holes that a feature's outline cannot have
        features = []
        for feature in appearance.others:
            if feature.shape != "spot":
                features += self._known_parts(feature, board, explored)
            elif explored.contains(feature.points[0]) if board.sight else not board.is_unrevealed(feature.points[0]):
                features.append(feature)
        features += appearance.lines_beside(None if self.is_whole else explored, paint_cells(board))
        self.board = replace(board, features=tuple(features))
        self.broken = frozenset(each for each in appearance.broken if self.board.find(each))

    def _known_parts(self, feature: Feature, board: Board, explored: Cells) -> list[Feature]:
        whole = feature.area
        if board.sight:
            part = part_in(whole, explored)
        else:
            part = polygons_of(whole.difference(board.unrevealed)) if whole.intersects(board.unrevealed) else whole
        if part.is_empty:
            return []
        self.areas[feature.id] = part
        if part is whole:
            return [feature]
        outlines = (tuple(each.exterior.coords[:-1]) for each in shapely.get_parts(shapely.normalize(part)))
        return [replace(feature, shape="area", points=outline) for outline in outlines]

    @cached_property
    def key(self) -> str:
        content = self.board, sorted(self.broken), [each.wkb for each in self.areas.values()]
        return blake2b(msgspec.msgpack.encode(content), digest_size=12).hexdigest()


class Knowledge:
    """What a side or a player knows of the board. Nothing else of it is ever sent to them.

    In `board`, a wall is in straight pieces that share its id, a door is whole, and there is no paint.
    """

    def __init__(self, explored: Cells, in_view: Area, chart: Chart) -> None:
        self.explored = explored
        self.in_view = in_view
        self.board = chart.board
        self.areas = chart.areas
        self.broken = chart.broken
        self.is_whole = chart.is_whole  # no ground is withheld
        self._chart = chart

    def knows(self, feature_id: str) -> bool:
        """Return whether any of a drawing is known, even as part of another wall."""
        ids = feature_id, self._chart.appearance.merged.get(feature_id, "")
        return any(self.board.find(each) for each in ids)

    @property
    def key(self) -> str:
        """A digest of the known drawings, under which to cache what is made from them."""
        return self._chart.key
