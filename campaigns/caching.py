"""A cache for what the viewers of one request or one update share. `rules/recent.py` has one that lasts longer."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

_MISSING: Any = object()


class Cache:
    """Keeps every value that it has loaded, by key."""

    def __init__(self) -> None:
        self._values: dict[Hashable, Any] = {}

    def __call__(self, key: Hashable, load: Callable[[], T]) -> T:
        """Return the key's value, loading it if it is not yet there."""
        value: T = self._values.get(key, _MISSING)
        if value is _MISSING:
            value = self._values[key] = load()
        return value

    def get(self, key: Hashable) -> Any:
        """Return the key's value, or None if it is not there."""
        return self._values.get(key)
