"""How one company travels by the means that it has chosen: its pace, and what each day costs."""

import re
from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from math import ceil

from msgspec import Struct

from rules.refusal import Refusal
from rules.travel.fares import Fares
from rules.travel.position import ON_FOOT, OWN_MOUNTS, WATERS, Choices

# An item is a mount if its name, or what its brackets say that it is, ends in one of these.
_MOUNT = re.compile(
    r"(horse|pony|mule|camel|steed|rouncey|destrier|palfrey|courser|charger|stallion|gelding|\bmare|\bhack)s?\)?$",
    re.IGNORECASE,
)


class Charge(Struct, frozen=True):
    """One thing that is paid for on one day."""

    what: str
    number: int
    each: int

    @property
    def total(self) -> int:
        return self.number * self.each


def mounts_in(kit: Mapping[str, int]) -> int:
    """Return how many of a kit's items can be ridden."""
    return sum(count for name, count in kit.items() if _MOUNT.search(name))


class Outfit:
    """So many travellers and mounts of their own, with their choices. It refuses choices that are no longer offered."""

    def __init__(self, fares: Fares, choices: Choices, travellers: int, mounts: int) -> None:
        self.fares, self.travellers = fares, travellers
        self.walks = choices.by_land == ON_FOOT
        self.animal = None if choices.by_land in (ON_FOOT, OWN_MOUNTS) else fares.animal(choices.by_land)
        self.boat = fares.boat(choices.by_water) if choices.by_water else None
        self.board = fares.board(choices.board) if choices.board else None
        self.own = 0 if self.walks else min(mounts, travellers)
        self.hired = travellers - self.own if self.animal else 0

    def check(self, kinds: Collection[str]) -> None:
        """Refuse an outfit that cannot carry everyone over these kinds of way."""
        by_water = any(kind in WATERS for kind in kinds)
        by_land = any(kind not in WATERS for kind in kinds)
        if by_land and not self.walks and self.own + self.hired < self.travellers:
            have = f"Only {self.own} of the {self.travellers} travellers" if self.own else "None of the travellers"
            raise Refusal(f"{have} can ride a mount of their own. Hire mounts, or go on foot.", "by_land")
        if by_water and self.boat and self.own and self.boat.seats < self.fares.seats_for_a_mount:
            name = self.boat.name.lower()
            raise Refusal(f"A mount will not go in a {name}. Choose a larger boat, or go on foot.", "by_water")

    @property
    def paces(self) -> dict[str, Fraction]:
        """The miles a day on each kind of way that it can take, which are those of its slowest."""
        on_a_road = self.fares.on_foot if self.walks else self.fares.on_own_mounts
        if self.animal and self.hired:
            on_a_road = min(on_a_road, self.animal.pace) if self.own else self.animal.pace
        paces = self.fares.land_paces(on_a_road)
        if self.boat:
            paces |= {kind: Fraction(pace) for kind, pace in self.boat.paces.items()}
        return {kind: pace for kind, pace in paces.items() if pace > 0}

    @property
    def boats(self) -> int:
        """How many boats hold everyone, with their own mounts. Hired mounts are given up at the shore."""
        assert self.boat
        seats = self.travellers + self.own * self.fares.seats_for_a_mount
        return ceil(seats / max(self.boat.seats, 1))

    def charges(self, kinds: Collection[str], night: str) -> list[Charge]:
        """Return the cost of a day on these kinds of way, whose night is spent on the kind named `night`."""
        return [each for each in self._charges(kinds, night) if each.total]

    def _charges(self, kinds: Collection[str], night: str) -> Iterator[Charge]:
        if self.board:
            yield Charge("Meals", self.travellers, self.board.meals)
            if self.board.has_bed(night):
                yield Charge("Beds", self.travellers, self.board.bed)
                yield Charge("Stabling", self.own + self.hired, self.fares.stabling)
        if self.animal and any(kind not in WATERS for kind in kinds):
            yield Charge(self.animal.name, self.hired, self.animal.hire)
        if self.boat and any(kind in WATERS for kind in kinds):
            yield Charge(self.boat.name, self.boats, self.boat.hire)
