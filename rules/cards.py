"""What any rule set says about cards that it reads or checks."""

from collections.abc import Callable, Sequence
from typing import Any, Generic

from msgspec import Struct

from rules.fields import Field, Values
from rules.scene import CardT


class Remark(Struct, frozen=True):
    """Something in a pasted card that was not understood, or was missing, and what was done about it."""

    line: int
    text: str


class ReadCard(Struct, Generic[CardT], frozen=True):
    name: str
    card: CardT
    kit: dict[str, int]
    remarks: tuple[Remark, ...] = ()


class ReadyMade(Struct, Generic[CardT], frozen=True):
    shelf: str  # "Specimens", "Friends", "Foes", "Neutrals", "Beasts"
    name: str
    card: CardT
    kit: dict[str, int]


class Advice(Struct, frozen=True):
    """Where a printed value differs from what the rules' formulas give. The printed value still rules."""

    field: str
    text: str
    value: Any = None  # what the formulas give, if it can be put straight into the field


class Guide(Struct, frozen=True):
    """A new character from a few choices. Both take the campaign's rulebook."""

    questions: Callable[[Any], Sequence[Field]]  # each with a default, so that there is always a card to show
    card: Callable[[Values, Any], Any]
