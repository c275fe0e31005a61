"""What a route must reckon with on a board, whoever walks it: walls, gates and ground."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple, cast

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.board.geometry import Box, Point
from rules.board.shapes import Area, polygons_of
from rules.board.vectors import Floats, Indexes

MAN_CLEARANCE = 0.2  # inches that a man keeps from a wall. His base may overhang it, since he can turn sideways
NARROW_DOOR = 0.65  # the clearance of its two jambs could close one that is narrower
DOORWAY_DEPTH = 0.6  # to each side of a narrow door
SQUEEZE = 0.02  # a man's clearance in a narrow doorway


class Layout:
    """The walls, gates and costly ground inside a box. Two layouts are equal if they hold the same.

    A gate is a line that can be crossed at some price: a door, or something to jump. `walls` and `gates` are arrays of
    segments, and `gate_ids` names the drawing that each gate is part of. `grounds` are by kind.
    """

    def __init__(
        self,
        box: Box,
        walls: Floats,
        gates: Floats | None = None,
        gate_ids: Sequence[str] = (),
        grounds: Mapping[str, Area] | None = None,
    ) -> None:
        self.box, self.walls, self.gate_ids = box, walls.reshape(-1, 2, 2), tuple(gate_ids)
        self.gates = np.zeros((0, 2, 2)) if gates is None else gates.reshape(-1, 2, 2)
        self.grounds = {kind: area for kind, area in (grounds or {}).items() if not area.is_empty}

    @cached_property
    def digest(self) -> bytes:
        names = repr((self.box, len(self.walls), self.gate_ids, list(self.grounds))).encode()
        parts = (names, self.walls.tobytes(), self.gates.tobytes(), *(each.wkb for each in self.grounds.values()))
        return blake2b(b"".join(parts), digest_size=16).digest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layout) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    @cached_property
    def size(self) -> int:
        """How many segments it is made of, counting those of the ground's outlines."""
        return len(self.walls) + len(self.gates) + sum(len(each) for each in self.ground_edges.values())

    @cached_property
    def wall_tree(self) -> shapely.STRtree:
        return shapely.STRtree(lines_of(self.walls))

    @cached_property
    def gate_tree(self) -> shapely.STRtree:
        return shapely.STRtree(lines_of(self.gates))

    @cached_property
    def ground_edges(self) -> dict[str, Floats]:
        return {kind: edges_of(area.simplify(0.02)) for kind, area in self.grounds.items()}

    def cropped(self, box: Box, margin: float) -> "Layout":
        """Return the part inside a box, with whatever comes within `margin` of it."""
        around = shapely.box(box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin)
        walls, gates = np.sort(self.wall_tree.query(around)), np.sort(self.gate_tree.query(around))
        grounds = {kind: polygons_of(area.intersection(around)) for kind, area in self.grounds.items()}
        return Layout(box, self.walls[walls], self.gates[gates], [self.gate_ids[each] for each in gates], grounds)

    def solid(self, clearance: float) -> Area:
        """Return the ground where a figure's centre may not be. For a man, a way is cut through every narrow door."""
        walls = shapely.line_merge(_as_one(self.wall_tree.geometries))
        solid = walls.buffer(clearance, cap_style="square", join_style="mitre", mitre_limit=1.5)
        along = self.gates[:, 1] - self.gates[:, 0]
        widths = np.hypot(*along.T)
        narrow = (widths > 0) & (widths < NARROW_DOOR)
        if clearance > MAN_CLEARANCE or not narrow.any():
            return polygons_of(solid)
        middles, across = self.gates[narrow].mean(axis=1), along[narrow, ::-1] * (1, -1) / widths[narrow, None]
        through = np.stack([middles - across * DOORWAY_DEPTH, middles + across * DOORWAY_DEPTH], axis=1)
        ways = shapely.union_all(shapely.buffer(lines_of(through), SQUEEZE, cap_style="flat"))
        beside = self.wall_tree.geometries[self.wall_tree.query(ways, "dwithin", 2 * SQUEEZE)]
        kept = _as_one(beside).buffer(SQUEEZE, cap_style="square", join_style="mitre")
        return polygons_of(solid.difference(ways.difference(kept)))

    def has_room(self, point: Point, clearance: float) -> bool:
        """Return whether a point is clear of the walls."""
        return not (len(self.walls) and len(self.wall_tree.query(shapely.Point(point), "dwithin", clearance * 0.99)))

    def keeps_clear(self, start: Point, end: Point, clearance: float) -> bool:
        """Return whether a leg keeps its clearance from the walls, or at least as much as it starts with.

        A man may also end nearer to one.
        """
        if not len(self.walls):
            return True
        leg = shapely.LineString([start, end])
        near = self.wall_tree.geometries[self.wall_tree.query(leg, "dwithin", clearance)]
        if not len(near):
            return True
        ends = shapely.multipoints([start, end] if clearance <= MAN_CLEARANCE else [start])
        least = shapely.distance(near, leg).min()
        return bool(least > 0 and least >= min(shapely.distance(near, ends).min(), clearance) - 1e-6)

    def crossings(self, kind: str, starts: Floats, ends: Floats) -> "Crossings":
        """Return where the line of each leg crosses the edge of one kind of ground."""
        first, second = self.ground_edges[kind].transpose(1, 0, 2)
        ways, batch, found = ends - starts, max(500_000 // len(first), 1), []
        normals = np.column_stack([-ways[:, 1], ways[:, 0]])
        levels = (normals * starts).sum(axis=1)[:, None]
        for at in range(0, len(starts), batch):
            normal, level = normals[at : at + batch], levels[at : at + batch]
            legs, edges = np.nonzero((normal @ first.T > level) != (normal @ second.T > level))
            found.append((legs + at, edges))
        legs, edges = np.concatenate([np.zeros((2, 0), np.intp), *found], axis=1)
        turns = cross(ways[legs], (second - first)[edges])
        shares = cross(first[edges] - starts[legs], (second - first)[edges]) / np.where(turns, turns, 1)
        return Crossings(legs, shares * np.hypot(*ways[legs].T), np.sign(turns))


class Crossings(NamedTuple):
    """Where lines pass into and out of some ground: for each crossing, its line, the inches along it, and which way."""

    lines: Indexes
    inches: Floats
    signs: Floats

    def inside(self, lengths: Floats) -> Floats:
        """Return how much of each line's first so many inches is on the ground.

        Each crossing adds or takes away the part that comes before it.
        """
        before = np.clip(self.inches, 0, lengths[self.lines])
        return np.abs(np.bincount(self.lines, self.signs * before, len(lengths)), dtype=float)


def cross(one: Floats, other: Floats) -> Floats:
    """Return the cross products of vectors, which are along the last axis."""
    return one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]


def lines_of(segments: Floats) -> NDArray[np.object_]:
    return np.asarray(shapely.linestrings(segments)) if len(segments) else np.zeros(0, object)


def _as_one(lines: NDArray[np.object_]) -> shapely.MultiLineString:
    return cast("shapely.MultiLineString", shapely.multilinestrings(lines))


def rings_of(area: Area) -> list[Floats]:
    """Return an area's closed outlines, each running so that the area is on the side where `cross` is positive."""
    polygons = shapely.orient_polygons(shapely.get_parts(area))
    return [shapely.get_coordinates(ring) for ring in shapely.get_rings(polygons)]


def edges_of(area: Area) -> Floats:
    """Return the segments of an area's outlines."""
    rings = (np.stack([ring[:-1], ring[1:]], axis=1) for ring in rings_of(area))
    return np.concatenate([np.zeros((0, 2, 2)), *rings])
