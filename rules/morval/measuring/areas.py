"""The ground that a spell covers, and who stands on it."""

import re
from math import dist

from rules.board.geometry import HAIR, Point, Polygon, beam, circle, contains, edges, nearest, rounded, towards
from rules.morval.measuring.distances import place_of, walled_off
from rules.morval.measuring.terrain import TERRAIN
from rules.morval.spell import Spell
from rules.morval.terms import Figure, Scene
from rules.refusal import Refusal

AHEAD = 1  # inches from the caster to the middle of a flash
_POINT = re.compile(r"\s*(\d{1,3}(?:\.\d{1,9})?)\s*[,; ]\s*(\d{1,3}(?:\.\d{1,9})?)\s*")


def has_area(spell: Spell) -> bool:
    """Whether the spell covers ground that a board can measure."""
    return spell.target in ("figures", "thing") and (spell.across > 0 or spell.effect == "quake")


def aim_point(scene: Scene, figure_id: str, typed: str) -> Point:
    """Return where an area is aimed: at a figure or else at the typed point. Refuse one that is off the board."""
    assert scene.board
    if figure_id:
        if point := place_of(scene, scene[figure_id]):
            return point
        raise Refusal(f"{scene[figure_id].name} is not on the board.", "towards")
    if not typed.strip():
        raise Refusal("Choose a figure to aim at, or a point on the board.", "towards")
    if (found := _POINT.fullmatch(typed)) is None:
        raise Refusal("Give the inches across and down, as in 12, 7.5.", "spot")
    point = rounded((float(found[1]), float(found[2])))
    if scene.board.clamp(point) != point:
        raise Refusal("That point is off the board.", "spot")
    return point


def origin(spell: Spell, caster: Point, aim: Point) -> Point:
    """Return the point from which the spell spreads."""
    if spell.shape == "patch":
        return aim
    if spell.shape == "ahead":
        return towards(caster, aim, AHEAD)
    return caster


def outline(spell: Spell, caster: Point, aim: Point, across: float) -> Polygon:
    """Return the ground that the spell covers: a circle, a strip or a widening arc."""
    if spell.shape in ("patch", "ahead"):
        return circle(origin(spell, caster, aim), across)
    return beam(caster, towards(caster, aim, spell.inches), across if spell.shape == "gust" else 0, across)


def touches(covered: Polygon, figure: Figure) -> bool:
    """Whether any of the figure's base is within the outline."""
    if (at := figure.at) is None:
        return False
    return contains(covered, at) or any(dist(nearest(edge, at), at) < TERRAIN.radius(figure) for edge in edges(covered))


def is_in_circle(centre: Point, across: float, figure: Figure) -> bool:
    """Whether any of the figure's base is within a circle."""
    return figure.at is not None and dist(centre, figure.at) < across / 2 + TERRAIN.radius(figure) - HAIR


def figures_caught(scene: Scene, spell: Spell, caster: Figure, aim: Point, across: float) -> list[Figure]:
    """Return the living figures in a spell's area.

    Walls keep out all but an earthquake and a sensing. A caster is spared what spreads from their own hand.
    """
    assert caster.at
    source, is_round = origin(spell, caster.at, aim), spell.shape in ("patch", "ahead")
    covered = () if is_round else outline(spell, caster.at, aim, across)
    passes_walls = spell.effect in ("quake", "sense_life")
    found = []
    for figure in scene.figures.values():
        is_spared = figure.id == caster.id and spell.shape != "patch"
        if not figure.at or figure.status.harm == "dead" or is_spared:
            continue
        is_inside = is_in_circle(source, across, figure) if is_round else touches(covered, figure)
        if is_inside and (passes_walls or not walled_off(scene, source, figure.at)):
            found.append(figure)
    return found
