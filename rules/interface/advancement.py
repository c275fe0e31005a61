"""What a rule set may say about experience: what it is called, where it is kept, and what it buys."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rules.engine.scene import AnyFigure
from rules.refusal import Refusal

Book = Any

MAX_POINTS = 9999  # that a character holds
MAX_STEPS = 10  # of one advance, bought at once


class Advance(Struct, frozen=True):
    """One step by which a card can grow."""

    key: str  # a request stores it, so it is never renamed
    label: str
    change: str  # in words, as in "+1 → +2"
    cost: int  # in points
    card: Any  # once it is made
    why_not: str = ""
    group: str = ""


@dataclass(frozen=True)
class Advancement:
    """A game's experience."""

    points: str  # their name, as it follows a number
    kept_in: str  # the field of the status that counts them
    advances: Callable[[Any, Book], Iterable[Advance]]  # the next steps for a card
    rule: str  # the topic of the reference that has the house table

    def held(self, figure: AnyFigure) -> int:
        """Return the points that a figure has to spend."""
        return int(getattr(figure.status, self.kept_in))

    def in_words(self, points: int) -> str:
        return f"{points:,} {self.points}"

    def with_points(self, figure: AnyFigure, more: int) -> AnyFigure:
        """Return the figure with so many more points, or fewer. Refuse if it has too few, or would have too many."""
        held = self.held(figure)
        if held + more < 0:
            raise Refusal(f"{figure.name} has {self.in_words(held)}, and that takes {-more:,}.", "points")
        if more > 0 and held + more > MAX_POINTS:
            raise Refusal(f"{figure.name} can hold no more than {self.in_words(MAX_POINTS)}.", "points")
        return replace(figure, status=replace(figure.status, **{self.kept_in: held + more}))

    def find(self, card: Any, key: str, rules: Book) -> Advance | None:
        return next((each for each in self.advances(card, rules) if each.key == key), None)

    def advanced(self, figure: AnyFigure, key: str, rules: Book, *, steps: int = 1, free: bool = False) -> AnyFigure:
        """Return the figure once it has made an advance and, unless that is `free`, paid for it."""
        if not 1 <= steps <= MAX_STEPS:
            raise Refusal(f"An advance is made from 1 to {MAX_STEPS} steps at a time.")
        card, cost = figure.card, 0
        for _ in range(steps):
            advance = self.find(card, key, rules)
            if advance is None:
                raise Refusal(f"That advance is not open to {figure.name}.")
            if advance.why_not:
                raise Refusal(f"{advance.label}: {advance.why_not}")
            card, cost = advance.card, cost + advance.cost
        return self.with_points(replace(figure, card=card), 0 if free else -cost)
