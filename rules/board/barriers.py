"""A board's walls, doors and edges of raised ground as one network of segments. Opening a door only masks some."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from hashlib import blake2b
from itertools import pairwise
from math import inf
from typing import Literal, Protocol
from weakref import WeakValueDictionary

import msgspec
import numpy as np

from rules.board.geometry import Point, Segment, edges
from rules.board.joining import Lines, gaps_in, joined, with_doorways
from rules.board.screen import Screen, Terraces
from rules.board.shapes import NOWHERE, area_within, union_of
from rules.board.state import RAISED_GROUND, Board
from rules.board.vectors import Flags, coordinates, vectors
from rules.recent import RecentCache

# A blow is stopped by what stops movement, but can be struck over a top.
Purpose = Literal["movement", "blows", "sight", "missiles"]
Role = Literal["wall", "door", "hidden door", "raised ground"]

SCREENS_KEPT = 32  # a rehearsal opens and shuts the same few doors over and over. Large screens count as several

_barriers = RecentCache(12_000, weigh=lambda barriers: 200 + len(barriers.ends))


class Kind(Protocol):
    """What the geometry needs to know of a kind of drawing."""

    @property
    def in_wall(self) -> bool: ...

    def stopped(self, *, with_sight: bool) -> tuple[Purpose, ...]: ...


class Drawn(msgspec.Struct, frozen=True, array_like=True):
    """As much of a drawing as bears on its segments."""

    id: str
    role: Role
    stops: tuple[Purpose, ...]
    height: float
    points: tuple[Point, ...]


class Barriers:
    """The segments, with doorways cut, hairline gaps closed and crossings split.

    `ends[n]` is the two ends of a segment, and `owners[n]` the id of its drawing. A shut, hidden door has
    segments only where there is no wall, so that it changes nothing in the wall that it is in.
    """

    def __init__(self, drawings: Sequence[Drawn], digest: str) -> None:
        self.digest, self._drawings = digest, drawings
        self._ids = [each.id for each in drawings]
        doors, walls = self._drawn("door"), self._drawn("wall")
        walls = walls.plus(with_doorways(self._drawn("hidden door"), walls))
        self._lines = joined(with_doorways(walls, doors).plus(doors).plus(self._drawn("raised ground")))
        self.ends = coordinates(np.column_stack([self._lines.starts, self._lines.ends]))
        self.ends.flags.writeable = False
        self._screens = RecentCache(SCREENS_KEPT, weigh=lambda screen: 1 + len(screen.mask) // 1000)
        # Most walls stop everything, so one screen often serves every purpose.
        self._alike: WeakValueDictionary[tuple[bytes, bool], Screen] = WeakValueDictionary()

    def _drawn(self, role: Role) -> Lines:
        segments: list[Segment] = []
        owners: list[int] = []
        for number, each in enumerate(self._drawings):
            if each.role == role:
                segments += edges(each.points) if role == "raised ground" else pairwise(each.points)
                owners += [number] * (len(segments) - len(owners))
        points = vectors([point for segment in segments for point in segment])
        return Lines(points[::2], points[1::2], np.array(owners, np.intp)).with_length()

    @cached_property
    def owners(self) -> list[str]:
        return [self._ids[each] for each in self._lines.owners.tolist()]

    @cached_property
    def gaps(self) -> list[Segment]:
        """The narrow gaps that are left in the walls. Sight passes through them, which may not be what was meant."""
        return _as_segments(
            gaps_in(self._lines.only(self._whose([each.role != "raised ground" for each in self._drawings])))
        )

    @cached_property
    def terraces(self) -> Terraces:
        raised = [(each.height, area_within(each.points)) for each in self._drawings if each.role == "raised ground"]
        found, ground = [], NOWHERE
        for least in sorted({height for height, _ in raised}, reverse=True):
            ground = union_of([ground, *(area for height, area in raised if height == least)])
            found.append((least, ground))
        return found[::-1]

    def _whose(self, chosen: Sequence[bool]) -> Flags:
        """Turn a flag for each drawing into a flag for each segment."""
        return np.array(chosen, bool)[self._lines.owners]

    def screen(self, purpose: Purpose, passable: frozenset[str] = frozenset()) -> Screen:
        """Return the segments that stop something, less those of the drawings that are open or broken."""
        return self._screens((purpose, passable), lambda: self._screen(purpose, passable))

    def _screen(self, purpose: Purpose, passable: frozenset[str]) -> Screen:
        drawings, lines = self._drawings, self._lines
        mask = self._whose([purpose in each.stops and each.id not in passable for each in drawings])
        tops = np.array([each.height or inf for each in drawings])[lines.owners]
        terraces = () if purpose == "movement" else self.terraces
        screen = Screen(lines, mask, tops, self._ids, terraces)
        return self._alike.setdefault((mask.tobytes(), bool(terraces)), screen)


def barriers_of(board: Board, kinds: Mapping[str, Kind]) -> Barriers:
    """Return a board's barriers. They are worked out again only when a drawing of one changes."""
    stopped = {key: kind.stopped(with_sight=board.sight) for key, kind in kinds.items()}
    drawings = []
    for line in board.lines:
        if stops := stopped[line.kind]:
            role: Role = "wall"
            if kinds[line.kind].in_wall:
                role = "hidden door" if line.hidden and not line.open else "door"
            drawings.append(Drawn(line.id, role, stops, line.height, line.points))
    for area in board.of_kind(RAISED_GROUND):
        drawings.append(Drawn(area.id, "raised ground", ("sight", "missiles"), area.height, area.points))
    digest = blake2b(msgspec.msgpack.encode(drawings), digest_size=12).hexdigest()
    return _barriers(digest, lambda: Barriers(drawings, digest))


def _as_segments(lines: Lines) -> list[Segment]:
    pairs = zip(lines.starts.tolist(), lines.ends.tolist(), strict=True)
    return [((start.real, start.imag), (end.real, end.imag)) for start, end in pairs]
