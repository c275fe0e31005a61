"""Finding the name of a weapon by where it stands, so that one that the tables lack keeps its own."""

import re

from msgspec import Struct

from rules.morval.cards.names import lookup_key
from rules.morval.cards.notation import limits, terms
from rules.morval.cards.notation.phrases import Named, Phrases, read_count

_WORD = r"(?:2H\b|2(?=[\s-]hand)|[^\W\d_]++)"
_WORDS = rf"{_WORD}(?:[ '-]{_WORD}){{0,5}}?"
_NAME = re.compile(
    rf"(?:(?:with|an?|his|her|its|the)\s){{0,2}}"
    rf"(?P<name>{_WORD}(?:(?:\s&\s|\s|['/-]){_WORD}){{0,5}}+(?:\s\({_WORDS}\))?(?P<plus>\s\+\d)?)",
    re.IGNORECASE,
)
_MISSILE = re.compile(
    rf"(?:Has:?\s)?(?:(?P<count>\d++)\s|an?\s)?(?P<name>{_WORDS})"
    rf"(?:,?\s(?:&|and|with)\s(?:(?P<shots>\d++)\s)?(?P<ammunition>{_WORDS}))?(?:[,:]\s?|\s)(?=\d)",
    re.IGNORECASE,
)
# What ends a name.
_AFTER = (
    *(terms.UNMISTAKABLE, terms.STRIKE, terms.STUN, terms.BREACH, terms.MOUNTED, *terms.GLOSSES),
    terms.term(r"(?:and|&|with) (?:a )?shield"),
)
_NO_WEAPON = re.compile(r"(?:if |when )?(?:(?:dis)?mounted|on foot|on horseback|or|and|also|melee|weapons?)", re.I)
_GAP = re.compile(r"[,:]? ?(?:- )?")


class Name(Struct, frozen=True):
    """The span of a melee weapon's name, and where reading goes on."""

    words: tuple[int, int]
    stop: int


class MissileName(Struct, frozen=True):
    """The spans of a missile weapon's name and its ammunition's, and where reading goes on."""

    words: tuple[int, int]
    ammunition: tuple[int, int] | None
    shots: int | None
    stop: int


