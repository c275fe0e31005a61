"""The rules as one campaign plays them."""

from collections.abc import Mapping
from functools import cache, cached_property
from typing import Any

import msgspec

from rules.engine.explain import Modifier
from rules.interface.house import WithOptions
from rules.morval.spell import Spell
from rules.morval.tables import Condition, Missile, Price, Table, Weapon, read_data_files


class Rulebook(WithOptions, frozen=True, dict=True):
    """Every table, weapon, condition, spell and price, with a campaign's house rules applied."""

    tables: dict[str, Table]
    conditions: dict[str, Condition]
    weapons: dict[str, Weapon]
    missiles: dict[str, Missile]
    spells: dict[str, Spell] = {}
    prices: dict[str, Price] = {}
    ranges: dict[str, tuple[int, int]] = {}  # within which a house rule keeps a table's numbers
    # A campaign's own rows are retired and never deleted, since an undo can bring back a card that names one.
    retired: tuple[str, ...] = ()

    __hash__ = object.__hash__  # so that what is worked out from a rulebook can be cached under it

    def in_use(self, section: str, key: str) -> bool:
        """Whether a row may still be chosen, not having been retired."""
        return f"{section}.{key}" not in self.retired

    def number(self, table: str, row: str) -> int:
        return self.tables[table].rows[row].value

    def modifier(self, table: str, row: str) -> Modifier:
        return self._modifiers[table, row]

    def result(self, table: str, total: int) -> str:
        """Return the row of a table of results that a total reaches."""
        rows = self.tables[table].rows
        for key, row in rows.items():
            if total >= row.value:
                return key
        return next(reversed(rows))

    @cached_property
    def _modifiers(self) -> dict[tuple[str, str], Modifier]:
        return {
            (name, key): Modifier(row.label, row.value)
            for name, table in self.tables.items()
            for key, row in table.rows.items()
        }


def rulebook(house_rules: Mapping[str, Any] | None = None) -> Rulebook:
    """Return the printed tables with a campaign's house rules, which have the same shape and hold only what differs."""
    return msgspec.convert(_merge(read_data_files(), house_rules or {}), Rulebook)


@cache
def as_printed() -> Rulebook:
    """Return the rulebook with no house rules."""
    return rulebook()


def _merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return `base` with `changes` merged into it, at every depth."""
    merged = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = _merge(base[key], value) if nested else value
    return merged
