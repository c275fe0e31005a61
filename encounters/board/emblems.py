"""How a token looks: its side's colour and outline, its emblem, and the tag that tells it from its fellows."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from encounters.board.drawing import path_of
from encounters.state.table import Table
from rules.board.geometry import circle
from rules.engine.emblems import Emblem
from rules.engine.scene import Side
from rules.engine.secrecy import Reader, sees

PARTY, NEUTRAL = 0, 6
OTHERS = (1, 2, 3, 4, 5)

# A base's outline for each colour, so that sides differ in shape too: its number of corners, and how far they reach
# from the middle of a base of radius 1.
OUTLINES = ((32, 1.0), (10, 1.04), (8, 1.06), (5, 1.14), (7, 1.08), (6, 1.1), (4, 1.25))

# Strokes within a circle of radius 11.
EMBLEMS: dict[Emblem, str] = {
    "person": "M0-9a4 4 0 1 0 .01 0M-7 8q0-6 7-6t7 6Z",
    "beast": "M0 1q3 0 5 4.5q0 3-5 2q-5 1-5-2q2-4.5 5-4.5M-8-2l.6 2M-3.2-7.5l.3 3M3.2-7.5l-.3 3M8-2l-.6 2",
    "steed": "M-6 8q0-5 5-9l-5 2l-2-3l6-5l1-3l2 2q7 3 5 16Z",
    "undead": "M-4 8v-4q-3-2-3-5a7 7 0 0 1 14 0q0 3-3 5v4ZM-3-1h.5M2.5-1h.5M0 6v2",
    "sword": "M8-8l-1 4l-8 7l-2-2l7-8ZM-6.5 0l6.5 6.5M-3 3l-4.5 4.5",
    "dagger": "M0 9l-2.2-5v-5h4.4v5ZM-5-2h10M0-2v-6M-1-8.5h2",
    "axe": "M-7 8l11-15M1-4l4-3q1 3 4 3q0 6-5 7q0-4-3-7",
    "spear": "M-8 8l10-10M8-8l-1.5 5.5l-4 0l0-4Z",
    "mace": "M-7 7l7-7M3-6.5a3.5 3.5 0 1 0 .01 0M3-9.5v2M9.5-3h-2M7.5-7.5l-1 1M-2-7l1 1M7 2l-1-1",
    "staff": "M-5 9l7-12q-3-4 1-6q4-1 4 3",
    "bow": "M-2-9q12 9 0 18ZM-8 0h17M6.5-2l2.5 2l-2.5 2",
    "crossbow": "M-9-1q9-9 18 0l-9 4ZM0-9v18",
    "sling": "M-5 8q-3-9 5-13M-5 8q9-1 11-9M5-7.5a3 3 0 1 0 .01 0",
}


def side_colours(table: Table) -> dict[str, int]:
    """Return the colour of each side at a table. Those in view choose first, so that no gap tells of an unseen one."""
    cast, anyone = table.shown_cast, Reader("")
    played = Counter(table.side_of(row) for row in table.figures.values() if row.character.is_public)
    party = max(played, key=played.__getitem__, default=None)
    in_turn = sorted(table.sides, key=lambda each: not sees(anyone, cast, each))
    return colours_for([table.scene.sides[each] for each in in_turn], party)


def colours_for(sides: Iterable[Side[Any]], party: str | None) -> dict[str, int]:
    """Return the number of each side's colour and outline.

    The party's is always the same. Another side's follows from its name, so that it lasts while sides come and go.
    """
    colours: dict[str, int] = {}
    for side in sides:
        if side.id == party:
            colours[side.id] = PARTY
        elif side.neutral:
            colours[side.id] = NEUTRAL
        else:
            first = zlib.crc32(side.name.encode()) % len(OTHERS)
            choices = OTHERS[first:] + OTHERS[:first]
            colours[side.id] = next((each for each in choices if each not in colours.values()), choices[0])
    return colours


@cache
def outline(colour: int) -> str:
    """Return the path of a base's outline, for a side of this colour."""
    corners, reach = OUTLINES[colour]
    return path_of([[(y, -x) for x, y in circle((0, 0), 2 * reach, corners)]], closed=True)


def tags(names: Mapping[str, str]) -> dict[str, str]:
    """Return a short tag for each of one side's names, and as far as a few letters allow a different one.

    Bandit 3 is "3" and Wide Will is "WW". Beside Nomad 1, Nidderling 1 is "Ni1". All of a kind are shortened alike.
    """
    choices = {key: _possible_tags(name) for key, name in names.items()}
    uses = Counter(tag for each in choices.values() for tag in set(each))
    kinds: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for key, name in names.items():
        words = _words_of(name)
        kinds[(*words[:-1], "#") if _is_numbered(words) else tuple(words)].append(key)
    found: dict[str, str] = {}
    for keys in kinds.values():
        ways = list(zip(*(choices[key] for key in keys), strict=True))
        way = next((each for each in ways if all(uses[tag] == 1 for tag in each)), ways[-1])
        found.update(zip(keys, way, strict=True))
    return {key: found[key] for key in names}


def _words_of(name: str) -> list[str]:
    return re.findall(r"\w+", name) or [name.strip()[:1] or "?"]


def _is_numbered(words: list[str]) -> bool:
    """Return whether a name ends in a number, or in the letter that a hidden figure has for one."""
    return len(words) > 1 and (words[-1].isdigit() or len(words[-1]) == 1)


def _possible_tags(name: str) -> list[str]:
    """Return the ways of shortening a name, shortest first."""
    words = _words_of(name)
    first, last = words[0], words[-1]
    if len(words) == 1:
        return [first[:length].capitalize() for length in (2, 3, 4)]
    if _is_numbered(words):
        initials = "".join(word[0].upper() for word in words[:-1])[:3]
        return [start + last[-3:] for start in ("", initials, first[:2], first[:3])]
    return [first[:length].capitalize() + last[:end].capitalize() for length, end in ((1, 1), (2, 1), (1, 2), (2, 2))]
