"""What figures come to see of the things that triggers wait for them to see."""

from collections.abc import Mapping, Sequence

import numpy as np

from rules.adventure.sites import Site
from rules.adventure.triggers import When
from rules.board.geometry import Point
from rules.board.paths import Path, path_length, walks_along
from rules.board.vectors import vectors
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.board import BoardRules
from rules.interface.sight import sight_of
from rules.interface.walk import LOOK_EVERY


def point_to_see(when: When, scene: AnyScene, sites: Mapping[str, Site]) -> Point | None:
    """Return where on the board a trigger's figure or place is, unless it is hidden or under unrevealed paint."""
    if when.subject:
        figure = scene.figures.get(when.subject)
        point = figure.at if figure and not figure.concealed else None
    else:
        point = sites[when.place].middle if when.place in sites else None
    return point if point and scene.board and not scene.board.is_unrevealed(point) else None


def who_sees(
    rules: BoardRules, scene: AnyScene, viewer_ids: Sequence[str], points: Mapping[str, Point]
) -> dict[str, list[str]]:
    """Return, by the key of each point that is seen, the ids of those who see it."""
    viewers = [scene[each] for each in viewer_ids if each in scene.figures]
    if not (scene.board and viewers and points):
        return {}
    found = sight_of(rules, scene).who_sees_points(viewers, list(points.values()))
    columns = zip(points, found.T.tolist(), strict=True)
    return {key: [each.id for each, sees in zip(viewers, row, strict=True) if sees] for key, row in columns if any(row)}


def inches_to_see(
    rules: BoardRules, scene: AnyScene, figure: AnyFigure, path: Path, points: Mapping[str, Point]
) -> dict[str, float]:
    """Return, by the key of each point that a figure would see on its way, how far it goes before it does."""
    if not points:
        return {}
    vision, keys, walks = sight_of(rules, scene), list(points), list(walks_along(path, LOOK_EVERY))[1:]
    eyes, places = vectors([each[-1] for each in walks]), vectors(list(points.values()))
    # Walls alone rule out most points, and only the rest are looked at by the light that there would be.
    walled_off = vision.screen.crosses(eyes.repeat(len(places)), np.tile(places, len(eyes)))
    found: dict[str, float] = {}
    for walked, row in zip(walks, walled_off.reshape(len(eyes), len(places)), strict=True):
        if in_line := [keys[each] for each in np.flatnonzero(~row) if keys[each] not in found]:
            there, moved = next(vision.along(figure, [walked[-1]]))
            seen = there.who_sees_points([moved], [points[key] for key in in_line])[0]
            found |= {in_line[each]: path_length(walked) for each in np.flatnonzero(seen)}
    return found
