"""The names of weapons, spells and goods, however they are spelt."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from rules.morval.rulebook import Rulebook
from rules.text.folding import alphanumeric, folded

SHIELD = "Shield"
ARMOURS = {"medium": "Medium armour", "heavy": "Heavy armour", "plate": "Plate armour"}
GOODS = (
    *(SHIELD, "Bandage", "Wound dressing", "Antidote"),
    *("Crowbar", "Spade", "Pickaxe", "Jemmy", "Sledgehammer", "Bolt saw"),
    *("Tinderbox", "Candle", "Torch", "Fire arrow", "Fire pot", "Oil lantern"),
    *("Rope", "Cord", "Grapnel", "Pack", "Haversack", "Sack", "Canvas bag", "Phial", "Glass bottle", "Leather bottle"),
)
_ALSO_CALLED = {
    "Bare hands": ("hands", "fists", "unarmed"),
    "Knife": ("basic knife", "ordinary knife"),
    "Staff": ("quarterstaff", "stave"),
    "Axe": ("ax",),
    "Two-handed axe": ("2H axe", "2 handed axe", "two hand axe", "2H ax", "two-handed ax"),
    "Two-handed sword": ("2H sword", "2 handed sword", "two hand sword"),
    "Teeth": ("bite", "fangs"),
    "Claws": ("claw",),
    "Latch crossbow": ("crossbow",),
    "Quarrel": ("bolt", "crossbow bolt"),
    "Long bow arrow": ("LB arrow",),
    "Self bow arrow": ("SB arrow",),
    "Sling stone": ("sling shot", "sling bullet"),
    "Wound dressing": ("dressing",),
    "Pickaxe": ("pick", "pickax"),
    "Spade": ("shovel",),
    "Jemmy": ("jimmy",),
    "Oil lantern": ("lantern",),
    "Rope": ("6 hets rope", "6 hets of rope"),
    "Pack": ("backpack",),
    "Plate armour": ("plate armor",),
    "Heavy armour": ("heavy armor",),
    "Medium armour": ("medium armor",),
}
_MAX_NAME_LENGTH = 500  # no name is near it
_REVERSAL = re.compile(r"(?:and)?reversal$")


def lookup_key(name: str) -> str:
    """Return the key under which `Names` files a name: no case, accents, spaces or punctuation, and "and" for "&"."""
    return _key_of(name[:_MAX_NAME_LENGTH])


@lru_cache(maxsize=4096)  # a card's reader asks for each word several times
def _key_of(name: str) -> str:
    return alphanumeric(folded(name.replace("&", "and")))


def plural(name: str) -> str:
    if name.endswith("nife"):
        return name[:-2] + "ves"
    return name + ("es" if name.endswith(("s", "x", "ch", "sh")) else "s")


def in_a_sentence(name: str) -> str:
    """Return the name without its capital, unless it has others, as Sword of Kings does."""
    return name.lower() if name[1:].islower() else name


def singular(name: str) -> str:
    """Return the reverse of `plural`. A name that is no plural is left as it is."""
    if name.endswith("nives"):
        return name[:-3] + "fe"
    if name.endswith(("sses", "ches", "shes")):
        return name[:-2]
    return name if name.endswith("ss") else name.removesuffix("s") or name


class Names:
    """Look-ups by `lookup_key`, with a campaign's own weapons, missiles and spells."""

    def __init__(self, rules: Rulebook) -> None:
        self.weapons = _index({key: weapon.name for key, weapon in rules.weapons.items()})
        self.missiles = _index({key: missile.name for key, missile in rules.missiles.items()})
        self.spells = _index({key: spell.name for key, spell in rules.spells.items()})
        for name, key in list(self.spells.items()):
            short = _REVERSAL.sub("", name) or name
            for spelling in (short, short.removesuffix("s"), f"{short}andreversal"):
                self.spells.setdefault(spelling, key)
        self.items = _index({name: name for name in _item_names(rules)})


@lru_cache(maxsize=32)
def names_in(rules: Rulebook) -> Names:
    """Return the rulebook's `Names`, which take longer to gather than a card does to read."""
    return Names(rules)


def _item_names(rules: Rulebook) -> Iterable[str]:
    yield from (weapon.name for weapon in rules.weapons.values() if not weapon.natural)
    for missile in rules.missiles.values():
        yield from (missile.name, missile.ammunition)
    yield from GOODS
    yield from (price.name for price in rules.prices.values() if price.section in ("arms", "armour", "gear"))


def _index(names: Mapping[str, str]) -> dict[str, str]:
    """Map each spelling of a name to its key. A thing's own name wins over another's plural, nickname or key."""
    index: dict[str, str] = {}
    for key, name in names.items():
        index.setdefault(lookup_key(name), key)
    for key, name in names.items():
        for spelling in map(lookup_key, (name, key, *_ALSO_CALLED.get(name, ()))):
            index.setdefault(spelling, key)
            index.setdefault(plural(spelling), key)
    index.pop("", None)
    return index
