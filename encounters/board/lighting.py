"""The fog, darkness and lights of a board, as one viewer is to be shown them."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from hashlib import blake2b

import shapely
from msgspec import Struct

from campaigns.log.reading import reader_of
from campaigns.models import Member
from encounters.state.lookout import AT_HAND
from encounters.state.sight import Sight
from encounters.state.table import Table
from rules.board.geometry import Point
from rules.board.known import plain_outline
from rules.board.shapes import NOWHERE, Area, polygons_of
from rules.engine.secrecy import Reader
from rules.interface.board import Light
from rules.interface.knowledge import Knowledge
from rules.interface.sight import Vision

ANY_PLAYER = Reader("")
HAIRLINE = 0.01  # inches: half the width of what rounding can leave


class KnownLight(Struct, frozen=True):
    """A light, with the ground that it is seen to reach."""

    at: Point | None  # None, with a radius of 0, if the viewer sees its glow but not where that comes from
    radius: float
    colour: str
    lit: Area


class Lighting:
    """What is explored, in view, dark and lit. `in_view` and `explored` are None where no ground is withheld.

    A referee gets what all the players have explored and see, and every light that is carried. `shading.py` sends the
    others apart.
    """

    def __init__(self, sight: Sight, knowledge: Knowledge, reader: Reader) -> None:
        self.in_view = None if knowledge.is_whole else knowledge.in_view
        self.explored = None if knowledge.is_whole else knowledge.explored
        self.dark = sight.board.darkness
        self.lights: list[KnownLight] = []
        self.eyes: list[tuple[Point, float]] = []  # the players' figures, each with how far it sees in the dark
        if self.dark.is_empty:
            return
        vision = sight.lookout.vision
        for figure_id in sorted(sight.eyes(sight.groups.get(reader.id, sight.sides))):
            figure = sight.scene[figure_id]
            if (
                figure.at
                and reader.is_among(sight.of_figure(figure_id))
                and (inches := vision.reach_in_dark(figure)) > 0
            ):
                self.eyes.append((figure.at, inches))
        self.eyes.sort()
        if reader.is_referee:
            self.lights = whole_lights(vision, [each for each in vision.lights if each.bearer])
        else:
            self.dark = _part_in_view(self.dark, knowledge)
            self.lights = sorted(_lights_in_view(sight, knowledge, reader), key=lambda each: each.lit.bounds)

    @cached_property
    def key(self) -> str:
        """A digest of it all, under which to cache what is made from it."""
        shapes = [self.in_view or NOWHERE, self.dark, *(each.lit for each in self.lights)]
        facts = (
            self.explored is not None and self.explored.digest,
            [(each.at, each.radius, each.colour) for each in self.lights],
        )
        return blake2b(
            b"".join([repr((facts, self.eyes)).encode(), *(each.wkb for each in shapes)]), digest_size=12
        ).hexdigest()


def whole_lights(vision: Vision, lights: Iterable[Light]) -> list[KnownLight]:
    return [KnownLight(each.at, each.across / 2, each.colour, vision.lit_by(each)) for each in lights]


def lighting_for(viewer: Member, table: Table) -> Lighting:
    """Return the lighting of a board that is laid. Viewers who know the same share one, until something changes."""
    sight, reader = table.shown_sight, reader_of(viewer)
    knowledge = sight.knowledge_of(ANY_PLAYER if reader.is_referee else reader)
    assert knowledge
    bearers = frozenset(each for each in sight.figures if reader.is_among(sight.of_figure(each)))
    key = "lighting", knowledge, sight.groups.get(reader.id), reader.is_referee, bearers
    return sight.lookout.cache(key, lambda: Lighting(sight, knowledge, reader))


def _lights_in_view(sight: Sight, knowledge: Knowledge, reader: Reader) -> Iterator[KnownLight]:
    vision = sight.lookout.vision
    for light in vision.lights_near(knowledge.in_view):
        lit = _part_in_view(vision.lit_by(light), knowledge)
        if lit.is_empty:
            continue
        if _sees_source(sight, knowledge, reader, light):
            yield KnownLight(light.at, light.across / 2, light.colour, lit)
        else:
            yield KnownLight(None, 0, light.colour, lit)


def _sees_source(sight: Sight, knowledge: Knowledge, reader: Reader, light: Light) -> bool:
    if light.bearer:
        return reader.is_among(sight.of_figure(light.bearer))
    return bool(knowledge.in_view.dwithin(shapely.Point(light.at), AT_HAND))


def _part_in_view(area: Area, knowledge: Knowledge) -> Area:
    """Return the part of an area that is in view, without the hairlines that are left along a wall which both meet."""
    if knowledge.in_view.covered_by(area):
        return knowledge.in_view
    parts = shapely.get_parts(polygons_of(area.intersection(knowledge.in_view)))
    return plain_outline(shapely.MultiPolygon([each for each in parts if each.area > HAIRLINE * each.length]))
