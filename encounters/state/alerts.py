"""What the referee must hear of in an entry: a trap that is stepped on, and an opened door to unrevealed ground."""

from collections.abc import Iterator

import shapely
from msgspec import Struct

from encounters.state.passing import Trails
from encounters.state.scripts import script_of
from encounters.state.sight import Sight
from encounters.state.table import Table
from rules.board.state import TRAP, Board, Feature

ALERTS_KEY = "alerts"  # in an entry's data
THRESHOLD = 0.5  # inches from the middle of a door within which unrevealed paint is the room behind it


class Alert(Struct, frozen=True, omit_defaults=True):
    """A door or a trap, and the figure that stepped on the trap."""

    feature: str
    figure: str = ""


def alerts_of(table: Table, before: Sight, after: Sight, trails: Trails) -> Iterator[Alert]:
    """Yield what one entry calls to the referee's attention."""
    board = after.board
    if not board.unrevealed.is_empty and (board is not before.board or before.scene.ground != after.scene.ground):
        breached = after.lookout.broken - before.lookout.broken if before.board.laid else ()
        for line in board.lines:
            was = before.board.find(line.id)
            opened = was is not None and line.open and not was.open
            if (opened or line.id in breached) and leads_to_paint(board, line):
                yield Alert(line.id)
    for figure_id, trail in trails.items():
        is_ours = any(after.scene.are_friendly(side, after.figures[figure_id].side) for side in after.sides)
        if is_ours and len(trail) > 1:
            radius = table.ruleset.board.radius(table.scene[figure_id])
            for trap in _left_to_the_referee(table, board):
                place = shapely.Point(trap.points[0])
                if place.distance(shapely.LineString(trail)) <= radius < place.distance(shapely.Point(trail[0])):
                    yield Alert(trap.id, figure_id)


def _left_to_the_referee(table: Table, board: Board) -> list[Feature]:
    """Return the traps that are set, and that no trigger springs."""
    traps = [each for each in board.of_kind(TRAP) if not each.open]
    springing = script_of(table).by_kind.get("springs", {}).values() if traps else ()
    return [each for each in traps if all(trigger.when.subject != each.id for trigger in springing)]


def middle_of(door: Feature) -> shapely.Point:
    return shapely.LineString(door.points).interpolate(0.5, normalized=True)


def leads_to_paint(board: Board, door: Feature) -> bool:
    """Return whether unrevealed ground lies behind a door."""
    return bool(board.unrevealed.intersection(middle_of(door).buffer(THRESHOLD)).area > THRESHOLD**2 / 4)
