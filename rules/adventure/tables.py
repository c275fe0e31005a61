"""Throw tables: dice, modifiers and bands."""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

from rules.adventure.checks import Check
from rules.adventure.effects import Effects, Name, Words
from rules.engine.explain import signed
from rules.refusal import Refusal

MAX_DICE = 10
MAX_SIDES = 100
MAX_BANDS = 100
MAX_BONUSES = 12
MAX_TOTAL = 9999

Total = Annotated[int, Meta(ge=-MAX_TOTAL, le=MAX_TOTAL)]

_DASHES = str.maketrans("−–—‑", "----")
_DICE = re.compile(r"(\d{0,3})d(\d{1,4}|%)", re.ASCII)
_TOTALS = re.compile(r"(-?\d{1,4})(?:(\+|ormore)|(-|orless)|(?:-|>|to)(-?\d{1,4}))?", re.ASCII)


class Bonus(Struct, frozen=True, omit_defaults=True):
    """One of a table's modifiers.

    Its value counts always ("fixed"), if the referee ticks it ("ticked"), for each of the party who is there
    ("member"), for each of those but the thrower ("helper"), for each point of a number on a card ("card"), or if its
    check passes ("if").
    """

    kind: Literal["fixed", "ticked", "member", "helper", "card", "if"] = "fixed"
    value: Annotated[int, Meta(ge=-999, le=999)] = 1
    label: Name = ""  # without one, it is worded from the rest
    number: Name = ""  # as a roll in the chat names it, such as "TR"
    whose: Literal["actor", "best", "worst"] = "actor"  # card is read
    check: Check | None = None


class Band(Struct, frozen=True, omit_defaults=True):
    """A range of totals, and what comes of them. An end that is None is open."""

    low: Total | None = None
    high: Total | None = None
    text: Words = ""
    effects: Effects = ()

    def covers(self, total: int) -> bool:
        return (self.low is None or self.low <= total) and (self.high is None or total <= self.high)

    @property
    def totals(self) -> str:
        """The range as a table prints it, which `read_totals` reads."""
        low, high = (signed(each or 0).lstrip("+") for each in (self.low, self.high))
        if self.low is None:
            return "any" if self.high is None else f"{high} or less"
        if self.high is None:
            return f"{low}+"
        if self.low == self.high:
            return low
        return f"{low} to {high}" if self.low < 0 else f"{low}–{high}"


class ThrowTable(Struct, frozen=True, omit_defaults=True):
    """A table to throw on. Its dice are numbered as the rule set numbers them."""

    name: Name
    count: Annotated[int, Meta(ge=1, le=MAX_DICE)] = 1
    sides: Annotated[int, Meta(ge=2, le=MAX_SIDES)] = 6
    bonuses: Annotated[tuple[Bonus, ...], Meta(max_length=MAX_BONUSES)] = ()
    bands: Annotated[tuple[Band, ...], Meta(max_length=MAX_BANDS)] = ()
    secret: bool = False  # players learn only what a band's effects show
    for_each: bool = False  # each figure throws for itself

    @property
    def dice(self) -> str:
        return f"{self.count if self.count > 1 else ''}D{self.sides}"

    def band_at(self, total: int) -> int | None:
        """Return the index of the first band that covers a total, or None if none does."""
        return next((index for index, band in enumerate(self.bands) if band.covers(total)), None)


def read_dice(text: str, field: str | None = None) -> tuple[int, int]:
    """Return the count and the sides of dice such as "2D6", or refuse, blaming `field`."""
    found = _DICE.fullmatch("".join(text.lower().split()))
    if not found:
        raise Refusal("Write the dice as D10 or 2D6. Anything added to them is a modifier.", field)
    count, sides = int(found[1] or 1), 100 if found[2] == "%" else int(found[2])
    if not (1 <= count <= MAX_DICE and 2 <= sides <= MAX_SIDES):
        raise Refusal(f"A table takes 1 to {MAX_DICE} dice of 2 to {MAX_SIDES} sides.", field)
    return count, sides


def read_totals(text: str, field: str | None = None) -> tuple[int | None, int | None]:
    """Return the ends of a range such as "4-6", "7+", "3 or less" or "any", or refuse, blaming `field`."""
    plain = "".join(text.lower().translate(_DASHES).split())
    if plain == "any":
        return None, None
    found = _TOTALS.fullmatch(plain)
    if not found:
        raise Refusal("Write the totals as 5, 4-6, 7+ or 3 or less.", field)
    first = int(found[1])
    if found[2]:
        return first, None
    if found[3]:
        return None, first
    last = int(found[4] or first)
    if last < first:
        raise Refusal(f"Put the lower total first: {last} to {first}.", field)
    return first, last
