"""House rules as forms: the options, the tables' numbers, and a campaign's own weapons and spells."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import msgspec
from msgspec import inspect

from rules.engine.conditions import choices
from rules.engine.explain import capital
from rules.engine.fields import Field, Number, Pick, Text, Toggle, Values, options
from rules.interface.condition_form import ConditionForm
from rules.interface.house_editing import HouseEditor
from rules.morval.cards.editing import read_bands
from rules.morval.clock.set_status import addable_conditions
from rules.morval.rulebook import Rulebook, as_printed, rulebook
from rules.morval.spell import Spell
from rules.morval.state.card import write_bands
from rules.morval.tables import HAZARDS, Condition, Missile, Price, Weapon
from rules.morval.terms import numbered_die
from rules.refusal import Refusal

KINDS: dict[str, type[Any]] = {
    "weapons": Weapon,
    "missiles": Missile,
    "spells": Spell,
    "conditions": Condition,
    "prices": Price,
}
_NAMING = ("name", "ammunition")  # kits know printed things by these, so they stay as they are
# Above the least that the rulebook loads, since campaigns have stored lower numbers.
_LEAST = {"stun": 1, "eases_wounds": 0}
_HELP = {
    "weapons": "Cards that have the table's numbers follow. Those with numbers of their own keep them, and are listed.",
    "missiles": "A card that has its own ranges or strike keeps them, and is listed.",
}


# These are a part of some other rule, which an immunity would not stop. `HAZARDS` covers most of them.
_UNWARDABLE = {"dropped_weapon", "reloading", "floundering", "captured", "blown_over", "indulging", "dazed"}
_UNWARDABLE |= {key for hazard in HAZARDS.values() for key in hazard.conditions}


def _cost_fields(row: Condition, section: str) -> list[Field]:
    gain = "Negative for a gain."
    strike = "Added to a D10, and read against W, C and D. Blank for none."
    return [
        Number("fatigue_cost", "Fatigue points", row.fatigue_cost or None, gain, section, required=False),
        Number("mpu_cost", "MPU", row.mpu_cost or None, gain, section, required=False),
        Number("strike_cost", "A strike", row.strike_cost, strike, section, required=False, low=-20, high=20),
    ]


class MorvalHouse(HouseEditor[Rulebook]):
    own_conditions = ConditionForm(
        kind=Condition,
        turn="move",
        has_rounds=True,
        abilities=(
            "move",
            "advance",
            "attack",
            "shoot",
            "cast",
            "parry",
            "hands",
            "work",
            "speak",
            "parley",
            "hear",
            "see",
        ),
        die=numbered_die,
        givable=addable_conditions,
        wardable=lambda rules: [key for key in addable_conditions(rules) if key not in _UNWARDABLE],
        cost_fields=_cost_fields,
    )
    catalogues = KINDS
    once_unlimited = True

    def printed(self) -> Rulebook:
        return as_printed()

    def title(self, rules: Rulebook, section: str, key: str) -> str | None:
        if section == "tables" and key in rules.tables:
            return rules.tables[key].title
        if section == "conditions":
            return rules.conditions[key].label.capitalize() if key in rules.conditions else None
        if section in KINDS and key in getattr(rules, section):
            return str(getattr(rules, section)[key].name)
        if section in KINDS and not key:
            return f"A new {section.removesuffix('s')}"
        return None

    def help_text(self, rules: Rulebook, section: str, key: str) -> str:
        if section == "tables" and rules.tables[key].results:
            return "Each number is the least total that gives its result."
        return _HELP.get(section, "")

    def table_fields(self, rules: Rulebook, section: str, key: str) -> Iterator[Field]:
        table = rules.tables[key]
        rows = list(table.rows.items())
        if table.results:
            rows.pop()  # the last result takes every total below the others, so it has no number to change
        for name, row in rows:
            low, high = _range(key, name)
            yield Number(name, capital(row.label), row.value, low=low, high=high)

    def row_fields(self, rules: Rulebook, section: str, key: str) -> Iterator[Field]:
        """Ask for each field of the row's struct that carries a title for the form."""
        row = getattr(rules, section).get(key)
        is_printed = key in getattr(as_printed(), section)
        for field in _struct_fields(section):
            is_fixed = field.name == "house" or (is_printed and field.name in _NAMING)
            if is_fixed or not isinstance(field.type, inspect.Metadata):
                continue
            blank = None if field.required else field.default
            yield _question(field.name, field.type, getattr(row, field.name) if row else blank, rules)
        if key and not is_printed:
            help_text = "Cards that have it keep it; new ones are not offered it."
            yield Toggle("retired", "Retired", not rules.in_use(section, key), help_text)

    def amend_table(self, house: dict[str, Any], section: str, key: str, answers: Values) -> None:
        table = as_printed().tables[key]
        if table.results:
            for above, below in pairwise(answers):
                if answers[below] >= answers[above]:
                    raise Refusal(f"This must be less than {answers[above]}, for “{table.rows[above].label}”.", below)
        rows = {name: {"value": value} for name, value in answers.items() if value != table.rows[name].value}
        house.setdefault("tables", {})[key] = {"rows": rows}

    def amend_row(self, house: dict[str, Any], section: str, key: str, answers: dict[str, Any]) -> None:
        rules = rulebook(house)
        others = [row for other_key, row in getattr(rules, section).items() if other_key != key]
        if "name" in answers and any(row.name.casefold() == answers["name"].casefold() for row in others):
            raise Refusal("There is already one of that name.", "name")
        if "bands" in answers:
            answers["bands"] = msgspec.to_builtins(read_bands(answers["bands"], "bands"))
            if not answers["bands"]:
                raise Refusal('Give at least one range, as in 5" 5+.', "bands")
        is_retired = answers.pop("retired", False)
        printed = getattr(as_printed(), section).get(key, {})
        try:
            msgspec.convert(msgspec.to_builtins(printed) | answers, KINDS[section])
        except msgspec.ValidationError as fault:
            raise Refusal(str(fault)) from fault

        row_name = f"{section}.{self.store_row(house, section, key, answers)}"
        retired = set(rules.retired) - {row_name}
        if is_retired:
            retired.add(row_name)
        house["retired"] = sorted(retired)


