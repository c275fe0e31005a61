"""Carrying cards and prepared effects to another campaign, with the rows of the house rules that they need."""

import re
from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import partial
from typing import Any

import msgspec

from rules.interface.condition_form import SECTION as CONDITIONS
from rules.interface.house import OWN, new_key

Json = Mapping[str, Any]

# The fields that hold conditions' keys in any row of the house rules.
CONDITION_LINKS = ("condition", "variant_condition", "backfire", "ends.becomes", "wards_off")


def _relinked(value: Any, path: str, new_key_for: Callable[[str], str]) -> Any:
    """Return a copy with each key at this path replaced. A path such as "other_weapons.weapon" goes through lists."""
    if isinstance(value, list | tuple):
        return [_relinked(each, path, new_key_for) for each in value]
    if not path:
        return new_key_for(value) if value else value
    field, _, rest = path.partition(".")
    return {**value, field: _relinked(value[field], rest, new_key_for)} if field in value else value


def linked_keys(card: Json, path: str) -> set[str]:
    """Return the keys of rows in the house rules that a card holds at this path."""
    found = set()

    def collect(key: str) -> str:
        found.add(key)
        return key

    _relinked(card, path, collect)
    return found


class Borrowing:
    """Copies into our house rules the rows of theirs that their cards need.

    `links` gives the section that each of a card's keys points into.
    """

    def __init__(self, links: Mapping[str, str], theirs: Json, ours: Json) -> None:
        self.links, self.house_rules = links, deepcopy(dict(ours))
        self.theirs = {
            (section, key): row
            for section, rows in theirs.items()
            if isinstance(rows, Mapping)
            for key, row in rows.items()
            if key.startswith(OWN)
        }
        self.differing: set[str] = set()  # names that both have, for different things; ours stand
        self._our_keys: dict[tuple[str, str], str] = {}  # by section and their key

    def card(self, card: Json, kit: Mapping[str, int]) -> dict[str, Any]:
        """Return the card as it must be written under our house rules, copying the rows that it and its kit name."""
        carried: dict[str, Any] = dict(card)
        for path, section in self.links.items():
            carried = _relinked(carried, path, partial(self._key, section))
        written = msgspec.json.encode([card, list(kit)]).decode()
        for (section, key), row in self.theirs.items():
            if section == CONDITIONS:
                continue
            name = re.escape(msgspec.json.encode(row["name"]).decode()[1:-1])
            # An item may add a name of its own, a grade or wear to it.
            if re.search(rf'[" (]{name}(\)?"| \(|, wear )', written, re.IGNORECASE):
                self._key(section, key)
        return carried

    def row(self, row: Json) -> dict[str, Any]:
        """Return a row of their house rules as it must be written in ours, copying the conditions that it names."""
        carried = deepcopy(dict(row))
        for path in CONDITION_LINKS:
            carried = _relinked(carried, path, partial(self._key, CONDITIONS))
        return carried

    def prepared(self, value: Any) -> Any:
        """Return a stored table or trigger likewise, copying the conditions that its effects and checks name."""
        if isinstance(value, list):
            return [self.prepared(each) for each in value]
        if not isinstance(value, dict):
            return value
        carried = {field: self.prepared(each) for field, each in value.items()}
        field = "name" if value.get("kind") == "condition" else "condition"
        if isinstance(value.get(field), str):
            carried[field] = self._key(CONDITIONS, value[field])
        return carried

    def _key(self, section: str, key: str) -> str:
        """Return our key for one of their rows, copying the row unless we have one of that name."""
        if (row := self.theirs.get((section, key))) is None:
            return key
        if (section, key) in self._our_keys:
            return self._our_keys[section, key]
        own, name = self.house_rules.setdefault(section, {}), row["name"].casefold()
        namesake = next((each for each in own if each.startswith(OWN) and own[each]["name"].casefold() == name), None)
        # The key is settled first, since rows can name one another.
        our_key = self._our_keys[section, key] = namesake or new_key(own, section)
        if namesake is None:
            own[our_key] = row
            own[our_key] = self.row(row)
        elif own[our_key] != self.row(row):
            self.differing.add(own[our_key]["name"])
        return our_key
