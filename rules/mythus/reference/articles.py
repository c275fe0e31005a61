"""The reference's topics, filled in from the tables that a campaign really plays by."""

import tomllib
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import zip_longest
from typing import Any

import msgspec

from rules.engine.conditions import describe_ending, describe_limits
from rules.engine.explain import capital, count, signed
from rules.interface.condition_form import own_conditions_sheet
from rules.interface.reference import Article, Sheet, SheetRow, Topic, mark
from rules.mythus.cards.rows import harm_letters, write_numbers
from rules.mythus.figure.condition import fighting_terms
from rules.mythus.figure.items import price
from rules.mythus.house import DEFAULTS, NEW
from rules.mythus.rulebook import Rulebook, as_printed, total
from rules.mythus.tables import AREAS, HARMS, LOCATIONS, Band, Piece, Technique, Weapon, data_file


@cache
def topics() -> dict[str, Topic]:
    found = msgspec.convert(tomllib.loads(data_file("reference.toml")), dict[str, Topic])
    return dict(sorted(found.items(), key=lambda item: item[1].order))


def articles(rules: Rulebook) -> list[Article]:
    return [_article(key, topic, rules) for key, topic in topics().items()]


def _article(key: str, topic: Topic, rules: Rulebook) -> Article:
    sheets = [_sheet(rules, name) for name in topic.tables]
    if states := [_condition_cells(each, rules) for each in topic.conditions]:
        sheets.append(_fixed_sheet("States", ("State", "Meaning", "Effect", "Ends"), states))
    return Article(key, topic, tuple(sheets), tuple(map(rules.setting, topic.options)))


def _condition_cells(key: str, rules: Rulebook) -> tuple[str, ...]:
    condition = rules.conditions[key]
    numbers = {
        " to its FAC": 0 if condition.helpless else total(fighting_terms([key], "attack", rules)),
        " to melee attacks on it": max((term.value for term in fighting_terms([key], "exposed", rules)), default=0),
        " to initiative": rules.value_of(condition.initiative),
        "% of Move": rules.value_of(condition.move),
    }
    effects = [f"{signed(value)}{words}" for words, value in numbers.items() if value]
    if limits := describe_limits(condition):
        effects.append(limits)
    if condition.keeps_unarmed:
        effects.append("cannot use that weapon or, if given for a time, any weapon")
    effect = "; ".join(effects) or "as the referee judges"
    return capital(condition.label), condition.help, capital(effect), capital(describe_ending(condition, rules, "CT"))


def _sheet(rules: Rulebook, name: str) -> Sheet:
    """Return the table that a topic names."""
    if name in rules.tables:
        return _numbers_sheet(rules, name)
    if name.startswith("area_"):
        area = int(name.removeprefix("area_"))
        keys = [key for key, technique in rules.techniques.items() if technique.area == area]
        columns = ("Technique", "Effect", "Cost", "In a CT", "BAC", "SF", "Reach")
        return _catalogue_sheet(rules, "techniques", f"{area}. {AREAS[area]}", columns, keys, _technique_cells)
    return _SHEETS[name](rules)


def _fixed_sheet(title: str, columns: tuple[str, ...], rows: Iterable[Sequence[str]]) -> Sheet:
    """Return a table that house rules cannot change."""
    return Sheet(title, columns, tuple(SheetRow(tuple(row)) for row in rows), "tables")


def _numbers_sheet(rules: Rulebook, key: str) -> Sheet:
    """Return a table of numbers, marking those that the house has changed."""
    table, rows = rules.tables[key], []
    for name, row in table.rows.items():
        value = rules.number(key, name)
        if row.difficulty:
            shown = rules.difficulty(value).name
        elif row.low < 0:
            shown = signed(value)
        else:
            shown = str(value)
        rows.append(SheetRow((capital(row.label), shown), mark(value, row.value, ours=table.house)))
    title = f"{table.title} (house defaults)" if table.house else table.title
    section, edited_as = DEFAULTS if table.house else ("tables", key)
    return Sheet(title, ("What", "Number"), tuple(rows), section, edited_as)


def _catalogue_sheet(
    rules: Rulebook,
    section: str,
    title: str,
    columns: tuple[str, ...],
    keys: Iterable[str],
    cells: Callable[[Any, Rulebook], tuple[str, ...]],
) -> Sheet:
    """Return a table of weapons, armour or techniques, marking the rows that the house has changed."""
    printed, rows = getattr(as_printed(), section), []
    for key in keys:
        row = getattr(rules, section)[key]
        rows.append(SheetRow(cells(row, rules), mark(row, printed.get(key), ours=getattr(row, "house", False)), key))
    return Sheet(title, columns, tuple(rows), section, extensible=section in NEW)


def _shown(value: float | None, form: Callable[[Any], str] = str) -> str:
    return "" if value is None else form(value)


