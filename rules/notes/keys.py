"""Finding the lines that begin a place, and telling them from the items of a list."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

MAX_TITLE = 80
_NUMBER = r"\d{1,3}(?:\.\d{1,2}|[-–]\d{1,3})?[A-Za-z]?"
_LETTERED = r"(?![Dd](?:4|6|8|10|12|20|100)\b(?![.)] \w))[A-Z]{1,2}[-.]?\d{1,3}[a-z]?"
_KEY = rf"{_NUMBER}|{_LETTERED}"
_WORDS = "room|area|location|place|chamber|cave|hex|zone|site|scene|encounter|no\\."
_MARK = r"(?:[.):]{1,2}|\s+[-–—]{1,2}(?=\s)|[–—])"
_WRAPPING = re.compile(r"\s*(?:(?P<heading>#{1,6})\s+)?(?:[-*•]\s+)?(?P<bold>\*\*|__)?")
_FORMS = {
    "word": rf"(?i:{_WORDS})\s*#?(?P<key>{_KEY}|[A-Z]|[IVX]{{2,5}})\b(?P<mark>{_MARK})?",
    "hash": rf"#(?P<key>{_KEY})\b(?P<mark>{_MARK})?",
    "brackets": rf"[(\[](?P<key>{_KEY})[)\]](?!\()(?P<mark>{_MARK})?",
    "lettered": rf"(?P<key>{_LETTERED})\b(?P<mark>{_MARK})?",
    "number": rf"(?P<key>{_NUMBER})(?P<mark>\\?{_MARK})(?!\d)",
    "bare": rf"(?P<key>{_NUMBER})(?P<mark>)(?=\s|\*\*|__|$)",
    "letter": r"(?P<key>[A-Z]|[IVX]{2,5})(?P<mark>[.)])(?=\s|\*\*|__)",
}
_PATTERNS = {form: re.compile(pattern) for form, pattern in _FORMS.items()}
_LEADS_ON = re.compile(r"\b(?:to|in|see|at|of|from|into|and|or|room|area|towards?|as|via)$", re.IGNORECASE)
_LEVEL = re.compile(r"#{1,6} .*|\W*(?:\w+ ){0,2}(?:level|floor|storey|deck|cellars?|map)\b[^.]{0,40}", re.IGNORECASE)
_TITLE_END = re.compile(r"(?<!\bSt)(?<!\bMr)(?<!\bDr)(?<!\bMt)(?<!\bMrs)\.(?:\s+|$)|:(?:\s+|$)|\s+[-–—]+\s+|—|\t")


class Key(NamedTuple):
    """The start of a line that may begin a place."""

    key: str
    rest: str  # of the line
    form: str
    mark: str  # such as ")"
    wrapping: str  # "heading", "bold" or ""
    indent: int

    @property
    def number(self) -> int:
        digits = re.search(r"\d+", self.key)
        return int(digits[0]) if digits else ord(self.key[:1] or "A") - ord("A") + 1

    @property
    def style(self) -> tuple[str, str, str]:
        return self.form, self.mark, self.wrapping

    @property
    def rank(self) -> int:
        """How surely it is a key. One of rank 0 is written just as an item of a list is."""
        if self.wrapping == "heading" or self.form in ("word", "hash", "lettered"):
            return 2
        return 1 if self.wrapping else 0


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def read_key(line: str) -> Key | None:
    """Return the key with which a line begins, if it could be one."""
    wrapped = _WRAPPING.match(line)
    assert wrapped
    wrapping = "heading" if wrapped["heading"] else "bold" if wrapped["bold"] else ""
    for form, pattern in _PATTERNS.items():
        if found := pattern.match(line, wrapped.end()):
            rest, mark = line[found.end() :].strip(), (found["mark"] or "").strip(" \\")
            if not (mark or wrapping == "heading" or form == "brackets") and re.match(r"[a-z,;'’]", rest):
                return None  # a sentence, such as "Room 4 is locked"
            if bold := wrapped["bold"]:
                rest = rest.removeprefix(bold).lstrip(" .:-–—") if rest.startswith(bold) else bold + rest
            return Key(found["key"].replace("–", "-"), rest, form, mark, wrapping, indent_of(line))
    return None


def possible_keys(lines: Sequence[str]) -> dict[int, Key]:
    """Return by line whatever could be a key. The loosest ways of writing one count only if the notes have no other."""
    found: dict[int, Key] = {}
    is_fenced = False
    for at, line in enumerate(lines):
        is_fenced ^= line.lstrip().startswith("```")
        if is_fenced or not (key := read_key(line)):
            continue
        is_led_to = at > 0 and _LEADS_ON.search(lines[at - 1][-12:])  # as when "a key to 12)" is wrapped
        if key.wrapping or not is_led_to or key.rest[:1].isupper():
            found[at] = key
    sure = {at: key for at, key in found.items() if key.wrapping or key.form not in ("bare", "letter")}
    if sure and next(iter(sure.values())).form != "lettered":  # then "AC5 Chain" is a statistic
        sure = {at: key for at, key in sure.items() if key.form != "lettered" or key.mark or key.wrapping}
    if any(key.rank or key.mark in (".", ")", ".)", "") for key in sure.values()):
        return sure
    headings = _headings(lines)
    return found if len(found) > len(headings) else headings


def _headings(lines: Sequence[str]) -> dict[int, Key]:
    """Return the headings of the commonest level, numbered in order, if there are several."""
    found = {at: heading for at, line in enumerate(lines) if (heading := re.fullmatch(r"(#{1,6})\s+(.+)", line))}
    for level, times in Counter(each[1] for each in found.values()).most_common(1):
        if times > 1:
            chosen = [at for at, each in found.items() if each[1] == level]
            return {at: Key(str(n), found[at][2], "bare", "", "heading", 0) for n, at in enumerate(chosen, 1)}
    return {}


class Keying:
    """Decides, line by line, which of the possible keys begin a place."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.lines, self.possible = lines, possible_keys(lines)
        self.following = dict(zip(self.possible, list(self.possible)[1:], strict=False))
        self.best_rank: dict[str, int] = {}
        self.last_seen = {key.key: at for at, key in self.possible.items()}
        for key in self.possible.values():
            self.best_rank[key.key] = max(key.rank, self.best_rank.get(key.key, 0))
        self.place: Key | None = None
        self.item: Key | None = None  # the last of a list inside the place
        self.is_spaced = False  # a blank line came before the place
        self.used: set[str] = set()

    def key_at(self, at: int) -> Key | None:
        """Return the key of the place that begins at a line, if one does. Ask about each line in order."""
        key = self.possible.get(at)
        if key is None:
            return None
        if not self._begins_place(at, key):
            self.item = key
            return None
        self.place, self.item, self.is_spaced = key, None, at == 0 or not self.lines[at - 1].strip()
        self.used.add(key.key)
        return key

    def _begins_place(self, at: int, key: Key) -> bool:
        place, item = self.place, self.item
        if key.rank == 2:
            return True
        goes_on = item is not None and item.style == key.style and key.number == item.number + 1
        before = next((line.strip() for line in reversed(self.lines[max(at - 3, 0) : at]) if line.strip()), "")
        if place is None:
            comes_again = self.last_seen[key.key] > at and before.endswith(":") and self._starts_again(at)
            return not (goes_on or comes_again or self.best_rank[key.key] > key.rank)
        if key.number == place.number and key.key not in self.used:  # such as 4a
            return True
        if key.indent > place.indent + 2 or (key.rank < place.rank and self.best_rank[key.key] > key.rank):
            return False
        if goes_on and item:
            return key.style == place.style and key.indent <= place.indent and self._leaves_list(at, key, place, item)
        if key.rank > place.rank:
            return key.key not in self.used and key.number > place.number
        if key.number == 1:
            is_new_level = bool(_LEVEL.fullmatch(before)) and not read_key(before) and at - 1 not in self.possible
            is_out_of_order = key.key not in self.used and self._run_from(at)[0] == 1
            return key.style == place.style and (is_new_level or is_out_of_order or bool(key.rank))
        if key.style != place.style:
            return key.key not in self.used and key.number > place.number and key.indent <= place.indent
        return key.key not in self.used or key.number > place.number or not self.lines[at - 1].strip()

    def _leaves_list(self, at: int, key: Key, place: Key, item: Key) -> bool:
        """Return whether a number that could be the next item of a list is the next place instead."""
        if key.number <= place.number:
            return False
        if key.indent < item.indent:
            return True
        last, then = self._run_from(at)
        if then is not None and place.number < then <= last:
            return False
        if not self.lines[at - 1].strip():
            return True
        return key.number == place.number + 1 and key.number > 2 and not self.is_spaced

    def _run_from(self, at: int) -> tuple[int, int | None]:
        """Return the last of the numbers that count up from a line's, and the number that comes after it."""
        last = self.possible[at].number
        while (at := self.following.get(at, 0)) and self.possible[at].number == last + 1:
            last += 1
        return last, self.possible[at].number if at else None

    def _starts_again(self, at: int) -> bool:
        """Return whether the numbers that count up from a line are followed by a fresh start, after a blank line."""
        number = self.possible[at].number
        while (at := self.following.get(at, 0)) and self.possible[at].number == number + 1:
            number += 1
        earlier = "".join(self.lines[max(at - 2, 0) : at]).strip()
        return bool(at) and not self.lines[at - 1].strip() and not earlier.endswith(":")


def split_title(key: Key) -> tuple[str, str]:
    """Divide the rest of a key's line into a title and the start of the text. A long sentence gives no title."""
    rest = key.rest
    if bold := re.match(r"(\*\*|__|\*)(.+?)\1[\s.:–—-]*", rest):
        title, text = bold[2].rstrip(" .:"), rest[bold.end() :]
    elif key.wrapping == "heading":
        title, text = rest.rstrip(" #"), ""
    elif end := _TITLE_END.search(rest[: MAX_TITLE + 3]):
        title, text = rest[: end.start()], rest[end.end() :]
    else:
        title, text = rest, ""
    if len(title) > MAX_TITLE or title.count("(") > title.count(")") or title.startswith(('"', "“", ">")):
        return "", rest
    return title.strip(), text.strip()
