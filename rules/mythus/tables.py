"""The shapes of the game's tables, which are read from data files and checked on load."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any, ClassVar, Literal

from msgspec import Struct

from rules.engine import conditions
from rules.engine.conditions import Hazard, Term
from rules.engine.explain import count

LOCATIONS = {"ultra": "Ultra-Vital", "super": "Super-Vital", "vital": "Vital", "non": "Non-Vital"}
HARMS = {
    "pierce": "Pierce",
    "cut": "Cut",
    "blunt": "Blunt",
    "fire": "Fire",
    "chem": "Chem",
    "stun": "Stun",
    "electrical": "Elec",
}
_COLUMNS = {harm: index for index, harm in enumerate(HARMS)}
AVERAGED_HARMS = 6  # the stat blocks have no Electrical column
RANGES = ("point blank", "short", "medium", "long", "extreme")
AREAS = {
    1: "Boxing/Brawling",
    2: "Holds/Disables",
    3: "Escapes/Defenses",
    4: "Sweeps/Throws",
    5: "Empty Hands Sparring",
    6: "Weapon Styles",
}
BOXING, HOLDS, ESCAPES, THROWS, SPARRING, STYLES = AREAS

Kind = Literal["strike", "grab", "hold", "escape", "sticky", "reversal", "block", "throw", "kata", "style"]


class TableEntry(Struct, frozen=True, forbid_unknown_fields=True):
    """The base of whatever is read from a data file. A misspelt key is an error."""


class Row(TableEntry, frozen=True):
    """One number that a house rule can change, within limits."""

    label: str
    value: int
    low: int = -99
    high: int = 99
    difficulty: bool = False  # the value counts steps from Easy


class Table(TableEntry, frozen=True):
    """A titled group of numbers."""

    title: str
    rows: dict[str, Row]
    house: bool = False  # the article leaves these to a core book that we do not have


class Difficulty(TableEntry, frozen=True):
    """A Difficulty Rating, which multiplies STEEP."""

    name: str
    hundredths: int


class Grade(TableEntry, frozen=True):
    """A grade of quality. Its factors are in hundredths, since floats would round some products wrongly."""

    name: str
    difficulty: str
    price: int
    wp: int
    sf: int
    damage: int
    range: int
    protection: int
    negative_protection: int
    sf_penalty: int
    damage_rating: int


class Band(TableEntry, frozen=True):
    """A row of the bonus table for martial arts."""

    least: int
    attacks: float
    florentine: float
    dice: int
    points: int
    reach: float


class Technique(TableEntry, frozen=True):
    """A martial arts technique: a row of one sub-area's table, or a master's own design."""

    name: str
    area: int
    kind: Kind
    letter: str = ""
    cost: int | None = None
    attacks: int | None = None
    bac: int | None = None
    sf: int | None = None
    reach: float | None = None
    damage: str = ""
    stun: bool = False
    open: bool = False  # to either hand-to-hand K/S, without Martial Arts
    immobilizes: bool = False
    breaks: str = ""  # the condition that a break leaves
    needs_bulk: bool = False
    sleep: str = ""  # CTs until the victim is unconscious
    cushions: bool = False
    sacrifice: str = ""  # what the user suffers; the victim's armour is ignored
    disarm: str = ""  # the Difficulty Rating at which a parried attacker keeps the weapon
    entangles: bool = False
    fall: bool = False  # the damage is the fall's, so a blade adds nothing
    paired: bool = False

    @property
    def filled_in(self) -> bool:
        """Whether it has numbers. The article gives none for Dirty Tricks."""
        return self.cost is not None and self.sf is not None


class Weapon(TableEntry, frozen=True):
    """A weapon in the catalogue. One with no damage of its own is used only in its style, or as a shield."""

    name: str
    wp: int = 0
    sf: int = 0
    harms: tuple[str, ...] = ("blunt",)
    damage: str = ""
    con: str = ""
    dur: str = ""
    price: int | None = None
    sub_area: str = ""
    style: str = ""
    missile_wp: int | None = None
    ranges: tuple[int, ...] = ()
    shield: bool = False
    two_handed: bool = False
    aliases: tuple[str, ...] = ()
    house: bool = False

    @property
    def bladed(self) -> bool:
        return bool({"cut", "pierce"} & set(self.harms))


class Piece(TableEntry, frozen=True):
    """A piece of armour, with its protection at each location that it covers."""

    name: str
    rows: dict[str, tuple[int, ...]] = {}  # by location, in the order of HARMS
    sfp: int = 0
    price: int | None = None
    averaged: int | None = None
    suit: bool = False
    plate: bool = False
    magical: bool = False
    aliases: tuple[str, ...] = ()
    house: bool = False

    def __hash__(self) -> int:
        """Hash by name, since the rows are a dict, and a card that has its own armour must key caches."""
        return hash(self.name)

    def against(self, location: str, harm: str) -> int:
        """Return its protection at one location against one type of damage."""
        row, column = self.rows.get(location, ()), _COLUMNS.get(harm)
        return row[column] if column is not None and column < len(row) else 0


Number = int | tuple[str, str]  # as it stands, or the table and row that hold it


CHANCES, IN_A_FIGHT = "Added to its chances", "In a fight"


def _chance(label: str, words: str, help_text: str = "", *, is_luck: bool = False) -> Term:
    return Term(label, words, help_text, 99, is_luck, CHANCES)


TERMS = {
    "every": _chance("Every D% roll", " to every roll", "Luck. It counts in all of this group but the last two."),
    "attack": _chance("Attacks and parries", " to attacks and parries", "Holds and escapes too.", is_luck=True),
    "melee": _chance("Melee attacks only", " in melee"),
    "missile": _chance("Thrown weapons only", " with thrown weapons"),
    "parry": _chance("Parries only", " to parry"),
    "skill": _chance("K/S rolls", " to K/S rolls", "Katas and crafting too.", is_luck=True),
    "influence": _chance("Swaying people", " to sway people", is_luck=True),
    "work": _chance("Forcing, locks and traps", " at doors, locks and traps", is_luck=True),
    "notice": _chance("Searching and noticing", " to search or notice", is_luck=True),
    "recovery": _chance("To end a condition", " to shake off a condition"),
    "tables": _chance("On your tables", " on the referee's tables"),
    "initiative": Term(
        "Initiative", " to initiative", "The lowest goes first, so a minus helps.", 99, False, IN_A_FIGHT
    ),
    "damage": Term("Damage that it deals", " to its damage", "", 99, False, IN_A_FIGHT),
    "exposed": Term("Melee attacks on it", " to melee attacks on it", "A minus protects it.", 99, False, IN_A_FIGHT),
    "move": Term("Per cent of Move", "% of Move", "+100 doubles it, and −50 halves it.", 400, False, IN_A_FIGHT),
}
ATTACKS = "attacks"  # a modifier that is kept for attacks of any kind, and not for parries
HAZARDS = {
    "nerve": Hazard("losing its nerve", ("yielded", "fleeing")),
    "stun": Hazard("stun", ("stunned",)),
    "wounds": Hazard("being dazed", ("dazed",)),
}


class Condition(conditions.Condition, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A condition, with the numbers that it can modify in this game."""

    terms: ClassVar[Mapping[str, Term]] = TERMS
    hazards: ClassVar[Mapping[str, Hazard]] = HAZARDS

    attack: Number = 0  # added to its own FAC, in attacks and parries
    exposed: Number = 0  # added to the FAC of those who attack it in melee. Only the greatest opening counts
    initiative: Number = 0
    move: Number = 0  # a percentage of its Move
    fights_as: tuple[str, ...] = ()  # conditions whose `attack` and `exposed` it has too, each counted once
    breaks_contact: bool = False  # it ends the figure's Sticky Hands
    keeps_unarmed: bool = False  # while the referee's gift of it lasts, no weapon can be taken in hand
    by_hand: bool = False  # the referee ticks it, and it stays until unticked
    timed: bool = True  # the referee can give it for a time. Not so death, or one side of a grip
    melee: int = 0
    missile: int = 0
    parry: int = 0
    skill: int = 0
    influence: int = 0
    work: int = 0
    notice: int = 0
    damage: int = 0

    # What it costs at the end of each CT.
    damage_cost: int = 0  # a negative one heals
    dice_cost: str = ""  # more damage, as in 1D6

    def cost_words(self) -> list[str]:
        found = [f"takes {self.dice_cost} damage"] if self.dice_cost else []
        if points := self.damage_cost:
            found.append(f"{'takes' if points > 0 else 'heals'} {count(abs(points), 'point')} of damage")
        return found


def data_file(name: str) -> str:
    return (files("rules.mythus") / "data" / name).read_text(encoding="utf-8")


@cache
def printed() -> dict[str, Any]:
    """Return the data files' contents, unchecked, by section."""
    names = ("tables.toml", "equipment.toml", "techniques.toml", "conditions.toml")
    return {section: entries for name in names for section, entries in tomllib.loads(data_file(name)).items()}
