"""The speeds and costs of travel. The articles have none, so all are house defaults."""

from functools import partial

from rules.mythus.figure.condition import thresholds
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.status import Figure
from rules.travel.fares import Animal, Board, Boat, Fares

ANIMALS = {"mule": "Mule", "horse": "Riding horse"}
BEDS = {"common": "Meals and the common room", "room": "Meals and a private room"}


def fares(rules: Rulebook) -> Fares:
    pace, cost, seats = (partial(rules.number, table) for table in ("travel_pace", "travel_prices", "travel_room"))
    return Fares(
        rule="travel",
        on_foot=pace("foot"),
        carrying=pace("carrying"),
        on_own_mounts=pace("own"),
        going={kind: rules.number("travel_going", kind) for kind in rules.tables["travel_going"].rows},
        animals=[Animal(key, name, pace(key), cost(key)) for key, name in ANIMALS.items()],
        boats=[
            Boat("boat", "River boat", {"river": pace("boat"), "sea": 0}, cost("boat"), seats("boat")),
            Boat("ship", "Coasting ship", {"river": pace("boat"), "sea": pace("ship")}, cost("ship"), seats("ship")),
        ],
        boards=[
            Board("meals", "Meals, and sleep in the open", cost("meals")),
            *(Board(key, name, cost("meals"), cost(key)) for key, name in BEDS.items()),
        ],
        usual_board="common",
        stabling=cost("stabling"),
        seats_for_a_mount=seats("mount"),
    )


def cannot_walk(figure: Figure) -> bool:
    return figure.status.damage >= thresholds(figure.card)["helpless"]
