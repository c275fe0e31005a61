"""The drawings and clouds on the board, as one viewer knows them.

Drawings go to the page as JSON, which its scripts paint. Those that have a name or can be pressed also get a grip.
"""

from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

from msgspec import Struct

from campaigns.log.reading import reader_of
from campaigns.models import Member
from campaigns.web.fragments import digest
from encounters.board.drawing import Rings, json_element, path_of, rings_of, svg_point
from encounters.state.table import Table
from rules.board.geometry import Point, along, box_of, corners
from rules.board.identity import cached_by_identity
from rules.board.shapes import Area
from rules.board.state import CHEST, LIGHT, LIGHT_COLOURS, TRAP, Board, Feature
from rules.engine.secrecy import label_for
from rules.interface.feature_kinds import FeatureKind
from rules.recent import RecentCache

WALL_REGIONS = 16  # a change to one wall sends only the walls that share its region
BLOCK_INCHES = 12  # walls that begin in one square of this size share a region
LAYERS = {"area": 0, "box": 0, "line": 1, "spot": 2}  # from the bottom up

_sceneries = RecentCache(4_000_000, weigh=lambda scenery: scenery.weight)


class Drawing(Struct, frozen=True, omit_defaults=True):
    """A feature as the page's scripts get it."""

    look: str
    shape: str
    points: tuple[Point, ...]
    id: str = ""  # only for the referee, as the label is
    label: str = ""
    states: tuple[str, ...] = ()
    in_wall: bool = False
    rings: Rings | None = None  # of an area of which only a part is known

    @property
    def is_wall(self) -> bool:
        return self.shape == "line" and not self.in_wall


class Grip(Struct, frozen=True):
    """An invisible element over a drawing, which gives it a name and can be pressed."""

    id: str  # for players, only of what a figure can work
    label: str
    classes: str
    path: str
    at: str
    marks: tuple[str, ...]  # the signs that are shown on it, such as a lock
    colour: str  # of a light that is burning
    points: str  # for the referee to reshape it by
    works: str  # what a figure could do to it: "open" or "shut" a door, or "use" a chest, a heap or a trap

    @property
    def digest(self) -> str:
        return digest(self)[:6].hex()


class Scenery(NamedTuple):
    regions: dict[str, str]
    grips: list[Grip]

    @property
    def weight(self) -> int:
        """About how many bytes it holds."""
        return 2000 + sum(map(len, self.regions.values())) + 700 * len(self.grips)


class Cloud(Struct, frozen=True):
    label: str
    outline: tuple[Point, ...]

    @property
    def path(self) -> str:
        return path_of([self.outline], closed=True)


NO_SCENERY = Scenery(dict.fromkeys(["ground", *(f"walls-{each}" for each in range(WALL_REGIONS))], ""), [])


def scenery_for(viewer: Member, table: Table) -> Scenery:
    """Return the drawings that the viewer knows of. They are written out again only when one of them changes."""
    kinds = table.ruleset.board.kinds_by_key(table.campaign.rules)
    if known := table.shown_sight.knowledge_of(reader_of(viewer)):
        return _sceneries(
            (known.key, _token_of(kinds)),
            lambda: write_scenery(known.board, kinds, known.broken, known.areas, is_referee=False),
        )
    board, broken = table.shown_sight.board, table.shown_sight.lookout.broken
    key = board.digest, _token_of(kinds), broken
    return _sceneries(key, lambda: write_scenery(board, kinds, broken, {}, is_referee=True))


def drawings_for(viewer: Member, table: Table) -> Iterator[tuple[Drawing, Grip | None]]:
    """Yield what `scenery_for` writes: each drawing that the viewer knows of, with its grip if it has one."""
    kinds, sight = table.ruleset.board.kinds_by_key(table.campaign.rules), table.shown_sight
    if known := sight.knowledge_of(reader_of(viewer)):
        return _drawings(known.board, kinds, known.broken, known.areas, is_referee=False)
    return _drawings(sight.board, kinds, sight.lookout.broken, {}, is_referee=True)


@cached_by_identity(64)
def _token_of(value: object) -> object:
    """Return something hashable that stands for this very object."""
    return object()


