"""What any rule set says about cards that it reads or checks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Generic

from msgspec import Struct

from rules.engine.fields import Field, Values
from rules.engine.scene import CardT


class Remark(Struct, frozen=True):
    """Something in a pasted card that was not understood, or was missing, and what was done about it."""

    line: int
    text: str


class ReadCard(Struct, Generic[CardT], frozen=True):
    """A card that was read from pasted text, with its kit and purse."""

    name: str
    card: CardT
    kit: dict[str, int]
    remarks: tuple[Remark, ...] = ()
    coins: int = 0  # for the purse, in the smallest coin


class ReadyMade(Struct, Generic[CardT], frozen=True):
    """A card that comes with the game."""

    shelf: str  # "Specimens", "Friends", "Foes", "Neutrals", "Beasts"
    name: str
    card: CardT
    kit: dict[str, int]
    coins: int = 0


class Advice(Struct, frozen=True):
    """Where a printed value differs from what the rules' formulas give. The printed value still rules."""

    field: str
    text: str
    value: Any = None  # what the formulas give, if it can be put straight into the field


class Followed(Struct, frozen=True):
    """A card after the tables of arms were amended, with the names of the amended arms that it has."""

    card: Any
    followed: tuple[str, ...] = ()  # those that had the table's numbers, and have its new ones
    kept: tuple[str, ...] = ()  # those that have numbers of the card's own


class Guide(Struct, frozen=True):
    """Makes a new character from a few choices. Both functions take the campaign's rulebook."""

    questions: Callable[[Any], Sequence[Field]]  # each with a default, so that there is always a card to show
    card: Callable[[Values, Any], Any]


class FieldNote(Struct, frozen=True):
    """What the editor shows beneath one field, kept up to date while the form is filled in."""

    field: str
    text: str
    fault: str = ""
    spent: int = 0
    budget: int = 0  # with one, a meter is drawn
    closed: dict[str, str] = {}  # options that cannot be added as things stand, each with the reason


class Matchup(Struct, frozen=True):
    """The odds of one throw between cards, for the terminal."""

    title: str
    chances: dict[str, Fraction]
    outcomes: dict[str, str]  # each chance's key, in words


@dataclass(frozen=True)
class Reports:
    """What the terminal prints about cards. Each function also takes the rulebook."""

    max_characters: int
    as_json: Callable[[ReadCard[Any], Any], dict[str, Any]]
    table: Callable[[Sequence[ReadCard[Any]], Any], Sequence[Sequence[str]]]  # a header, and a row for each card
    alignments: str  # < or > for each column
    odds: Callable[[Sequence[ReadCard[Any]], float | None, Any], Matchup]  # of a shot from so far, or else of melee
