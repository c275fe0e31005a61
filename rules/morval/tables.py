"""The game's tables: read from data files, checked on load, and amended by a campaign's house rules."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from rules.morval.state.card import Band

Small = Annotated[int, Meta(ge=-99, le=99)]


class Row(Struct, frozen=True, forbid_unknown_fields=True):
    """One number with its name: a modifier, or the least total that gives a result."""

    label: str
    value: Small
    house: bool = False  # our reading, where the rules are silent


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    rows: dict[str, Row]
    # In a table of results a row's value is the least total that gives it, and the last row takes all below.
    results: bool = False


class Weapon(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    melee: Small
    strike: Small
    first_round: Small = 0
    stun: Small | None = None
    breach: Small | None = None
    foe_parry: Small = 0
    two_handed: bool = False
    natural: bool = False


class Missile(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    bands: Annotated[tuple[Band, ...], Meta(min_length=1)]
    strike: Small
    ammunition: str  # the item that a shot uses up: for a thrown weapon, itself
    every: Annotated[int, Meta(ge=1, le=99)] = 1  # moves
    rested: Small = 0
    shots_per_fatigue: Annotated[int, Meta(ge=0, le=99)] = 0


class Condition(Struct, frozen=True, forbid_unknown_fields=True):
    """A state that a figure can be in, and what it costs."""

    label: str
    help: str
    melee: Small = 0
    missile: Small = 0
    spell: Small = 0
    move: Small = 0
    eases_wounds: Small = 0
    helpless: bool = False
    lost: bool = False  # to its side, for morale
    forbids: tuple[Literal["attack", "shoot", "cast", "move", "speak"], ...] = ()
    must_dodge: bool = False
    unseen: bool = False  # an onlooker cannot tell
    tone: Literal["good", "plain", "warn", "bad", "out"] = "warn"
    house: bool = False


class HouseOption(Struct, frozen=True, forbid_unknown_fields=True):
    """A point on which the rules can be read in more than one way. The first choice is the default."""

    label: str
    help: str
    choices: dict[str, str]


@cache
def printed() -> dict[str, dict[str, Any]]:
    """Every data file, merged by top-level section."""
    merged: dict[str, dict[str, Any]] = {}
    for path in sorted((files("rules.morval") / "data").iterdir(), key=lambda path: path.name):
        for section, entries in tomllib.loads(path.read_text(encoding="utf-8")).items():
            known = merged.setdefault(section, {})
            if twice := known.keys() & entries.keys():
                raise ValueError(f"{path.name} repeats {section}: {', '.join(sorted(twice))}")
            known.update(entries)
    return merged
