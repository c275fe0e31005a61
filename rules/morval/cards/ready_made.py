"""Cards that come with the game, kept in the rulebook's notation with one file to a shelf."""

from functools import cache
from importlib.resources import files

from rules.interface.cards import ReadyMade
from rules.morval.cards.reading import read_cards
from rules.morval.rulebook import as_printed
from rules.morval.state.card import Card

SHELVES = ("Specimens", "Friends", "Foes", "Neutrals", "Beasts")


@cache
def ready_made() -> tuple[ReadyMade[Card], ...]:
    return tuple(
        ReadyMade(shelf, read.name, read.card, read.kit, read.coins)
        for shelf in SHELVES
        for read in read_cards(shelf_text(shelf), as_printed())
    )


def shelf_text(shelf: str) -> str:
    return (files("rules.morval.cards") / "shelves" / f"{shelf.lower()}.txt").read_text(encoding="utf-8")
