"""Names for those who had only a number. They suit anyone, since a card may not say who is a man or a woman."""

import zlib
from collections.abc import Collection
from itertools import count, product

from rules.text.folding import name_key

_GIVEN = """Arlen Brenn Carrow Dace Ellery Fenn Garrin Hale Isen Jory Kestrel Lorne Merrin Noll Orrin Perrin Quill Rook
Sorrel Tamsel Ulley Varrow Wren Yarrow""".split()  # noqa: SIM905
_FAMILY = """Ashdown Blackthorn Coldwater Crake Dunnock Fallow Gorse Halfpenny Harrow Larkin Marsh Nettle Oakhanger Pike
Reddle Sallow Tarn Thatch Underhay Whin""".split()  # noqa: SIM905
_LOOKS = ("Ash", "Black", "Bristle", "Crook", "Dun", "Grey", "Long", "Rag", "Red", "Scar", "Thorn", "White")
_PARTS = ("back", "brow", "flank", "foot", "hide", "jaw", "shank", "tooth")

PEOPLE = tuple(f"{given} {family}" for given, family in product(_GIVEN, _FAMILY))
CREATURES = tuple(looks + part for looks, part in product(_LOOKS, _PARTS))


def suggest_name(seed: str, taken: Collection[str], *, creature: bool = False) -> str:
    """Return a name whose `name_key` is not among `taken`. The same seed gives the same one while it is free."""
    names, first = CREATURES if creature else PEOPLE, zlib.crc32(seed.encode())
    tries = (_numbered(names[(first + step) % len(names)], step // len(names)) for step in count())
    return next(name for name in tries if name_key(name) not in taken)


def _numbered(name: str, laps: int) -> str:
    return f"{name} {laps + 1}" if laps else name
