"""What an encounter's board holds. It is saved as JSON, so a new field needs a default."""

from collections.abc import Sequence
from functools import cached_property
from hashlib import blake2b
from itertools import pairwise
from math import dist
from typing import Annotated, Any, Literal

import msgspec
import shapely
from msgspec import Meta, Struct
from msgspec.structs import replace

from rules.board.geometry import Point, Segment, box_of, nearest
from rules.board.shapes import NOWHERE, Area, area_within, holds, segments_outside, union_of

# An area is an outline, a line has two or more points, a box has two opposite corners, and a spot has one point.
Shape = Literal["area", "line", "box", "spot"]

# The stored kinds that mean the same in every rule set.
UNREVEALED_AREA = "veil"  # paint over what the players have not been shown
REVEALED_AREA = "revealed"  # paint that lifts the unrevealed paint beneath it
DARKNESS, DAYLIGHT = "darkness", "daylight"
LIGHT = "light"  # a fixed one, such as a brazier
TRAP, CHEST, GOODS = "trap", "chest", "goods"  # the last is a heap on the ground
WOODS = "woods"
RAISED_GROUND = "raised"
PAINT = (UNREVEALED_AREA, REVEALED_AREA)
SIGHT_AREAS = (*PAINT, DARKNESS, DAYLIGHT, WOODS, RAISED_GROUND)  # these lie over the ground, and do not replace it

LIGHT_COLOURS = {
    "flame": "#ffb454",
    "white": "#fff8e8",
    "red": "#ff5a48",
    "green": "#6fe08a",
    "blue": "#6fb4ff",
    "violet": "#c08aff",
}
OVERLAP = 0.15  # inches by which unrevealed paint may run over a wall, and leave it known
STUB = 0.2  # inches; a known piece that is shorter is only the end of something unknown
PAST_THE_EDGE = 0.05  # inches by which paint that meets the board's edge runs over it

MAX_GOODS = 10**9  # of one item, or of the smallest coin, in one chest or heap
MAX_KINDS_OF_GOODS = 100

Lock = Literal["easy", "plain", "hard", "none"]  # how hard it is to pick. A bar or a bolt is "none"
ItemName = Annotated[str, Meta(max_length=200)]
Goods = Annotated[dict[ItemName, Annotated[int, Meta(ge=1, le=MAX_GOODS)]], Meta(max_length=MAX_KINDS_OF_GOODS)]


class Feature(Struct, frozen=True, omit_defaults=True):
    """One drawing on the board, such as a wall, a door or a marsh."""

    id: str
    kind: str
    shape: Shape
    points: tuple[Point, ...]
    name: str = ""
    values: dict[str, Any] = {}  # the answers to its kind's questions
    hidden: bool = False
    open: bool = False  # of a door or a chest. An open trap is harmless
    locked: bool = True  # a shut door or chest that opens only to its key
    name_shown: bool = False  # to players
    key: ItemName = ""  # the item that unlocks it
    lock: Lock = "plain"
    tried: bool = False  # players have found it to be locked
    goods: Goods = {}  # in a chest or a heap
    coins: Annotated[int, Meta(ge=0, le=MAX_GOODS)] = 0

    @property
    def public_name(self) -> str:
        return self.name if self.name_shown else ""

    @property
    def segments(self) -> list[Segment]:
        return list(pairwise(self.points))

    @property
    def height(self) -> float:
        """The height in inches of raised ground, or of a barrier's top. A barrier with 0 has no top."""
        return float(self.values.get("height") or 0)

    @property
    def area(self) -> Area:
        """The ground that an area or a box covers."""
        return shapely.box(*box_of(self.points)) if self.shape == "box" else area_within(self.points)


