"""How much a board holds."""

from itertools import pairwise

from rules.board.joining import is_tangled
from rules.board.state import LIGHT, LIGHT_COLOURS, RAISED_GROUND, WOODS, Board
from rules.interface.feature_kinds import MAX_HEIGHT, MAX_LIGHT_INCHES
from rules.refusal import Refusal

MIN_BOARD_INCHES, MAX_BOARD_INCHES = 4, 200
MAX_SEGMENTS = 6000  # of all its lines: 5,000 of wall, with room for doors and windows
MAX_SHAPES = 1000  # drawings that are not lines, such as areas and lights
MAX_POINTS = 150  # of one drawing
MAX_HEIGHTS = 20  # of raised ground; each takes an outline of its own
MAX_WOODS_CORNERS = 5000
# Breaching a wall cuts it into more pieces, and 0.2.0 let a board have 200 lines of 150 points.
MAX_IMPORTED_SEGMENTS = 30_000


def check_limits(board: Board, was: Board | None = None) -> None:
    """Refuse a board that holds too much. One that `was` over a limit already may still change, but not grow."""
    segments, shapes = _counts(board)
    had_segments, had_shapes = _counts(was) if was else (0, 0)
    if segments > max(MAX_SEGMENTS, had_segments):
        raise Refusal(
            f"A board holds {MAX_SEGMENTS:,} straight pieces of walls, doors and other lines, "
            f"and this one would have {segments:,}."
        )
    if shapes > max(MAX_SHAPES, had_shapes):
        raise Refusal(f"A board holds {MAX_SHAPES:,} areas, lights and traps, and this one would have {shapes:,}.")
    if (fault := _why_too_intricate(board)) and not (was and _why_too_intricate(was)):
        raise Refusal(f"This board would have {fault}.")


def check_imported(board: Board) -> None:
    """Refuse a board from an export if no play could have made it hold so much."""
    segments, shapes = _counts(board)
    if segments > MAX_IMPORTED_SEGMENTS or shapes > MAX_SHAPES:
        raise Refusal(
            f"its board has more than {MAX_IMPORTED_SEGMENTS:,} pieces of line or {MAX_SHAPES:,} other drawings."
        )
    for feature in board.features:
        if not _is_between(feature.values.get("height") or 0, 0, MAX_HEIGHT):
            raise Refusal(f"a drawing's height must be from 0 to {MAX_HEIGHT} inches.")
    for light in board.of_kind(LIGHT):
        has_colour = str(light.values.get("colour")) in LIGHT_COLOURS
        if not (has_colour and _is_between(light.values.get("across"), 0, MAX_LIGHT_INCHES)):
            raise Refusal(f"a light needs one of our colours, and a diameter of up to {MAX_LIGHT_INCHES} inches.")
    if fault := _why_too_intricate(board):
        raise Refusal(f"its board has {fault}.")


def _is_between(value: object, least: float, most: float) -> bool:
    return isinstance(value, int | float) and least <= value <= most


def _why_too_intricate(board: Board) -> str:
    """Return what would make sight on a board too slow to work out, or ""."""
    raised = board.of_kind(RAISED_GROUND)
    if len({each.height for each in raised}) > MAX_HEIGHTS:
        return f"raised ground of more than {MAX_HEIGHTS} different heights"
    if sum(len(each.points) for each in board.of_kind(WOODS)) > MAX_WOODS_CORNERS:
        return f"woods with more than {MAX_WOODS_CORNERS:,} corners in all"
    if is_tangled([segment for each in (*board.lines, *raised) for segment in pairwise(each.points)]):
        return "too many walls that lie across or on top of one another"
    return ""


def _counts(board: Board) -> tuple[int, int]:
    """Count the segments of a board's lines, and its other drawings."""
    lines = [len(feature.points) - 1 for feature in board.features if feature.shape == "line"]
    return sum(lines), len(board.features) - len(lines)
