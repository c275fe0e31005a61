"""A persona as a stat block that reads back the same."""

import re
from collections.abc import Iterator, Sequence

from rules.interface.wear import split_wear
from rules.mythus.cards import rows
from rules.mythus.figure import armour
from rules.mythus.figure.items import NAMED, starting_kit
from rules.mythus.martial.own_techniques import write_design
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.card import ASPECTS, CATEGORIES, Card
from rules.mythus.tables import HARMS, LOCATIONS


def write_card(name: str, card: Card, kit: dict[str, int], rules: Rulebook) -> str:
    parts = [_head(name, card), _grid(card), _skills(card, rules), _weapons(card, rules), _armour(card, rules)]
    parts.append(_kit(card, kit, rules))
    if card.notes:
        parts.append(f"Note: {line}".rstrip() for line in card.notes.split("\n"))
    return "\n\n".join(text for part in parts if (text := "\n".join(part))) + "\n"


def _columns(table: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)


def _head(name: str, card: Card) -> Iterator[str]:
    plain = r"(?!(?i:weapons?|armou?r|ks|knowledge)\b)[A-Za-z]{2,}( [A-Za-z]+)*"
    if re.fullmatch(plain, name) and re.fullmatch(f"({plain})?", card.description):
        yield f"{name} ({card.description})" if card.description else name
    else:
        yield f"Name: {name}"
        if card.description:
            yield f"Description: {card.description}"
    stats = {
        "SEC": card.sec,
        "Joss": card.joss_dice or str(card.joss),
        "Move (yds/BT)": str(card.yards),
        "Heka": str(card.heka or "Nil"),
        "Perception bonus": f"{card.perception:+d}" if card.perception else "",
        "Dark sight": str(card.dark_sight or ""),
        "Temper": card.temper,
        "Related areas": str(card.related_areas or ""),
        "Averaged armour": "" if card.averaged_armour is None else str(card.averaged_armour),
    }
    yield "  ".join(f"{label}: {value}" for label, value in stats.items() if value)


def _grid(card: Card) -> Iterator[str]:
    mental, spiritual = (f"{trait}: {card[trait]}, EL: {card.el(trait)}" for trait in "MS")
    yield f"{mental}   P: {card['P']}, WL: {card.wl}, CL: {card.cl}   {spiritual}"
    yield from _columns(
        [[f"{category}{aspect}: {card[category + aspect]}" for category in CATEGORIES] for aspect in ("", *ASPECTS)]
    )


def _skills(card: Card, rules: Rulebook) -> Iterator[str]:
    table = [("K/S Areas", "STEEP")]
    for skill in card.skills:
        table += [
            (skill.name, str(skill.steep)),
            *((f"    S: {rows.write_sub_area(sub_area)}", "") for sub_area in skill.sub_areas),
        ]
    if card.skills:
        yield from _columns(table)
    if card.techniques:
        yield f"Techniques: {', '.join(rules.techniques[key].name for key in card.techniques)}"
    if katas := [rules.weapons[key].name for key in card.katas if key in rules.weapons]:
        yield f"Kata: {'; '.join(katas)}"
    yield from (f"Own technique: {write_design(design)}" for design in card.designs)


def _weapons(card: Card, rules: Rulebook) -> Iterator[str]:
    if card.weapons:
        table = [rows.weapon_cells(row, *rows.bonus_and_bac(card, row, rules)) for row in card.weapons]
        yield from _columns([["Weapons", "WP", "SF", "Type", "Amt", "Bonus", "BAC", "Con", "Dur"], *table])


def _armour(card: Card, rules: Rulebook) -> Iterator[str]:
    outfit = armour.pieces(card.armour, card, rules)
    if not outfit:
        return
    cells = [armour.cells(outfit, location) for location in LOCATIONS]
    width = rows.harm_columns(cells)
    averages = card.printed_averages or tuple(map(armour.average, cells))
    table = [["Armour Type", "Avg", *list(HARMS.values())[:width], "SFP"]]
    for location, average, row in zip(LOCATIONS, averages, cells, strict=True):
        sfp = str(armour.sf_penalty(outfit)) if location == "ultra" else ""
        table.append([f"    {location.capitalize()}", str(average), *map(str, row[:width]), sfp])
    header, *body = _columns(table)
    yield from (header, ", ".join(piece.name for piece in outfit), *body)


def _kit(card: Card, kit: dict[str, int], rules: Rulebook) -> Iterator[str]:
    held = {item: number for item, number in kit.items() if number}
    told_apart = any(NAMED in item or split_wear(item)[1] for item in card.armour)  # which the table of armour cannot
    if told_apart or held != starting_kit(card, rules):
        yield from [f"Kit: {number} x {item}" for item, number in held.items()] or ["Kit: nothing"]
