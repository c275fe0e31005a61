"""Text as it is compared when someone searches or names a page: without case or accents."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
# Unicode gives these no plainer form, though people type one.
_PLAIN = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "’": "'", "‘": "'"}
_UNPLAIN = re.compile(f"[{''.join(_PLAIN)}]")


def folded(text: str) -> str:
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _UNPLAIN.sub(lambda found: _PLAIN[found[0]], bare)
