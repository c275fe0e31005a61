from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Once:
    """Loads each thing one time for all the viewers who are shown it together."""

    def __init__(self) -> None:
        self._loaded: dict[Hashable, Any] = {}

    def __call__(self, key: Hashable, load: Callable[[], T]) -> T:
        if key not in self._loaded:
            self._loaded[key] = load()
        loaded: T = self._loaded[key]
        return loaded
