"""Changes to several walls at once, or to a part of one. Each is one step for Undo."""

from collections.abc import Iterable, Sequence
from math import dist
from uuid import UUID, uuid4

import shapely
from msgspec.structs import replace

from campaigns.models import Entry, Member
from encounters.board.services import change_board, feature_of, kind_of, laid_board, new_feature
from encounters.state.arrangement import Arrangement
from encounters.state.table import Table
from rules.board.geometry import FLUSH, Point, Segment, box_of, corners, edges, rounded
from rules.board.state import Board
from rules.refusal import Refusal


def draw_room(by: Member, key: UUID, encounter_id: UUID, points: Sequence[Point]) -> list[Entry]:
    """Draw four walls between two opposite corners, except where there is a wall already.

    Each is a drawing of its own, so that breaching one leaves the rest standing.
    """

    def change(arrangement: Arrangement) -> Board:
        table = arrangement.table
        board = laid_board(table)
        outline = corners(box_of([rounded(board.clamp(point)) for point in points]))
        if len(points) != 2 or len(set(outline)) != 4:
            raise Refusal("A room needs two opposite corners on the board.")
        kinds = table.ruleset.board.kinds_by_key(table.campaign.rules)
        standing = [each for line in board.lines if kinds[line.kind].is_built for each in line.segments]
        return _with_walls(table, [piece for side in edges(outline) for piece in _not_along(side, standing)])

    return change_board(by, key, encounter_id, "The referee draws a room", change)


def _not_along(side: Segment, standing: Iterable[Segment]) -> list[Segment]:
    """Return the parts of a room's side along which nothing stands."""
    axis = 0 if side[0][0] == side[1][0] else 1
    in_line = [each for each in standing if each[0][axis] == each[1][axis] == side[0][axis]]
    left = shapely.get_parts(shapely.LineString(side).difference(shapely.MultiLineString(in_line)))
    return [(each.coords[0], each.coords[-1]) for each in left if each.length > FLUSH]


def _with_walls(table: Table, segments: Iterable[Segment]) -> Board:
    board, kind = table.board, kind_of(table, table.ruleset.board.wall)
    return replace(board, features=(*board.features, *(new_feature(board, kind, each) for each in segments)))


def gaps_in_walls(table: Table) -> list[Segment]:
    """Return the narrow gaps that sight can pass through. On a board without sight they do no harm."""
    board = table.board
    return table.ruleset.board.barriers(board, table.campaign.rules).gaps if board.laid and board.sight else []


def close_gaps(by: Member, key: UUID, encounter_id: UUID, near: Point | None = None) -> list[Entry]:
    """Draw a piece of wall across each gap, or only across the one that begins `near` a point."""

    def change(arrangement: Arrangement) -> Board:
        gaps = [each for each in gaps_in_walls(arrangement.table) if near is None or dist(each[0], near) <= FLUSH]
        if not gaps:
            raise Refusal("That is closed already.")
        return _with_walls(arrangement.table, gaps)

    return change_board(by, key, encounter_id, "The referee closes a gap in the walls", change)


def rub_out_stretch(by: Member, key: UUID, encounter_id: UUID, feature_id: UUID, stretch: int) -> list[Entry]:
    """Remove one straight stretch of a line, counted from 0. What lies beyond it becomes a drawing of its own."""

    def change(arrangement: Arrangement) -> Board:
        board, was = laid_board(arrangement.table), feature_of(arrangement.table, feature_id)
        if was.shape != "line" or not 0 <= stretch < len(was.segments):
            raise Refusal("That drawing has changed. Pick it again.")
        parts = [each for each in (was.points[: stretch + 1], was.points[stretch + 1 :]) if len(set(each)) > 1]
        left = [
            replace(was, id=new_id, points=each) for new_id, each in zip((was.id, str(uuid4())), parts, strict=False)
        ]
        if not left:
            return replace(board, features=tuple(each for each in board.features if each.id != was.id))
        board = board.with_feature(left[0])
        return replace(board, features=(*board.features, *left[1:]))

    return change_board(by, key, encounter_id, "The referee takes something off the board", change)
