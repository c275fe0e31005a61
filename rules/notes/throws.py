"""Reading the words before a table's bands: its dice, its modifiers, and whether it is secret."""

import re
from collections.abc import Iterator, Sequence
from textwrap import shorten

from rules.adventure.checks import LIGHT, Check
from rules.adventure.effects import MAX_NAME
from rules.adventure.tables import MAX_BONUSES, MAX_DICE, MAX_SIDES, Band, Bonus, ThrowTable
from rules.interface.ruleset import RuleSet
from rules.notes.bands import Row

USUAL_SIDES = (4, 6, 8, 10, 12, 20, 100)

DICE = re.compile(r"(?<![^\W_])(\d{0,2})d(\d{1,3}|%)(?![^\W_])|\bpercentile\b", re.IGNORECASE)
THROW = re.compile(r"\b(?:throw|roll)", re.IGNORECASE)
_SECRET = re.compile(
    r"\bsecret(?:ly)?\b(?! (?:door|passage|way|panel|compartment|room|stair|tunnel|drawer|exit))"
    r"|\bhidden (?:roll|throw|\d*d\d)|\bbehind (?:the|your|a) screen",
    re.IGNORECASE,
)
_NOT_SECRET = re.compile(r"\bnot (?:in |a )?secret|\bopenly\b", re.IGNORECASE)
_FOR_EACH = re.compile(
    r"\b(?:everyone|each (?:one|character|figure|player|pc|persona?|of the party))\b[\w ]{0,40}\b(?:throw|roll)"
    r"|d\d+ (?:each\b(?! (?:move|turn|hour|round|time|day|night))|(?:for each|per) (?:character|figure|player|pc)\b)",
    re.IGNORECASE,
)
_SIGN = r"(?:[+−–-]|\b(?:plus|add|minus|subtract)\b)"
_MODIFIER = re.compile(
    rf"(?P<sign>{_SIGN}) ?(?P<value>\d{{1,3}})\b(?P<words>(?:(?!\s(?:and |or |but )?{_SIGN} ?\d)[^,;:.()\n|])*)",
    re.IGNORECASE,
)
_CARD = re.compile(rf"(?P<sign>{_SIGN}) ?(?:(?:the|their|your|his|her) )?(?:(?P<whose>best|worst) )?(?P<name>\w+)")
_HELPER = re.compile(r"(?:for each|for every|per) (?:helper|assistant)")
_MEMBER = re.compile(
    r"(?:for each|for every|per) (?:party )?(?:member|character|person|figure|pc|of the party)"
    r"(?: (?:of|in) the party)?(?: present| here)?"
)
_NO_LIGHT = re.compile(r"(?:without|with no|if no|if (?:nobody|no one) has) (?:an? |any )?light")
_LIGHT = re.compile(r"(?:with|if (?:anyone|someone) has) (?:an? )?light")
_WHO = re.compile(r"if (?:(?P<who>anyone|someone|everyone|nobody|no one) )?(?:is |wears |is wearing |wearing )?(.+)")


def dice_in(words: str) -> re.Match[str] | None:
    """Return the dice that some words say to throw: the first after the last "throw" or "roll", or else the last."""
    named = [each for each in DICE.finditer(words) if _is_throwable(*_count_and_sides(each))]
    for verb in reversed(list(THROW.finditer(words))):
        if after := [each for each in named if each.start() > verb.start()]:
            return after[0]
    return named[-1] if named else None


def _count_and_sides(dice: re.Match[str]) -> tuple[int, int]:
    return int(dice[1] or 1), 100 if dice[2] in (None, "%", "00") else int(dice[2])


def _is_throwable(count: int, sides: int) -> bool:
    return 1 <= count <= MAX_DICE and 2 <= sides <= MAX_SIDES


def reach_of(words: str) -> tuple[int, int] | None:
    """Return the count of the dice in some words and the most that they come to, if there are any."""
    if dice := dice_in(words):
        count, sides = _count_and_sides(dice)
        return count, count * sides
    return None


def table_from(name: str, lead: str, rows: Sequence[Row], ruleset: RuleSet) -> ThrowTable:
    """Return the table of some bands, which is thrown as `lead` says. If that names no dice, they are fitted."""
    dice = dice_in(lead)
    count, sides = _count_and_sides(dice) if dice else _fitting_dice(rows)
    start = max(lead.rfind(". ", 0, dice.start()), 0) if dice else 0
    return ThrowTable(
        name[:MAX_NAME],
        count,
        sides,
        tuple(_bonuses(lead[dice.end() :], ruleset))[:MAX_BONUSES] if dice else (),
        tuple(Band(row.low, row.high, row.text) for row in rows),
        secret=bool(_SECRET.search(lead)) and not _NOT_SECRET.search(lead),
        for_each=bool(_FOR_EACH.search(lead, start)),
    )


def _fitting_dice(rows: Sequence[Row]) -> tuple[int, int]:
    ends = [end for row in rows for end in (row.low, row.high) if end is not None]
    if (min(ends), max(ends)) in ((2, 12), (3, 18)):
        return min(ends), 6
    return 1, next((sides for sides in USUAL_SIDES if sides >= max(ends)), MAX_SIDES)


def _bonuses(words: str, ruleset: RuleSet) -> Iterator[Bonus]:
    """Yield the modifiers in the words after the dice. One that the rules cannot judge is left for a tick."""
    for found in _MODIFIER.finditer(words):
        if words[: found.start()][-1:].isalnum():  # as in "rooms 4-6"
            continue
        value, label = _signed(found["sign"], int(found["value"])), found["words"].strip(" *_")
        plain = label.lower()
        if found.start() == 0 and not re.match(r"if|for|per|with|when|in|at|unless", plain):
            label = ""  # as in "D6+1 on this table"
        if not label:
            yield Bonus("fixed", value)
        elif _HELPER.fullmatch(plain):
            yield Bonus("helper", value)
        elif _MEMBER.fullmatch(plain):
            yield Bonus("member", value)
        elif check := _check(plain, ruleset):
            yield Bonus("if", value, check=check)
        else:
            yield Bonus("ticked", value, shorten(label.removeprefix("if "), MAX_NAME, placeholder="…"))
    numbers = ruleset.cards.numbers(ruleset.stored.card(), ruleset.rulebook({})) if _CARD.search(words) else ()
    for found in _CARD.finditer(words):
        if found["name"] in numbers:
            bonus = Bonus("card", _signed(found["sign"], 1), number=found["name"])
            if found["whose"]:
                bonus = Bonus("card", bonus.value, "", bonus.number, "best" if found["whose"] == "best" else "worst")
            yield bonus


def _signed(sign: str, value: int) -> int:
    return value if sign.lower() in ("+", "plus", "add") else -value


def _check(words: str, ruleset: RuleSet) -> Check | None:
    if _NO_LIGHT.fullmatch(words) or _LIGHT.fullmatch(words):
        return Check("trait", LIGHT, negated=not _LIGHT.fullmatch(words))
    if found := _WHO.fullmatch(words):
        for key, trait in ruleset.effects.traits.items():
            if found[2].removesuffix(" armour").removesuffix(" armor") in (trait.words, key):
                if not found["who"]:
                    return Check("trait", key, "actor")
                of_all = found["who"] == "everyone"
                return Check("trait", key, "everyone" if of_all else "anyone", found["who"].startswith("no"))
    return None
