"""Telling what a phrase on a card is: a term, the name of something in the rules, or words that mean nothing to us."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rules.morval.cards.names import Names, lookup_key
from rules.morval.cards.notation import terms
from rules.morval.cards.notation.source import PUNCTUATION, Source
from rules.morval.cards.notation.terms import Found

_WORD = re.compile(r"[\s'-]?(?:[^\W_]++|&)")
_MAX_NAME_WORDS = 8
_COUNT = terms.term(r"(?:(?:&|\+(?=\s)|and\b|with\b) )?(?:(?P<count>\d++)(?: x\b)?|(?P<none>no)|an?)?")
_TIMES = terms.term(r"x (?P<count>\d++)|\( (?P<count_2>\d++) \)")
_LOOSE = ("bow", "arrow", "arrows", "stone", "stones")  # the card says which kind

# Terms that count whatever follows them, and terms that count only as a whole phrase.
_ALWAYS = (terms.MELEE, terms.LABEL, *terms.TRAITS)
_IF_WHOLE = (terms.STRIKE, terms.STUN, terms.BREACH, *terms.GLOSSES, terms.SHIELD, terms.BAND, terms.MPU_MAX)


class Named(Struct, frozen=True):
    """A spell, weapon or item. A dagger is all of weapon, missile and item, and its place decides which is meant."""

    kind: Literal["spell", "thing"]
    name: str  # as its `lookup_key`
    start: int
    stop: int
    words: tuple[int, int]  # the name itself, without "Has" or a count
    count: int | None = None

    def end(self) -> int:
        return self.stop


class Phrases:
    """Recognises the term or the known name at a position in the source."""

    def __init__(self, source: Source, names: Names) -> None:
        self.source, self.text, self.names = source, source.text, names
        self._things, self._beginnings = _vocabulary(names)
        self._first_candidates: dict[tuple[int, int], Found | Named | None] = {}

    def at(self, start: int, end: int) -> Found | Named | None:
        """Return the term or name here, unless it is only the beginning of a sentence such as "Light sleeper"."""
        first = self._first_candidate(start, end)
        if first is None or self._stands_alone(first, end):
            return first
        return next((found for found in self._candidates(start, end) if self._stands_alone(found, end)), None)

    def opens_with_notation(self, start: int, end: int) -> bool:
        return self.at(self.source.skip_punctuation(start, end), end) is not None

    def skip_understood(self, start: int, end: int) -> int:
        """Return the position past all that is understood, stopping at any label."""
        while (start := self.source.skip_punctuation(start, end)) < end:
            found = self.at(start, end)
            if found is None or (isinstance(found, re.Match) and found.re is terms.LABEL):
                break
            start = found.end()
        return start

    def spell_at(self, start: int, end: int) -> Named | None:
        name, stop = self._longest_name(start, end, self.names.spells.keys())
        return Named("spell", name, start, stop, (start, stop)) if name else None

    def thing_at(self, start: int, end: int) -> Named | None:
        """Return the weapon or item that is named here, with any count before or after it."""
        name, stop = self._longest_name(start, end, self._things)
        words, count, lead = (start, stop), None, _COUNT.match(self.text, start, end)
        if not name and lead and lead[0]:
            name, stop = self._longest_name(lead.end(), end, self._things)
            words = (lead.end(), stop)
            if lead["none"]:
                count = 0
            elif lead["count"]:
                count = read_count(lead["count"])
        if name and count is None and (times := _TIMES.match(self.text, stop + 1, end)):
            count, stop = read_count(terms.matched_values(times)["count"]), times.end()
        return Named("thing", name, start, stop, words, count) if name else None

    def _first_candidate(self, start: int, end: int) -> Found | Named | None:
        """Return the first of `_candidates`. It is kept, since the phrase before has usually looked ahead to it."""
        if (start, end) not in self._first_candidates:
            self._first_candidates[start, end] = next(self._candidates(start, end), None)
        return self._first_candidates[start, end]

    def _candidates(self, start: int, end: int) -> Iterator[Found | Named]:
        text = self.text
        if found := terms.match_first(_ALWAYS, text, start, end):
            yield found
        if found := terms.match_first((*_IF_WHOLE, terms.COINS, terms.NO_MISSILE, *terms.WORDS), text, start, end):
            yield found
        if (found := terms.STAT.match(text, start, end)) and not terms.DIE.fullmatch(found[0]):
            yield found
        if named := self.spell_at(start, end):
            yield named
        has = terms.HAS.match(text, start, end)
        if named := self.thing_at(min(has.end() + 1, end) if has else start, end):
            yield replace(named, start=start)
        if found := terms.SKILL.match(text, start, end):
            yield found

    def _stands_alone(self, found: Found | Named, end: int) -> bool:
        """Return whether a match is a whole phrase, and not the first words of a longer one."""
        stop = found.end()
        if stop >= end or self.text[stop] in PUNCTUATION.replace(" ", "") or self.text[stop : stop + 2] == " (":
            return True
        if isinstance(found, re.Match) and (found.re in _ALWAYS or _has_several_values(found)):
            return True
        if (following := self.source.skip_punctuation(stop, end)) > stop + 1 or following == end:
            return True
        after = self._first_candidate(following, end)
        if isinstance(after, re.Match) and after.re is terms.SKILL:
            return found.kind == "spell" if isinstance(found, Named) else any(map(str.isdigit, found[0]))
        return after is not None

    def _longest_name(self, start: int, end: int, known: Container[str]) -> tuple[str, int]:
        """Return the longest known name that begins here and where it ends, or an empty name."""
        best, name = ("", start), ""
        for _ in range(_MAX_NAME_WORDS):
            if not (word := _WORD.match(self.text, start, end)):
                break
            name, start = name + lookup_key(word[0]), word.end()
            if name not in self._beginnings:
                break
            if name in known:
                best = name, start
        return best


@lru_cache(maxsize=32)
def _vocabulary(names: Names) -> tuple[set[str], set[str]]:
    """Return the names of all things, and every way in which the name of a thing or a spell begins."""
    things = {*names.weapons, *names.missiles, *names.items, *_LOOSE}
    return things, {name[:size] for name in (*things, *names.spells) for size in range(len(name) + 1)}


def _has_several_values(found: Found) -> bool:
    return found.re is not terms.COINS and len(terms.matched_values(found)) > 1


def read_count(digits: str) -> int:
    """Read a count from its first ten digits, which are already too many. Python will not convert thousands."""
    return int(digits.lstrip("0")[:10] or 0)
