"""The drawings and clouds on the board, as one viewer knows them."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from campaigns.log.reading import reader_of
from campaigns.models import Member
from encounters.board.drawing import area_paths, path_of, svg_point
from encounters.state.table import Table
from rules.board.geometry import Box, Segment, box_of, corners, segment_outside
from rules.board.state import Board, Feature
from rules.engine.secrecy import label_for
from rules.interface.board import without_doorways
from rules.interface.feature_kinds import FeatureKind

LAYERS = {"area": 0, "box": 1, "line": 2, "spot": 3}  # from the bottom up
SLOPE = "slope"  # drawn over the other areas


class Drawing(Struct, frozen=True):
    """A feature or a cloud as it is drawn on the board. `fill` and `edge` are SVG paths."""

    id: str  # for players, only a door's
    label: str
    shape: str
    look: str
    fill: str = ""
    edge: str = ""
    at: str = ""
    points: str = ""  # for the referee to reshape it by
    works: str = ""  # what a figure could do to a door: "open" or "shut"


def drawings_for(viewer: Member, table: Table) -> list[Drawing]:
    """Return the drawings that the viewer knows of, from the bottom up."""
    sight = table.shown_sight
    drawings = _drawings(viewer, table, (sight.knowledge_of(reader_of(viewer)) or sight).board)
    return sorted(drawings, key=lambda each: (LAYERS[each.shape], each.look == SLOPE))


def _drawings(viewer: Member, table: Table, board: Board) -> Iterator[Drawing]:
    board_rules, referee = table.ruleset.board, viewer.is_referee
    kinds = board_rules.kinds_by_key(table.campaign.rules)
    for feature in board.features:
        kind, points = kinds[feature.kind], feature.points
        states = {
            "open": feature.open,
            "breached": board_rules.is_broken(table.scene, feature),
            "hidden": feature.hidden,
        }
        states["locked"] = referee and kind.opens and feature.locked and not any(states.values())
        words = [word for word, holds in states.items() if holds]
        label = ", ".join([feature.name or kind.label, *words])
        fill = edge = at = ""
        if feature.shape == "box":
            fill = path_of([corners(box_of(points))], closed=True)
        elif feature.shape == "area":
            fill, edge = area_paths(points, ())
            if not fill:  # it is wholly covered, though its outline may run along the cover's edge
                continue
        elif feature.shape == "line":
            edge = path_of(_visible_segments(board, kinds, feature, []))
        else:
            at = svg_point(points[0])
        if not (fill or edge or at):
            continue
        works = ""
        if kind.opens and not states["breached"]:
            works = "shut" if feature.open else "open"
        yield Drawing(
            id=feature.id if referee or works else "",
            label=label,
            shape=feature.shape,
            look=" ".join([kind.look, *words]),
            fill=fill,
            edge=edge,
            at=at,
            points=",".join(map(svg_point, points)) if referee else "",
            works=works,
        )


def _visible_segments(
    board: Board, kinds: Mapping[str, FeatureKind], line: Feature, unrevealed: list[Box]
) -> list[Segment]:
    """Return a line, less its doorways and whatever is unrevealed."""
    pieces = without_doorways(board, kinds, line, line.segments)
    return [part for each in pieces for part in segment_outside(each, unrevealed)] if unrevealed else pieces


def clouds_for(viewer: Member, table: Table) -> Iterator[Drawing]:
    for cloud in table.ruleset.board.clouds(table.scene):
        if label := label_for(reader_of(viewer), table.shown_cast, table.shown_sight, cloud.label, cloud.sign):
            yield Drawing("", label, "area", "cloud", path_of([cloud.outline], closed=True))
