"""Cleaning text as it arrives, from a file or a paste."""

import json
import re

from rules.refusal import Refusal

# Terminal colour codes too, which come along with text copied from a log.
_INVISIBLE = re.compile("\x1b\\[[0-9;]{0,20}m|[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_CONTROL = re.compile("[\x01-\x08\x0e-\x1f\x7f-\x9f]")


def text_of(data: bytes) -> str:
    """Decode a file as UTF-8, or as the UTF-16 that Windows calls Unicode, or refuse with the line at fault."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Refusal(f"Line {line}: this is not UTF-8 text. Save the file as plain text in UTF-8.") from None


def as_seen(line: str) -> str:
    """Return a pasted line without the invisible characters that came along with it."""
    return _CONTROL.sub(" ", _INVISIBLE.sub("", line))
