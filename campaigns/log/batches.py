"""A batch that reads as one line in the log, which opens to its entries."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from campaigns.log.reading import ShownEntry, ShownLine
from campaigns.log.recording import Outcome
from campaigns.log.undoing import BATCH_KEY, BATCH_TITLE
from rules.adventure.happening import Happen
from rules.engine.explain import count, roll_call
from rules.interface.doors import WorkDoor
from rules.interface.passing import PassesTime
from rules.interface.step import Step
from rules.text.direction import isolated
from rules.text.sorting import alphabetical

MAX_NAMED = 60  # characters; a longer list of names is cut to the first, and a count
MAX_UNFOLDED = 6  # lines beneath a passing of time
MAX_NEWS = 4  # headlines beneath a folded line
ROUTINE = (Step.key, WorkDoor.key, "end_move")  # kinds of entry that the board or the clock already shows


class Fold(Struct, frozen=True):
    """Entries that follow one another. With a title, they are shown folded under it."""

    title: str
    entries: list[ShownEntry]

    @property
    def news(self) -> list[str]:
        """Return the last headlines that must be read without opening the fold, such as a kill or a sprung trap."""
        if any(each.kind == PassesTime.key for each in self.entries):  # whose title tells what it came to
            return []
        told = [each for each in self.entries if each.batch and not (each.batch.is_minor or each.undone)]
        news = [_in_brief(each) for each in told if each.kind not in ROUTINE and not each.unseen_by_players]
        if len(news) <= MAX_NEWS:
            return news
        return [f"{len(news) - MAX_NEWS + 1} earlier results, and then:", *news[1 - MAX_NEWS :]]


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


def _in_brief(entry: ShownEntry) -> str:
    """Return an entry's headline. A trigger's says only what began, so its last open line says what came of it."""
    lines = [each.text for each in entry.details if isinstance(each, ShownLine) and not each.secret]
    return f"{entry.headline} · {lines[-1]}" if lines and entry.kind == Happen.key else entry.headline


def _is_long_time(entry: ShownEntry) -> bool:
    return entry.kind == PassesTime.key and len(entry.details) > MAX_UNFOLDED


def _all_of(names: list[str]) -> str:
    everyone = roll_call(sorted(names, key=alphabetical))
    if len(everyone) <= MAX_NAMED:
        return isolated(everyone)
    return f"{isolated(names[0])} and {count(len(names) - 1, 'other')}"
