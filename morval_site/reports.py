"""What the terminal's commands print: the answer on standard output, and remarks and errors on standard error."""

import argparse
import json
import os
import sys
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path

import msgspec

from rules.cards import ReadCard
from rules.explain import listed
from rules.morval.cards.matchups import melee_odds, shooting_odds
from rules.morval.cards.notation import limits
from rules.morval.cards.reading import read_cards
from rules.morval.rulebook import Rulebook, rulebook
from rules.morval.state.card import Card
from rules.refusal import Refusal
from rules.text import text_of

Cards = Sequence[ReadCard[Card]]

MOST_BYTES = 4 * limits.CHARACTERS + 3  # the longest characters of UTF-8, after a byte-order mark
REFUSED = 2


def run(args: argparse.Namespace) -> int:
    rules = rulebook()
    try:
        cards = read_cards(text_of(_contents(args.file)), rules)
        for read in cards:
            for remark in read.remarks:
                print(f"morval: {args.file}: Line {remark.line}: {remark.text}", file=sys.stderr)
        answer = _cards(cards, rules, as_json=args.json) if args.report == "cards" else _odds(cards, rules, args)
    except Refusal as refusal:
        print(f"morval: {args.file}: {refusal.message}", file=sys.stderr)
        return REFUSED
    encoding = sys.stdout.encoding or "utf-8"
    try:
        print(answer.encode(encoding, "replace").decode(encoding), flush=True)
    except BrokenPipeError:  # as under `head`; without this, Python complains again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _contents(file: str) -> bytes:
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
            data = stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise Refusal(f"{error.strerror}.") from None
    if len(data) > MOST_BYTES:
        raise Refusal(limits.TOO_LONG)
    return data


def _cards(cards: Cards, rules: Rulebook, *, as_json: bool) -> str:
    if as_json:
        return json.dumps([{"name": each.name, **msgspec.to_builtins(each.card), "kit": each.kit} for each in cards])
    rows = [("Name", "Mo", "Fa", "TR", "SR", "W", "C", "D", "Ob", "Me", "Strike", "Arms")]
    for read in cards:
        card = read.card
        arms = [rules.weapons[card.weapon].name, *["shield"] * card.has_shield]
        arms += [rules.missiles[card.missile].name.lower()] if card.missile else []
        rows.append(
            (
                *(read.name, f'{card.move}"', f"{card.tired}/{card.collapsed}", f"{card.tr:+}", f"{card.sr:+}"),
                *(str(card.wounded), str(card.crippled), str(card.dead), str(card.ob)),
                *(f"{card.melee:+}", f"{card.strike:+}", ", ".join(arms)),
            )
        )
    return _table(rows, "<>>>>>>>>>><")


def _odds(cards: Cards, rules: Rulebook, args: argparse.Namespace) -> str:
    first, *others = (read.name for read in cards)
    if args.report == "melee":
        chances = melee_odds(cards, rules)
        title = f"{first} against {listed(others)}: one round, not the first"
        losers = {"first": first, "other": others[0] if len(others) == 1 else "One of the others"}
    else:
        chances = shooting_odds(cards, args.range, rules)
        title, losers = f'{first} shoots at {others[0]} from {args.range:g}"', {"": others[0]}
    if args.json:
        return json.dumps({key: str(chance) for key, chance in chances.items()})
    rows = [(_outcome(key, losers), str(chance), _per_cent(chance)) for key, chance in chances.items()]
    return f"{title}\n\n{_table([('Outcome', 'Exactly', 'About'), *rows], '<>>')}"


def _outcome(key: str, losers: Mapping[str, str]) -> str:
    if key in ("tie", "miss"):
        return f"A {key}"
    who, _, harm = key.rpartition(" ")
    return f"{losers[who]} is {'hit but unhurt' if harm == 'unhurt' else harm}"


def _per_cent(chance: Fraction) -> str:
    return "<0.1%" if 0 < chance < Fraction(1, 1000) else f"{float(chance):.1%}"


def _table(rows: Sequence[Sequence[str]], alignments: str) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    specs = [f"{alignment}{width}" for alignment, width in zip(alignments, widths, strict=True)]
    return "\n".join("  ".join(map(format, row, specs)).rstrip() for row in rows)
