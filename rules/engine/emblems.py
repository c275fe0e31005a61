"""The emblems that a token can bear. A rule set picks one for each figure, and the board draws it."""

import re
from collections.abc import Iterable
from typing import Literal

Emblem = Literal[
    "person", "beast", "steed", "undead", "sword", "dagger", "axe", "spear", "mace", "staff", "bow", "crossbow", "sling"
]

# Matched against the ends of the words in a weapon's name, so that one from the house rules has an emblem too.
_WEAPON_WORDS: dict[Emblem, str] = {
    "crossbow": "crossbow|arbalest",
    "bow": "bow",
    "sling": "sling|bolas|chain|whip|rope|kawanga",
    "spear": "spear|halberd|lance|pike|javelin|trident|glaive|bill|fork",
    "axe": "axe|hatchet|sickle|scythe",
    "dagger": "dagger|knife|dirk|dart|sai|jitte",
    "mace": "mace|club|star|hammer|flail|cudgel|maul|nunchaku|irons",
    "staff": "staff|stick|rod|wand|baton|tonfa|fa",
    "sword": "sword|sabre|blade|scimitar|rapier|katana|bokken",
}


def emblem_of_arms(things: Iterable[str]) -> Emblem:
    """Return the emblem of the first of these things that is a known sort of weapon, or else that of a person."""
    for name in things:
        for emblem, words in _WEAPON_WORDS.items():
            if re.search(rf"({words})s?\b", name, re.IGNORECASE):
                return emblem
    return "person"
