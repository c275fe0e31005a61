"""What follows the campaign's clock, however it is moved: wages, dated events, plans and travel."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from campaigns.log.recording import Outcome

if TYPE_CHECKING:
    from encounters.play.passage import Passage


class Timekeeper:
    """One feature's part in one passage of time. It loads its rows once, in `__init__`, and then works in memory.

    Whatever throws dice or moves coins must be done in `pause`, at an hour that does not depend on how much time was
    asked for. Then 28 days at once come to the same as 28 single days.
    """

    order = 50  # of those that pause at the same hour, the lowest goes first

    def __init__(self, passage: "Passage") -> None:
        self.passage = passage

    def next_pause(self) -> int | None:
        """Return the hour of the clock at which it next has something to do. One that is past means at once."""
        return None

    def pause(self) -> Iterable[Outcome]:
        """Do what has fallen due, so that `next_pause` moves on. Yield only what needs an entry of its own."""
        return ()

    def over(self, start: int, end: int) -> None:
        """Take note of a stretch that has just passed, before any pause at its end."""

    def before_entry(self) -> None:
        """Add its last lines and changes to the entry that is about to be made of the time so far."""

    def finish(self) -> Iterable[Outcome]:
        """Yield any entries that close the passage, such as reports. All else has been recorded by then."""
        return ()


_kinds: list[type[Timekeeper]] = []


def register_timekeeper(kind: type[Timekeeper]) -> None:
    """Have one of these made for every passage of time. Call it from `AppConfig.ready`."""
    _kinds.append(kind)


def timekeepers_for(passage: "Passage") -> list[Timekeeper]:
    """Return one of each kind, in their order."""
    return [kind(passage) for kind in sorted(_kinds, key=lambda each: each.order)]
