"""The words by which a skill is known to be a trade that makes things."""

import re

# Each is the start of a word, so that Witchcraft and Forgery are not trades.
METAL = {"smith", "blacksmith", "bladesmith", "swordsmith", "weaponsmith", "weaponmak", "armour", "armor", "forging"}
METAL |= {"metalwork"}
WOOD = {"carpent", "woodwork", "woodcarv", "joiner", "bowyer", "fletch", "handicraft", "handiwork", "craft"}
LEATHER = {"leather", "tann", "saddl", "handicraft", "handiwork", "craft"}
OTHER = {"alchem", "bak", "brew", "build", "cloth", "cobbl", "construct", "cook", "engineer", "gemsmith", "glass"}
OTHER |= {"goldsmith", "herbal", "jewel", "lapidar", "locksmith", "mason", "mechanic", "paint", "pott", "sculpt"}
OTHER |= {"sew", "shipbuild", "silversmith", "tailor", "weav"}
ANY_TRADE = METAL | WOOD | LEATHER | OTHER


def has_word(name: str, starts: set[str]) -> bool:
    """Return whether any word of a name begins in one of these ways."""
    return any(word.startswith(tuple(starts)) for word in re.findall(r"\w+", name.casefold()))
