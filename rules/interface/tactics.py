"""What a rule set supplies so that its fights can be rehearsed."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from msgspec import Struct

from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.stage import Stage

Positions = Mapping[str, tuple[float, float]]  # by figure, in the rule set's unit of distance


class FightEnding(Struct, frozen=True):
    """How a rehearsed fight ended."""

    standing: frozenset[str]  # sides still in the fight; if two of them are enemies, it was cut short
    length: int


class Ignored(Struct, frozen=True):
    """Things on one figure's card, or in its state, that play no part."""

    figure: str
    what: tuple[str, ...]


@dataclass(frozen=True)
class Tactics:
    """How a rule set plays out a fight with nobody at the table, and measures the harm done."""

    harms: tuple[str, ...]  # from mildest to worst, each to follow "is"
    turn: str  # what a fight's length is counted in
    max_turns: int  # the turns after which it is left undecided
    unit: str  # of distance, in the plural
    distance: float  # between the sides, unless the referee says otherwise
    habits: tuple[str, ...]  # the tactics, in plain sentences

    # Works out once what every fight shares, and returns what plays one.
    prepare: Callable[[AnyScene, Positions], Callable[[Stage], FightEnding]]
    can_fight: Callable[[AnyScene, AnyFigure], bool]
    # The worst new harm between a figure before and after: 0 for none, else its place in `harms` from 1.
    harm: Callable[[AnyFigure, AnyFigure], int]
    ignored: Callable[[AnyScene], Sequence[Ignored]]


def is_contested(scene: AnyScene, sides: Collection[str]) -> bool:
    """Return whether any two of these sides are enemies."""
    return len(sides) > 1 and any(scene.are_foes(one, other) for one in sides for other in sides)
