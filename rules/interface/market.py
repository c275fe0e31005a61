"""What a rule set may say about goods: their measures and prices, haggling, hirelings, and what is worn and wielded."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from msgspec import Struct

from rules.dice.sources import Dice
from rules.engine.explain import Line, Modifier, Throw, Verdict
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface import money
from rules.interface.money import Units

Book = Any
ListingKind = Literal["goods", "service", "hireling"]


class Listing(Struct, frozen=True):
    """One line of a price list, in the smallest coin. A missing price means that it cannot be traded that way."""

    name: str
    section: str
    ask: int | None  # what a merchant sells it for
    bid: int | None  # what a merchant gives for it
    kind: ListingKind = "goods"
    note: str = ""
    item: str = ""  # its name in a kit, if that differs
    lot: int = 1  # how much of the item one of these is


class Hireling(Struct, frozen=True):
    """What a new hireling starts with."""

    card: Any
    status: Any
    kit: dict[str, int]


class Refit(Struct, frozen=True):
    """The changes to a card that follow from taking up or putting away one item."""

    item: str
    verb: str  # "Wear"
    card_values: dict[str, Any]
    status: Any = None  # the figure's new status, if that changes too
    overdue: bool = False  # the card counts on an item that is not carried


class Haggler(Struct, frozen=True):
    """One party to a haggle."""

    id: str
    ability: int
    modifiers: tuple[Modifier, ...] = ()  # to its own throws, from its conditions


class Round(Struct, frozen=True):
    """What came of one exchange in a haggle."""

    steps: int  # by which the price now stands in the customer's favour
    ending: Literal["", "forced", "firm"]  # the customer must deal; or the merchant's last word has been said
    told: tuple[Line | Throw, ...]


@dataclass(frozen=True)
class Haggling:
    """A game's rules for haggling."""

    rule: str
    abilities: Callable[[Book], Mapping[str, int]]  # by the name of each kind of haggler, best first
    ability: Callable[[Any, Book], int]  # of a card
    price: Callable[[int, int, Book], int]  # a starting price, moved by so many steps up or down
    max_steps: Callable[[Book], int]
    odds: Callable[[Haggler, Haggler, Book], Mapping[Verdict, Fraction]]  # of the first one's throw
    merchant_replies: Callable[[Book], bool]
    exchange: Callable[[Haggler, Haggler, int, Dice, Dice, Book], Round]
    modifiers: Callable[[AnyFigure, Book], Sequence[Modifier]] = lambda figure, rules: ()


@dataclass(frozen=True)
class Trade:
    """A game's rules for goods. The defaults suit one that has no price list, measures or haggling."""

    measures: Sequence[Units] = ()
    sections: Mapping[str, str] = field(default_factory=dict)
    shops: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the sections that a kind of shop has
    listings: Callable[[Book], Sequence[Listing]] = lambda rules: ()
    haggling: Haggling | None = None
    hireling: Callable[[str, Book], Hireling | None] = lambda name, rules: None
    # A figure's stance once it has made a deal in mid-encounter. It raises a `Refusal` if there is no time for one.
    dealing: Callable[[AnyScene, AnyFigure], Any] = lambda scene, figure: figure.stance
    is_dead: Callable[[AnyFigure], bool] = lambda figure: False
    in_use: Callable[[AnyFigure, Book], Mapping[str, str]] = lambda figure, rules: {}  # item: "wielded" or "worn"
    refits: Callable[[AnyFigure, Book], Sequence[Refit]] = lambda figure, rules: ()
    item_names: Callable[[Book], Mapping[str, str]] = lambda rules: {}  # by a key that outlasts a change of name
    is_a: Callable[[str, str], bool] = lambda item, kind: item == kind
    own_name: Callable[[str, str, Book], str] = lambda name, item, rules: name  # for one that is set apart
    wear: Callable[[Any], Mapping[str, int]] = lambda status: {}  # by item, of the one that is in use
    with_wear: Callable[[Any, dict[str, int]], Any] = lambda status, wear: status
    lifetime: Callable[[str, Book], int | None] = lambda item, rules: None  # the wear that destroys it
    worth: Callable[[str, Book], int | None] = lambda item, rules: None  # of one, told to a referee who is asked for it

    def units_of(self, item: str) -> Units | None:
        """Return the units in which loose goods are measured, or None for an item that is counted."""
        return next((units for units in self.measures if item.endswith(_suffix(units))), None)

    def label(self, item: str) -> str:
        """Return an item's name without its unit."""
        units = self.units_of(item)
        return item.removesuffix(_suffix(units)) if units else item

    def quantity(self, item: str, count: int) -> str:
        """Write an amount of an item, in its units if it has any."""
        units = self.units_of(item)
        return money.write(count, units) if units else f"{count:,}"

    def some(self, item: str, count: int) -> str:
        """Write an amount with the item's name, as in "3 × Torch" and "2 bottles of Wine"."""
        if self.units_of(item):
            return f"{self.quantity(item, count)} of {self.label(item)}"
        return item if count == 1 else f"{count:,} × {item}"


def measured_name(name: str, units: Units) -> str:
    """Return the name of loose goods in a kit, which states their smallest unit: "Wine (drops)"."""
    return name.removesuffix(_suffix(units)) + _suffix(units)


def _suffix(units: Units) -> str:
    return f" ({units[-1].plural})"
