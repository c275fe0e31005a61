"""House rules as forms: the options, our defaults on one page, and the rows of the catalogues."""

from collections.abc import Iterator
from typing import Any

from rules.dice.sources import Die
from rules.engine.explain import capital
from rules.engine.fields import Field, Number, Option, Pick, Picks, Text, Toggle, Values, options
from rules.interface.condition_form import ConditionForm
from rules.interface.house_editing import HouseEditor
from rules.mythus.amount import read_amount
from rules.mythus.cards.editing import PROTECTION_HELP
from rules.mythus.cards.rows import read_numbers, read_protection, tidy, write_numbers
from rules.mythus.figure.items import key_of, split_grade
from rules.mythus.rulebook import CATALOGUES, Rulebook, as_printed, rulebook
from rules.mythus.state.card import MAX_NAME_LENGTH
from rules.mythus.tables import HARMS, LOCATIONS, RANGES, Condition, Piece, Technique, Weapon
from rules.refusal import Refusal
from rules.text.folding import alphanumeric

DEFAULTS = ("defaults", "all")  # the section and key of the one page of them
NEW = {"weapons": "A new weapon", "armour": "A new piece of armour"}
HELP = {
    "defaults": "These numbers are ours, since we do not have the Mythus rulebook. Correct them from yours.",
    "weapons": "Personas that have the table's numbers follow. Those with their own keep them, and are listed.",
}
MAX_BUCS = 99_999_999


def _cost_fields(row: Condition, section: str) -> list[Field]:
    return [
        Number(
            "damage_cost", "Points of damage", row.damage_cost or None, "Negative to heal.", section, required=False
        ),
        Text(
            "dice_cost",
            "Dice of damage",
            row.dice_cost,
            "As in 1D6. Armour does not count.",
            section,
            required=False,
            limit=12,
        ),
    ]


def _finish_condition(row: dict[str, Any]) -> None:
    if "dice_cost" in row:
        row["dice_cost"] = str(read_amount(row["dice_cost"], "dice_cost"))
    if row.get("helpless"):
        row["fights_as"] = ["prone"]


class MythusHouse(HouseEditor[Rulebook]):
    own_conditions = ConditionForm(
        kind=Condition,
        turn="CT",
        has_rounds=False,
        abilities=("move", "attack", "shoot", "parry", "hands", "work", "speak", "parley", "hear", "see"),
        die=lambda sides: Die(sides, 1),
        givable=lambda rules: [key for key, each in rules.conditions.items() if each.timed],
        wardable=lambda rules: [key for key, each in rules.conditions.items() if each.name or key == "unconscious"],
        cost_fields=_cost_fields,
        finish=_finish_condition,
    )
    catalogues = CATALOGUES

    def printed(self) -> Rulebook:
        return as_printed()

    def title(self, rules: Rulebook, section: str, key: str) -> str | None:
        if (section, key) == DEFAULTS:
            return "House defaults"
        if section == "tables" and key in rules.tables and not rules.tables[key].house:
            return rules.tables[key].title
        if section in CATALOGUES and key in getattr(rules, section):
            return str(getattr(rules, section)[key].name)
        return None if key else NEW.get(section)

    def help_text(self, rules: Rulebook, section: str, key: str) -> str:
        return HELP.get(section, "")

    def table_fields(self, rules: Rulebook, section: str, key: str) -> Iterator[Field]:
        for table in _tables(rules, section, key):
            heading = "" if section == "tables" else rules.tables[table].title
            yield from _numbers(rules, table, heading)

    def row_fields(self, rules: Rulebook, section: str, key: str) -> Iterator[Field]:
        if section == "techniques":
            yield from _technique(rules.techniques[key])
            return
        if not key:  # kits know things by name, so a name is given once
            yield Text("name", "Name", "", limit=MAX_NAME_LENGTH)
        if section == "weapons":
            yield from _weapon(rules.weapons.get(key, Weapon("")), rules)
        else:
            yield from _piece(rules.armour.get(key, Piece("")))

    def amend_table(self, house: dict[str, Any], section: str, key: str, answers: Values) -> None:
        printed = as_printed()
        for table in _tables(printed, section, key):
            typed = {row: int(answers[f"{table}_{row}"]) for row in printed.tables[table].rows}
            changed = {row: number for row, number in typed.items() if number != printed.number(table, row)}
            house.setdefault("numbers", {})[table] = changed
        _check_order(rulebook(house))

    def amend_row(self, house: dict[str, Any], section: str, key: str, answers: dict[str, Any]) -> None:
        if "name" in answers:
            answers["name"] = _new_name(answers["name"], rulebook(house))
        if answers.get("damage"):
            answers["damage"] = str(read_amount(answers["damage"], "damage"))
        if section == "armour":
            typed = {location: answers.pop(location) for location in LOCATIONS}
            answers["rows"] = {location: read_protection(text, location) for location, text in typed.items() if text}
        elif section == "weapons":
            answers["ranges"] = _ranges(answers["ranges"])
            answers["harms"] = [harm for harm in dict.fromkeys(("cut", *HARMS)) if harm in answers["harms"]]
            if not (answers["damage"] or answers["style"] or answers["shield"]):
                raise Refusal("Give it damage, or a style, or make it a shield.", "damage")
        elif (answers["cost"] is None) != (answers["sf"] is None):
            raise Refusal("Give both its cost and its SF, or neither.", "cost" if answers["cost"] is None else "sf")
        self.store_row(house, section, key, answers)


