"""The reference's topics, filled in from the tables that a campaign really plays by."""

import tomllib
from collections.abc import Callable, Iterable
from functools import cache, partial
from importlib.resources import files
from itertools import pairwise
from typing import Any

import msgspec

from rules.engine.conditions import describe_ending, describe_limits
from rules.engine.explain import capital, count, signed
from rules.interface.condition_form import own_conditions_sheet
from rules.interface.reference import Article, Sheet, SheetRow, Topic, mark
from rules.morval.rulebook import Rulebook, as_printed
from rules.morval.spell import Spell
from rules.morval.state.card import write_bands
from rules.morval.tables import PRICE_LISTS, Condition, Missile, Price, Row, Weapon


@cache
def topics() -> dict[str, Topic]:
    """Read the topics' text from the TOML files beside this module, in the order that they are shown."""
    found: dict[str, Topic] = {}
    for path in files("rules.morval.reference").iterdir():
        if path.name.endswith(".toml"):
            found |= msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8")), dict[str, Topic])
    return dict(sorted(found.items(), key=lambda item: (item[1].order, item[0])))


def articles(rules: Rulebook) -> list[Article]:
    return [_article(key, topic, rules) for key, topic in topics().items()]


def _article(key: str, topic: Topic, rules: Rulebook) -> Article:
    sheets = [_sheet(rules, name) for name in topic.tables]
    if topic.conditions:
        sheets.append(_catalogue(rules, "conditions", topic.conditions))
    return Article(key, topic, tuple(sheets), tuple(map(rules.setting, topic.options)))


def _sheet(rules: Rulebook, name: str) -> Sheet:
    if name == "own_conditions":
        return own_conditions_sheet(rules, "move")
    return _catalogue(rules, name) if name in _CATALOGUES else _table(rules, name)


def _table(rules: Rulebook, key: str) -> Sheet:
    """Return one table of numbers, with a mark on each that is not as printed."""
    table, printed = rules.tables[key], as_printed().tables[key]
    rows = list(table.rows.values())
    # A plus would make a multiple or a share read as something to add.
    adds = any(row.value < 0 for row in rows) and not any(row.label.startswith(("times ", "per cent ")) for row in rows)
    numbers = [signed(row.value) if adds or row.value < 0 else str(row.value) for row in rows]
    values = _spans(rows) if table.results else numbers
    shown = (
        SheetRow((capital(row.label), value), _mark(row, printed.rows[name]))
        for (name, row), value in zip(table.rows.items(), values, strict=True)
    )
    return Sheet(table.title, ("Result", "Total") if table.results else ("What", "Number"), tuple(shown), "tables", key)


def _spans(rows: list[Row]) -> list[str]:
    """Write the totals that give each result, such as "3 to 5"."""
    spans = [f"{rows[0].value} or more"]
    for above, row in pairwise(rows):
        top = above.value - 1
        if row is rows[-1]:
            spans.append(f"{top} or less")
        elif top == row.value:
            spans.append(str(top))
        else:
            spans.append(f"{row.value} to {top}")
    return [span.replace("-", "−") for span in spans]


def _catalogue(rules: Rulebook, section: str, keys: Iterable[str] = ()) -> Sheet:
    """Return a list of things, such as the weapons: all of them, or those with these keys."""
    title, columns, cells = _CATALOGUES[section]
    if section == "conditions":
        cells = partial(cells, rules=rules)
    entries, printed = getattr(rules, section), getattr(as_printed(), section)
    rows = (
        SheetRow(
            cells(entries[key]), _mark(entries[key], printed.get(key)) if rules.in_use(section, key) else "retired", key
        )
        for key in keys or entries
    )
    return Sheet(title, columns, tuple(rows), section, extensible=not keys)


def _mark(row: Any, printed: Any) -> str:
    return mark(row, printed, ours=getattr(row, "house", False))


def _notes(*notes: object) -> str:
    """Join the notes that apply. One that does not is written `condition and "note"`, and so is false."""
    return ", ".join(str(note) for note in notes if note)


