"""Reading a whole set of notes. Whatever is not a key, a title or a band stays in the text as it was typed."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import count
from textwrap import shorten
from unicodedata import normalize

from msgspec.structs import replace

from rules.adventure.effects import MAX_NAME, MAX_TEXT
from rules.adventure.tables import MAX_BANDS, ThrowTable
from rules.interface.ruleset import RuleSet
from rules.notes.aloud import divide, tidied
from rules.notes.bands import settled
from rules.notes.keys import Key, Keying, split_title
from rules.notes.tables import Found, table_at, table_in
from rules.notes.throws import dice_in, table_from
from rules.refusal import Refusal
from rules.text.cleaning import as_seen

MAX_CHARACTERS = 500_000
MAX_LINES = 20_000
MAX_LEAD = 600  # characters before a table in which its dice are looked for
LEAD_LINES = 6
MAX_KEY = 12
SHORT_TITLE = 40

_SPACES = re.compile("[\xa0\u2000-\u200a\u202f\u3000]")


@dataclass
class NotedPlace:
    """A place as the notes have it, or with no key what comes before the first."""

    key: str = ""
    title: str = ""
    lines: list[str] = field(default_factory=list)
    tables: list[ThrowTable] = field(default_factory=list)

    @property
    def text(self) -> str:
        return tidied(self.lines)

    @property
    def aloud_and_notes(self) -> tuple[str, str]:
        return divide(self.lines)


@dataclass
class Notes:
    """What was read, and what its reader should be told about how."""

    introduction: NotedPlace = field(default_factory=NotedPlace)
    places: list[NotedPlace] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def read_notes(text: str, ruleset: RuleSet) -> Notes:
    """Return the places and tables in some notes, or refuse notes that are empty or too long."""
    if len(text) > MAX_CHARACTERS or len(lines := text.splitlines()) > MAX_LINES:
        limits = f"{MAX_CHARACTERS:,} characters or {MAX_LINES:,} lines"
        raise Refusal(f"These notes are longer than {limits}. Take one board's at a time.")
    if "\0" in text or text.startswith(("{\\rtf", "%PDF")):
        raise Refusal("This is not plain text. Copy the words and paste them, or save them as plain text.")
    lines = [_SPACES.sub(" ", normalize("NFC", as_seen(line))).rstrip() for line in lines]
    if not any(lines):
        raise Refusal("There are no notes here to read.")
    return _Reader(lines, ruleset).read()


def free_key(key: str, taken: Collection[str]) -> str:
    """Return a key, or if it is taken the first of "4-2", "4-3" and so on that is not. `taken` is in lower case."""
    if key.lower() not in taken:
        return key
    others = (f"{key[: MAX_KEY - 5]}-{number}" for number in count(2))
    return next(each for each in others if each.lower() not in taken)


class _Reader:
    """One pass over the lines."""

    def __init__(self, lines: list[str], ruleset: RuleSet) -> None:
        self.lines, self.ruleset, self.keying = lines, ruleset, Keying(lines)
        self.notes = Notes()
        self.place, self.margin = self.notes.introduction, 0
        self.lead: list[str] = []  # the last few lines, which may say how a table is thrown
        self.keys: set[str] = set()

    def read(self) -> Notes:
        at = 0
        while at < len(self.lines):
            at += self._read_line(at)
        for place in self.notes.places:
            _name(place)
        _name_tables(self.notes.introduction, "Table")
        if not self.notes.places:
            self.notes.remarks.append(
                "No place was found. Begin each on a new line, as in “1. Gate” or “Room 1: Gate”."
            )
        return self.notes

    def _read_line(self, at: int) -> int:
        """Read whatever begins at a line, and return how many lines it took."""
        line, lead = self.lines[at], "\n".join(self.lead)[-MAX_LEAD:]
        key = self.keying.possible.get(at)
        could_be_band = line and not (key and key.wrapping == "heading")
        if could_be_band and (found := table_at(self.lines, at, lead, self.margin)):
            if found.fits:
                self._add_table(found, at)
            else:
                limits = f"{MAX_BANDS} bands of {MAX_TEXT:,} characters"
                self.notes.remarks.append(f"Line {at + 1}: a table holds {limits}, so this one is kept as text.")
                self.place.lines += self.lines[at : at + found.lines]
            return found.lines
        if not (key and key.mark in (".", ")")) and line.lstrip()[:1].isdigit() and (found := table_in(line, lead)):
            self._add_table(found, at)
        elif key := self.keying.key_at(at):
            self._begin(key, at)
        else:
            self._add_text(line, at)
        return 1

    def _begin(self, key: Key, at: int) -> None:
        title, text = split_title(key)
        if text and dice_in(title) and key.wrapping != "heading":
            title, text = "", key.rest
        own = free_key(key.key, self.keys)
        if own != key.key:
            self.notes.remarks.append(f"Line {at + 1}: there is already a place {key.key}, so this one is {own}.")
        self.keys.add(own.lower())
        self.place, self.margin, self.lead = NotedPlace(own, title), key.indent, [title]
        self.notes.places.append(self.place)
        if text:
            self._add_text(text, at)

    def _add_text(self, line: str, at: int) -> None:
        if not line.lstrip().startswith(">") and (found := table_in(line.strip(), "")):
            self._add_table(found, at)
            return
        if line and self.place.lines[-1:] == [""] and (dice_in(line) or not dice_in("".join(self.lead[-1:]))):
            self.lead = []
        self.place.lines.append(line)
        if line:
            self.lead = [*self.lead[1 - LEAD_LINES :], line.strip()[-MAX_LEAD:]]

    def _add_table(self, found: Found, at: int) -> None:
        lead = "\n".join([*self.lead, found.before])[-MAX_LEAD:].strip()
        table = table_from(_name_in(self.lead), lead, settled(found.rows), self.ruleset)
        if not dice_in(lead):
            self.notes.remarks.append(f"Line {at + 1}: this table names no dice, so it was given a {table.dice}.")
        self.place.tables.append(table)
        self.place.lines += [f"{found.before} {found.after}".replace(": )", ")").strip(), ""]
        self.lead = []


def _name_in(lead: list[str]) -> str:
    """Return a table's own name, if a heading such as "Rumours (D6)" is just above it."""
    found = re.fullmatch(r"[#*_ ]*([^\W\d][\w' ’-]{2,60}?)[*_ ]*(?:\(.*\))?[*_: ]*", lead[-1]) if lead else None
    return found[1] if found and not re.search(r"\b(?:throw|roll|\d*d\d)", found[1], re.IGNORECASE) else ""


def _name(place: NotedPlace) -> None:
    """Give a title to a place that has none, from a short first line or its first words, and names to its tables."""
    if not place.title and (first := next((line.strip() for line in place.lines if line.strip()), "")):
        place.title = shorten(first.strip('>*_#"“” '), SHORT_TITLE, placeholder="…").rstrip(".:").removeprefix("…")
        if place.title == first:
            place.lines.remove(next(line for line in place.lines if line.strip()))
    _name_tables(place, place.title or f"Place {place.key}")


def _name_tables(place: NotedPlace, default: str) -> None:
    names: list[str] = []
    for index, table in enumerate(place.tables):
        name = table.name or default
        names.append(name)
        if (times := names.count(name)) > 1:
            name = f"{name[: MAX_NAME - 7]} ({times})"
        place.tables[index] = replace(table, name=name[:MAX_NAME])
