"""What a source of search results is. Any app can register one in its `ready()`."""

import re
from collections.abc import Callable, Iterable
from datetime import datetime
from uuid import UUID

from msgspec import Struct

from campaigns.folding import folded
from campaigns.models import Member

LONGEST = 200
MOST_WORDS = 8
EXCERPT_WORDS = 32


class Query(Struct, frozen=True):
    """It matches text that holds all its words, whole or within longer ones."""

    words: tuple[str, ...]
    before: UUID | None = None  # the log entry to search back from

    @classmethod
    def of(cls, typed: str, before: UUID | None = None) -> "Query":
        words = (word.strip("\"'“”„«».,;:!?()[]") for word in folded(typed[:LONGEST].replace("\0", " ")).split())
        return cls(tuple(dict.fromkeys(filter(None, words)))[:MOST_WORDS], before)

    def matches(self, *texts: str) -> bool:
        text = folded("\n".join(texts))
        return all(word in text for word in self.words)

    def touches(self, text: str) -> bool:
        text = folded(text)
        return any(word in text for word in self.words)

    def excerpt(self, text: str) -> list[tuple[str, bool]]:
        """The words around the first match, each with whether it is one."""
        words = re.findall(r"\S{1,80}", text)
        first = next((index for index, word in enumerate(words) if self.touches(word)), 0)
        start = max(0, min(first - EXCERPT_WORDS // 4, len(words) - EXCERPT_WORDS))
        end = start + EXCERPT_WORDS
        shown = ["…"] * bool(start) + words[start:end] + ["…"] * (end < len(words))
        return [(word, self.touches(word)) for word in shown]


class Hit(Struct, frozen=True):
    title: str
    url: str
    text: str = ""  # to take an excerpt from
    at: datetime | None = None


class GoOn(Struct, frozen=True):
    """A source's last result, if it stopped short of its oldest entries."""

    before: UUID


# Gives the best first, and is not read to its end. It must match only on what the viewer may see.
Source = Callable[[Member, Query], Iterable[Hit | GoOn]]

_sources: dict[str, tuple[int, Source]] = {}


def register_source(heading: str, source: Source, *, order: int = 50) -> None:
    _sources[heading] = order, source


def sources() -> dict[str, Source]:
    return {heading: source for heading, (_, source) in sorted(_sources.items(), key=lambda each: each[1][0])}