def _weapon(weapon: Weapon) -> tuple[str, ...]:
    notes = _notes(
        weapon.first_round and f"{signed(weapon.first_round)} in the first round",
        weapon.stun is not None and f"stun {weapon.stun}",
        weapon.breach is not None and f"breach {signed(weapon.breach)}",
        weapon.foe_parry and f"{signed(weapon.foe_parry)} to a foe's parry",
        weapon.two_handed and "two-handed",
    )
    return weapon.name, signed(weapon.melee), signed(weapon.strike), notes


def _missile(missile: Missile) -> tuple[str, ...]:
    notes = _notes(
        missile.ammunition != missile.name and f"uses a {missile.ammunition.lower()}",
        missile.two_handed and "two-handed",
        missile.every > 1 and f"one shot in {missile.every} moves",
        missile.rested and f"{signed(missile.rested)} if rested",
        missile.shots_per_fatigue and f"a fatigue point for {count(missile.shots_per_fatigue, 'shot')}",
    )
    return missile.name, write_bands(missile.bands), signed(missile.strike), notes


def _spell(spell: Spell) -> tuple[str, ...]:
    usual_cost = f"{spell.cost} a {spell.unit}" if spell.unit else str(spell.cost)
    cost = _notes(
        "any" if spell.effect == "counter" else usual_cost,
        spell.other_cost is not None and f"{spell.other_cost} on another",
        spell.variant_cost is not None and f"{spell.variant_cost}: {spell.variant.lower()}",
    )
    clock = spell.clock.removesuffix("s")
    lasts = {
        "instant": "",
        "fixed": f"lasts {count(spell.length, clock)}",
        "margin": f"lasts {count(spell.length, clock)} for each point of the casting result",
        "wind": "lasts as the wind allows",
        "days": f"takes D6 + {spell.length} days",
        "lasting": "lasts until it ends",
    }
    notes = _notes(
        spell.resisted and "SR resists",
        not spell.needs_sight and "needs no sight",
        spell.power and f"power {signed(spell.power)}",
        spell.power_on_figures is not None and f"{signed(spell.power_on_figures)} against a figure",
        spell.terror and f"terror {spell.terror}",
        lasts[spell.duration],
        spell.lapses_on is not None and f"lapses on {spell.lapses_on} or less",
        spell.holdable and "can be held",
        spell.reversible and "has a reversal",
        not spell.super_cast and "no super casting",
    )
    return spell.name, cost, spell.reach, spell.text, notes


def _price(price: Price) -> tuple[str, ...]:
    sells, buys = (str(each or "–") for each in (price.sells, price.buys))
    return price.name, sells, buys, PRICE_LISTS[price.section], _notes(price.note, price.remark)


def _condition(condition: Condition, rules: Rulebook) -> tuple[str, ...]:
    eased = "bodily deductions" if condition.eases_any_pain else "a wound"
    notes = _notes(
        condition.melee and f"{signed(condition.melee)} in melee",
        condition.missile and f"{signed(condition.missile)} to hit",
        condition.spell and f"{signed(condition.spell)} to cast",
        condition.move and f'{signed(condition.move)}" of move',
        condition.eases_wounds and f"eases {eased} by {condition.eases_wounds}",
        condition.lost and "lost to its side",
        describe_limits(condition),
    )
    return condition.label.capitalize(), condition.help, notes, capital(describe_ending(condition, rules))


_CATALOGUES: dict[str, tuple[str, tuple[str, ...], Callable[..., tuple[str, ...]]]] = {
    "weapons": ("Melee weapons", ("Weapon", "Melee", "Strike", "Notes"), _weapon),
    "missiles": ("Missile weapons", ("Weapon", "Range and throw to hit", "Strike", "Notes"), _missile),
    "spells": ("Spells", ("Spell", "MPU", "Range", "What it does", "Notes"), _spell),
    "prices": ("Prices in florins", ("What", "Sold for", "Bought for", "List", "Notes"), _price),
    "conditions": ("Conditions", ("Condition", "Meaning", "Effect", "Ends"), _condition),
}
