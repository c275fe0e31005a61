"""Caches for functions of frozen values that are too large to hash, such as a rulebook or a scene."""

from collections import OrderedDict
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar
from weakref import ref

from rules.recent import RecentCache

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# The arguments are kept beside the result, so that their ids are not used again.
Kept = OrderedDict[tuple[int, ...], tuple[Any, tuple[Any, ...]]]


def cached_by_identity(size: int) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Keep a function's last `size` results, each for the very objects that it was given. Pass them by position."""

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        kept = Kept()

        @wraps(function)
        def cached(*values: Any) -> Result:
            return _look_up(kept, size, function, (), values)

        return cached

    return decorate


def cached_on_first(size: int = 1) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Like `cached_by_identity`, but `size` results are kept on each first argument, and last as long as it does.

    What is derived from a board is kept this way, so that a process needs only one limit on the boards that it holds.
    """

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        attribute = f"{function.__module__}.{function.__name__}"

        @wraps(function)
        def cached(owner: Any, *values: Any) -> Result:
            if (kept := owner.__dict__.get(attribute)) is None:
                kept = owner.__dict__[attribute] = Kept()
            return _look_up(kept, size, function, (owner,), values)

        return cached

    return decorate


def cached_by_weight(
    limit: int, weigh: Callable[..., int]
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Like `cached_by_identity`, for first arguments that differ much in size. `limit` counts their weights."""

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        kept = RecentCache(limit, weigh=lambda both: weigh(both[1][0]))

        @wraps(function)
        def cached(*values: Any) -> Result:
            return kept(tuple(map(id, values)), lambda: (function(*values), values))[0]

        return cached

    return decorate


def cached_weakly(size: int) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Like `lru_cache`, but it does not keep the first argument alive. Use it for small results from a large object."""

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        @lru_cache(size)
        def kept(reference: Callable[[], Any], *values: Any) -> Result:
            return function(reference(), *values)

        @wraps(function)
        def cached(first: Any, *values: Any) -> Result:
            return kept(ref(first), *values)

        return cached

    return decorate


def _look_up(
    kept: Kept, size: int, function: Callable[..., Result], owner: tuple[Any, ...], values: tuple[Any, ...]
) -> Result:
    key = tuple(map(id, values))
    try:
        kept.move_to_end(key)
        result: Result = kept[key][0]
    except KeyError:  # from either line, since another thread may drop it between them
        pass
    else:
        return result
    result = function(*owner, *values)
    kept[key] = result, values
    if len(kept) > size:
        kept.popitem(last=False)
    return result
