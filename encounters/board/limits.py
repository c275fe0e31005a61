"""How much a board holds."""

from rules.board.state import Board
from rules.refusal import Refusal

MIN_BOARD_INCHES, MAX_BOARD_INCHES = 4, 200
MAX_SEGMENTS = 6000  # of all its lines: 5,000 of wall, with room for doors and windows
MAX_SHAPES = 1000  # drawings that are not lines, such as areas and lights
MAX_POINTS = 150  # of one drawing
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


def check_imported(board: Board) -> None:
    """Refuse a board from an export if no play could have made it hold so much."""
    segments, shapes = _counts(board)
    if segments > MAX_IMPORTED_SEGMENTS or shapes > MAX_SHAPES:
        raise Refusal(
            f"its board has more than {MAX_IMPORTED_SEGMENTS:,} pieces of line or {MAX_SHAPES:,} other drawings."
        )


def _counts(board: Board) -> tuple[int, int]:
    """Count the segments of a board's lines, and its other drawings."""
    lines = [len(feature.points) - 1 for feature in board.features if feature.shape == "line"]
    return sum(lines), len(board.features) - len(lines)
