"""Finding a thing in a kit. One with a name of its own says what it is in brackets: "Frostbite (sword)"."""

import re
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

from rules.morval.rulebook import Rulebook
from rules.morval.state.card import Card
from rules.morval.state.status import Stance, Status
from rules.morval.terms import Figure, Play

_OWN_NAME = re.compile(r".+ \((.+)\)")

Result = TypeVar("Result")
Items = tuple[tuple[str, str], ...]  # the name and nature of each thing in a kit


def cached_by_equipment(function: Callable[[Figure, Rulebook], Result]) -> Callable[[Figure, Rulebook], Result]:
    """Cache a function of a figure's card and of what it has, however many of each. It is shown nothing else."""

    @lru_cache(1024)
    def of_equipment(card: Card, wielding: str, lost: tuple[str, ...], items: Items, rules: Rulebook) -> Result:
        status, natures = Status(wielding=wielding, lost_arms=lost), dict(items)
        return function(Figure("", "", "", card, status, Stance(), dict.fromkeys(natures, 1), natures=natures), rules)

    @wraps(function)
    def cached(figure: Figure, rules: Rulebook) -> Result:
        items = tuple([(item, figure.natures.get(item, "")) for item, number in figure.kit.items() if number > 0])
        return of_equipment(figure.card, figure.status.wielding, figure.status.lost_arms, items, rules)

    return cached


def kind_of(item: str) -> str:
    """Return what an item is: the part in brackets, or else its whole name."""
    found = _OWN_NAME.fullmatch(item)
    return found[1] if found else item


def with_kind(name: str, kind: str) -> str:
    """Return the name with its kind in brackets, unless it already says what it is."""
    return name if is_a(name, kind) else f"{name} ({kind.lower()})"


def carried_items(figure: Figure, kind: str) -> list[str]:
    """Return the kit's names for this kind of thing, with the plain one first."""
    return [item for item in _by_kind(tuple(figure.kit)).get(kind.lower(), ()) if figure.kit[item] > 0]


def carries(figure: Figure, kind: str) -> bool:
    return bool(carried_items(figure, kind))


def has_lost(figure: Figure, kind: str) -> bool:
    """Whether a bow or shield that is on the card has been lost and not replaced."""
    return kind in figure.status.lost_arms and not carries(figure, kind)


def how_many(figure: Figure, kind: str) -> int:
    return sum(figure.kit[item] for item in carried_items(figure, kind))


def finest_item(figure: Figure, kind: str) -> str:
    """Return the name of the one that is wielded or worn: a named one before a plain one."""
    return (carried_items(figure, kind) or [kind])[-1]


def use_up(play: Play, figure_id: str, kind: str) -> None:
    """Take one of this kind out of the kit, if there is one. Plain ones go before a named one."""
    if items := carried_items(play[figure_id], kind):
        play.change_kit(figure_id, items[0], -1)


def lose_finest(play: Play, figure_id: str, kind: str) -> None:
    """Take the one that is wielded or worn out of the kit, if it is listed there."""
    if items := carried_items(play[figure_id], kind):
        play.change_kit(figure_id, items[-1], -1)


def is_a(item: str, kind: str) -> bool:
    return kind.lower() in _by_kind((item,))


@lru_cache(maxsize=1024)  # a rehearsal asks about the same few kits many thousands of times
def _by_kind(items: tuple[str, ...]) -> dict[str, list[str]]:
    """File each item under its own name and under its kind, both in lower case."""
    found: dict[str, list[str]] = {}
    for item in items:
        found.setdefault(item.lower(), []).append(item)
    for item in sorted(items):
        if (kind := kind_of(item)) != item:
            found.setdefault(kind.lower(), []).append(item)
    return found
