"""A cache that outlives a request, and so must be kept within bounds."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

T = TypeVar("T")

_MISSING: Any = object()


class RecentCache:
    """Keeps the values that were last asked for. Threads that want the same one wait for a single loading of it.

    `limit` counts the values. Where they differ much in size, give `weigh`, and it counts their weights. The newest
    value is kept however much it weighs.
    """

    def __init__(self, limit: int, weigh: Callable[[Any], int] = lambda value: 1) -> None:
        self._values: OrderedDict[Hashable, Any] = OrderedDict()  # the least recently used first
        self._limit, self._weigh, self._weight = limit, weigh, 0
        self._loading: dict[Hashable, Lock] = {}
        self._lock = Lock()

    def __call__(self, key: Hashable, load: Callable[[], T]) -> T:
        """Return the key's value, loading it if it is not there."""
        value: T = self.get(key, _MISSING)
        if value is not _MISSING:
            return value
        with self._loading.setdefault(key, Lock()):
            try:
                if (value := self.get(key, _MISSING)) is _MISSING:  # or else another thread has just loaded it
                    value = load()
                    self.put(key, value)
            finally:
                self._loading.pop(key, None)
        return value

    @property
    def weight(self) -> int:
        """The weight of all that it holds."""
        return self._weight

    def values(self) -> list[Any]:
        with self._lock:
            return list(self._values.values())

    def clear(self) -> None:
        with self._lock:
            self._values.clear()
            self._weight = 0

    def get(self, key: Hashable, default: Any = None) -> Any:
        """Return the key's value, or `default` if it is not there."""
        with self._lock:
            value = self._values.get(key, _MISSING)
            if value is _MISSING:
                return default
            self._values.move_to_end(key)
            return value

    def put(self, key: Hashable, value: object) -> None:
        """Keep a value, in place of any that the key has. Its weight must never change."""
        with self._lock:
            if key in self._values:
                self._weight -= self._weigh(self._values.pop(key))
            self._values[key] = value
            self._weight += self._weigh(value)
            while self._weight > self._limit and len(self._values) > 1:
                self._weight -= self._weigh(self._values.popitem(last=False)[1])
