"""What a source of search results is. Any app can register one in its `ready()`."""

import re
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cached_property
from uuid import UUID

from msgspec import Struct

from campaigns.models import Member
from campaigns.search.stemming import searchable, stemmed, words_in
from rules.recent import RecentCache
from rules.text.folding import folded

MAX_SEARCH_LENGTH = 200
MAX_WORDS = 8
EXCERPT_WORDS = 32
WORDS_PER_RUN = 200
MAX_KEPT_BYTES = 8_000_000

# Every search looks through the same rules, names and wares. A value is kept with its key, which is half as long.
_recently_searched = RecentCache(MAX_KEPT_BYTES, weigh=lambda text: 2 * len(text) + 200)


class Query(Struct, frozen=True, dict=True):
    """The words searched for.

    A text matches if it holds them all: whole, within longer ones, or with another ending.
    """

    words: tuple[str, ...]
    before: UUID | None = None  # the log entry to search back from

    @classmethod
    def of(cls, typed: str, before: UUID | None = None) -> "Query":
        """Parse what was typed into a search box."""
        words = (
            word.strip("\"'“”„«».,;:!?()[]") for word in folded(typed[:MAX_SEARCH_LENGTH].replace("\0", " ")).split()
        )
        return cls(tuple(dict.fromkeys(filter(None, words)))[:MAX_WORDS], before)

    @cached_property
    def spellings(self) -> list[tuple[str, ...]]:
        """For each word, the strings of which a `searchable` text must hold one. Punctuation has no stem."""
        return [(word, stemmed(word)) if words_in(word) else (word,) for word in self.words]

    def matches(self, *texts: str) -> bool:
        """Return whether the texts hold every word between them."""
        return all(self._found_in("\n".join(texts)))

    def touches(self, text: str) -> bool:
        """Return whether the text holds at least one of the words."""
        return any(self._found_in(text))

    def _found_in(self, text: str) -> list[bool]:
        looked_in = _recently_searched(text, lambda: searchable(text))
        return [any(spelling in looked_in for spelling in spellings) for spellings in self.spellings]

    def excerpt(self, text: str) -> list[tuple[str, bool]]:
        """Return the words around the first match, each with whether it is one."""
        words = re.findall(r"\S{1,80}", text)
        # A long page is tested a run of words at a time, which is far quicker than word by word.
        run = next(
            (
                at
                for at in range(0, len(words), WORDS_PER_RUN)
                if self.touches(" ".join(words[at : at + WORDS_PER_RUN]))
            ),
            0,
        )
        first = next((at for at, word in enumerate(words[run : run + WORDS_PER_RUN], run) if self.touches(word)), 0)
        start = max(0, min(first - EXCERPT_WORDS // 4, len(words) - EXCERPT_WORDS))
        end = start + EXCERPT_WORDS
        shown = words[start:end]
        if start > 0:
            shown.insert(0, "…")
        if end < len(words):
            shown.append("…")
        return [(word, self.touches(word)) for word in shown]


class Hit(Struct, frozen=True):
    """One search result."""

    title: str
    url: str
    text: str = ""  # to take an excerpt from
    at: datetime | None = None


class MoreResults(Struct, frozen=True):
    """A source's last result, if it stopped short of its oldest entries."""

    before: UUID


# A source yields its best hits first, and the caller may stop early. It must match only on what the viewer may see.
Source = Callable[[Member, Query], Iterable[Hit | MoreResults]]

_sources: dict[str, tuple[int, Source]] = {}


def register_source(heading: str, source: Source, *, order: int = 50) -> None:
    """Add a group of results to the search page. A lower `order` comes first."""
    _sources[heading] = order, source


def sources() -> dict[str, Source]:
    """Return the sources by heading, in the order in which they are shown."""
    headings = sorted(_sources, key=lambda heading: _sources[heading][0])
    return {heading: _sources[heading][1] for heading in headings}
