"""What can be drawn on a Morval board, and what it is to the rules."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from math import dist, floor

from msgspec.structs import replace

from rules.board.geometry import HAIR, Point, along, contains, stretches
from rules.board.haze import Smoke
from rules.board.identity import cached_on_first
from rules.board.paths import Path
from rules.board.shapes import NOWHERE, Area, polygons_of
from rules.board.state import CHEST, SIGHT_AREAS, Board, Feature
from rules.engine.fields import Number, Pick, Toggle, options
from rules.interface.board import BoardRules, SightNumber
from rules.interface.feature_kinds import PLAIN_CHEST, PORTCULLIS, SHARED_KINDS, FeatureKind, door_kind, wall_kind
from rules.interface.lights import diameter_of
from rules.morval.factors import row_options
from rules.morval.rulebook import Rulebook
from rules.morval.state.perils import BOLTED, MATERIALS, MAX_BREACH_STRENGTH, usual_material
from rules.morval.state.status import Ground
from rules.morval.terms import Figure, Scene

DOORS = ("door", "strong_door", "gate", "portcullis", "secret_door")
WALLS = ("inner_wall", "outer_wall")
GROUNDS = (
    FeatureKind("paved", "Paved", "area", "paved", "Ground"),
    FeatureKind("bad", "Bad going", "area", "rough", "Ground"),
    FeatureKind("slope", "Steep slope", "area", "slope", "Ground"),
    FeatureKind("ford", "Ford", "area", "shallows", "Ground"),
    FeatureKind("deep", "Deep ford", "area", "deep", "Ground"),
    FeatureKind("marsh", "Marsh", "area", "marsh", "Ground"),
)
JUMPS = tuple(
    FeatureKind(key, label, "line", look, "In the way", (Number("inches", size, 1.0, low=0.1, high=20, decimals=1),))
    for key, label, look, size in (
        ("high", "High obstacle", "hedge", "Height in inches"),
        ("wide", "Wide obstacle", "ditch", "Width in inches"),
    )
)
SHINING_SPELL = "magic_illumination"
SMALL, LARGE = 2, 7  # cubits
LARGEST_RADIUS = 0.8  # inches

Patches = tuple[tuple[str, tuple[Point, ...]], ...]  # the kind and outline of each area of ground, from the bottom up


class Terrain(BoardRules):
    """The kinds of thing that can be drawn, the size of a figure's base, and what blocks sight."""

    wall = "inner_wall"
    jumps = tuple(each.key for each in JUMPS)

    def kinds(self, rules: Rulebook) -> Sequence[FeatureKind]:
        hiding = Pick("concealment", "The trap is", "normal", options=row_options(rules, "concealment"))
        trap = FeatureKind("trap", "Trap", "spot", "trap", "Secrets", (hiding,), secret=True)
        chest = replace(PLAIN_CHEST, questions=_barrier_kind(rules, "door").questions[:3])  # all but a height
        return (*GROUNDS, *(_barrier_kind(rules, key) for key in WALLS + DOORS), *JUMPS, trap, chest, *SHARED_KINDS)

    def radius(self, figure: Figure) -> float:
        if figure.card.size <= SMALL:
            return 0.4
        return LARGEST_RADIUS if figure.card.size >= LARGE else 0.5

    def light_of(self, scene: Scene, figure: Figure) -> float:
        """Return the diameter of the light in the figure's hand, or of an item that its spell has made to shine."""
        across = diameter_of(figure.status.holding, figure, scene.rules)
        for area in scene.ground.areas:
            if area.casting and (area.casting.spell, area.casting.caster) == (SHINING_SPELL, figure.id):
                across = max(across, scene.rules.number("lights", SHINING_SPELL))
        return across

    def dark_sight(self, scene: Scene, figure: Figure) -> float:
        return figure.card.dark_sight

    def broken(self, scene: Scene) -> frozenset[str]:
        obstacles = scene.ground.obstacles
        return frozenset([each.id for each in obstacles if each.breached] if obstacles else ())

    def smoke(self, scene: Scene) -> Smoke:
        return tuple((each.at, each.across / 2) for each in scene.ground.areas if each.obscures and each.at)

    def sight_number(self, rules: Rulebook, row: SightNumber) -> float:
        return rules.number("sight", row)

    def ground_under(
        self, board: Board, ground: Ground, rules: Rulebook, redrawn: str = "", renamed: str = ""
    ) -> Ground:
        """Forget what play did to a door or wall that has been rubbed out or redrawn, and follow one's new name."""
        kept = []
        for obstacle in ground.obstacles:
            if not obstacle.drawn:
                kept.append(obstacle)
            elif obstacle.id != redrawn and (feature := board.find(obstacle.id)):
                kept.append(
                    replace(obstacle, name=obstacle_name(feature, rules)) if obstacle.id == renamed else obstacle
                )
        return replace(ground, obstacles=tuple(kept))


