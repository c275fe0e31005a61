"""What has been read of one card so far, and where."""

import re
from typing import Any, get_args

from msgspec import Struct

from rules.engine.explain import capital
from rules.interface import money
from rules.interface.cards import Remark
from rules.morval.cards.notation import limits, terms
from rules.morval.cards.notation.source import Source
from rules.morval.coins import COINS
from rules.morval.state.card import Band, CardWeapon, Rank
from rules.refusal import Refusal

LABELS = terms.STAT_LABELS | {
    "collapsed": "the second Fa number",
    "ob": "Ob",
    "melee": "Me",
    "basic_melee": "basic Me",
    "weapon_melee": "the weapon's Me",
    "parry_melee": "the parry in melee",
    "parry_missile": "the parry against missiles",
    "tc": "TC",
    "ci": "CI",
    "terror": "Terror Infliction",
    "neuserk": "Neuserk",
    "dark_sight": "Dark sight",
    "mpu_per_move": "MPU per move",
    "mpu_max": "the maximum MPU",
    "inches": "a range",
    "hits_on": "a chance to hit",
    "mounted": "the mounted Me",
    "foe_parry": "the shield's parry",
}
_AT_LEAST_ONE = "tired collapsed wounded crippled dead inches"
_AT_LEAST_ZERO = (
    "move ob size terror shield_strength parry parry_melee parry_missile neuserk magic_level mpu_per_move mpu_max"
    " dark_sight"
)
_MINIMUMS = dict.fromkeys(_AT_LEAST_ONE.split(), 1) | dict.fromkeys(_AT_LEAST_ZERO.split(), 0)
# Other spellings of a field's values.
_WORDS: dict[str, dict[str, str]] = {
    "armour": {"un": "none", "no": "none"},
    "temper": {},
    "nature": {"female": "woman", "male": "man"},
    "rank": {spelling: rank for rank in get_args(Rank) for spelling in (rank, rank[:3])} | {"norank": ""},
}


def label(field: str) -> str:
    """Return what a message calls a field."""
    return LABELS.get(field) or f"the {field.replace('_', ' ')}"


def minimum(field: str) -> int:
    return _MINIMUMS.get(field, -limits.MAX_NUMBER)


class Item(Struct, frozen=True):
    """Something that a card says it carries. `count` is None if it gives no number."""

    name: str
    count: int | None
    position: int
    exact: bool = False  # it was in quotes


