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
from rules.board.vectors import Flags, Floats, Indexes, vectors

MAN_CLEARANCE = 0.2  # inches that a man keeps from a wall. His base may overhang it, since he can turn sideways
NARROW_DOOR = 0.65  # the clearance of its two jambs could close one that is narrower
DOORWAY_DEPTH = 0.6  # to each side of a narrow door
SQUEEZE = 0.02  # a man's clearance in a narrow doorway
PAIRS_AT_ONCE = 30_000  # in one array. Larger ones are slower, since they leave the processor's cache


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
        return len(self.walls) + len(self.gates) + len(self._ground_edges[0])

    @cached_property
    def wall_tree(self) -> shapely.STRtree:
        return shapely.STRtree(lines_of(self.walls))

    @cached_property
    def gate_tree(self) -> shapely.STRtree:
        return shapely.STRtree(lines_of(self.gates))

    @cached_property
    def _ground_edges(self) -> tuple[Floats, Indexes]:
        """The segments of the ground's outlines, and the number of the kind that each bounds."""
        edges = [edges_of(area.simplify(0.02)) for area in self.grounds.values()]
        kinds = np.arange(len(edges)).repeat([len(each) for each in edges])
        return np.concatenate([np.zeros((0, 2, 2)), *edges]), kinds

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
        """Return `keep_clear` for one leg."""
        return bool(self.keep_clear(np.array([(start, end)], float), clearance)[0])

    def keep_clear(self, legs: Floats, clearance: float) -> Flags:
        """Return whether each leg keeps its clearance from the walls, or at least as much as it starts with.

        A man may also end nearer to one.
        """
        if not len(self.walls):
            return np.ones(len(legs), bool)
        lines = lines_of(legs)
        leg, wall = self.wall_tree.query(lines, "dwithin", clearance)
        if not len(leg):
            return np.ones(len(legs), bool)
        walls, (least, allowed) = self.wall_tree.geometries[wall], np.full((2, len(legs)), float(clearance))
        ends = np.asarray(shapely.points(legs if clearance <= MAN_CLEARANCE else legs[:, :1]))
        np.minimum.at(least, leg, shapely.distance(walls, lines[leg]))
        np.minimum.at(allowed, leg, shapely.distance(walls[:, None], ends[leg]).min(axis=1))
        return np.asarray((least > 0) & (least >= allowed - 1e-6))

    def crossings(self, starts: Floats, ends: Floats) -> "Crossings":
        """Return where the line of each leg crosses the edges of the ground."""
        (first, second), kinds = self._ground_edges[0].transpose(1, 0, 2), self._ground_edges[1]
        ways, count = ends - starts, max(len(first), 1)
        lines = np.column_stack([-ways[:, 1], ways[:, 0], cross(starts, ways)])
        columns = [np.vstack([each.T, np.ones(len(each))]) for each in (first, second)]
        found, batch = [np.zeros(0, np.intp)], max(PAIRS_AT_ONCE // count, 1)
        for at in range(0, len(starts), batch):
            some = lines[at : at + batch]
            found.append(np.flatnonzero((some @ columns[0] > 0) != (some @ columns[1] > 0)) + at * count)
        legs, edges = np.divmod(np.concatenate(found), count)
        way, step = vectors(ways)[legs], vectors(second - first)[edges].conj()
        turns = -(step * way).imag
        shares = (step * (vectors(starts)[legs] - vectors(first)[edges])).imag / np.where(turns, turns, 1)
        is_ahead = shares > 0
        legs, inches = legs[is_ahead], shares[is_ahead] * np.hypot(*ways.T)[legs[is_ahead]]
        return Crossings(legs, kinds[edges[is_ahead]], inches, np.sign(turns[is_ahead]), len(self.grounds))


class Crossings(NamedTuple):
    """Where lines pass into and out of ground: for each crossing, its line, the kind, how far along, and which way."""

    lines: Indexes
    kinds: Indexes
    inches: Floats
    signs: Floats
    kind_count: int

    def inside(self, lengths: Floats) -> Floats:
        """Return how much of each line's first so many inches is on the ground, with a column for each kind.

        Each crossing adds or takes away the part that comes before it.
        """
        before = self.signs * np.minimum(self.inches, lengths[self.lines])
        sums = np.bincount(self.lines * self.kind_count + self.kinds, before, len(lengths) * self.kind_count)
        return np.abs(sums, dtype=float).reshape(len(lengths), self.kind_count)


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
