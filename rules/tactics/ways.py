"""One figure's ways across the board as its side knows it. On open ground they are plain arithmetic."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import pairwise
from math import atan2, cos, dist, inf, sin, tau
from typing import TYPE_CHECKING

from msgspec.structs import replace

from rules.board.geometry import Point, nearest, rounded
from rules.board.paths import Path, inches_until_within, path_length, split, tidied, walks_along
from rules.board.routes import Circle, Going, short_of
from rules.board.shapes import NOWHERE
from rules.board.state import Feature
from rules.engine.scene import AnyFigure
from rules.interface.approach import until_barrier
from rules.interface.crowd import BRUSH
from rules.interface.walker import DOOR_TOLL, Walker
from rules.tactics import terrain

if TYPE_CHECKING:
    from rules.tactics.view import Base, View

BREACH_TOLL = 30.0  # inches that a figure would sooner walk than break a door down
# The turns from the near side of a base at which a place beside it is tried, nearest first.
TURNS = (0, *(side * tau * each / 12 for each in range(1, 6) for side in (1, -1)), tau / 2)
SIDESTEPS = 3  # how many figures in a row a route is bent round
SIDESTEP = 1.45  # how wide it goes, as a multiple of the least
LOOK_EVERY = 1.0  # inches between the places from which a shot is tried
MAX_CONTACTS = 20_000
# Ways into contact, each under all that it depends on. In a passage, fight after fight asks for the same few.
_contacts: dict[Hashable, Path] = {}


class Ways:
    """Finds one figure's paths. Get it from `View.ways`. Each path begins where the figure stands."""

    def __init__(self, view: "View", figure: AnyFigure) -> None:
        assert figure.at
        self.view, self.figure, self.start, self.rules = view, figure, figure.at, view.fighting.board
        self.board, self.radius = view.board_for(figure), self.rules.radius(figure)
        self._company = figure.id, *self.rules.step.companions(view.scene, figure)
        self.is_open = not self.board.features and not self._dangers_about

    # The ground

    @property
    def _dangers_about(self) -> tuple[Circle, ...]:
        if self.view.known:
            return tuple(self.view.known.dangers)
        scene = self.view.scene
        scene = scene if scene.board is self.board else replace(scene, board=self.board)
        return tuple([circle for circle, _ in self.rules.dangers(scene)])

    @cached_property
    def walker(self) -> Walker:
        """The figure alone on the board, with whatever moves with it."""
        scene, known = self.view.scene, self.view.known
        return Walker(
            self.rules,
            replace(scene, board=self.board, figures={each: scene[each] for each in self._company}),
            self.figure,
            explored=known.explored if known else None,
            off_limits=known.off_limits if known else NOWHERE,
            dangers=self._dangers_about,
        )

    @cached_property
    def going(self) -> Going:
        """How the figure goes, with a toll for each shut door by how it would get through."""
        fighting, going = self.view.fighting, self.walker.going()
        tolls = dict(going.tolls)
        has_hands = not fighting.gate.forbidden(self.figure, self.view.rules, "hands")
        for door in self.walker.shut_doors:
            if has_hands and not self.is_locked(door):
                tolls[door.id] = DOOR_TOLL
            elif fighting.breach(self.view.scene, self.figure, door):
                tolls[door.id] = BREACH_TOLL
        return replace(going, tolls=tuple(tolls.items()))

    def is_locked(self, door: Feature) -> bool:
        """Return whether the figure believes a door to be locked. A stranger must try it, or see a friend do so."""
        if self.view.is_at_home(self.figure):
            return door.locked
        return door.id in self._tried and (door.locked or self.view.known is not None)

    @cached_property
    def _tried(self) -> set[str]:
        return {door for each in self.view.friends() for door in each.mind.locked_doors}

    def is_clear(self, start: Point, end: Point) -> bool:
        """Return whether the figure could go straight between two places, and stand there if nobody else did."""
        if self.board.clamp(end) != end:
            return False
        if self.is_open:
            return True
        walker = self.walker
        for danger in short_of(walker.dangers, self.start):
            if dist(danger.centre, end) < danger.radius or danger.is_entered_by((start, end)):
                return False
        return terrain.keeps_clear(walker.layout, start, end, self.going.clearance) and not self.is_walled(start, end)

    def is_walled(self, start: Point, end: Point) -> bool:
        """Return whether a wall or shut door lies between two places."""
        return not self.is_open and start != end and bool(self.walker.screen.hits((start, end)))

    def to(self, goal: Point) -> Path | None:
        """Return the whole way to a place, through any doors that the figure can pass and as if nobody were about."""
        return self.between(self.start, goal)

    def between(self, start: Point, goal: Point) -> Path | None:
        """Return the way that `to` would give if the figure stood elsewhere."""
        goal = self.board.clamp(goal)
        if self.is_open or goal == start:
            return tidied((start, goal))
        return terrain.route(self.walker.layout, start, goal, self.going, tuple(self.walker.dangers))

    def until_door(self, path: Path) -> tuple[Path, Feature | None]:
        """Return a path as far as the first shut door across it, and that door."""
        if self.is_open:
            return path, None
        path, door_id = until_barrier(self.rules, self.walker.scene, path, self.radius + 0.1)
        return path, self.board.find(door_id)

    # Other figures

    def has_room(self, place: Point) -> bool:
        """Return whether nobody stands in the way of the figure's standing at a place."""
        return self._has_room_among(self.view.bases_near(place, self.radius - BRUSH), place)

    def _has_room_among(self, bases: Sequence["Base"], place: Point) -> bool:
        own = self.radius - BRUSH
        return not [each for each in bases if dist(place, each.at) < own + each.radius and each.id not in self._company]

    def back_to_room(self, path: Path) -> Path:
        """Return a path as far as the last place on it where the figure can stand."""
        if self.has_room(path[-1]):
            return path
        return next((each for each in reversed(list(walks_along(path, 0.25))) if self.has_room(each[-1])), path[:1])

    def foes_in_the_way(self, inches: float) -> list[Circle]:
        """Return the ground within so many inches that is barred by those who are not its friends."""
        own = self.radius - BRUSH
        return [
            Circle(base.at, min(own + base.radius, gap - 0.01))
            for base in self.view.bases_near(self.start, inches + own)
            if not base.is_friend and (gap := dist(self.start, base.at)) > BRUSH
        ]

    def round_foes(self, path: Path, circles: Sequence[Circle], bends: int = SIDESTEPS) -> Path | None:
        """Return a path bent round any foes that are on it, or None if there is no getting by."""
        for index, leg in enumerate(pairwise(path), 1):
            (start, end), length = leg, dist(*leg)
            near = [each for each in circles if dist(start, each[0]) + dist(each[0], end) < length + 2 * each[1]]
            met = [(gap, each) for each in near if (gap := inches_until_within(leg, *each)) is not None]
            if not met:
                continue
            if not bends:
                return None
            for turn in self._sidesteps(leg, min(met)[1]):
                if any(dist(turn, centre) < radius for centre, radius in circles):
                    continue
                bent = (*path[:index], turn, *path[index:])
                is_clear = self.is_clear(leg[0], turn) and self.is_clear(turn, leg[1])
                if is_clear and (found := self.round_foes(bent, circles, bends - 1)):
                    return found
            return None
        return path

    def _sidesteps(self, leg: tuple[Point, Point], circle: Circle) -> list[Point]:
        """Return the places to either side of a circle by which a leg could pass it, the nearer first."""
        (x, y), ((x1, y1), (x2, y2)) = circle.centre, leg
        wide = circle.radius * SIDESTEP / dist(*leg)
        places = [rounded((x + side * (y2 - y1) * wide, y - side * (x2 - x1) * wide)) for side in (1, -1)]
        return sorted(places, key=lambda each: dist(each, nearest(leg, each)))

    def walkable(self, path: Path, inches: float) -> Path:
        """Return as much of a way as the figure can go now: round foes or up to them, and to where there is room."""
        circles = self.foes_in_the_way(inches + 1)
        ahead = split(path, inches + 2)[0]
        bent = self.round_foes(ahead, circles) if circles else ahead
        if bent is None:
            gap = min(each for circle in circles if (each := inches_until_within(ahead, *circle)) is not None)
            bent = split(ahead, gap - BRUSH)[0]
        return self.back_to_room(split(bent, inches)[0])

    # What a rule set asks

    def to_contact(self, foe: AnyFigure, within: float = inf, apart: float = 0) -> Path | None:
        """Return a way of at most `within` inches to a free place beside a foe, or so far `apart` from it.

        It passes no shut door and no foe.
        """
        assert foe.at
        gap = self.radius + self.rules.radius(foe) + apart
        if dist(self.start, foe.at) - gap > within or not (way := self.to(foe.at)) or len(way) < 2:
            return None
        if (length := path_length(way)) - gap > within or self.until_door(way)[1]:
            return None
        while len(way) > 2 and dist(way[-2], foe.at) < gap:
            way = (*way[:-2], foe.at)
        way, circles = (*way[:-1], foe.at), tuple(self.foes_in_the_way(length + 1))
        near = self.view.bases_near(foe.at, gap + self.radius)
        crowd = tuple([each for each in near if each.id not in self._company])
        situation = self._ground, way, gap, within, circles, crowd
        if len(_contacts) > MAX_CONTACTS:
            _contacts.clear()
        if (found := _contacts.get(situation)) is None:
            found = _contacts[situation] = self._place_beside(way, gap, within, circles, crowd) or ()
        return found or None

    @property
    def _ground(self) -> Hashable:
        """All about the board and the figure's base that decides where it can go straight."""
        if self.is_open:
            return self.board.width, self.board.height, self.radius
        return self.walker.layout, self.walker.screen, *self.walker.dangers, self.radius, self.going.clearance

    def _place_beside(
        self, way: Path, gap: float, within: float, circles: Sequence[Circle], crowd: Sequence["Base"]
    ) -> Path | None:
        """Return a way to a foe, bent to end at the nearest free place that is `gap` from the foe's middle."""
        (x, y), corner = way[-1], way[-2]
        bearing = atan2(corner[1] - y, corner[0] - x)
        for turn in TURNS:
            place = rounded((x + gap * cos(bearing + turn), y + gap * sin(bearing + turn)))
            if (
                not self._has_room_among(crowd, place)
                or self.is_walled(way[-1], place)
                or not self.is_clear(corner, place)
            ):
                continue
            path = self.round_foes(tidied((*way[:-1], place)), circles)
            if path and path_length(path) <= within:
                return path
        return None

    def to_sight_of(self, foe: AnyFigure, reach: float, within: float) -> Path | None:
        """Return the shortest walk towards a foe, of at most `within` inches, to see it from `reach` inches or less."""
        assert foe.at
        if dist(self.start, foe.at) - reach > within or not (way := self.to(foe.at)):
            return None
        for walked in walks_along(self.walkable(self.until_door(way)[0], within), LOOK_EVERY):
            place = walked[-1]
            if dist(place, foe.at) <= reach and self.has_room(place) and self.view.sees(self.figure, foe, place):
                return walked
        return None

    def away_from(self, threats: Sequence[Point], inches: float) -> Path | None:
        """Return the straight move that ends furthest from the nearest threat, and never goes nearer, if any does."""
        x, y = self.start
        nearest_threat = min(threats, key=lambda each: dist(each, self.start))
        bearing = atan2(y - nearest_threat[1], x - nearest_threat[0])
        places = [
            rounded(self.board.clamp((x + far * cos(bearing + turn), y + far * sin(bearing + turn))))
            for far in (inches - 0.02, inches / 2, min(inches / 4, 1))
            for turn in TURNS[:7]
        ]
        gaps = {place: min(dist(place, each) for each in threats) for place in places}
        for place in sorted(gaps, key=gaps.__getitem__, reverse=True):
            path = (self.start, place)
            if gaps[place] < dist(self.start, nearest_threat) + 0.3:
                break
            if keeps_away(path, threats) and self.has_room(place) and self.is_clear(*path):
                return path
        return None


def keeps_away(path: Path, threats: Sequence[Point]) -> bool:
    """Return whether a path comes no nearer to any threat than the nearest is at its start."""
    least = min((dist(path[0], each) for each in threats), default=0) - 0.03
    return all(dist(nearest(leg, each), each) >= least for leg in pairwise(path) for each in threats)
