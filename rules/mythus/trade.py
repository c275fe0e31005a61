"""Prices in BUCs, and how the kit and the card keep up with each other."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from rules.market import Listing, Refit, Trade
from rules.mythus import armour
from rules.mythus.card import MOST_ROWS, Card
from rules.mythus.cards.editing import arms_values
from rules.mythus.cards.rows import read_weapon
from rules.mythus.items import own_name, piece_named, price_list, row_named, weapon_named
from rules.mythus.quality import down
from rules.mythus.rulebook import Rulebook
from rules.mythus.state import Figure, Status

SECTIONS = {"weapons": "Weapons", "armour": "Armour"}


def _listings(rules: Rulebook) -> list[Listing]:
    found = []
    for item, cost in price_list(rules).items():
        weapon, piece = weapon_named(item, Card(), rules), piece_named(item, Card(), rules)
        note = f"SFP {piece.sfp}, Damage Rating {armour.damage_rating(item, rules)}" if piece else ""
        if weapon and weapon.damage:
            note = f"{weapon.damage}, WP {weapon.wp}, SF {weapon.sf}"
        bid = down(cost, rules.number("trade", "bid"))
        found.append(Listing(item, "weapons" if weapon else "armour", cost or None, bid or None, note=note))
    return found


def _changed_cards(figure: Figure, rules: Rulebook) -> Iterator[tuple[str, str, Card]]:
    card = figure.card
    for item in card.armour:
        yield item, "Take off", armour.dressed(card, tuple(each for each in card.armour if each != item))
    for row in card.weapons:
        if not figure.kit.get(row.name):
            yield row.name, "Strike off", replace(card, weapons=tuple(each for each in card.weapons if each != row))
    outfit, room = armour.pieces(card.armour, card, rules), len(card.weapons) < MOST_ROWS
    for item in (each for each in sorted(figure.kit) if figure.kit[each] and each not in card.armour):
        if piece := piece_named(item, card, rules):
            kept = (each.name for each in outfit if not armour.clash(each, piece, card, rules))
            yield item, "Wear", armour.dressed(card, (*kept, item))
        elif (weapon := weapon_named(item, Card(), rules)) and weapon.damage and room and not row_named(card, item):
            yield item, "Write down", replace(card, weapons=(*card.weapons, read_weapon(item, (), rules)))


def _refits(figure: Figure, rules: Rulebook) -> list[Refit]:
    now, found = arms_values(figure.card, rules), []
    for item, verb, card in _changed_cards(figure, rules):
        values = {name: value for name, value in arms_values(card, rules).items() if value != now[name]}
        found.append(Refit(item, verb, values, overdue=not figure.kit.get(item)))
    return found


def _without_wear(status: Status, items: Collection[str]) -> Status:
    return replace(status, wear={item: blows for item, blows in status.wear.items() if item not in items})


def _with_wear(status: Status, giver: Status, items: Collection[str]) -> Status:
    """A kit keeps one count for each kind of thing, so of two alike the more battered counts."""
    worse = {item: blows for item, blows in giver.wear.items() if item in items and blows > status.wear.get(item, 0)}
    return replace(status, wear=status.wear | worse)


TRADE = Trade(
    sections=SECTIONS,
    shops={"Weaponsmith": ("weapons",), "Armourer": ("armour",)},
    listings=_listings,
    is_dead=lambda figure: figure.status.fate == "dead",
    in_use=lambda figure, rules: {piece.name: "worn" for piece in armour.worn(figure, rules)},
    refits=_refits,
    own_name=own_name,
    parting=_without_wear,
    receiving=_with_wear,
)
