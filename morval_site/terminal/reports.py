"""What the terminal's commands print: the answer on standard output, and remarks and errors on standard error."""

import argparse
import json
import os
import sys
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from rules.engine.explain import listed
from rules.interface.cards import ReadCard, Reports
from rules.interface.ruleset import Book, RuleSet
from rules.refusal import Refusal
from rules.registry import DEFAULT, RULE_SETS
from rules.text.cleaning import text_of

Cards = Sequence[ReadCard[Any]]
REFUSED = 2


def run(args: argparse.Namespace) -> int:
    """Read the file of cards, print the report that was asked for, and return the exit status."""
    if (ruleset := ruleset_named(args.rules)) is None:
        return REFUSED
    rules, reports = ruleset.rulebook({}), ruleset.cards.reports
    if reports is None:
        print(f"morval: {ruleset.name} has no way of writing cards as text.", file=sys.stderr)
        return REFUSED
    try:
        cards = ruleset.cards.read(read_text(args.file, reports.max_characters), rules)
        for read in cards:
            for remark in read.remarks:
                print(f"morval: {args.file}: Line {remark.line}: {remark.text}", file=sys.stderr)
        answer = (_cards_report if args.report == "cards" else _odds_report)(cards, reports, rules, args)
    except Refusal as refusal:
        print(f"morval: {args.file}: {refusal.message}", file=sys.stderr)
        return REFUSED
    print_answer(answer)
    return 0


def ruleset_named(name: str | None) -> RuleSet | None:
    """Return the rule set that `--rules` names. If there is none, say so."""
    if (ruleset := RULE_SETS.get((name or DEFAULT).casefold())) is None:
        print(f"morval: there are no rules called {name!r}, only {listed(list(RULE_SETS))}.", file=sys.stderr)
    return ruleset


def print_answer(answer: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    try:
        print(answer.encode(encoding, "replace").decode(encoding), flush=True)
    except BrokenPipeError:  # as under `head`; without this, Python complains again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def read_bytes(file: str, most: int) -> bytes:
    """Return no more than so many bytes of a file, or of standard input."""
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
            return stream.read(most)
    except OSError as error:
        raise Refusal(f"{error.strerror}.") from None


def read_text(file: str, max_characters: int) -> str:
    """Return the text of a file or of standard input, and refuse more bytes than so many characters could be."""
    max_bytes = 4 * max_characters + 3  # the longest characters of UTF-8, after a byte-order mark
    data = read_bytes(file, max_bytes + 1)
    if len(data) > max_bytes:
        raise Refusal(f"This text is longer than {max_characters:,} characters. Read it in smaller parts.")
    return text_of(data)


def _cards_report(cards: Cards, reports: Reports, rules: Book, args: argparse.Namespace) -> str:
    if args.json:
        return json.dumps([reports.as_json(each, rules) for each in cards])
    return format_table(reports.table(cards, rules), reports.alignments)


def _odds_report(cards: Cards, reports: Reports, rules: Book, args: argparse.Namespace) -> str:
    found = reports.odds(cards, args.range if args.report == "shoot" else None, rules)
    if args.json:
        return json.dumps({key: str(chance) for key, chance in found.chances.items()})
    rows = [(found.outcomes[key], str(chance), _per_cent(chance)) for key, chance in found.chances.items()]
    return f"{found.title}\n\n{format_table([('Outcome', 'Exactly', 'About'), *rows], '<>>')}"


def _per_cent(chance: Fraction) -> str:
    return "<0.1%" if 0 < chance < Fraction(1, 1000) else f"{float(chance):.1%}"


def format_table(rows: Sequence[Sequence[str]], alignments: str) -> str:
    """Lay rows out in columns. `alignments` has a < or a > for each."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    specs = [f"{alignment}{width}" for alignment, width in zip(alignments, widths, strict=True)]
    return "\n".join("  ".join(map(format, row, specs)).rstrip() for row in rows)