HOUSE = MythusHouse()


def _check_order(rules: Rulebook) -> None:
    """Refuse a threshold that is below the one that it should follow."""
    pairs = [
        ("location", "ultra", "super"),
        ("location", "super", "vital"),
        ("rolls", "failure", "fumble"),
        ("arms", "skilled", "expert"),
    ]
    for table, lower, higher in pairs:
        if rules.number(table, higher) < (least := rules.number(table, lower)):
            raise Refusal(
                f"This cannot be below {least}, the {rules.tables[table].rows[lower].label}.", f"{table}_{higher}"
            )


def _tables(rules: Rulebook, section: str, key: str) -> list[str]:
    """Return the tables that a form covers: one printed table, or all of our defaults."""
    if section == "tables":
        return [key]
    return [name for name, table in rules.tables.items() if table.house]


def _new_name(typed: str, rules: Rulebook) -> str:
    """Return the name for a new weapon or piece of armour, refusing one that a kit would take for something else."""
    name = tidy(typed)
    is_taken = key_of(name, rules.weapons) or key_of(name, rules.armour)
    if is_taken or not alphanumeric(name) or split_grade(name, rules)[0] != name:
        raise Refusal("Give it a name of its own, without a grade of quality.", "name")
    return name


def _ranges(text: str) -> tuple[int, ...]:
    ranges = read_numbers(text, "ranges", len(RANGES), len(RANGES)) if text else ()
    if ranges and (ranges[0] < 0 or list(ranges) != sorted(ranges)):
        raise Refusal("Each range reaches at least as far as the one before, and none is negative.", "ranges")
    return ranges


def _numbers(rules: Rulebook, table: str, heading: str) -> Iterator[Field]:
    ratings = tuple(Option(str(step), each.name) for step, each in enumerate(rules.difficulties.values()))
    for key, row in as_printed().tables[table].rows.items():  # whose ranges no imported file can widen
        name, label, value = f"{table}_{key}", capital(row.label), rules.number(table, key)
        if row.difficulty:
            yield Pick(name, label, str(value), section=heading, options=ratings)
        else:
            yield Number(name, label, value, section=heading, low=row.low, high=row.high)


def _technique(technique: Technique) -> Iterator[Field]:
    optional = technique.kind == "strike" and technique.letter == "G"  # Dirty Tricks, which has no printed numbers
    yield Number("cost", "Cost", technique.cost, required=not optional, low=0)
    yield Number(
        "attacks", "Attacks in a CT", technique.attacks, "Blank for no limit of its own.", required=False, low=1, high=6
    )
    yield Number("bac", "Added to BAC", technique.bac, required=False)
    yield Number("sf", "SF", technique.sf, required=not optional, low=0)
    yield Number("reach", "Reach in inches", technique.reach, required=False, low=0, decimals=1)
    if technique.kind not in ("block", "kata", "sticky"):
        yield Text("damage", "Damage", technique.damage, "As in 2D6+2, or blank for none.", required=False, limit=12)
        yield Toggle("stun", "Stuns", technique.stun)


def _price(price: int | None) -> Field:
    return Number("price", "Price in BUCs", price, "At Average quality.", required=False, low=0, high=MAX_BUCS)


def _weapon(weapon: Weapon, rules: Rulebook) -> Iterator[Field]:
    styles = {key: each.name for key, each in rules.techniques.items() if each.kind == "style"}
    yield Text(
        "damage", "Damage", weapon.damage, "As in 2D6. Blank if it is used only in its style.", required=False, limit=12
    )
    yield Picks("harms", "Types of damage", weapon.harms, "Cut or Pierce makes it bladed.", options=options(HARMS))
    yield Number("wp", "WP", weapon.wp, low=0, high=60)
    yield Number("sf", "SF", weapon.sf, low=0, high=60)
    yield Text("sub_area", "Sub-area of Hand Weapons", weapon.sub_area, required=False, limit=MAX_NAME_LENGTH)
    yield Pick("style", "Martial arts style", weapon.style, required=False, options=options(styles))
    yield Toggle("shield", "Parries as a shield", weapon.shield)
    yield Toggle("two_handed", "Takes both hands", weapon.two_handed)
    yield Number("missile_wp", "WP when thrown", weapon.missile_wp, required=False, low=0)
    yield Text(
        "ranges",
        "Ranges when thrown",
        write_numbers(weapon.ranges),
        f"{', '.join(RANGES).capitalize()}.",
        required=False,
    )
    yield _price(weapon.price)


def _piece(piece: Piece) -> Iterator[Field]:
    for location, label in LOCATIONS.items():
        help_text = f"{PROTECTION_HELP} Blank where it does not cover." if location == "ultra" else ""
        yield Text(location, label, write_numbers(piece.rows.get(location, ())), help_text, required=False, limit=60)
    yield Number("sfp", "SF penalty", piece.sfp, low=0)
    yield Number(
        "averaged", "Averaged armour", piece.averaged, "Blank for the mean of its table.", required=False, low=0
    )
    yield Toggle("suit", "A whole suit, of which only one is worn", piece.suit)
    yield Toggle("plate", "Bars disabling holds", piece.plate)
    yield Toggle("magical", "Magical, and no hindrance to martial arts", piece.magical)
    yield _price(piece.price)
