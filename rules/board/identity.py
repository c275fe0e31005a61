"""A cache for functions of frozen values that are too large to hash, such as a rulebook or a scene."""

from collections import OrderedDict
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def cached_by_identity(size: int) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Keep a function's last `size` results, each for the very objects that it was given. Pass them by position."""

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        # The arguments are kept beside the result, so that their ids are not used again.
        kept: OrderedDict[tuple[int, ...], tuple[Result, tuple[Any, ...]]] = OrderedDict()

        @wraps(function)
        def cached(*values: Any) -> Result:
            key = tuple(map(id, values))
            try:
                kept.move_to_end(key)
                return kept[key][0]
            except KeyError:  # from either line, since another thread may drop it between them
                pass
            result = function(*values)
            kept[key] = result, values
            if len(kept) > size:
                kept.popitem(last=False)
            return result

        return cached

    return decorate