def _technique_effect(technique: Technique) -> str:
    if not technique.filled_in:
        return "for the referee to fill in"
    applies = {
        technique.damage: bool(technique.damage),
        "stun": technique.stun,
        "held": technique.kind == "grab",
        "release": technique.kind == "escape",
        "release, and a hold": technique.kind == "reversal",
        "hinders the foe": technique.kind == "sticky",
        "an easier parry": technique.kind == "block",
        "a display": technique.kind == "kata",
        "immobilized": technique.immobilizes,
        "may break": bool(technique.breaks),
        f"unconscious in {technique.sleep} CTs": bool(technique.sleep),
        "softens a throw": technique.cushions,
        f"ignores armour; {technique.sacrifice} and stun to the thrower": bool(technique.sacrifice),
        "may disarm": bool(technique.disarm),
        "entangles": technique.entangles,
        "open to either hand-to-hand K/S": technique.open,
    }
    return ", ".join(words for words, is_so in applies.items() if is_so)


def _technique_cells(technique: Technique, rules: Rulebook) -> tuple[str, ...]:
    cost, bac, reach = _shown(technique.cost), _shown(technique.bac, signed), _shown(technique.reach, '{:g}"'.format)
    if technique.kind == "kata":
        cost, bac, reach = f"{cost} a weapon", f"{bac} a BT", f"over {reach}"
    effect = _technique_effect(technique)
    return technique.name, effect, cost, _shown(technique.attacks), bac, _shown(technique.sf), reach


def _price(thing: Weapon | Piece, rules: Rulebook) -> str:
    cost = price(thing.name, rules)
    shown = _shown(cost, "{:,}".format)
    return shown if cost == thing.price else f"{shown} (ours)"


def _weapon_cells(weapon: Weapon, rules: Rulebook) -> tuple[str, ...]:
    name = f"{weapon.name} (both hands)" if weapon.two_handed else weapon.name
    wp = sf = damage = style = thrown = ""
    if weapon.damage:
        wp, sf, damage = str(weapon.wp), str(weapon.sf), f"{weapon.damage} {harm_letters(weapon.harms)}"
    if weapon.style:
        style = rules.techniques[weapon.style].name
    elif weapon.shield:
        style = "parries"
    if weapon.ranges:
        thrown = f"WP {weapon.missile_wp or 0}, to {write_numbers(weapon.ranges)}"
    return name, wp, sf, damage, style, thrown, _price(weapon, rules)


def _piece_cells(piece: Piece, rules: Rulebook) -> tuple[str, ...]:
    covers: dict[tuple[int, ...], list[str]] = {}
    for location in LOCATIONS:
        if location in piece.rows:
            covers.setdefault(piece.rows[location], []).append(location.capitalize())
    protection = "; ".join(f"{'/'.join(map(str, row))} on {', '.join(where)}" for row, where in covers.items())
    return piece.name, protection.replace("-", "−"), str(piece.sfp), _price(piece, rules)


def _times(hundredths: int) -> str:
    return f"×{hundredths / 100:g}"


def _weapon_grades(rules: Rulebook) -> Sheet:
    rows = [
        (grade.name, *map(_times, (grade.price, grade.wp, grade.sf)), f"{signed(grade.damage)}%", _times(grade.range))
        for grade in rules.grades.values()
    ]
    return _fixed_sheet("Quality of weapons", ("Grade", "Price", "WP", "SF", "Of the mean damage", "Range"), rows)


def _armour_grades(rules: Rulebook) -> Sheet:
    rows = [
        (
            grade.name,
            *map(_times, (grade.price, grade.protection, grade.negative_protection, grade.sf_penalty)),
            str(grade.damage_rating),
        )
        for grade in rules.grades.values()
    ]
    return _fixed_sheet(
        "Quality of armour", ("Grade", "Price", "Protection", "If negative", "SF penalty", "Damage Rating"), rows
    )


def _damage_bonus(band: Band) -> str:
    parts = [f"+{band.dice} die"] if band.dice else []
    if band.points:
        parts.append(f"+{count(band.points, 'point')}")
    return " and ".join(parts)


def _bands(rules: Rulebook) -> Sheet:
    rows = [
        (
            f"{band.least} to {above.least - 1}" if above else f"{band.least} or more",
            f"+{band.attacks:g}",
            f"+{band.florentine:g}",
            _damage_bonus(band),
            f'+{band.reach:g}"',
        )
        for band, above in zip_longest(rules.bands, rules.bands[1:])
    ]
    return _fixed_sheet("What STEEP adds", ("STEEP", "Attacks", "Florentine", "Damage", "Reach"), rows)


_SHEETS: dict[str, Callable[[Rulebook], Sheet]] = {
    "difficulties": lambda rules: _fixed_sheet(
        "Difficulty Ratings",
        ("Rating", "STEEP"),
        [(each.name, _times(each.hundredths)) for each in rules.difficulties.values()],
    ),
    "crafting": lambda rules: _fixed_sheet(
        "Making each grade",
        ("Grade", "Rating"),
        [(each.name, rules.difficulties[each.difficulty].name) for each in rules.grades.values()],
    ),
    "own_conditions": lambda rules: own_conditions_sheet(rules, "CT"),
    "weapon_grades": _weapon_grades,
    "armour_grades": _armour_grades,
    "bands": _bands,
    "weapons": lambda rules: _catalogue_sheet(
        rules,
        "weapons",
        "Weapons",
        ("Weapon", "WP", "SF", "Damage", "Style", "Thrown", "BUCs"),
        rules.weapons,
        _weapon_cells,
    ),
    "armour": lambda rules: _catalogue_sheet(
        rules, "armour", "Armour", ("Piece", "/".join(HARMS.values()), "SFP", "BUCs"), rules.armour, _piece_cells
    ),
}
