"""Putting figures down at a place, without their walking there."""

from collections.abc import Iterator
from math import cos, sin, tau

from rules.adventure.sites import Site
from rules.board.geometry import Point, rounded
from rules.engine.play import AnyPlay
from rules.interface.crowd import Crowd
from rules.interface.ruleset import RuleSet

RINGS = 10  # of places about the middle, which have room for 300 men


def put_at(play: AnyPlay, ruleset: RuleSet, figure_id: str, site: Site) -> None:
    """Put a figure and its steed as near to the middle of a place as there is room. Nothing on the way is seen."""
    for each in (figure_id, *ruleset.board.step.companions(play.scene, play[figure_id])):
        ruleset.effects.break_off(play, each)
        play.place(each, _free_spot(play, ruleset, each, site))
        play.trails.pop(each, None)


def _free_spot(play: AnyPlay, ruleset: RuleSet, figure_id: str, site: Site) -> Point:
    """Return the nearest spot with room that no wall parts from the middle, and if possible one inside the place."""
    scene, rules, middle, figure = play.scene, ruleset.board, site.middle, play[figure_id]
    assert scene.board
    assert middle
    crowd, outside = Crowd(rules, rules.step, scene, figure), []
    for spot in _rings(middle, 2 * rules.radius(figure)):
        if scene.board.clamp(spot) == spot and crowd.has_room(spot) and not rules.obstruction(scene, (middle, spot)):
            if site.holds(spot):
                return spot
            outside.append(spot)
    return outside[0] if outside else scene.board.clamp(middle)


def _rings(middle: Point, gap: float) -> Iterator[Point]:
    yield middle
    for ring in range(1, RINGS + 1):
        for step in range(6 * ring):
            turn = tau * step / (6 * ring)
            yield rounded((middle[0] + ring * gap * cos(turn), middle[1] + ring * gap * sin(turn)))
