"""A batch that reads as one line in the log, which opens to its entries."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from campaigns.log.reading import ShownEntry
from campaigns.log.recording import Outcome
from campaigns.log.undoing import BATCH_KEY, BATCH_TITLE
from rules.engine.explain import count, roll_call
from rules.interface.passing import PassesTime
from rules.text.direction import isolated
from rules.text.sorting import alphabetical

MAX_NAMED = 60  # characters; a longer list of names is cut to the first, and a count
MAX_UNFOLDED = 6  # lines beneath a passing of time


class Fold(Struct, frozen=True):
    """Entries that follow one another. With a title, they are shown folded under it."""

    title: str
    entries: list[ShownEntry]


def as_one_line(outcomes: Iterable[Outcome], batch: str, title: str) -> Iterator[Outcome]:
    """Make outcomes a batch that one Undo takes back, and that reads as one line.

    In the title, "{who}" stands for those that the headlines begin with, as in "{who} move". Each viewer's line is made
    from the entries that they may read, so it counts nobody whom they do not see.
    """
    for outcome in outcomes:
        yield replace(outcome, data={**outcome.data, BATCH_KEY: batch, BATCH_TITLE: title})


def fold_batches(entries: Sequence[ShownEntry]) -> list[Fold]:
    """Group entries by batch. One that has a single short entry for this viewer, or would list one name, stays open."""
    folds = []
    for _, run in groupby(entries, lambda entry: entry.batch and entry.batch.key):
        parts = list(run)
        names = list(dict.fromkeys(each.batch.who for each in parts if each.batch and each.batch.who))
        batch = parts[-1].batch  # whose title may tell what the whole came to
        title = batch.title if batch and (len(parts) > 1 or _is_long_time(parts[0])) else ""
        if "{who}" in title:
            title = title.replace("{who}", _all_of(names)) if len(names) > 1 else ""
        folds.append(Fold(title, parts))
    return folds


def _is_long_time(entry: ShownEntry) -> bool:
    return entry.kind == PassesTime.key and len(entry.details) > MAX_UNFOLDED


def _all_of(names: list[str]) -> str:
    everyone = roll_call(sorted(names, key=alphabetical))
    if len(everyone) <= MAX_NAMED:
        return isolated(everyone)
    return f"{isolated(names[0])} and {count(len(names) - 1, 'other')}"
