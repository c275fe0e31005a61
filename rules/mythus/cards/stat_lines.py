"""The head of a stat block: SEC, Joss, Move and Heka, and the grid of attributes."""

import re
from collections.abc import Callable, Iterator
from typing import TypeVar, get_args

from msgspec import Struct

from rules.engine.briefs import TEMPERS, Temper
from rules.engine.explain import listed
from rules.interface.cards import Remark
from rules.mythus.amount import PATTERN
from rules.mythus.cards.rows import read_joss, read_sec
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.card import ASPECTS, ATTRIBUTES, CATEGORIES, MAX_ATTRIBUTE, TRAITS, Card
from rules.refusal import Refusal
from rules.text.folding import alphanumeric

EXTRAS = {
    "perceptionbonus": "Perception bonus",
    "averagedarmour": "Averaged armour",
    "relatedareas": "Related areas",
    "darksight": "Dark sight",
    "temper": "Temper",
}
LIMITS = {
    "Heka": (0, 9999),
    "Move": (0, 9999),
    "Perception bonus": (-99, 99),
    "Averaged armour": (0, 999),
    "Related areas": (0, 99),
    "Dark sight": (0, 999),
}

_NAMES = {
    alphanumeric(each): each
    for each in (*ATTRIBUTES, *CATEGORIES, *TRAITS, "SEC", "Joss", "Move", "Heka", "EL", "WL", "CL", "RL")
}
_STAT = re.compile(
    r"(?<![\w/])(?P<key>SEC|Joss|Heka|Move|Perception bonus|Averaged armou?r|Related areas|Dark sight|Temper"
    r"|(?:MM|MR|PM|PN|SM|SP)(?: ?(?:Cap|Pow|Spd))?|[EWCR]L|[MPS])(?: ?\((?P<gloss>[^()]{1,12})\))?"
    r"(?P<colon> ?[:=])? ?"
    rf"(?P<value>{PATTERN}(?: ?[+-] ?\d{{1,3}})?|\d{{1,2}} ?- ?\d{{1,2}}|[+-]?\d{{1,6}}|nil|none"
    rf"|(?:(?<=Temper: )|(?<=Temper:)|(?<=Temper ))(?:{'|'.join(TEMPERS)}))(?![\w/-]|\.\d)",
    re.IGNORECASE | re.ASCII,
)
_UNIT = re.compile(r"(?:yds?|yards)\.?(?: ?(?:/|per) ?BT)?", re.IGNORECASE)

Value = TypeVar("Value")


class Stat(Struct, frozen=True):
    """A value as printed, with the number of its line."""

    line: int
    value: str


def leftover(line: str) -> str:
    """Return the line without its stats."""
    return _STAT.sub("", line).strip(" ,;.")


def glosses(line: str) -> list[str]:
    """Return what stands in brackets after a stat's name, other than the unit of Move."""
    found = (match for match in _STAT.finditer(line) if match["gloss"])
    return [f"{each['key']} ({each['gloss']})" for each in found if not _UNIT.fullmatch(each["gloss"])]


def is_stat_line(line: str) -> bool:
    found = list(_STAT.finditer(line))
    return bool(found) and (not leftover(line) or sum(bool(each["colon"]) for each in found) > 1)


def before_stats(line: str) -> str:
    found = _STAT.search(line)
    return line[: found.start()].strip(" ,;:-") if found else ""


def stats_in(line: str) -> Iterator[tuple[str, str]]:
    """Yield the name and value of each stat in a line. An EL belongs to the trait before it."""
    trait = ""
    for found in _STAT.finditer(line):
        key = alphanumeric(found["key"]).replace("armor", "armour")
        name = _NAMES.get(key) or EXTRAS[key]
        trait = name if name in TRAITS else trait
        yield f"{trait} EL".strip() if name == "EL" else name, found["value"]


def refusal_at(line: int, cause: str) -> Refusal:
    return Refusal(f"Line {line}: {cause}")


def _number(stats: dict[str, Stat], name: str, low: int = 0, high: int = 999) -> int | None:
    if (stat := stats.get(name)) is None:
        return None
    if stat.value.isalpha():
        return 0
    if not re.fullmatch(r"[+-]?\d+", stat.value) or not low <= int(stat.value) <= high:
        raise refusal_at(stat.line, f"{name} must be a number from {low} to {high}, not {stat.value}.")
    return int(stat.value)


def _read(stats: dict[str, Stat], name: str, read: Callable[[str], Value]) -> Value:
    try:
        return read(stats[name].value if name in stats else "")
    except Refusal as fault:
        raise refusal_at(stats[name].line, fault.message) from None


def _read_temper(text: str) -> Temper:
    temper: Temper = next((each for each in get_args(Temper) if each == text.lower()), "")
    if text and not temper:
        raise Refusal(f"Temper must be one of {', '.join(TEMPERS)}, not {text}.")
    return temper


def _attributes(stats: dict[str, Stat], line: int, remarks: list[Remark]) -> tuple[int, ...]:
    """Return the 18 attributes. One that is missing is worked out from its category's total."""
    values = {name: value for name in ATTRIBUTES if (value := _number(stats, name, 0, MAX_ATTRIBUTE)) is not None}
    for category in CATEGORIES:
        missing = [category + aspect for aspect in ASPECTS if category + aspect not in values]
        whole = _number(stats, category)
        if len(missing) == 1 and whole is not None:
            rest = whole - sum(value for name, value in values.items() if name.startswith(category))
            if 0 <= rest <= MAX_ATTRIBUTE:
                values[missing[0]] = rest
                remarks.append(
                    Remark(stats[category].line, f"{missing[0]} is missing. {category} {whole} leaves {rest} for it.")
                )
    if missing := [name for name in ATTRIBUTES if name not in values]:
        lacking = "the 18 attributes, such as PMPow: 14" if not values else listed(missing)
        raise refusal_at(line, f"this persona lacks {lacking}.")
    return tuple(values[name] for name in ATTRIBUTES)


def card_from_stats(stats: dict[str, Stat], line: int, rules: Rulebook, remarks: list[Remark]) -> Card:
    """Build a card from a block's head, remarking on totals that its attributes do not give."""
    joss, joss_dice = _read(stats, "Joss", read_joss)
    numbers = {name: _number(stats, name, *limits) for name, limits in LIMITS.items()}
    card = Card(
        attributes=_attributes(stats, line, remarks),
        sec=_read(stats, "SEC", read_sec),
        joss=joss,
        joss_dice=joss_dice,
        heka=numbers["Heka"] or 0,
        move=numbers["Move"],
        perception=numbers["Perception bonus"] or 0,
        dark_sight=numbers["Dark sight"] or 0,
        temper=_read(stats, "Temper", _read_temper),
        averaged_armour=numbers["Averaged armour"],
        related_areas=numbers["Related areas"] or 0,
    )
    derived = {name: card[name] for name in (*TRAITS, *CATEGORIES)}
    derived |= {"M EL": card.el("M"), "S EL": card.el("S"), "WL": card.wl, "CL": card.cl, "RL": card.rl(rules)}
    for name, value in derived.items():
        if (printed := _number(stats, name)) not in (None, value):
            remarks.append(
                Remark(stats[name].line, f"{name} is printed as {printed}. The attributes give {value}, which is used.")
            )
    return card
