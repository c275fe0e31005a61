"""A small region for each sample campaign. The party starts at the first place of each."""

from typing import Any
from uuid import uuid4

from campaigns.models import Member
from campaigns.travel.models import Location
from characters.market.merchants import save_merchant
from encounters.adventures import services as adventures
from encounters.models import Adventure
from encounters.travel import editing

INN = {"has_beds": True}
TOWN = {"has_beds": True, "has_healer": True}
UNFOUND = {"found": False}


class _Region:
    """Adds places and ways by name. A place is given the journal page that has its name."""

    def __init__(self, referee: Member) -> None:
        self.referee, self.places = referee, dict[str, Location]()
        self.pages = dict(referee.campaign.pages.values_list("title", "pk"))

    def place(self, name: str, kind: str, x: int, y: int, description: str, **more: Any) -> Location:
        values = {"name": name, "kind": kind, "x": x, "y": y, "description": description, "found": True, **more}
        self.places[name] = editing.add_place(self.referee, uuid4(), values | {"page_id": self.pages.get(name)})
        return self.places[name]

    def way(self, start: str, end: str, kind: str, miles: int, **more: Any) -> None:
        ends = {"start_id": self.places[start].pk, "end_id": self.places[end].pk}
        editing.add_way(self.referee, uuid4(), {**ends, "kind": kind, "miles": miles, "found": True, **more})

    def settle(self, merchant: str, place: Location) -> None:
        row = self.referee.campaign.merchants.get(name=merchant)
        save_merchant(self.referee, uuid4(), row.pk, {"location_id": place.pk})


def draw_the_marl_valley(referee: Member) -> None:
    region, ambush = _Region(referee), referee.campaign.encounters.get(name="Ambush at the Ford")
    ford = region.place("Willow Ford", "inn", 400, 440, "The crossing, and the inn above it.", **INN)
    region.place("Marlwick", "town", 720, 330, "A market town with an unpaid garrison.", **TOWN)
    region.place("Ashcombe", "village", 130, 560, "Where the company took charge of the chest.", **INN)
    region.place("Marlmouth", "port", 610, 800, "Wool goes out here, and wine comes in.", **TOWN)
    region.place("Harrow Wood", "forest", 270, 200, "Charcoal burners' country.")
    region.place("Gull Rock", "temple", 890, 720, "An island shrine, whose sisters set bones.", **TOWN)
    region.place("The old barrow", "ruin", 540, 130, "A long mound, lately broken open.", **UNFOUND)
    region.way("Ashcombe", "Willow Ford", "road", 30)
    region.way("Willow Ford", "Marlwick", "road", 30, name="the Marlwick road", meets=ambush.pk, chance=1)
    region.way("Willow Ford", "Marlmouth", "river", 40, name="the Marl")
    region.way("Marlwick", "Marlmouth", "track", 48)
    region.way("Willow Ford", "Harrow Wood", "track", 24, meets=ambush.pk, chance=2)
    region.way("Harrow Wood", "The old barrow", "wilds", 18)
    region.way("The old barrow", "Marlwick", "pass", 18)
    region.way("Marlmouth", "Gull Rock", "sea", 30)
    region.settle("The Drowned Rat", ford)


def draw_western_tora(referee: Member) -> None:
    """The article names some of these places, but gives no map. Where they lie is ours."""
    region, brawl = _Region(referee), referee.campaign.encounters.get(name="Brawl in Anvil Lane")
    city = region.place("Minas Torath", "town", 330, 520, "Much the biggest city of Tora.", **TOWN)
    region.place("The Halfway House", "inn", 470, 340, "A walled inn on the Cordmarre road.", **INN)
    region.place("Cordmarre", "castle", 640, 170, "The foremost of the new nations.", **TOWN)
    region.place("Sylvanos", "forest", 170, 220, "The one land that kept Kor Tauron out.")
    region.place("Saltgate", "port", 520, 820, "Where the desert's caravans meet the ships.", **INN)
    region.place("The Grey Lords", "mountain", 820, 400, "Somewhere under them is a fortress.")
    region.place("The fallen city", "ruin", 830, 760, "Towers, lying on their sides in the sand.", **UNFOUND)
    region.way("Minas Torath", "The Halfway House", "road", 60, meets=brawl.pk, chance=1)
    region.way("The Halfway House", "Cordmarre", "road", 75)
    region.way("Minas Torath", "Sylvanos", "track", 96)
    region.way("Minas Torath", "Saltgate", "river", 100)
    region.way("The Halfway House", "The Grey Lords", "pass", 72)
    region.way("Saltgate", "The fallen city", "wilds", 90)
    region.settle("Widow Harl's stall", city)


def draw_crow_mere(referee: Member, adventure: Adventure) -> None:
    region = _Region(referee)
    isle = region.place("The wreckers' isle", "ruin", 620, 380, "Where the bell is rung at night.")
    region.place("Gannet's ferry", "port", 380, 560, "A jetty, a hut, and an empty bell frame.", **INN)
    region.place("Reedham", "town", 140, 330, "The nearest market, and the nearest leech.", **TOWN)
    region.place("Nan Withy's wood", "forest", 470, 850, "Osiers and alders, with paths that move.", **UNFOUND)
    region.way("Gannet's ferry", "The wreckers' isle", "river", 4, name="Crow Mere")
    region.way("Gannet's ferry", "Reedham", "road", 15)
    region.way("Gannet's ferry", "Nan Withy's wood", "track", 6)
    adventures.edit(referee, uuid4(), adventure.pk, {"location_id": isle.pk})
