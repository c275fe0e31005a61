"""Long work pauses for quick work. The clocks are the test's own, so nothing here waits."""

from types import SimpleNamespace

import pytest

from campaigns import giving_way as module
from campaigns.giving_way import QUICK_SECONDS, giving_way, in_progress


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(worked=0, paused=0)

    def wait(seconds):
        clock.paused += seconds + 1e-9

    now = SimpleNamespace(thread_time=lambda: clock.worked, monotonic=lambda: clock.worked + clock.paused)
    monkeypatch.setattr(module, "time", now)
    monkeypatch.setattr(module, "_began", {})
    monkeypatch.setattr(module._ended, "wait", wait)
    return clock


def test_long_work_does_not_pause_for_itself_or_for_work_that_has_ended(clock):
    with in_progress():
        for _ in giving_way(range(10)):
            clock.worked += QUICK_SECONDS
            with in_progress():
                pass

    assert clock.paused == 0


@pytest.mark.parametrize(("worked", "paused"), [(QUICK_SECONDS / 2, 0), (1, QUICK_SECONDS)])
def test_only_long_work_pauses_and_only_while_the_other_is_quick(clock, worked, paused):
    steps = giving_way("ab")
    next(steps)
    clock.worked = worked
    with in_progress():
        assert list(steps) == ["b"]

    assert clock.paused == pytest.approx(paused, abs=1e-6)


def test_endless_quick_work_no_more_than_doubles_the_time_of_long_work(clock):
    steps = giving_way(range(100))
    for _ in range(100):
        clock.worked += QUICK_SECONDS / 10
        with in_progress():
            next(steps)

    assert clock.worked / 2 < clock.paused <= clock.worked
