"""Keeps Hebrew, Arabic and other right-to-left text from reordering the words and numbers around it.

The marks are added only as text is shown. The log never stores them, and `folded` drops them for searching.
"""

import re

_START, _END = "\u2068", "\u2069"  # Unicode's isolate, which takes its direction from its first letter
_CONTROLS = "\u202a-\u202e\u2066-\u2069"  # typed by a user, these would reach past the end of their own text
_RTL = "\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
# Spaces, punctuation and HTML's entities join the words of a run. So does a number that stands between two of them.
_JOINT = rf"&#?\w++;|[^\w\n·→={_RTL}{_CONTROLS}]|[0-9]++(?= [{_RTL}])"

_NEEDS_CARE = re.compile(f"[{_RTL}{_CONTROLS}]")
_ASCII = bytes(range(128))
_CONTROL = re.compile(f"[{_CONTROLS}]")
_RTL_LETTER = re.compile(f"[{_RTL}]")
_OTHER_LETTER = re.compile(rf"[^\W\d_{_RTL}]")
_PIECE = re.compile(
    rf"(?P<done>{_START}[^{_CONTROLS}]*+{_END})|(?P<run>[{_RTL}](?:(?:{_JOINT})*+[{_RTL}])*+)|[{_CONTROLS}]"
)


def needs_care(text: str) -> bool:
    """Return whether a text has anything that runs right to left, or that changes direction."""
    if text.isascii():
        return False
    # Every page is searched, and dropping its ASCII first is ten times as quick.
    rest = text.encode(errors="ignore").translate(None, _ASCII).decode()
    return _NEEDS_CARE.search(rest) is not None


def isolated(text: str) -> str:
    """Return a name or a remark ready to be set in a sentence, with its direction kept to itself."""
    if not needs_care(text):
        return text
    text = _CONTROL.sub("", text)
    if len(_RTL_LETTER.findall(text)) > len(_OTHER_LETTER.findall(text)):
        return f"{_START}{text}{_END}"
    return with_runs_isolated(text)


def with_runs_isolated(text: str) -> str:
    """Isolate each right-to-left run of a finished sentence, unless it already is."""
    return _PIECE.sub(lambda found: f"{_START}{found[0]}{_END}" if found["run"] else found["done"] or "", text)