class Board(Struct, frozen=True, dict=True):
    """An encounter's board: its size in inches, and its drawings. What is derived from them is kept with it."""

    laid: bool = False  # one that is put away keeps what was drawn on it
    width: float = 30.0
    height: float = 18.0
    features: tuple[Feature, ...] = ()  # later ones lie on top
    map_withheld: bool = False  # its map came during play, and the referee has yet to show it
    sight: bool = False  # a side knows only what its figures have seen
    dark: bool = False  # but for its lights and its areas of daylight; it counts only with `sight`

    @cached_property
    def digest(self) -> bytes:
        """Equal for equal boards."""
        return blake2b(msgspec.msgpack.encode(self), digest_size=16).digest()

    @property
    def weight(self) -> int:
        """What it counts for in a cache: its drawings, and a hundred more for all that even a bare board has."""
        return 100 + len(self.features)

    @cached_property
    def lines(self) -> tuple[Feature, ...]:
        """The walls, doors and other lines, which may be thousands."""
        return tuple([each for each in self.features if each.shape == "line"])

    @cached_property
    def areas(self) -> tuple[Feature, ...]:
        """The areas and boxes, from the bottom up."""
        return tuple([each for each in self.features if each.shape in ("area", "box")])

    @cached_property
    def things(self) -> tuple[Feature, ...]:
        """The traps, chests and heaps, and the doors that have been found to be locked."""
        return tuple([each for each in self.features if each.tried or each.kind in (TRAP, CHEST, GOODS)])

    @cached_property
    def hidden_things(self) -> tuple[Feature, ...]:
        """What a search could find."""
        return tuple([each for each in self.features if each.hidden and each.shape in ("line", "spot")])

    @cached_property
    def _by_id(self) -> dict[str, Feature]:
        return {each.id: each for each in self.features}

    @cached_property
    def _by_kind(self) -> dict[str, list[Feature]]:
        found: dict[str, list[Feature]] = {}
        for each in self.features:
            found.setdefault(each.kind, []).append(each)
        return found

    def of_kind(self, kind: str) -> Sequence[Feature]:
        """Return the features of one kind, from the bottom up."""
        return self._by_kind.get(kind, ())

    @cached_property
    def surface(self) -> Area:
        """The whole board as a shape."""
        return shapely.box(0, 0, self.width, self.height)

    def painted(self, kind: str, opposite: str, start: Area = NOWHERE) -> Area:
        """Return where the uppermost of two opposite kinds of area is `kind`. Under them all, it covers `start`."""
        covered = start
        for each in self.areas:
            if each.kind == kind:
                covered = covered.union(each.area)
            elif each.kind == opposite:
                covered = covered.difference(each.area)
        return covered

    @cached_property
    def darkness(self) -> Area:
        """Where there is no light but what lamps and fires give. A board without sight has none."""
        if not self.sight:
            return NOWHERE
        return self.painted(DARKNESS, DAYLIGHT, self.surface.buffer(1, join_style="mitre") if self.dark else NOWHERE)

    @cached_property
    def has_darkness(self) -> bool:
        return not self.darkness.is_empty

    @cached_property
    def daylight(self) -> Area:
        """The rest of the board."""
        return self.surface.difference(self.darkness)

    @cached_property
    def woods(self) -> Area:
        return union_of([each.area for each in self.of_kind(WOODS)]) if self.of_kind(WOODS) else NOWHERE

    @cached_property
    def unrevealed(self) -> Area:
        """What is painted unrevealed. Paint that meets the board's edge covers the edge as well."""
        paint = self.painted(UNREVEALED_AREA, REVEALED_AREA)
        if paint.is_empty:
            return NOWHERE
        return paint.union(paint.buffer(PAST_THE_EDGE, join_style="mitre").difference(self.surface))

    @cached_property
    def revealed(self) -> Area:
        """What is painted revealed."""
        return self.painted(REVEALED_AREA, UNREVEALED_AREA)

    def is_unrevealed(self, point: Point) -> bool:
        """Return whether a point is under unrevealed paint. One on the paint's outer edge is not."""
        return self.unrevealed is not NOWHERE and holds(self.unrevealed, point)

    def known(self, line: Feature) -> list[Segment]:
        """Return the parts of a line that are neither hidden nor under unrevealed paint. A spot has no length."""
        if line.shape == "spot":
            return [] if line.hidden or self.is_unrevealed(line.points[0]) else [(line.points[0], line.points[0])]
        if line.hidden or self.unrevealed is NOWHERE:
            return [] if line.hidden else line.segments
        pieces = segments_outside(line.segments, self._deep_paint)
        return [each for each in pieces if dist(*each) >= STUB or each in line.segments]

    @cached_property
    def _deep_paint(self) -> Area:
        """The unrevealed paint, less the rim of it that faces open ground."""
        return self.unrevealed.difference(self.surface.difference(self.unrevealed).buffer(OVERLAP, join_style="mitre"))

    def gap_to(self, line: Feature, point: Point) -> float | None:
        """Return the distance from a point to the nearest part of a line that players can see, if they see any."""
        return min((dist(nearest(each, point), point) for each in self.known(line)), default=None)

    def with_feature(self, feature: Feature) -> "Board":
        """Return a copy with this feature in place of the one that has its id."""
        return replace(self, features=tuple(feature if each.id == feature.id else each for each in self.features))

    def find(self, feature_id: str) -> Feature | None:
        return self._by_id.get(feature_id)

    def clamp(self, point: Point) -> Point:
        """Return the nearest point that is on the board."""
        return min(max(point[0], 0.0), self.width), min(max(point[1], 0.0), self.height)
