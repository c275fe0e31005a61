"""What a rule set supplies so that its fights can be rehearsed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec import Struct

from rules.engine.scene import AnyFigure, AnyScene


class Ignored(Struct, frozen=True):
    """Things on one figure's card, or in its state, that play no part."""

    figure: str
    what: tuple[str, ...]


@dataclass(frozen=True)
class Tactics:
    """How a rule set words and measures a fight that its `Autopilot` plays out."""

    harms: tuple[str, ...]  # from mildest to worst, each to follow "is"
    turn: str  # what a fight's length is counted in
    max_turns: int  # the turns after which it is left undecided
    unit: str  # of distance, in the plural
    distance: float  # between the sides, unless the referee says otherwise
    habits: tuple[str, ...]  # the tactics, in plain sentences

    can_fight: Callable[[AnyScene, AnyFigure], bool]
    # The worst new harm between a figure before and after: 0 for none, else its place in `harms` from 1.
    harm: Callable[[AnyFigure, AnyFigure], int]
    ignored: Callable[[AnyScene], Sequence[Ignored]]
