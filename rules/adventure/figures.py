"""Which figures are meant: the party, those in a place, and those whom an effect names."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from rules.adventure.effects import Whom
from rules.adventure.sites import PIN_REACH, Site
from rules.board.geometry import Point
from rules.board.paths import Path, inches_until_within, path_length, walks_along
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.ruleset import RuleSet

STRIDE = 0.25  # inches between the points of a path that are tried near a bare pin


def party_of(scene: AnyScene) -> list[str]:
    """Return the ids of the players' figures, and of the rest of the first side that has any.

    If no figure has a player yet, the party is the first side.
    """
    played = {each.side for each in scene.figures.values() if each.played}
    side = next((each for each in scene.sides if each in played), next(iter(scene.sides), ""))
    return [each.id for each in scene.figures.values() if each.played or each.side == side]


def is_drawn(scene: AnyScene, site: Site) -> bool:
    """Return whether the board shows who is in a place."""
    return bool(scene.board and (site.pin or site.outline))


def is_in(ruleset: RuleSet, scene: AnyScene, site: Site, point: Point | None) -> bool:
    """Return whether a point on the board is in a place. A bare pin does not reach through a wall."""
    if not (point and scene.board and site.holds(point)):
        return False
    return bool(site.outline) or not (site.pin and ruleset.board.obstruction(scene, (point, site.pin)))


def inches_to_enter(ruleset: RuleSet, scene: AnyScene, site: Site, path: Path) -> float | None:
    """Return how far along a path it first comes into a place from outside, or None if it never does."""
    if site.outline:
        return site.inches_to_outline(path)
    if site.pin is None or inches_until_within(path, site.pin, PIN_REACH) is None:
        return None
    steps = ((walked, is_in(ruleset, scene, site, walked[-1])) for walked in walks_along(path, STRIDE))
    return next((path_length(walked) for (_, was_in), (walked, now_in) in pairwise(steps) if now_in > was_in), None)


def inside(ruleset: RuleSet, scene: AnyScene, site_id: str, site: Site) -> list[str]:
    """Return the ids of those in a place: by the board or, where that cannot show it, by the referee's word."""
    if is_drawn(scene, site):
        return [each.id for each in scene.figures.values() if is_in(ruleset, scene, site, each.at)]
    return party_of(scene) if scene.progress.here == site_id else []


def party_at(ruleset: RuleSet, scene: AnyScene, site_id: str, sites: Mapping[str, Site]) -> list[str]:
    """Return those of the party who are in a place, or all of it if there is no such place or none of them is there."""
    party = party_of(scene)
    there = inside(ruleset, scene, site_id, sites[site_id]) if site_id in sites else ()
    return [each for each in party if each in there] or party


def living(ruleset: RuleSet, scene: AnyScene, figure_ids: Iterable[str]) -> list[AnyFigure]:
    """Return, once each, those of the figures that are still present and alive."""
    figures = (scene.figures.get(each) for each in dict.fromkeys(figure_ids))
    return [each for each in figures if each and not ruleset.trade.is_dead(each)]


def named_by(
    ruleset: RuleSet, whom: Whom, scene: AnyScene, actors: Sequence[str], sites: Mapping[str, Site]
) -> Sequence[str]:
    """Return the ids of those whom an effect befalls."""
    match whom.kind:
        case "actor":
            return actors
        case "party":
            return party_of(scene)
        case "place" if whom.id in sites:
            return inside(ruleset, scene, whom.id, sites[whom.id])
        case "figure":
            return [whom.id]
        case "side":
            return [each.id for each in scene.members(whom.id)]
        case "squad":
            return [each.id for each in scene.figures.values() if each.brief.squad == whom.id]
    return ()
