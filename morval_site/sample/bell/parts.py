"""What a board of the sample adventure is written with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from morval_site.sample.boards import Drawing
from rules.adventure.checks import Check
from rules.adventure.tables import ThrowTable
from rules.adventure.triggers import Trigger
from rules.board.geometry import Point
from rules.engine.briefs import Brief

# By the number of a place, or the name of a figure, side, drawing or table.
Ids = Mapping[str, str]

BELL, CAP, OIL, TALLY = "Silver bell", "Red cap", "Cask of lamp oil", "Tally book"
SLUICE_KEY, CELL_KEY = "Sluice key", "Ring of keys"


@dataclass(frozen=True)
class Room:
    """A place, with the box that it fills."""

    key: str
    title: str
    box: tuple[float, float, float, float]  # left, top, right and bottom
    read_aloud: str
    notes: str = ""
    exit: tuple[str, str] | None = None  # its name, and the number of the place that it leads to
    public: bool = False

    @property
    def outline(self) -> list[Point]:
        left, top, right, bottom = self.box
        return [(left, top), (right, top), (right, bottom), (left, bottom)]


@dataclass(frozen=True)
class Person:
    """A figure, made from a ready-made card."""

    name: str
    card: str
    side: str
    at: Point
    brief: Brief


@dataclass(frozen=True)
class Level:
    """One board, and all that is on it."""

    name: str
    size: Point
    drawings: Sequence[Drawing]
    rooms: Sequence[Room]
    people: Sequence[Person]
    neutral: str  # the side that is nobody's foe. The others are allies
    tables: Callable[[Ids], Mapping[str, ThrowTable]]  # by the number of the place that each belongs to
    triggers: Callable[[Ids], Sequence[Trigger]]
    dark: bool = False


def carries(item: str) -> Check:
    return Check("carries", item)


def flag(name: str, *, is_set: bool = True) -> Check:
    return Check("flag", name, negated=not is_set)
