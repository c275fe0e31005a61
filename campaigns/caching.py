"""A cache in memory, mostly for what the viewers of one request or one update share."""

from collections.abc import Callable, Hashable
from math import inf
from threading import Lock
from typing import Any, TypeVar

T = TypeVar("T")

_MISSING: Any = object()


class Cache:
    """Keeps values by key. Give a `max_size` to one that outlives a request: it is emptied when it is full."""

    def __init__(self, max_size: float = inf) -> None:
        self._values: dict[Hashable, Any] = {}
        self._max_size = max_size

    def __call__(self, key: Hashable, load: Callable[[], T]) -> T:
        """Return the key's value, loading it if it is not yet there."""
        value: T = self._values.get(key, _MISSING)  # a single read, since another thread may empty the cache
        if value is _MISSING:
            if len(self._values) >= self._max_size:
                self._values.clear()
            value = self._values[key] = load()
        return value

    def get(self, key: Hashable) -> Any:
        """Return the key's value, or None if it is not there."""
        return self._values.get(key)


class RecentCache:
    """Keeps the values that were last asked for. Threads that want the same one wait for a single loading of it."""

    def __init__(self, max_size: int) -> None:
        self._slots: dict[Hashable, tuple[Lock, Cache]] = {}  # the least recently used first
        self._max_size = max_size
        self._lock = Lock()

    def __call__(self, key: Hashable, load: Callable[[], T]) -> T:
        """Return the key's value, loading it if it is not there."""
        with self._lock:
            slot = self._slots.pop(key) if key in self._slots else (Lock(), Cache())
            loading, value = self._slots[key] = slot
            if len(self._slots) > self._max_size:
                del self._slots[next(iter(self._slots))]
        with loading:
            return value(key, load)