class NameFinder:
    """Finds weapons' names within one card."""

    def __init__(self, phrases: Phrases, end: int) -> None:
        self.phrases, self.source, self.text, self.end = phrases, phrases.source, phrases.text, end
        self._without_me = range(0)  # the latest stretch that was found to have no Me

    def after_me(self, me_end: int, start: int) -> Name | None:
        """Return the name in `Me +2 -1 = +1 lance strike +1`."""
        name = self._name_at(start)
        if name is None or self._strike_follows(name):
            return name
        return name if self._is_surely_name(self.text[me_end:start], name) else None

    def after_strike(self, strike_end: int, start: int) -> Name | None:
        """Return the name in `Me +2 -1 = +1 strike +1, lance`."""
        name = self._name_at(start)
        return name if name and self._is_surely_name(self.text[strike_end:start], name) else None

    def before_me(self, start: int) -> Name | None:
        """Return the name in `Lance: Me +2 -1 = +1 strike +1`."""
        if start != self.source.line_start(start) and self.text[start - 2] not in ".;":
            return None
        name = self._name_at(start) if self._is_me_near(start) else None
        if name is None or not (gap := _GAP.match(self.text, name.stop, self.end)):
            return None
        melee = terms.MELEE.match(self.text, gap.end(), self.end)
        return name if melee and not self.is_named_after_me(melee.end()) else None

    def _is_me_near(self, start: int) -> bool:
        """Return whether the next Me could follow a name that begins here. That is quicker to tell than the name."""
        if start not in self._without_me:
            melee = terms.MELEE.search(self.text, start, self.end)
            self._without_me = range(start, melee.start() if melee else self.end)
        stop = self._without_me.stop
        return stop < self.end and stop - start <= 4 * limits.MAX_NAME_LENGTH

    def is_named_after_me(self, me_end: int) -> bool:
        """Return whether this Me is followed by the name of its weapon."""
        start = self.source.skip_punctuation(me_end, self.end)
        if mounted := terms.MOUNTED.match(self.text, start, self.end):
            me_end, start = mounted.end(), self.source.skip_punctuation(mounted.end(), self.end)
        return self.after_me(me_end, start) is not None

    def missile(self, start: int) -> MissileName | None:
        """Return the name in `Blowpipe & 9 thorns, 4" 5+`, unless the tables have such a missile weapon."""
        found = _MISSILE.match(self.text, start, self.end)
        if not found or not terms.BAND.match(self.text, found.end(), self.end):
            return None
        name = lookup_key(found["name"])
        if name in self.phrases.names.missiles or name in ("bow", "fixed", "range", "ranges", "missile", "thrown"):
            return None
        if self._is_notation(start, found.end("name")) or len(found["name"]) > limits.MAX_NAME_LENGTH:
            return None
        digits = found["shots"] or (None if found["ammunition"] else found["count"])
        ammunition = found.span("ammunition") if found["ammunition"] else None
        return MissileName(found.span("name"), ammunition, read_count(digits) if digits else None, found.end())

    def _name_at(self, start: int) -> Name | None:
        """Return the words here if they could be a weapon's name."""
        end = min(self.end, start + 2 * limits.MAX_NAME_LENGTH)
        stops = [found.start() for term in _AFTER if (found := term.search(self.text, start, end))]
        end = min([end, *stops])
        found = _NAME.match(self.text, start, end)
        if found and "\n" in found[0] and not self._strike_follows(Name(found.span("name"), found.end())):
            found = _NAME.match(self.text, start, self.source.line_end(start))
        if not found or len(found["name"]) > limits.MAX_NAME_LENGTH or _NO_WEAPON.fullmatch(found["name"]):
            return None
        name = Name(found.span("name"), found.end())
        if self._is_notation(start, name.stop):
            return None
        if found["plus"] and not self._strike_follows(name):
            # In "sword Strke +2" the number belongs to the word before it.
            stop = self.text.rfind(" ", start, found.start("plus"))
            return Name((name.words[0], stop), stop) if stop > name.words[0] else None
        known = self.phrases.thing_at(name.words[0], self.end)
        if known and known.name in self.phrases.names.weapons and self._is_whole_name(known, name):
            return Name(known.words, known.words[1])
        return name

    def _is_whole_name(self, known: Named, name: Name) -> bool:
        """Return whether a table weapon's name is followed by no more than a remark in brackets, or "and dagger"."""
        end = known.words[1]
        if end >= name.stop or self.text.startswith(" (", end):
            return True
        second = self.phrases.thing_at(end + 1, name.stop) if self.text.startswith((" and ", " & "), end) else None
        return second is not None and second.name in self.phrases.names.items

    def _is_notation(self, start: int, stop: int) -> bool:
        found = self.phrases.at(start, self.end)
        if isinstance(found, Named):
            return found.kind == "spell" and found.stop >= stop
        if found is None:
            return False
        if found.re is terms.SKILL:
            return start == self.source.line_start(start) or self.text[start - 2] == ","
        return found.end() >= stop or found.re not in (*terms.WORDS, terms.SHIELD)

    def _strike_follows(self, name: Name) -> bool:
        following = self.source.skip_punctuation(name.stop, self.end)
        return bool(terms.match_first((terms.STRIKE, terms.MOUNTED), self.text, following, self.end))

    def _is_surely_name(self, gap: str, name: Name) -> bool:
        """Return whether these words are a name and no remark. After a comma, one word is, and so is "battle axe"."""
        if gap == " ":
            return True
        if gap.strip() != "," or "\n" in gap:
            return False
        words, names = self.text[slice(*name.words)].split(), self.phrases.names
        if terms.HAS.fullmatch(words[0]):
            return False
        if lookup_key(words[-1]) in names.weapons:
            return True
        return len(words) == 1 and self.phrases.thing_at(name.words[0], self.end) is None
