"""A persona as written down, and the values that follow from its attributes."""

from functools import cached_property

from msgspec import Struct

from rules.engine.briefs import Temper
from rules.mythus.rulebook import Rulebook
from rules.mythus.tables import Piece, Technique

CATEGORIES = {
    "MM": "Mental Mnemonic",
    "MR": "Mental Reasoning",
    "PM": "Physical Muscular",
    "PN": "Physical Neural",
    "SM": "Spiritual Metaphysical",
    "SP": "Spiritual Psychic",
}
TRAITS = {"M": "Mental", "P": "Physical", "S": "Spiritual"}
ASPECTS = {"Cap": "Capacity", "Pow": "Power", "Spd": "Speed"}
ATTRIBUTES = tuple(category + aspect for category in CATEGORIES for aspect in ASPECTS)
BEAST_WITS = 24  # a Mental trait below this is an animal's
FRAIL = 54  # and a Physical trait below this is a weakling's
MAX_ATTRIBUTE = 99
MAX_STEEP = 200
MAX_ROWS = 40  # of K/S areas, of one area's sub-areas, or of weapons
MAX_NAME_LENGTH = 60
MAX_NOTES_LENGTH = 4000


def spelt_out(name: str) -> str:
    """Add its words to a trait, category or attribute, as in "PNSpd, Neural Speed". Other names are unchanged."""
    if name in ATTRIBUTES:
        return f"{name}, {CATEGORIES[name[:2]].split()[1]} {ASPECTS[name[2:]]}"
    words = CATEGORIES.get(name) or TRAITS.get(name)
    return f"{name}, {words}" if words else name


def _span(name: str) -> slice:
    """Return the slice of ATTRIBUTES that a trait, category or attribute adds up."""
    places = [index for index, each in enumerate(ATTRIBUTES) if each.startswith(name)]
    return slice(places[0], places[-1] + 1)


_SPANS = {name: _span(name) for name in (*TRAITS, *CATEGORIES, *ATTRIBUTES)}


class SubArea(Struct, frozen=True, omit_defaults=True):
    """A chosen part of a K/S area."""

    name: str
    specialised: bool = False
    steep: int | None = None  # in place of what the area gives


class Skill(Struct, frozen=True, omit_defaults=True):
    """A Knowledge/Skill (K/S) area. Its STEEP is the chance in 100 of a Hard roll."""

    name: str
    steep: int
    sub_areas: tuple[SubArea, ...] = ()


class WeaponRow(Struct, frozen=True, omit_defaults=True):
    """A line of the weapons table. Bonus and BAC are kept only where they differ from what the persona gives."""

    name: str
    wp: int
    sf: int
    harms: tuple[str, ...]
    damage: str
    bonus: int | None = None
    bac: int | None = None
    con: str = ""
    dur: str = ""
    wp_note: str = ""


class Card(Struct, frozen=True, dict=True, cache_hash=True):  # the dict holds what is worked out once
    """A persona's stat block."""

    description: str = ""
    attributes: tuple[int, ...] = (10,) * len(ATTRIBUTES)
    sec: str = ""
    joss: int = 0
    joss_dice: str = ""  # still to be rolled, for each copy
    heka: int = 0
    move: int | None = None
    perception: int = 0
    dark_sight: int = 0  # the yards that it sees with no light
    temper: Temper = ""  # how it fights when it plays itself. If blank, the rest of the card decides
    skills: tuple[Skill, ...] = ()
    related_areas: int = 0
    techniques: tuple[str, ...] = ()
    katas: tuple[str, ...] = ()  # keys of weapons
    designs: tuple[Technique, ...] = ()  # masters' own techniques
    weapons: tuple[WeaponRow, ...] = ()
    armour: tuple[str, ...] = ()  # names of items
    own_armour: Piece | None = None  # a table that no known pieces add up to
    printed_averages: tuple[int, ...] = ()  # by location, where they differ from the cells; shown but never used
    averaged_armour: int | None = None
    notes: str = ""

    def __getitem__(self, name: str) -> int:
        """Return an attribute such as PMPow, a category such as PM, or a trait such as P."""
        return self._sums[name]

    @cached_property
    def _sums(self) -> dict[str, int]:
        return {name: sum(self.attributes[span]) for name, span in _SPANS.items()}

    def el(self, trait: str) -> int:
        """Return the Effect Level of the Mental or Spiritual trait."""
        return self[trait] * 8 // 10

    @cached_property
    def wl(self) -> int:
        """The Wound Level: the damage at which the persona is dazed."""
        return self["P"] * 3 // 4

    @cached_property
    def cl(self) -> int:
        """The Critical Level: the damage at which the persona is helpless."""
        return self["P"] * 9 // 10

    def rl(self, rules: Rulebook) -> int:
        """Return the Recovery Level, which is taken off each stun roll."""
        return self["P"] * rules.number("states", "recovery") // 100

    @cached_property
    def usual_temper(self) -> Temper:
        """The temper that is written. Otherwise a beast's wits make a beast, and the frail are cautious."""
        if self.temper:
            return self.temper
        if self["M"] < BEAST_WITS:
            return "beast"
        return "cautious" if self["P"] < FRAIL else "steady"

    @property
    def yards(self) -> int:
        """Its Move in a BT."""
        return self["P"] if self.move is None else self.move
