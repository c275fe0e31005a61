"""A cache for functions of frozen values that are too large to hash, such as a rulebook or a scene."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class _Same:
    """Arguments that equal only the very same objects. It holds on to them, so that their ids are not used again."""

    __slots__ = ("ids", "values")

    def __init__(self, values: tuple[Any, ...]) -> None:
        self.values = values
        self.ids = tuple(map(id, values))

    def __hash__(self) -> int:
        return hash(self.ids)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and self.ids == other.ids


def cached_by_identity(size: int) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Keep a function's last `size` results, each for the very objects that it was given. Pass them by position."""

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        cached = lru_cache(size)(lambda same: function(*same.values))
        return wraps(function)(lambda *values: cached(_Same(values)))

    return decorate