class MeLine:
    """What has been read of one melee weapon, and where."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.positions: dict[str, int] = {}
        self.glosses: list[terms.Found] = []
        self.has_me = False
        self.has_unknown_words = False
        self.exact = False  # its name was in quotes, so nothing is inferred from it


class Draft:
    """One card's values as they are read, with the position of each, so that a message can name its line."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.name = ""
        self.values: dict[str, Any] = {}
        self.positions: dict[str, int] = {}
        self.me_lines = [MeLine()]
        self.coins = 0
        self.lists: dict[str, list[str]] = {key: [] for key in ("spells", "speaks", "reads", "skills", "weaknesses")}
        self.items: list[Item] = []
        self.bands: list[Band] = []
        self.kept_as_printed: set[str] = set()  # values that are the card's own even though the table agrees
        self.missile_word = ""  # "crossbow" or "bow", when only the ranges can say which
        self.missile_exact = False  # its name was in quotes, so nothing is inferred from it
        self.glosses: list[terms.Found] = []  # on the missile weapon
        self.notes: list[str] = []
        self.remarks: list[Remark] = []
        self._notes_length = -1

    def take(self, found: terms.Found) -> None:
        """Set every value that a matched term gives."""
        for field, text in terms.matched_values(found).items():
            self.set(field, self.value_of(field, text, found), found.start())

    def set(self, field: str, value: Any, position: int) -> None:
        """Set a field, and refuse a second, different value for it."""
        holder = self._holder(field)
        if holder.values.setdefault(field, value) != value:
            raise self._given_twice(field, position)
        holder.positions.setdefault(field, position)

    def _holder(self, field: str) -> "Draft | MeLine":
        """Return where a field is kept. A melee weapon's value belongs to the latest Me line."""
        return self.me_lines[-1] if field in CardWeapon.__struct_fields__ else self

    def begin_me_line(self, position: int) -> None:
        if len(self.me_lines) >= limits.MAX_WEAPONS:
            raise self.source.refusal(position, f"a card has no more than {limits.MAX_WEAPONS} Me lines.")
        self.me_lines.append(MeLine())

    def add_coins(self, found: terms.Found) -> None:
        amount = found["amount"]
        if re.fullmatch(r"\d{1,3}(?:,\d{3})+", amount):
            amount = amount.replace(",", "")
        try:
            self.coins += money.read(f"{amount} {found['coin'].split()[0]}", COINS)
        except Refusal as fault:
            raise self.source.refusal(found.start(), fault.message) from None
        if self.coins > limits.MAX_COINS:
            raise self.source.refusal(
                found.start(), f"a card brings no more than {money.write(limits.MAX_COINS, COINS)}."
            )

    def _given_twice(self, field: str, position: int) -> Refusal:
        line = self.source.line_number(self._holder(field).positions[field])
        cause = f"{label(field)} is given twice for {self.name}"
        if line == self.source.line_number(position):
            return self.source.refusal(position, f"{cause}, with different values.")
        hint = "If another card begins between them, it needs a stat line of its own."
        return self.source.refusal(position, f"{cause}, here and on line {line}. {hint}")

    def read_number(self, field: str, text: str, position: int) -> Any:
        """Read a field's number, and refuse one that a card cannot hold."""
        digits = "".join(text.split()).replace(",", ".")
        value, low = float(digits), minimum(field)
        shown = digits if len(digits) < 12 else digits[:10] + "…"
        if not low <= value <= limits.MAX_NUMBER:
            raise self.source.refusal(
                position, f"{label(field)} is {shown}, but must be from {low} to {limits.MAX_NUMBER}."
            )
        if field != "ob" and not value.is_integer():
            raise self.source.refusal(position, f"{label(field)} is {shown}, but must be a whole number.")
        return value if field == "ob" else int(value)

    def add(self, field: str, entry: str, position: int) -> None:
        """Add an entry to one of the card's lists."""
        self.check_length("an entry in a list", entry, limits.MAX_ENTRY_LENGTH, position)
        self.lists[field].append(entry)

    def note(self, text: str, position: int) -> None:
        """Add a line to the card's notes."""
        self.notes.append(text)
        self._notes_length += len(text) + 1
        if self._notes_length > limits.MAX_NOTES_LENGTH:
            notes = f"the notes of {self.name}, with whatever was not understood,"
            raise self.source.refusal(position, f"{notes} pass {limits.MAX_NOTES_LENGTH:,} characters.")

    def keep_in_notes(self, start: int, end: int, why: str = "is not understood") -> None:
        """Put these words in the card's notes, and remark on why."""
        self.note(self.source.words(start, end), start)
        self.remark(start, f"{self.source.excerpt(start, end)} {why}, and is kept in the notes.")

    def remark_filled(self, position: int, field: str, shown: str) -> None:
        """Remark that a field was left out, and what it is taken as."""
        self.remark(position, f"{capital(label(field))} is not given, so it is taken as {shown}.")

    def remark(self, position: int, text: str) -> None:
        """Tell whoever pasted the card something about this line."""
        self.remarks.append(Remark(self.source.line_number(position), text))

    def check_length(self, what: str, text: str, limit: int, position: int) -> None:
        if len(text) > limit:
            raise self.source.refusal(position, f"{what} can have {limit} characters, and “{text[:30]}…” has more.")

    def value_of(self, field: str, text: str, found: terms.Found) -> Any:
        """Return the value for a field that a group of a matched term spells."""
        word = "".join(text.lower().split())
        if field in _WORDS:
            return _WORDS[field].get(word, word)
        if field in ("long_gown", "magic_terror", "two_handed", "natural"):
            return True
        if field == "align":
            align = self.source.words(*found.span("align"))
            self.check_length("an alignment", align, limits.MAX_ALIGN_LENGTH, found.start())
            return align.upper() if len(align) == 1 and text.isalpha() else align
        return None if word == "none" else self.read_number(field, text, found.start())
