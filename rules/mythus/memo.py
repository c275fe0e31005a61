"""Remembering what follows from a figure's card and kit, which a fight asks for thousands of times."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from rules.mythus.rulebook import Rulebook
from rules.mythus.state import Figure

MOST_KEPT = 512

Found = TypeVar("Found")


def by_arms(work: Callable[[Figure, Rulebook], Found]) -> Callable[[Figure, Rulebook], Found]:
    """For a function of the card, the kit and what is dropped. Callers share its result, and never change it."""
    kept: dict[object, tuple[Found, Figure, Rulebook]] = {}

    @wraps(work)
    def remembered(figure: Figure, rules: Rulebook) -> Found:
        # Cards and rulebooks hold dicts, so they are told apart by identity, and kept so that no id is used again.
        key = id(figure.card), id(rules), tuple(figure.kit.items()), figure.stance.dropped
        if (found := kept.get(key)) is None:
            if len(kept) >= MOST_KEPT:
                kept.clear()
            found = kept[key] = work(figure, rules), figure, rules
        return found[0]

    return remembered
