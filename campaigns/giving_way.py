"""Lets a process's quick work go ahead of its long work.

Python runs one thread at a time. Beside a thread that only computes, a request waits for its turn after every query,
so that a line of chat would take many times as long while another campaign settles a battle.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Condition
from typing import TypeVar

T = TypeVar("T")

QUICK_SECONDS = 0.05  # work that has taken longer is long

_began: dict[object, float] = {}  # when each piece of work in progress did, the newest last
_ended = Condition()


@contextmanager
def in_progress() -> Iterator[None]:
    """Count a request or an update as quick work, until the block ends or it has taken too long."""
    work = object()
    with _ended:
        _began[work] = time.monotonic()
    try:
        yield
    finally:
        with _ended:
            del _began[work]
            _ended.notify_all()


def giving_way(steps: Iterable[T]) -> Iterator[T]:
    """Yield the steps of some work. Once it has proved long, pause between them while there is quick work.

    It never pauses for longer in all than it has worked, so a busy server cannot starve it.
    """
    began, paused = time.thread_time(), 0.0
    for step in steps:
        yield step
        if (worked := time.thread_time() - began) > QUICK_SECONDS:
            paused += _wait_for_quick_work(worked - paused)


def _wait_for_quick_work(most: float) -> float:
    """Wait until no work is quick, but no more than `most` seconds. Return how long that took."""
    began = time.monotonic()
    with _ended:
        while _began:
            until = min(next(reversed(_began.values())) + QUICK_SECONDS, began + most)
            if (left := until - time.monotonic()) <= 0:
                break
            _ended.wait(left)
    return time.monotonic() - began
