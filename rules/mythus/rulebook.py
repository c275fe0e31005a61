"""The rules as one campaign plays them."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import msgspec

from rules.engine.explain import Modifier
from rules.interface.house import WithOptions
from rules.mythus.tables import (
    Band,
    Condition,
    Difficulty,
    Grade,
    Number,
    Piece,
    Table,
    Technique,
    Weapon,
    printed,
)

CATALOGUES = ("weapons", "armour", "techniques")


class Rulebook(WithOptions, frozen=True, eq=False):  # it keys caches by identity, being slow to compare
    """The tables, with one campaign's house rules applied."""

    tables: dict[str, Table]
    difficulties: dict[str, Difficulty]  # from the easiest
    grades: dict[str, Grade]  # from the worst
    bands: tuple[Band, ...]
    techniques: dict[str, Technique]
    weapons: dict[str, Weapon]
    armour: dict[str, Piece]
    conditions: dict[str, Condition]
    numbers: dict[str, dict[str, int]] = {}

    def number(self, table: str, row: str) -> int:
        if table in self.numbers and row in self.numbers[table]:
            return self.numbers[table][row]
        return self.tables[table].rows[row].value

    def value_of(self, number: Number) -> int:
        return number if isinstance(number, int) else self.number(*number)

    def modifier(self, label: str, table: str, row: str, times: int = 1) -> tuple[Modifier, ...]:
        """Return a table's number, so many times over, as a modifier; or no modifier if that comes to 0."""
        return modifiers((label, self.number(table, row) * times)) if times else ()

    def step(self, difficulty: str) -> int:
        """Return how many steps harder than Easy a Difficulty Rating is."""
        return list(self.difficulties).index(difficulty)

    def difficulty(self, step: int) -> Difficulty:
        """Return the Difficulty Rating so many steps harder than Easy, stopping at either end."""
        ladder = list(self.difficulties.values())
        return ladder[min(max(step, 0), len(ladder) - 1)]

    def band(self, steep: int) -> Band:
        """Return the row of the martial arts bonus table for this STEEP."""
        return next((band for band in reversed(self.bands) if steep >= band.least), self.bands[0])


def modifiers(*terms: tuple[str, int]) -> tuple[Modifier, ...]:
    """Turn labelled numbers into modifiers, leaving out any that is 0."""
    return tuple([Modifier(label, value) for label, value in terms if value])


def total(terms: tuple[Modifier, ...]) -> int:
    found = 0
    for term in terms:  # three times as quick as `sum` over so few
        found += term.value
    return found


def rulebook(house_rules: Mapping[str, Any] | None = None) -> Rulebook:
    """Build the rulebook from the printed tables and a campaign's amendments, which hold only what differs."""
    house = dict(house_rules or {})
    for section in (*CATALOGUES, "conditions"):
        rows, changes = printed()[section], house.get(section, {})
        house[section] = rows | {key: rows.get(key, {}) | changes[key] for key in sorted(changes)}
    return msgspec.convert(printed() | house, Rulebook)


@cache
def as_printed() -> Rulebook:
    return rulebook()
