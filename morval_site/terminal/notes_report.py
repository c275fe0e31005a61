"""What `morval notes` prints."""

import argparse
import json
import sys
from collections.abc import Iterator
from textwrap import indent
from typing import Any

from morval_site.terminal.reports import REFUSED, print_answer, read_text, ruleset_named
from rules.adventure.tables import ThrowTable
from rules.adventure.words import bonus_words, table_words
from rules.interface.ruleset import RuleSet
from rules.notes.reading import MAX_CHARACTERS, NotedPlace, Notes, read_notes
from rules.refusal import Refusal


def run(args: argparse.Namespace) -> int:
    """Print how a file of notes is read, and return the exit status."""
    if (ruleset := ruleset_named(args.rules)) is None:
        return REFUSED
    try:
        notes = read_notes(read_text(args.file, MAX_CHARACTERS), ruleset)
    except Refusal as refusal:
        print(f"morval: {args.file}: {refusal.message}", file=sys.stderr)
        return REFUSED
    for remark in notes.remarks:
        print(f"morval: {args.file}: {remark}", file=sys.stderr)
    if args.json:
        print_answer(json.dumps(as_json(notes, ruleset)))
    else:
        parts = ("\n".join(_lines(each, ruleset)) for each in (notes.introduction, *notes.places))
        print_answer("\n\n".join(filter(None, parts)))
    return 0


def as_json(notes: Notes, ruleset: RuleSet) -> list[dict[str, Any]]:
    """Return the places. The first also holds what came before it; with no places, that stands as one."""
    introduction = _place(notes.introduction, ruleset)
    places = [_place(each, ruleset) for each in notes.places]
    if places and (introduction["text"] or introduction["tables"]):
        places[0]["introduction"] = {name: introduction[name] for name in ("text", "tables")}
    return places or [introduction]


def _place(place: NotedPlace, ruleset: RuleSet) -> dict[str, Any]:
    tables = [_table(each, ruleset) for each in place.tables]
    found = {"key": place.key, "title": place.title, "text": place.text, "tables": tables}
    if aloud := place.aloud_and_notes[0]:
        found["read_aloud"] = aloud
    return found


def _table(table: ThrowTable, ruleset: RuleSet) -> dict[str, Any]:
    return {
        "name": table.name,
        "dice": table.dice,
        "secret": table.secret,
        "modifiers": [bonus_words(each, ruleset, ruleset.rulebook({})) for each in table.bonuses],
        "rows": [{"low": band.low, "high": band.high, "text": band.text} for band in table.bands],
    }


def _lines(place: NotedPlace, ruleset: RuleSet) -> Iterator[str]:
    aloud, notes = place.aloud_and_notes if place.key else ("", place.text)
    if place.key:
        yield f"{place.key}  {place.title}"
    if aloud:
        yield indent(aloud, "    > ")
    if notes:
        yield indent(notes, "    " if place.key else "")
    for table in place.tables:
        yield f"    Table: {table_words(table, ruleset, ruleset.rulebook({}))}"
        width = max(len(band.totals) for band in table.bands)
        yield from (f"      {band.totals:<{width}}  {band.text}" for band in table.bands)
