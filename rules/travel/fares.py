"""What a rule set says about travel: how fast each means goes, and what hire and board cost."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from msgspec import Struct

from rules.refusal import Refusal

LANDS = ("road", "track", "wilds", "pass")
WAYS_WITH_INNS = ("road", "track")

Riding = Literal["afoot", "mounted", "steed"]  # whether a figure has no mount, has one, or is one


class Animal(Struct, frozen=True):
    """A mount for hire. Each traveller who has none of their own needs one."""

    key: str
    name: str
    pace: int  # miles a day, on a road
    hire: int  # a day, in the smallest coin


class Boat(Struct, frozen=True):
    """A boat for hire."""

    key: str
    name: str
    paces: Mapping[str, int]  # miles a day, on a river and at sea. With 0 it does not go there
    hire: int
    seats: int


class Board(Struct, frozen=True):
    """A standard of food and lodging, for one traveller for one day."""

    key: str
    name: str
    meals: int
    bed: int = 0  # paid only where there are inns

    def has_bed(self, kind: str) -> bool:
        """Return whether a night on this kind of way is spent at an inn."""
        return self.bed > 0 and kind in WAYS_WITH_INNS


class Fares(Struct, frozen=True, kw_only=True):
    """One campaign's numbers for travel. The defaults suit a game that has none: everyone walks, and pays nothing."""

    rule: str = ""  # the topic of the reference that explains them
    on_foot: int = 15  # miles a day, on a road
    carrying: int = 10  # on foot, with someone who cannot walk
    on_own_mounts: int = 30
    going: Mapping[str, int] = {}  # by kind of way on land, tenths of the pace on a road
    animals: Sequence[Animal] = ()
    boats: Sequence[Boat] = ()
    boards: Sequence[Board] = ()
    usual_board: str = ""
    stabling: int = 0  # for one mount for one night at an inn
    seats_for_a_mount: int = 3

    def land_paces(self, on_a_road: int) -> dict[str, Fraction]:
        """Return the miles a day on each kind of way on land."""
        return {kind: Fraction(on_a_road * self.going.get(kind, 10), 10) for kind in LANDS}

    def animal(self, key: str) -> Animal:
        if found := next((each for each in self.animals if each.key == key), None):
            return found
        raise Refusal("That animal is no longer for hire. Choose another means.", "by_land")

    def boat(self, key: str) -> Boat:
        if found := next((each for each in self.boats if each.key == key), None):
            return found
        raise Refusal("That boat is no longer for hire. Choose another.", "by_water")

    def board(self, key: str) -> Board:
        if found := next((each for each in self.boards if each.key == key), None):
            return found
        raise Refusal("That board is no longer to be had. Choose another.", "board")


@dataclass(frozen=True)
class TravelRules:
    """A game's part in travel."""

    fares: Callable[[Any], Fares] = lambda rules: Fares()
    riding: Callable[[Any], Riding] = lambda figure: "afoot"
    cannot_walk: Callable[[Any], bool] = lambda figure: False  # for its hurts
