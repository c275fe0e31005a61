"""Dice as people write them in the chat: `2d6+1`, `d10 - 2 to spot the rope`."""

import re

from msgspec import Struct

from rules.refusal import Refusal

MOST_DICE = 100
MOST_SIDES = 1000

_TERM = re.compile(r"\s*([+\-−–]?)\s*(?:(\d*)\s?d(\d+|%)|(\d+))(?![\w%]|[.,]\d)", re.IGNORECASE | re.ASCII)
_MORE_SUM = re.compile(r"[+\-−–—*/×][+\-−–—*/×(\s]*+(\d|d[\d%]|$)|x\s?\d|,?\s?\d*+d[\d%]|\d++$", re.IGNORECASE)


class Handful(Struct, frozen=True):
    count: int
    sides: int
    sign: int


class Roll(Struct, frozen=True):
    handfuls: tuple[Handful, ...]
    bonus: int
    reason: str

    def __str__(self) -> str:
        terms = [f"{'+' if each.sign > 0 else '−'} {each.count}D{each.sides}" for each in self.handfuls]
        if self.bonus:
            terms.append(f"{'+' if self.bonus > 0 else '−'} {abs(self.bonus)}")
        return " ".join(terms).removeprefix("+ ")


def parse_roll(text: str) -> Roll:
    text = " ".join(text.split())
    handfuls: list[Handful] = []
    bonus = position = 0
    while (term := _TERM.match(text, position)) and (term[1] or position == 0):
        if any(len(digits or "") > 6 for digits in term.groups()[1:]):
            raise Refusal("That number is too large to roll or add.")
        sign = 1 if term[1] in ("", "+") else -1
        if term[4]:
            bonus += sign * int(term[4])
        else:
            handfuls.append(Handful(int(term[2] or 1), 100 if term[3] == "%" else int(term[3]), sign))
        position = term.end()
    reason = text[position:].strip()
    if not handfuls:
        raise Refusal("Say which dice to roll, as in /roll 2d6+1.")
    if _MORE_SUM.match(reason):
        raise Refusal(f"“{reason[:20]}” is not understood. Join dice and numbers with + or -, as in /roll 2d6+1.")
    if any(each.count < 1 for each in handfuls) or sum(each.count for each in handfuls) > MOST_DICE:
        raise Refusal(f"Roll from 1 to {MOST_DICE} dice at a time.")
    if any(not 2 <= each.sides <= MOST_SIDES for each in handfuls):
        raise Refusal(f"A die has from 2 to {MOST_SIDES} sides.")
    return Roll(tuple(handfuls), bonus, reason.lstrip(".,:; "))
