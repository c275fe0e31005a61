"""Things in a kit. An item is only a name, so its grade is part of it: "Long sword (Exceptional)"."""

import re
from collections.abc import Mapping
from typing import TypeVar

from msgspec.structs import replace

from rules.engine.display import Coin
from rules.engine.explain import capital
from rules.interface.wear import split_wear, with_wear
from rules.mythus.figure.quality import graded_piece, graded_weapon, scale_up
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.card import Card, WeaponRow
from rules.mythus.tables import Grade, Piece, Weapon
from rules.text.folding import alphanumeric

COINS = (Coin("BUC", "BUCs", 1),)
AVERAGE = "average"
MAX_ITEM_LENGTH = 80
NAMED = ": "  # as in "Biter: Long sword", which is still a long sword

Listed = TypeVar("Listed", bound=Weapon | Piece)


def graded_name(base: str, grade: Grade, rules: Rulebook) -> str:
    return base if grade == rules.grades[AVERAGE] else f"{base} ({grade.name})"


def split_grade(item: str, rules: Rulebook) -> tuple[str, Grade]:
    """Return an item's name without its grade and wear, and its grade."""
    item = split_wear(item)[0]
    if found := re.fullmatch(r"(.+?) ?\(([^()]+)\)", item):
        for grade in rules.grades.values():
            if alphanumeric(grade.name) == alphanumeric(found[2]):
                return found[1], grade
    return item, rules.grades[AVERAGE]


def key_of(name: str, catalogue: Mapping[str, Listed]) -> str:
    """Return the key of the catalogue's row for a name, or "". A row's own name outranks an alias or a plural."""
    wanted = alphanumeric(_without_own_name(name))
    exact = (key for key, row in catalogue.items() if alphanumeric(row.name) == wanted)
    loose = (
        key
        for key, row in catalogue.items()
        if any(wanted in (alphanumeric(each), alphanumeric(each) + "s") for each in (row.name, *row.aliases))
    )
    return next(exact, "") or next(loose, "")


def listed_as(name: str, catalogue: Mapping[str, Listed]) -> Listed | None:
    return catalogue.get(key_of(name, catalogue))


def item_name(typed: str, rules: Rulebook) -> str:
    """Return the rules' own name for an item, or else what was typed, tidied."""
    text, wear = split_wear(" ".join(typed.split()))
    return with_wear(_canonical_name(text, rules), wear)


def _canonical_name(text: str, rules: Rulebook) -> str:
    readings = [split_grade(text, rules)]
    for grade in rules.grades.values():
        words = grade.name.replace(" ", "[ -]")
        if found := re.fullmatch(rf"{words},? (.+)|(.+), ?{words}", text, re.IGNORECASE):
            readings.append((found[1] or found[2], grade))
    for base, grade in readings:
        if known := listed_as(base, rules.weapons) or listed_as(base, rules.armour):
            return graded_name("".join(base.rpartition(NAMED)[:2]) + known.name, grade, rules)[:MAX_ITEM_LENGTH]
    base, grade = readings[0]
    return graded_name(capital(base), grade, rules)[:MAX_ITEM_LENGTH]


def kind_of(item: str, rules: Rulebook) -> str:
    """Return the key of the item's row in the tables, whatever its grade, name or wear; else its name."""
    base = split_grade(item, rules)[0]
    return key_of(base, rules.weapons) or key_of(base, rules.armour) or base


def own_name(name: str, item: str, rules: Rulebook) -> str:
    """Return an item's name once it is given one of its own. Arms keep their kind in it, and so their numbers."""
    armed = weapon_named(item, Card(), rules) or piece_named(item, Card(), rules)
    return name + NAMED + _without_own_name(item) if armed and NAMED not in name else name


def row_named(card: Card, name: str) -> WeaponRow | None:
    return next((row for row in card.weapons if row.name == name), None)


def ruling_row(card: Card, item: str, rules: Rulebook) -> WeaponRow | None:
    """Return the card's row for this very item, or else for its kind, ignoring wear and a name of its own."""
    unworn, ungraded = split_wear(item)[0], split_grade(item, rules)[0]
    for name in (item, unworn, _without_own_name(unworn), ungraded, _without_own_name(ungraded)):
        if row := row_named(card, name):
            return row
    return None


def _without_own_name(item: str) -> str:
    return item.rpartition(NAMED)[2]


def weapon_named(item: str, card: Card, rules: Rulebook) -> Weapon | None:
    """Return an item's numbers as a weapon. A card's own row rules, and includes any grade in its name."""
    base, grade = split_grade(item, rules)
    weapon, own = listed_as(base, rules.weapons), ruling_row(card, item, rules)
    if own and split_grade(own.name, rules)[1] == grade:
        return replace(_with_row(graded_weapon(weapon, grade) if weapon else Weapon(item), own), name=item)
    if own:
        weapon = _with_row(weapon or Weapon(base), own)
    return replace(graded_weapon(weapon, grade), name=item) if weapon else None


def _with_row(weapon: Weapon, row: WeaponRow) -> Weapon:
    return replace(weapon, wp=row.wp, sf=row.sf, harms=row.harms, damage=row.damage, dur=row.dur)


def piece_named(item: str, card: Card, rules: Rulebook) -> Piece | None:
    """Return an item's numbers as armour, at its grade, or None if it is not armour."""
    if card.own_armour and card.own_armour.name == item:
        return card.own_armour
    base, grade = split_grade(item, rules)
    piece = listed_as(base, rules.armour)
    if piece is None or piece.name == item:
        return piece
    return replace(graded_piece(piece, grade), name=item)


def _listed_price(item: str, rules: Rulebook) -> int | None:
    thing = weapon_named(item, Card(), rules) or piece_named(item, Card(), rules)
    return thing.price if thing else None


def price(item: str, rules: Rulebook) -> int | None:
    """Return the price in BUCs, from the catalogue or else from the house defaults."""
    listed = _listed_price(item, rules)
    if listed is not None or (kind := kind_of(item, rules)) not in rules.tables["prices"].rows:
        return listed
    return scale_up(rules.number("prices", kind), split_grade(item, rules)[1].price) or None


def is_stocked(item: str, rules: Rulebook) -> bool:
    """Return whether shops stock the item. What only we have priced is stocked at Average, to keep lists short."""
    return _listed_price(item, rules) is not None or split_grade(item, rules)[1] == rules.grades[AVERAGE]


def price_list(rules: Rulebook) -> dict[str, int]:
    """Return the price of everything that has one, in each grade."""
    bases = [weapon.name for weapon in rules.weapons.values()] + [piece.name for piece in rules.armour.values()]
    items = (graded_name(base, grade, rules) for base in bases for grade in rules.grades.values())
    return {item: cost for item in items if (cost := price(item, rules)) is not None}


def starting_kit(card: Card, rules: Rulebook) -> dict[str, int]:
    """Return one of each thing on the card. A weapon used only in its style is there only by its Kata."""
    styled = (weapon.name for key, weapon in rules.weapons.items() if key in card.katas and not weapon.damage)
    return dict.fromkeys([*(row.name for row in card.weapons), *styled, *card.armour], 1)
