"""Personas for the terminal: as JSON objects, and as a table."""

from collections.abc import Sequence
from typing import Any

import msgspec

from rules.cards import ReadCard
from rules.mythus import armour
from rules.mythus.card import ATTRIBUTES, CATEGORIES, Card
from rules.mythus.cards.rows import bonus_and_bac
from rules.mythus.martial.builder import repertoire
from rules.mythus.rulebook import Rulebook
from rules.mythus.tables import HARMS, LOCATIONS

ALIGNMENTS = "<>>>>>>><"


def card_json(read: ReadCard[Card], rules: Rulebook) -> dict[str, Any]:
    card = read.card
    outfit = armour.pieces(card.armour, card, rules)
    cells = {location: armour.cells(outfit, location) for location in LOCATIONS}
    return {
        "name": read.name,
        "description": card.description,
        **{trait.lower(): card[trait] for trait in "MPS"},
        "wl": card.wl,
        "cl": card.cl,
        "rl": card.rl(rules),
        "mental_el": card.el("M"),
        "spiritual_el": card.el("S"),
        "move": card.yards,
        "sec": card.sec,
        "joss": card.joss_dice or card.joss,
        "heka": card.heka,
        "categories": {name: card[name] for name in CATEGORIES},
        "attributes": {name: card[name] for name in ATTRIBUTES},
        "skills": msgspec.to_builtins(card.skills),
        "techniques": [each.name for each in repertoire(card, rules).values()],
        "weapons": [
            msgspec.to_builtins(row) | dict(zip(("bonus", "bac"), bonus_and_bac(card, row, rules), strict=True))
            for row in card.weapons
        ],
        "armour": {
            "pieces": list(card.armour),
            "sfp": armour.sf_penalty(outfit),
            "averaged": armour.averaged(outfit, card),
            **{each: {"avg": armour.average(row), **dict(zip(HARMS, row, strict=True))} for each, row in cells.items()},
        },
        "kit": read.kit,
        "notes": card.notes,
    }


def card_table(cards: Sequence[ReadCard[Card]], rules: Rulebook) -> list[tuple[str, ...]]:
    """A header and a row for each, to be laid out by ALIGNMENTS."""
    table: list[tuple[str, ...]] = [("Name", "M", "P", "S", "WL", "CL", "Move", "Armour", "Weapons (BAC)")]
    for each in (card_json(read, rules) for read in cards):
        numbers = [*(each[key] for key in ("m", "p", "s", "wl", "cl", "move")), each["armour"]["averaged"]]
        table.append(
            (each["name"], *map(str, numbers), ", ".join(f"{row['name']} {row['bac']}" for row in each["weapons"]))
        )
    return table
