"""What a figure carries. The rules find an item by its name, so each has just one."""

from typing import Any

from rules.engine.explain import capital
from rules.morval.cards.formulas import is_person
from rules.morval.cards.names import ARMOURS, SHIELD, lookup_key, names_in
from rules.morval.figure.arms import weapon_row
from rules.morval.figure.carrying import kind_of, with_kind
from rules.morval.figure.missiles import missile_on
from rules.morval.rulebook import Rulebook
from rules.morval.state.card import Card


def starting_kit(card: Card, rules: Rulebook) -> dict[str, int]:
    """Return the arms and armour that the card speaks of, and something to shoot."""
    kit = {}
    for line in card.weapons:
        if not (weapon := weapon_row(line, rules)).natural:
            kit[weapon.name] = 1
    if card.has_shield:
        kit[SHIELD] = 1
    if card.armour in ARMOURS and is_person(card):
        kit[ARMOURS[card.armour]] = 1
    if missile := missile_on(card, rules):
        kit[missile.name] = 1
        thrown = missile.ammunition == missile.name
        kit[missile.ammunition] = max(rules.number("card_basics", "thrown" if thrown else "shots"), 1)
    return kit


def item_name(typed: str, rules: Rulebook) -> str:
    """Return the rules' own name for an item, or else what was typed, tidied."""
    return names_in(rules).items.get(lookup_key(typed)) or tidy_name(typed)


def item_names(rules: Rulebook) -> dict[str, str]:
    """Return the name of each item in the tables, under a key that stays the same when it is renamed."""
    rows: dict[str, Any] = {"weapon": rules.weapons, "missile": rules.missiles, "price": rules.prices}
    names = {f"{section}.{key}": row.name for section, table in rows.items() for key, row in table.items()}
    return names | {f"ammunition.{key}": missile.ammunition for key, missile in rules.missiles.items()}


def own_name(name: str, item: str, rules: Rulebook) -> str:
    """Return the name for one of an item that is set apart, with its kind added so that a sword stays a sword."""
    known = names_in(rules).items
    kind = known.get(lookup_key(item)) or known.get(lookup_key(kind_of(item)))
    says_what_it_is = lookup_key(name) in known or lookup_key(kind_of(name)) in known
    return with_kind(name, kind) if kind and not says_what_it_is else name


def tidy_name(typed: str) -> str:
    return capital(" ".join(typed.split()))