TERRAIN = Terrain()


def obstacle_name(feature: Feature, rules: Rulebook) -> str:
    """Return what players call a drawn door, wall or chest."""
    if feature.kind == CHEST:
        return feature.public_name or PLAIN_CHEST.label
    return feature.public_name or rules.modifier("obstacles", feature.kind).label.capitalize()


def _barrier_kind(rules: Rulebook, key: str) -> FeatureKind:
    """Return the kind of drawing for one row of the table of doors and walls."""
    row = rules.modifier("obstacles", key)
    strength = Number("strength", "Breach strength", max(row.value, 1), low=1, high=MAX_BREACH_STRENGTH)
    material = Pick("material", "Made of", usual_material(key), options=options(MATERIALS))
    bolt = Toggle("bolted", "Has a bolt that can be sawn", key in BOLTED)
    label = row.label.capitalize()
    if key in WALLS:
        return wall_kind(key, label, strength, material, look="wall thick" if key == "outer_wall" else "wall")
    if key == "secret_door":
        return door_kind(key, label, strength, material, bolt, secret=True)
    if key == "portcullis":
        return replace(PORTCULLIS, questions=(strength, material, bolt))
    return replace(door_kind(key, label, strength, material, bolt), locked=key != "door")


def ground_at(board: Board, point: Point) -> str:
    """Return the kind of ground at a point.

    The uppermost counts, so that a bridge can be drawn over a river. A slope lies under any of them.
    """
    return _ground_at(_patches(board), point)


def _ground_at(patches: Patches, point: Point) -> str:
    return next((kind for kind, outline in reversed(patches) if kind != "slope" and contains(outline, point)), "good")


def _patches(board: Board) -> Patches:
    areas = board.areas
    return tuple([(each.kind, each.points) for each in areas if each.kind not in SIGHT_AREAS]) if areas else ()


@cached_on_first()
def grounds_of(board: Board) -> Mapping[str, Area]:
    """Return where each kind of ground counts, as `ground_at` finds it, and where the slopes are."""
    found: dict[str, Area] = {}
    for each in board.areas:
        if each.kind in SIGHT_AREAS:
            continue
        if each.kind != "slope":
            found = {
                kind: area if kind == "slope" else polygons_of(area.difference(each.area))
                for kind, area in found.items()
            }
        found[each.kind] = polygons_of(found.get(each.kind, NOWHERE).union(each.area))
    return found


def ground_covered(board: Board, path: Path) -> Mapping[str, int]:
    """Measure a path in hundredths of an inch by kind of ground. Those on a slope count under "slope" too."""
    return _ground_covered(_patches(board), path)


@lru_cache(4096)
def _ground_covered(patches: Patches, path: Path) -> Mapping[str, int]:
    covered: Counter[str] = Counter()
    outlines = [outline for _, outline in patches]
    for leg in pairwise(path):
        for stretch in stretches(leg, outlines) if patches else [leg]:
            middle, length = along(*stretch, 0.5), floor(dist(*stretch) * 100 + HAIR)
            covered[_ground_at(patches, middle)] += length
            if any(kind == "slope" and contains(outline, middle) for kind, outline in patches):
                covered["slope"] += length
    return +covered
