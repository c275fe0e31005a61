"""A board divided into the stretches of floor that a man can walk without passing a locked door."""

import numpy as np
import shapely
from msgspec.structs import replace

from rules.adventure.sites import Site
from rules.board.geometry import Point
from rules.board.layout import MAN_CLEARANCE, Layout, lines_of
from rules.board.shapes import area_within
from rules.board.state import Feature
from rules.engine.scene import AnyScene
from rules.interface.ruleset import RuleSet

DOOR_THICKNESS = 0.02  # inches


class Rooms:
    """Rooms are numbered from 0. With no board, or no walls, there is just that one. Secret doors count as found."""

    def __init__(self, ruleset: RuleSet, scene: AnyScene) -> None:
        self.locks: list[tuple[Feature, set[int]]] = []  # each locked door, with the rooms that it joins
        self._tree: shapely.STRtree | None = None
        if scene.board is None:
            return
        board = replace(scene.board, features=tuple(replace(each, hidden=False) for each in scene.board.lines))
        kinds, barriers = ruleset.board.kinds_by_key(scene.rules), ruleset.board.barriers(board, scene.rules)
        stops = barriers.screen("movement", ruleset.board.broken(scene)).mask
        doors = {each.id: each for each in board.lines if kinds[each.kind].opens}
        is_door = np.array([each in doors for each in barriers.owners], bool)
        is_locked = np.array(
            [each in doors and doors[each].locked and not doors[each].open for each in barriers.owners], bool
        )
        layout = Layout((0, 0, board.width, board.height), barriers.ends[stops & ~is_door], barriers.ends[is_door])
        locked = np.flatnonzero(stops & is_locked)
        leaves = shapely.buffer(lines_of(barriers.ends[locked]), DOOR_THICKNESS, cap_style="square")
        floor = board.surface.difference(layout.solid(MAN_CLEARANCE)).difference(shapely.union_all(leaves))
        if floor.is_empty:
            return
        self._tree = shapely.STRtree(shapely.get_parts(floor))
        joined: dict[str, set[int]] = {}
        for segment, leaf in zip(locked, leaves, strict=True):
            beside = self._tree.query(leaf, "dwithin", DOOR_THICKNESS).tolist()
            joined.setdefault(barriers.owners[segment], set()).update(beside)
        self.locks = [(doors[door_id], rooms) for door_id, rooms in joined.items()]

    def at(self, point: Point) -> int:
        """Return the room that a point is in, or else the nearest."""
        return 0 if self._tree is None else int(self._tree.nearest(shapely.Point(point)))

    def of(self, site: Site) -> set[int]:
        """Return the rooms from which a place can be entered. One that is not drawn is in none."""
        if self._tree is not None and site.outline:
            inner = area_within(site.outline).buffer(-MAN_CLEARANCE)  # an outline may stray a little over a wall
            if rooms := set(self._tree.query(inner, "intersects").tolist()):
                return rooms
        return {self.at(site.middle)} if site.middle else set()

    def beside(self, feature: Feature) -> set[int]:
        """Return the rooms from which a door, a chest or a trap can be touched."""
        if self._tree is None or len(feature.points) == 1:
            return {self.at(feature.points[0])}
        return set(self._tree.query(shapely.LineString(feature.points), "dwithin", 2 * MAN_CLEARANCE).tolist())
