"""Cleaning text as it arrives, from a file or a paste."""

import json
import re

from rules.refusal import Refusal

# Terminal colour codes too, which come along with text copied from a log.
_INVISIBLE = re.compile("\x1b\\[[0-9;]{0,20}m|[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_CONTROL = re.compile("[\x01-\x08\x0e-\x1f\x7f-\x9f]")


def text_of(data: bytes) -> str:
    """Decode a file that was saved as UTF-8, or as what Windows calls Unicode or ANSI. Refuse one that is not text."""
    from bs4 import UnicodeDammit  # slow to import, and seldom needed

    if not data:
        return ""
    read = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "windows-1252"])
    text, is_guess = read.unicode_markup, not str(read.original_encoding).startswith(("utf-", "windows-1252"))
    if text is None or is_guess or read.contains_replacement_characters or "\0" in text:
        raise Refusal("This file is damaged, or is not plain text. Save it again as plain text in UTF-8.")
    return text


def as_seen(line: str) -> str:
    """Return a pasted line without the invisible characters that came along with it."""
    return _CONTROL.sub(" ", _INVISIBLE.sub("", line))
