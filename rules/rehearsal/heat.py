"""Where on a board the party is hurt, over many fights."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import floor

from msgspec import Struct

from rules.rehearsal.stage import Hurt


class Square(Struct, frozen=True, array_like=True):
    """A square inch of the board, by its top left corner."""

    x: int
    y: int
    hurt: int  # in how many fights one of the party was hurt there
    lost: int  # and in how many that was the worst harm there is


def heat_of(fights: Iterable[Sequence[Hurt]], worst: int) -> list[Square]:
    """Return the squares in which anyone was hurt, the worst first."""
    hurt: Counter[tuple[int, int]] = Counter()
    lost: Counter[tuple[int, int]] = Counter()
    for hurts in fights:
        squares = [((floor(each.at[0]), floor(each.at[1])), each.level) for each in hurts if each.at]
        hurt.update({square for square, _ in squares})
        lost.update({square for square, level in squares if level == worst})
    found = [Square(x, y, count, lost[x, y]) for (x, y), count in hurt.items()]
    return sorted(found, key=lambda each: (-each.hurt, each.y, each.x))
