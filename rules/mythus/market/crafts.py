"""Which K/S areas can make which things. The article leaves that open, so an area is judged by its name."""

from rules.mythus.figure.items import piece_named, weapon_named
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.card import Card
from rules.plans.trades import ANY_TRADE, LEATHER, METAL, WOOD, has_word

# How the words of sub-areas begin.
WEAPONS, ARMOUR = {"weapon", "arms", "blade", "sword"}, {"armour", "armor", "mail", "plate", "shield"}


def can_make(skill: str, item: str, rules: Rulebook) -> bool:
    """Return whether a K/S area, or a sub-area such as "Smithing: Armour", serves to make the item."""
    area, _, sub_area = skill.partition(": ")
    if weapon := weapon_named(item, Card(), rules):
        trades = METAL if weapon.con == "M" else METAL | WOOD
        specialities = ARMOUR if weapon.shield else WEAPONS
    elif piece := piece_named(item, Card(), rules):
        trades = METAL | LEATHER if has_word(piece.name, {"leather", "hide"}) else METAL
        specialities = ARMOUR
    else:
        return has_word(area, ANY_TRADE)
    return has_word(area, trades) and (not sub_area or has_word(sub_area, specialities))
