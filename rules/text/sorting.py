"""The order of names in every list. It is not left to PostgreSQL, whose order depends on how it was set up."""

import re
from functools import lru_cache

from rules.text.folding import name_key

_NUMBER = re.compile(r"0*([0-9]+)")
_LEADING_MARKS = re.compile(r"^\W+")


def alphabetical(named: object) -> tuple[str, str]:
    """Return a sort key for a name, or for a row whose `str` is one.

    It ignores case and accents, and puts 2 before 10.
    """
    return _sort_key(str(named))


@lru_cache(maxsize=4096)  # the same conditions and items are sorted for every form
def _sort_key(name: str) -> tuple[str, str]:
    words = _LEADING_MARKS.sub("", name_key(name))
    return _NUMBER.sub(lambda number: f"{len(number[1]):05}{number[1]}", words), name
