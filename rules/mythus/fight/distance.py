"""What a board says about an attack."""

from rules.board.geometry import inches
from rules.mythus.fight.moves import Move
from rules.mythus.state import Figure

BASES = 1  # inches between the middles of two figures that touch
ARMS_LENGTH = 1  # for a weapon or technique with less reach, or none given


def between(one: Figure, other: Figure | None) -> float | None:
    return inches(one.at, other.at) if other and one.at and other.at else None


def out_of_reach(actor: Figure, target: Figure | None, move: Move) -> str:
    """Only a warning: the article gives reach no scale."""
    gap = round((between(actor, target) or 0) - BASES, 1)
    return f"{gap:g}″ away, out of reach" if not move.ranges and gap > max(move.reach, ARMS_LENGTH) else ""
