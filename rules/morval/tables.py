"""The game's tables: read from data files, checked on load, and amended by a campaign's house rules."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, Struct

from rules.engine import conditions
from rules.engine.conditions import Hazard, Term
from rules.engine.explain import count, signed
from rules.morval.state.card import Band

Small = Annotated[int, Meta(ge=-99, le=99)]
Name = Annotated[str, Meta(min_length=1, max_length=60)]


class Row(Struct, frozen=True, forbid_unknown_fields=True):
    """One number with its name: a modifier, or the least total that gives a result."""

    label: str
    value: Small
    house: bool = False  # our reading, where the rules are silent


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    """Named numbers that belong together: the modifiers to a throw, or its results."""

    title: str
    rows: dict[str, Row]
    # In a table of results a row's value is the least total that gives it, and the last row takes all below.
    results: bool = False


# A field with a title can be changed on the house rules pages.


class Weapon(Struct, frozen=True, forbid_unknown_fields=True):
    """A row of the table of melee weapons."""

    name: Annotated[Name, Meta(title="Name")]
    melee: Annotated[Small, Meta(title="Melee", description="Added to the wielder's basic rating.")]
    strike: Annotated[Small, Meta(title="Strike")]
    first_round: Annotated[Small, Meta(title="First round")] = 0
    stun: Annotated[Small | None, Meta(title="Stun", description="Blank if it is no stunning weapon.")] = None
    breach: Annotated[Small | None, Meta(title="Breach", description="Blank if it cannot breach.")] = None
    foe_parry: Annotated[Small, Meta(title="To a foe's parry")] = 0
    two_handed: Annotated[bool, Meta(title="Two-handed")] = False
    natural: Annotated[bool, Meta(title="Part of the body")] = False


class Missile(Struct, frozen=True, forbid_unknown_fields=True):
    """A row of the table of missile weapons."""

    name: Annotated[Name, Meta(title="Name")]
    bands: Annotated[tuple[Band, ...], Meta(min_length=1, title="Ranges", description='As in 5" 5+, 10" 6+.')]
    strike: Annotated[Small, Meta(title="Strike")]
    ammunition: Annotated[Name, Meta(title="Ammunition", description="What a shot uses up. If thrown, its own name.")]
    every: Annotated[int, Meta(ge=1, le=99, title="Moves for each shot")] = 1
    rested: Annotated[Small, Meta(title="To hit if rested")] = 0
    shots_per_fatigue: Annotated[int, Meta(ge=0, le=99, title="Shots a fatigue point", description="0 for none.")] = 0
    two_handed: Annotated[bool, Meta(title="Two-handed", description="As a bow is, which can shoot fire.")] = False


PRICE_LISTS = {
    "arms": "Weapons",
    "armour": "Armour",
    "gear": "Gear",
    "drink": "Drink",
    "meals": "Meals",
    "lodging": "Beds and stabling",
    "hirelings": "Hirelings",
    "animals": "Animals for hire",
    "boats": "Boats for hire",
}
PriceList = Literal["arms", "armour", "gear", "drink", "meals", "lodging", "hirelings", "animals", "boats"]
Florins = Annotated[int, Meta(ge=1, le=999_999)]


class Price(Struct, frozen=True, forbid_unknown_fields=True):
    """A row of the price lists."""

    name: Annotated[Name, Meta(title="Name")]
    section: Annotated[PriceList, Meta(title="List", extra={"labels": PRICE_LISTS})]
    sells: Annotated[Florins | None, Meta(title="Sold for", description="Florins. Blank if it is not sold.")] = None
    buys: Annotated[Florins | None, Meta(title="Bought for", description="Florins. Blank if it is not bought.")] = None
    note: Annotated[str, Meta(max_length=60, title="Note")] = ""
    remark: str = ""  # on the printed price
    measure: str = ""  # the unit in which loose goods are sold
    card: str = "Peasant"  # the ready-made card that a hireling has
    mounted: bool = False
    house: bool = False


BLOWS, MOVEMENT = "Blows and spells", "Movement"
TERMS = {
    "every": Term(
        "Every throw", " to every throw", "Luck. It counts in all of this group but the last two.", is_luck=False
    ),
    "melee": Term("Melee", " in melee"),
    "missile": Term("Missiles", " to hit"),
    "spell": Term("Spells", " to cast"),
    "parry": Term("Parries", " to parry"),
    "morale": Term("Morale and rallying", " to morale"),
    "terror": Term("Tests of terror", " against terror"),
    "drugs": Term("Against drugs", " against drugs"),
    "influence": Term("Charm and coercion", " to charm or coerce", "A plus helps, though these throws are won low."),
    "haggling": Term("Haggling", " to haggle"),
    "skill": Term("Skills", " to skills", "Weaknesses and the referee's own tests too. A plus always helps."),
    "agility": Term("Jumping and footing", " to jump, wade or swim"),
    "work": Term("Breaching, locks and traps", " at doors, locks and traps"),
    "notice": Term("Spotting and noticing", " to spot or notice"),
    "recovery": Term("To end a condition", " to shake off a condition", is_luck=False),
    "tables": Term("On your tables", " on the referee's tables", is_luck=False),
    "strike": Term("Its strikes", " to its strikes", "In melee and with missiles.", is_luck=False, section=BLOWS),
    "toughness": Term(
        "Its W, C and D", " to W, C and D", "Against blows, shots, falls and stuns.", is_luck=False, section=BLOWS
    ),
    "resistance": Term("Its SR", " to SR", is_luck=False, section=BLOWS),
    "move": Term("Inches of move", '" of move', limit=99, is_luck=False, section=MOVEMENT),
    "pace": Term("Per cent of move", "% of move", "+100 doubles it, and −50 halves it.", 400, False, MOVEMENT),
}
HAZARDS = {
    "morale": Hazard("tests of morale"),
    "terror": Hazard("terror", ("demoralised", "terrified", "paralysed", "prostrate", "fainted")),
    "drugs": Hazard("drugs", ("nauseous", "delirious", "asleep", "comatose")),
    "influence": Hazard("charm and coercion", ("distracted", "persuaded", "cowed", "coerced", "charmed")),
    "wounds": Hazard("the pain of wounds"),
    "fatigue": Hazard("fatigue"),
}


class Condition(conditions.Condition, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A condition, with the numbers that it can modify in this game."""

    terms: ClassVar[Mapping[str, Term]] = TERMS
    hazards: ClassVar[Mapping[str, Hazard]] = HAZARDS

    melee: Annotated[Small, Meta(title="Melee")] = 0
    missile: Annotated[Small, Meta(title="Missiles")] = 0
    spell: Annotated[Small, Meta(title="Spells")] = 0
    move: Annotated[Small, Meta(title="Inches of move")] = 0
    eases_wounds: Annotated[Small, Meta(title="Eases a wound by")] = 0
    bodily: bool = False  # its deduction in melee is a pain of the body
    eases_any_pain: bool = False  # `eases_wounds` comes off the sum of all bodily deductions
    lost: bool = False  # to its side, for morale
    must_dodge: bool = False
    house: bool = False
    parry: Small = 0
    morale: Small = 0
    terror: Small = 0
    drugs: Small = 0
    influence: Small = 0
    haggling: Small = 0
    skill: Small = 0
    agility: Small = 0
    work: Small = 0
    notice: Small = 0
    strike: Small = 0
    toughness: Small = 0
    resistance: Small = 0
    pace: int = 0

    # What it costs at the end of each move. A negative cost is a gain.
    fatigue_cost: Small = 0
    mpu_cost: Small = 0
    strike_cost: Small | None = None  # added to a D10, and read against W, C and D

    def cost_words(self) -> list[str]:
        found = []
        if points := self.fatigue_cost:
            found.append(f"{'spends' if points > 0 else 'regains'} {count(abs(points), 'fatigue point')}")
        if self.mpu_cost:
            found.append(f"{'loses' if self.mpu_cost > 0 else 'regains'} {abs(self.mpu_cost)} MPU")
        if self.strike_cost is not None:
            found.append(f"suffers a strike of {signed(self.strike_cost)}")
        return found


@cache
def read_data_files() -> dict[str, dict[str, Any]]:
    """Read every data file, and merge them by top-level section."""
    merged: dict[str, dict[str, Any]] = {}
    for path in sorted((files("rules.morval") / "data").iterdir(), key=lambda path: path.name):
        for section, entries in tomllib.loads(path.read_text(encoding="utf-8")).items():
            known = merged.setdefault(section, {})
            if twice := known.keys() & entries.keys():
                raise ValueError(f"{path.name} repeats {section}: {', '.join(sorted(twice))}")
            known.update(entries)
    return merged