def write_scenery(
    board: Board, kinds: Mapping[str, FeatureKind], broken: Set[str], parts: Mapping[str, Area], *, is_referee: bool
) -> Scenery:
    """Write a board's features. `parts` has the known part of each area, which may have holes."""
    walls: list[list[Drawing]] = [[] for _ in range(WALL_REGIONS)]
    others, grips = [], []
    for drawing, grip in _drawings(board, kinds, broken, parts, is_referee=is_referee):
        if drawing.is_wall:
            x, y = drawing.points[0]
            walls[int(x // BLOCK_INCHES + 5 * (y // BLOCK_INCHES)) % WALL_REGIONS].append(drawing)
        else:
            others.append(drawing)
        if grip:
            grips.append(grip)
    ground = {
        "width": board.width,
        "height": board.height,
        "sight": board.sight,
        "dark": board.sight and board.dark,
        "referee": is_referee,
    }
    regions = {f"walls-{index}": json_element({"drawings": each}) if each else "" for index, each in enumerate(walls)}
    return Scenery({"ground": json_element(ground | {"drawings": others}), **regions}, grips)


def _drawings(
    board: Board, kinds: Mapping[str, FeatureKind], broken: Set[str], parts: Mapping[str, Area], *, is_referee: bool
) -> Iterator[tuple[Drawing, Grip | None]]:
    """Yield a board's drawings from the bottom up, each with its grip if it needs one."""
    written = set()
    for feature in sorted(board.features, key=lambda each: LAYERS[each.shape]):
        kind, rings = kinds[feature.kind], None
        if feature.id in parts:
            if feature.id in written:  # its first piece stood for them all
                continue
            written.add(feature.id)
            rings = rings_of(parts[feature.id])
        states = _states(feature, kind, is_broken=feature.id in broken, is_referee=is_referee)
        own = (feature.id, feature.name or kind.label) if is_referee else ("", "")
        drawing = Drawing(kind.look, feature.shape, feature.points, *own, states, kind.in_wall, rings)
        has_grip = feature.name or states or not drawing.is_wall
        yield drawing, _grip(feature, kind, drawing, is_referee=is_referee) if has_grip else None


def _states(feature: Feature, kind: FeatureKind, *, is_broken: bool, is_referee: bool) -> tuple[str, ...]:
    """Return the words for how a feature stands. Players learn of a lock only by trying it."""
    states = []
    if feature.open:
        states.append("harmless" if kind.key == TRAP else "open")
    if is_broken:
        states.append("breached")
    if is_referee and (kind.opens or kind.key == CHEST) and feature.locked and not states:
        states.append("locked")
    if feature.hidden:
        states.append("hidden")
    return tuple(states)


def _grip(feature: Feature, kind: FeatureKind, drawing: Drawing, *, is_referee: bool) -> Grip:
    points = corners(box_of(feature.points)) if feature.shape == "box" else feature.points
    marks, at, works = [], points[0], ""
    if feature.shape == "spot":
        marks, points = [kind.look], (at, at)
        if kind.key == CHEST:
            marks = (
                ["open-chest"] if feature.open else ["chest", *(each for each in drawing.states if each == "locked")]
            )
        if kind.holds or (kind.key == TRAP and not feature.open):
            works = "use"
    elif kind.opens:
        at = along(points[0], points[1], 0.5)
        marks = [mark for state, mark in (("hidden", "secret"), ("locked", "locked")) if state in drawing.states]
        if "breached" not in drawing.states:
            works = "shut" if feature.open else "open"
    label = [feature.name or kind.label, *drawing.states]
    if feature.height:
        label.append(f"{feature.height:g}″ high")
    return Grip(
        id=feature.id if is_referee or works else "",
        label=", ".join(label),
        classes=" ".join([feature.shape, kind.look, *drawing.states]),
        path=path_of(drawing.rings or [points], closed=feature.shape in ("area", "box")),
        at=svg_point(at),
        marks=tuple(marks),
        colour=LIGHT_COLOURS[feature.values["colour"]] if feature.kind == LIGHT and feature.values["across"] else "",
        points=",".join(map(svg_point, feature.points)) if is_referee else "",
        works=works,
    )


def clouds_for(viewer: Member, table: Table) -> Iterator[Cloud]:
    for cloud in table.ruleset.board.clouds(table.scene):
        if label := label_for(reader_of(viewer), table.shown_cast, table.shown_sight, cloud.label, cloud.sign):
            yield Cloud(label, tuple(cloud.outline))
