"""House rules as forms. This is what every rule set does alike; each fills in its own questions."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from copy import deepcopy
from typing import Any, ClassVar, Generic, TypeVar, final

import msgspec
from msgspec.structs import replace

from rules.engine.fields import Field, Values
from rules.interface.condition_form import ConditionForm, secret_answers
from rules.interface.house import WithOptions, new_key
from rules.interface.reference import HouseForm

BookT = TypeVar("BookT", bound=WithOptions)

OPTIONS = "options"  # the section that holds the options. It has no key


class HouseEditor(ABC, Generic[BookT]):
    """Asks about one part of the house rules, and stores the answers that differ from the printed rules.

    A part is named by a section and a key. It is the options, some tables of numbers, or one row of a catalogue,
    such as a weapon. A row that is being added has no key yet.
    """

    catalogues: ClassVar[Collection[str]]  # the sections that hold rows
    own_conditions: ClassVar[ConditionForm]
    once_unlimited: ClassVar[bool] = False  # as `HouseForm.once_unlimited`

    @abstractmethod
    def printed(self) -> BookT:
        """Return the rulebook with no house rules."""

    @abstractmethod
    def title(self, rules: BookT, section: str, key: str) -> str | None:
        """Return the title of a table's or a row's form, or None if there is no such part."""

    @abstractmethod
    def help_text(self, rules: BookT, section: str, key: str) -> str:
        """Return what the form says above its questions."""

    @abstractmethod
    def table_fields(self, rules: BookT, section: str, key: str) -> Iterator[Field]:
        """Ask for the numbers of a table."""

    @abstractmethod
    def row_fields(self, rules: BookT, section: str, key: str) -> Iterator[Field]:
        """Ask about one row of a catalogue."""

    @abstractmethod
    def amend_table(self, house: dict[str, Any], section: str, key: str, answers: Values) -> None:
        """Check a table's answers, and write them into the house rules."""

    @abstractmethod
    def amend_row(self, house: dict[str, Any], section: str, key: str, answers: dict[str, Any]) -> None:
        """Check a row's answers, and write them into the house rules with `store_row`."""

    @final
    def form(self, rules: BookT, section: str, key: str) -> HouseForm | None:
        """Return the form for one part, or None if there is no such part."""
        if self.own_conditions.handles(section, key):
            form = self.own_conditions.form(rules, key)
            return form and replace(form, secret_answers=secret_answers(rules))
        title = "Options" if (section, key) == (OPTIONS, "") else self.title(rules, section, key)
        if title is None:
            return None
        printed, printed_answers = self.printed(), None
        if section not in self.catalogues or key in getattr(printed, section):
            printed_answers = {field.name: field.default for field in self._fields(printed, section, key)}
        fields = tuple(self._fields(rules, section, key))
        secrets = frozenset() if section == OPTIONS else secret_answers(rules)
        help_text = self.help_text(rules, section, key)
        return HouseForm(title, help_text, fields, printed_answers, self.once_unlimited, secrets)

    @final
    def amend(self, house_rules: Mapping[str, Any], section: str, key: str, answers: Values) -> dict[str, Any]:
        """Return the house rules once this part holds these answers."""
        house = deepcopy(dict(house_rules))
        if section == OPTIONS:
            house["chosen"] = self.printed().chosen_in(answers)
        elif self.own_conditions.handles(section, key):
            self.own_conditions.amend(house, key, answers)
        elif section in self.catalogues:
            self.amend_row(house, section, key, dict(answers))
        else:
            self.amend_table(house, section, key, answers)
        return house

    @final
    def store_row(self, house: dict[str, Any], section: str, key: str, answers: Values) -> str:
        """Keep those of a row's answers that differ from the printed row, and return the row's key.

        Whatever the form did not ask, such as a name that is given only once, stays as it was.
        """
        rows = house.setdefault(section, {})
        printed = _as_stored(getattr(self.printed(), section).get(key, {}))
        key = key or new_key(rows, section)
        row = {name: value for name, value in rows.get(key, {}).items() if name not in answers}
        for name, value in _as_stored(answers).items():
            if name not in printed or value != printed[name]:
                row[name] = value
        rows[key] = row
        return key

    def _fields(self, rules: BookT, section: str, key: str) -> Iterator[Field]:
        if section == OPTIONS:
            return rules.option_fields()
        if section in self.catalogues:
            return self.row_fields(rules, section, key)
        return self.table_fields(rules, section, key)


def _as_stored(row: object) -> dict[str, Any]:
    return msgspec.json.decode(msgspec.json.encode(row), type=dict[str, Any])
