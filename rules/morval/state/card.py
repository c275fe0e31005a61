"""A figure's card, and the weapons that are printed on it."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from rules.engine.briefs import Temper

Rank = Literal["", "nidderling", "follower", "independent", "officer", "leader"]
Armour = Literal["none", "light", "medium", "heavy", "plate"]
Nature = Literal["man", "woman", "beast", "steed", "undead"]

UNLISTED = "unlisted"  # in place of a key of the weapon tables, for a weapon that they lack


class Band(Struct, frozen=True):
    """Out to this many inches, a missile hits on this number or more."""

    inches: int
    hits_on: int


class CardWeapon(Struct, frozen=True, kw_only=True):
    """One Me (melee) line of a card: a weapon with the numbers that are printed for it."""

    weapon: str  # a key of the weapon table, or UNLISTED
    basic_melee: int  # the figure's own rating
    weapon_melee: int  # what the weapon adds
    melee: int  # the total that is thrown with, which is usually the sum of those two
    strike: int  # added to the throw for harm
    stun: int | None = None
    breach: int | None = None

    # Only for an unlisted weapon. The table gives these for the others.
    weapon_name: str = ""
    first_round: int = 0
    foe_parry: int = 0
    two_handed: bool = False
    natural: bool = False

    @property
    def key(self) -> str:
        return weapon_key(self)


class Card(Struct, frozen=True, kw_only=True, cache_hash=True):
    """The 5" × 3" card, less the name. Its values rule as printed; the formulas only advise."""

    description: str = ""
    nature: Nature = "man"
    size: int = 4  # cubits
    armour: Armour = "light"
    long_gown: bool = False
    rank: Rank = "follower"
    align: str = ""
    temper: Temper = ""  # how it fights when it plays itself. If blank, the rest of the card decides

    move: int = 6  # inches
    tired: int = 6  # the fatigue points at which it tires
    collapsed: int = 12  # and at which it collapses
    tr: int = 0  # resistance to terror
    sr: int = 0  # resistance to spells
    wounded: int = 2  # the least strike that wounds it
    crippled: int = 3  # that cripples it
    dead: int = 4  # and that kills it
    ob: float = 1.4  # the inches of obstacle that it clears with no throw

    # The first weapon, which is in hand unless the status names another. These are the fields of a CardWeapon.
    weapon: str = "bare_hands"
    basic_melee: int = 0
    weapon_melee: int = -2
    melee: int = -2
    strike: int = -3
    stun: int | None = 5
    breach: int | None = None
    weapon_name: str = ""
    first_round: int = 0
    foe_parry: int = 0
    two_handed: bool = False
    natural: bool = False

    other_weapons: tuple[CardWeapon, ...] = ()

    parry_melee: int | None = None  # None without a shield
    parry_missile: int | None = None
    shield_strength: int = 4

    missile: str = ""  # a key of the missile table, or UNLISTED
    missile_bands: tuple[Band, ...] = ()  # empty: as in the table
    missile_strike: int | None = None  # None: as in the table
    missile_name: str = ""  # only if unlisted; the ranges and strike must then be given
    missile_ammunition: str = ""  # only if unlisted; empty if the weapon itself is thrown

    tc: int = 0  # skill at coercion
    ci: int = 0  # skill at charm
    terror: int = 0  # Terror Infliction
    magic_terror: bool = False
    neuserk: int = 0  # the inches within which a beast attacks
    dark_sight: int = 0  # the inches that it sees with no light

    magic_level: int = 0
    mpu_per_move: int = 0  # MPU are a magician's units of power, which spells cost
    mpu_max: int = 0
    spells: tuple[str, ...] = ()

    speaks: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()  # "Scent Tracker +3"
    weaknesses: tuple[str, ...] = ()  # "Cruelty, torments prisoners D10 -4 moves"
    notes: str = ""

    @property
    def weapons(self) -> tuple[CardWeapon, ...]:
        """Every Me line, in the card's order."""
        first = CardWeapon(**{field: getattr(self, field) for field in CardWeapon.__struct_fields__})
        return first, *self.other_weapons

    def with_weapons(self, first: CardWeapon, *others: CardWeapon) -> "Card":
        """Return the card with these as its Me lines."""
        return replace(self, **asdict(first), other_weapons=others)

    @property
    def usual_temper(self) -> Temper:
        """The temper that is written, or else the one that the rest of the card suggests."""
        if self.temper:
            return self.temper
        if self.nature in ("beast", "steed"):
            return "beast"
        if self.nature == "undead" or self.neuserk or self.terror:
            return "reckless"
        return "cautious" if self.rank == "nidderling" or self.spells else "steady"

    @property
    def has_shield(self) -> bool:
        return self.parry_melee is not None or self.parry_missile is not None

    @property
    def heavily_armoured(self) -> bool:
        return self.armour in ("heavy", "plate")


def weapon_key(line: Card | CardWeapon) -> str:
    """Return what a status or a command calls this weapon: its key in the table, or else as in "unlisted:lance"."""
    return f"{UNLISTED}:{line.weapon_name.casefold()}" if line.weapon == UNLISTED else line.weapon


def write_bands(bands: tuple[Band, ...]) -> str:
    """Write a missile's ranges as a card does, as in 5" 5+, 10" 6+."""
    return ", ".join(f'{band.inches}" {band.hits_on}+' for band in bands)
