"""What can be drawn on a Morval board, and what it is to the rules."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import dist, floor

from msgspec.structs import replace

from rules.board.geometry import HAIR, Point, along, contains, stretches
from rules.board.haze import Smoke
from rules.board.identity import cached_by_identity
from rules.board.paths import Path
from rules.board.shapes import NOWHERE, Area, polygons_of
from rules.board.state import SIGHT_AREAS, Board, Feature
from rules.engine.fields import Number, Pick, Toggle, options
from rules.interface.board import BoardRules, SightNumber
from rules.interface.feature_kinds import PORTCULLIS, SHARED_KINDS, FeatureKind, door_kind, wall_kind
from rules.interface.lights import diameter_of
from rules.morval.factors import row_options
from rules.morval.rulebook import Rulebook
from rules.morval.state.perils import BOLTED, MATERIALS, MAX_BREACH_STRENGTH, Obstacle, usual_material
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


class Terrain(BoardRules):
    """The kinds of thing that can be drawn, the size of a figure's base, and what blocks sight."""

    wall = "inner_wall"
    jumps = tuple(each.key for each in JUMPS)

    def kinds(self, rules: Rulebook) -> Sequence[FeatureKind]:
        hiding = Pick("concealment", "The trap is", "normal", options=row_options(rules, "concealment"))
        trap = FeatureKind("trap", "Trap", "spot", "trap", "Secrets", (hiding,), secret=True)
        return (*GROUNDS, *(_barrier_kind(rules, key) for key in WALLS + DOORS), *JUMPS, trap, *SHARED_KINDS)

    def radius(self, figure: Figure) -> float:
        if figure.card.size <= SMALL:
            return 0.4
        return 0.8 if figure.card.size >= LARGE else 0.5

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
        return frozenset([each.id for each in scene.ground.obstacles if each.breached])

    def smoke(self, scene: Scene) -> Smoke:
        return tuple((each.at, each.across / 2) for each in scene.ground.areas if each.obscures and each.at)

    def sight_number(self, rules: Rulebook, row: SightNumber) -> float:
        return rules.number("sight", row)

    def ground_under(
        self, board: Board, ground: Ground, rules: Rulebook, redrawn: str = "", renamed: str = ""
    ) -> Ground:
        """Return the ground with its obstacles brought into line with the board.

        Everyone can read the list of obstacles, so a door or wall is in it only once players have seen it.
        """
        had = {each.id: each for each in ground.obstacles}
        kept = [each for each in had.values() if not each.drawn]
        names = {each.name for each in had.values() if each.id not in (redrawn, renamed)}
        if not board.laid:
            return replace(ground, obstacles=tuple(kept))
        for feature in board.features:
            if feature.kind not in DOORS + WALLS:
                continue
            strength, bolted = feature.values["strength"], feature.values.get("bolted", False)
            was = None if feature.id == redrawn else had.get(feature.id)
            if was and (board.known(feature) or was.breached or was.sawn or was.strength != strength):
                kept.append(replace(was, name=_take_name(feature, rules, names)) if feature.id == renamed else was)
            elif board.known(feature):
                name = _take_name(feature, rules, names)
                kept.append(Obstacle(feature.id, name, strength, bolted=bolted, drawn=True))
        return replace(ground, obstacles=tuple(kept))


TERRAIN = Terrain()


def _take_name(feature: Feature, rules: Rulebook, taken: set[str]) -> str:
    """Name a drawn obstacle as players may know it, with a number if need be, and add the name to those taken."""
    base = feature.public_name or rules.modifier("obstacles", feature.kind).label.capitalize()
    name = unused_name(base, taken)
    taken.add(name)
    return name


def unused_name(base: str, taken: set[str]) -> str:
    """Return the first of "Door", "Door 2", "Door 3" and so on that is not taken."""
    name, number = base, 1
    while name in taken:
        number += 1
        name = f"{base} {number}"
    return name


def without_private_names(scene: Scene) -> Scene:
    """Rename the obstacles that bear a drawing's name which is not shown, as those drawn with 0.2.0 do."""
    features = scene.board.features if scene.board else ()
    private = {other.id: other for other in features if other.name and not other.name_shown}
    if not private:
        return scene
    taken, obstacles = {each.name for each in scene.ground.obstacles}, []
    for obstacle in scene.ground.obstacles:
        feature = private.get(obstacle.id)
        if feature and feature.name in (obstacle.name, obstacle.name.rpartition(" ")[0]):
            taken.discard(obstacle.name)
            obstacles.append(replace(obstacle, name=_take_name(feature, scene.rules, taken)))
        else:
            obstacles.append(obstacle)
    return replace(scene, ground=replace(scene.ground, obstacles=tuple(obstacles)))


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
    areas = (each for each in reversed(board.areas) if each.kind != "slope" and each.kind not in SIGHT_AREAS)
    return next((each.kind for each in areas if contains(each.points, point)), "good")


@cached_by_identity(16)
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


def ground_covered(board: Board, path: Path) -> Counter[str]:
    """Measure a path in hundredths of an inch by kind of ground. Those on a slope count under "slope" too."""
    areas = [each for each in board.areas if each.kind not in SIGHT_AREAS]
    covered: Counter[str] = Counter()
    outlines = [each.points for each in areas]
    for stretch in (piece for leg in pairwise(path) for piece in stretches(leg, outlines)):
        middle, length = along(*stretch, 0.5), floor(dist(*stretch) * 100 + HAIR)
        covered[ground_at(board, middle)] += length
        if any(each.kind == "slope" and contains(each.points, middle) for each in areas):
            covered["slope"] += length
    return +covered
