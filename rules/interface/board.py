"""What a rule set says about the board. If it says nothing, figures move as far as they like."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import dist
from typing import Any, ClassVar, Literal

import shapely
from msgspec import Struct

from rules.board.barriers import Barriers, Purpose, barriers_of
from rules.board.geometry import (
    Point,
    Polygon,
    Segment,
    along,
    rounded,
)
from rules.board.haze import Haze, Smoke, haze_of
from rules.board.identity import cached_by_identity, cached_on_first
from rules.board.layout import MAN_CLEARANCE
from rules.board.paths import Path, path_length
from rules.board.reach import Budget
from rules.board.routes import Circle
from rules.board.screen import Screen
from rules.board.shapes import NOWHERE, Area, interior
from rules.board.state import LIGHT, RAISED_GROUND, Board, Feature
from rules.engine.actions import Action
from rules.engine.display import Sign
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.doors import WorkDoor
from rules.interface.feature_kinds import PLAIN_CHEST, PORTCULLIS, SHARED_KINDS, FeatureKind, door_kind, wall_kind
from rules.interface.leaving import Leave
from rules.interface.step import Step

ARMS_LENGTH = 0.3  # between bases that still count as touching
MAN_RADIUS = 0.5

SightNumber = Literal["dark", "woods", "higher"]


class Way(Struct, frozen=True):
    """One way of making a move that has been measured."""

    key: str
    label: str
    measure: str  # the distance against what is allowed
    command: Step
    why_not: str = ""


class Cloud(Struct, frozen=True):
    """Something that the rules have put on the board for a while."""

    label: str
    outline: Polygon
    sign: Sign


class Light(Struct, frozen=True):
    """A light on the board. It lights a circle, as far as walls allow."""

    at: Point
    across: float  # the circle's diameter, in inches
    colour: str = "flame"  # a key of `LIGHT_COLOURS`
    bearer: str = ""  # the figure that carries it


class BoardRules:
    """How a game uses the board. A rule set subclasses it and overrides what differs."""

    gaits: ClassVar[dict[str, str]] = {}  # ways of moving that can be chosen before a drag
    step: ClassVar[type[Step]] = Step  # the command that a move on the board is logged with
    work_door: ClassVar[type[WorkDoor]] = WorkDoor
    leave: ClassVar[type[Leave]] = Leave
    jumps: ClassVar[tuple[str, ...]] = ()  # the kinds of line that are crossed with a throw
    wall: ClassVar[str] = "wall"  # the kind of a plain wall, as a map file or the room tool draws it
    door: ClassVar[str] = "door"  # and of a plain door

    def kinds(self, rules: Any) -> Sequence[FeatureKind]:
        """Return the kinds of feature that the referee can draw."""
        return (
            FeatureKind("paved", "Paving", "area", "paved", "Ground"),
            FeatureKind("bad", "Rough ground", "area", "rough", "Ground"),
            FeatureKind("slope", "Slope", "area", "slope", "Ground"),
            FeatureKind("ford", "Shallow water", "area", "shallows", "Ground"),
            FeatureKind("deep", "Deep water", "area", "deep", "Ground"),
            FeatureKind("marsh", "Marsh", "area", "marsh", "Ground"),
            wall_kind("wall", "Wall"),
            door_kind("door", "Door"),
            PORTCULLIS,
            door_kind("secret_door", "Secret door", secret=True),
            FeatureKind("trap", "Trap", "spot", "trap", "Secrets", secret=True),
            PLAIN_CHEST,
            *SHARED_KINDS,
        )

    def kinds_by_key(self, rules: Any) -> Mapping[str, FeatureKind]:
        return _kinds_by_key(self, rules)

    def radius(self, figure: AnyFigure) -> float:
        """Return the radius of a figure's base, in inches."""
        return MAN_RADIUS

    def ways(self, scene: AnyScene, figure: AnyFigure, to: Point, gait: str, via: Path = ()) -> Sequence[Way]:
        """Return the ways of moving a figure to a point, by way of others.

        The first is the one asked for, and the others are offered if that will not do.
        """
        step = Step(actor=figure.id, to=to, via=via)
        path = step.path(scene)
        return [Way("move", "Move", f"{round(path_length(path), 1):g}″", step, self.obstruction(scene, path))]

    def budgets(self, scene: AnyScene, figure: AnyFigure, gait: str) -> Sequence[Budget]:
        """Return what is left of a figure's allowance for each of `ways`. With none, its reach is not outlined."""
        return ()

    def clearance(self, scene: AnyScene, figure: AnyFigure) -> float:
        """Return how far a figure's route keeps from walls. A man passes any door, and a larger base must fit."""
        radius = self.radius(figure)
        return radius - 0.01 if radius > MAN_RADIUS else MAN_CLEARANCE

    def grounds(self, board: Board) -> Mapping[str, Area]:
        """Return by kind the ground that bears on a move."""
        return {}

    def ground_costs(self, scene: AnyScene, figure: AnyFigure) -> Mapping[str, float]:
        """Return the kinds of ground that slow a figure, with what an inch of each costs beyond an inch."""
        return {}

    def jump_toll(self, scene: AnyScene, figure: AnyFigure) -> float:
        """Return how many inches a figure would sooner walk than cross one of the `jumps`."""
        return 0

    def dangers(self, scene: AnyScene) -> Sequence[tuple[Circle, Sign | None]]:
        """Return the places that a route should keep out of, each with the sign by which it is known, if any."""
        traps = scene.board.of_kind("trap") if scene.board else ()
        return [(Circle(each.points[0], 1), None) for each in traps if not (each.hidden or each.open)]

    def is_broken(self, scene: AnyScene, feature: Feature) -> bool:
        """Return whether a wall or door has been broken through."""
        return feature.id in self.broken(scene)

    def ground_under(self, board: Board, ground: Any, rules: Any, redrawn: str = "", renamed: str = "") -> Any:
        """Return the rule set's own record of the ground, brought into line with the board.

        The drawing that is `redrawn` starts afresh. One that is only `renamed` keeps whatever has been done to it.
        """
        return ground

    def clouds(self, scene: AnyScene) -> Sequence[Cloud]:
        """Return what the rules have put on the board for a while, such as smoke."""
        return ()

    def light_of(self, scene: AnyScene, figure: AnyFigure) -> float:
        """Return the diameter in inches of the light that a figure carries, or 0."""
        return 0

    def dark_sight(self, scene: AnyScene, figure: AnyFigure) -> float:
        """Return how many inches a figure sees in the dark by a gift of its own, or 0."""
        return 0

    def lights(self, scene: AnyScene) -> Sequence[Light]:
        """Return the lights that are drawn and those that figures carry. A rule set adds fires and the like."""
        if not scene.board:
            return ()
        burning = (each for each in scene.board.of_kind(LIGHT) if each.values["across"])
        lights = [Light(each.points[0], each.values["across"], each.values["colour"]) for each in burning]
        for figure in scene.figures.values():
            shows = figure.played or not figure.concealed  # a light would betray one that the referee has hidden
            if figure.at and shows and (across := self.light_of(scene, figure)):
                lights.append(Light(figure.at, across, bearer=figure.id))
        return lights

    def footprint(self, scene: AnyScene, command: Action) -> Polygon:
        """Return the ground that a command would cover."""
        return ()

    def barriers(self, board: Board, rules: Any) -> Barriers:
        """Return the segments of a board's walls and doors, whether they are open or shut."""
        return _barriers(board, self.kinds_by_key(rules))[0]

    def blocking(self, scene: AnyScene, purpose: Purpose) -> Screen:
        """Return the barriers that stop something now: those that are neither open nor broken."""
        assert scene.board
        barriers, opened = _barriers(scene.board, self.kinds_by_key(scene.rules))
        broken = self.broken(scene)
        return barriers.screen(purpose, opened | broken if broken else opened)

    def broken(self, scene: AnyScene) -> frozenset[str]:
        """Return the ids of the walls and doors that have been broken through."""
        return frozenset()

    def smoke(self, scene: AnyScene) -> Smoke:
        """Return the centre and radius of each cloud that blocks sight."""
        return ()

    def haze(self, scene: AnyScene) -> Haze:
        """Return the board's woods and smoke."""
        assert scene.board
        return haze_of(scene.board.woods, self.sight_number(scene.rules, "woods"), self.smoke(scene))

    def sight_number(self, rules: Any, row: SightNumber) -> float:
        """Return the inches that sight goes into the dark or into woods, or that make ground count as higher."""
        return 2 if row == "woods" else 1

    def is_present(self, scene: AnyScene, figure: AnyFigure) -> bool:
        """Return whether a figure is there to notice anything, as the dead are not."""
        return True

    def can_see(self, scene: AnyScene, figure: AnyFigure) -> bool:
        """Return whether a figure has the use of its eyes. If not, it notices only what touches it."""
        return not figure.asleep

    def height_at(self, scene: AnyScene, point: Point | None) -> float:
        """Return the height of the ground at a point, in inches."""
        if not (scene.board and point and scene.board.of_kind(RAISED_GROUND)):
            return 0
        return self.blocking(scene, "blows").height_at(point)

    def is_above(self, scene: AnyScene, figure: AnyFigure, other: AnyFigure) -> bool:
        """Return whether a figure's ground is enough higher than another's to count in melee."""
        if not (scene.board and figure.at and other.at):
            return False
        rise = round(self.height_at(scene, figure.at) - self.height_at(scene, other.at), 1)
        return rise > 0 and rise >= self.sight_number(scene.rules, "higher")

    def barrier_between(
        self, scene: AnyScene, path: Segment, purpose: Purpose = "movement", *, only_known: bool = False
    ) -> Feature | None:
        """Return the first barrier across a path.

        What a player is told must rest on `only_known`, or it would map an unrevealed area.
        """
        board = scene.board
        assert board
        if not board.features:
            return None
        for share, feature_id in self.blocking(scene, purpose).hits(path):
            if not (only_known and board.is_unrevealed(rounded(along(*path, share)))):
                return board.find(feature_id)
        return None

    def word_for(self, scene: AnyScene, feature: Feature) -> str:
        """Return what a sentence calls a feature, such as "door". A hidden door is called after the nearest wall."""
        kinds, key = self.kinds_by_key(scene.rules), feature.kind
        if scene.board and feature.hidden and kinds[key].in_wall:
            walls = [each for each in scene.board.lines if kinds[each.kind].is_wall]
            end = feature.points[0]
            key = min(walls, key=lambda each: min(dist(end, at) for at in each.points)).kind if walls else self.wall
        return kinds[key].label.lower()

    def walled_off(
        self, scene: AnyScene, start: Point, end: Point, purpose: Purpose = "missiles", *, only_known: bool = False
    ) -> str:
        """Return words such as "behind the wall" if a barrier lies between two points, or else ""."""
        barrier = self.barrier_between(scene, (start, end), purpose, only_known=only_known)
        return f"behind the {self.word_for(scene, barrier)}" if barrier else ""

    def obstruction(self, scene: AnyScene, path: Path) -> str:
        """Return why nobody can walk a path, or "" if no barrier is across it."""
        for leg in pairwise(path):
            if barrier := self.barrier_between(scene, leg):
                return f"The {self.word_for(scene, barrier)} is in the way."
        return ""

    def stands_at(self, board: Board, figure: AnyFigure, line: Feature) -> bool:
        """Return whether a figure is within arm's length of a wall or door."""
        gap = board.gap_to(line, figure.at) if figure.at else None
        return gap is not None and round(gap - self.radius(figure), 1) <= ARMS_LENGTH


WorkDoor.terrain = BoardRules()


@cached_by_identity(256)
def _kinds_by_key(board_rules: BoardRules, rules: Any) -> Mapping[str, FeatureKind]:
    return {kind.key: kind for kind in board_rules.kinds(rules)}


@cached_on_first(4)  # a rule set has several `BoardRules`, which take turns to ask, each with its own kinds
def _barriers(board: Board, kinds: Mapping[str, FeatureKind]) -> tuple[Barriers, frozenset[str]]:
    """Return a board's barriers, and the ids of those that stand open."""
    return barriers_of(board, kinds), frozenset([each.id for each in board.lines if each.open])


def enters_unrevealed_area(board: Board, path: Path) -> bool:
    """Return whether any part of a path lies in an unrevealed area."""
    if len(path) == 1:
        return board.is_unrevealed(path[0])
    return board.unrevealed is not NOWHERE and bool(shapely.LineString(path).intersects(interior(board.unrevealed)))
