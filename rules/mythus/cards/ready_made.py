"""The personas that come with the rules."""

from functools import cache

from rules.interface.cards import ReadyMade
from rules.mythus.cards.reading import read_cards
from rules.mythus.rulebook import as_printed
from rules.mythus.state.card import Card
from rules.mythus.tables import data_file

SHELVES = {"City guards": "guards.txt", "Our own examples": "examples.txt"}
PURSES = {"Watchman": 15, "Armar": 40, "Civilar": 120, "Guardsman": 30}  # ours: the article gives them none


@cache
def ready_made() -> list[ReadyMade[Card]]:
    return [
        ReadyMade(shelf, read.name, read.card, read.kit, PURSES.get(read.name, 0))
        for shelf, name in SHELVES.items()
        for read in read_cards(data_file(name), as_printed())
    ]
