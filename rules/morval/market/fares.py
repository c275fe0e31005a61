"""The speeds and costs of travel, from the price lists and the house tables."""

import re

from rules.morval.coins import FLORIN
from rules.morval.rulebook import Rulebook
from rules.morval.tables import Price
from rules.morval.terms import Figure
from rules.travel.fares import Animal, Board, Boat, Fares, Riding

MEALS = ("breakfast", "lunch", "dinner")
BEDS = ("common_straw", "shared_room", "own_room")


def fares(rules: Rulebook) -> Fares:
    sold = {key: row for key, row in rules.prices.items() if row.sells and rules.in_use("prices", key)}
    costs = {key: (row.sells or 0) * FLORIN.value for key, row in sold.items()}
    meals = sum(costs.get(key, 0) for key in MEALS)
    beds = [Board(key, f"Meals and {sold[key].name.lower()}", meals, costs[key]) for key in BEDS if key in sold]
    return Fares(
        rule="travel",
        on_foot=rules.number("travel_by_land", "foot"),
        carrying=rules.number("travel_by_land", "carrying"),
        on_own_mounts=rules.number("travel_by_land", "own"),
        going={kind: row.value for kind, row in rules.tables["travel_going"].rows.items()},
        animals=[
            Animal(key, row.name, _pace(rules, "travel_by_land", key), costs[key])
            for key, row in sold.items()
            if row.section == "animals"
        ],
        boats=[_boat(rules, key, row, costs[key]) for key, row in sold.items() if row.section == "boats"],
        boards=[Board("meals", "Meals, and sleep in the open", meals), *beds],
        usual_board=beds[0].key if beds else "meals",
        stabling=costs.get("stabling_for_a_horse", 0),
        seats_for_a_mount=rules.number("travel_room", "mount"),
    )


def _pace(rules: Rulebook, table: str, key: str) -> int:
    return rules.number(table, key if key in rules.tables[table].rows else "other")


def _boat(rules: Rulebook, key: str, row: Price, hire: int) -> Boat:
    stated = re.search(r"(\d+) ?cubit", row.note)
    cubits = int(stated[1]) if stated else rules.number("travel_room", "other")
    paces = {"river": _pace(rules, "travel_by_river", key), "sea": _pace(rules, "travel_by_sea", key)}
    return Boat(key, row.name, paces, hire, max(cubits // max(rules.number("travel_room", "person"), 1), 1))


def riding(figure: Figure) -> Riding:
    if figure.card.nature == "steed":
        return "steed"
    return "mounted" if figure.status.mounted else "afoot"


def cannot_walk(figure: Figure) -> bool:
    return figure.status.harm == "crippled"