HOUSE = MorvalHouse()


def _range(table: str, row: str) -> tuple[int, int]:
    """Return the least and the most that a table's number may be. `data/ranges.toml` explains."""
    printed = as_printed()
    is_amount = printed.number(table, row) > 0 and not printed.tables[table].results
    return printed.ranges.get(f"{table}.{row}") or printed.ranges.get(table) or (0 if is_amount else -99, 99)


def _question(name: str, about: inspect.Metadata, value: Any, rules: Rulebook) -> Field:
    """Return the form's question for one field of a struct, chosen by the field's type."""
    schema, extra, kind = about.extra_json_schema or {}, about.extra or {}, about.type
    label, help_text = schema["title"], schema.get("description", "")
    optional = isinstance(kind, inspect.UnionType)
    if isinstance(kind, inspect.UnionType):
        kind = kind.types[0]
    match kind:
        case inspect.BoolType():
            return Toggle(name, label, value, help_text)
        case inspect.IntType():
            low = _LEAST.get(name, kind.ge or 0)
            return Number(name, label, value, help_text, required=not optional, low=low, high=kind.le or 0)
        case inspect.LiteralType():
            return Pick(
                name,
                label,
                value,
                help_text,
                options=options(extra.get("labels") or {each: each for each in kind.values}),
            )
        case inspect.StrType() if "one_of" in extra:
            labels = choices(addable_conditions(rules), rules.conditions, [value])
            return Pick(name, label, value, help_text, required=False, options=options(labels))
        case inspect.StrType():
            return Text(
                name, label, value or "", help_text, required=bool(kind.min_length), limit=kind.max_length or 60
            )
    return Text(name, label, write_bands(value or ()), help_text)


@cache
def _struct_fields(section: str) -> tuple[inspect.Field, ...]:
    """Return the fields of a section's rows. An import asks for them for every row, and msgspec is slow to say."""
    kind = inspect.type_info(KINDS[section])
    assert isinstance(kind, inspect.StructType)
    return kind.fields
