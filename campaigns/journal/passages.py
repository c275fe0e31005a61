"""Secret passages: from `:::secret` to `:::`, or to the end of the page if nothing closes it.

They are cut out before the text is read as Markdown, so no other markup can cancel a marker.
"""

import re
from difflib import SequenceMatcher

OPEN, CLOSE = ":::secret", ":::"
_OPENER = r"(?<!:):{2,}+[^\S\n]*+secrets?"
_MARKER = re.compile(rf"(?P<opener>{_OPENER})|:{{3,}}", re.IGNORECASE)


def has_marker(text: str) -> bool:
    return re.search(_OPENER, text, re.IGNORECASE) is not None


def pieces(text: str) -> list[str]:
    """Open text and passages by turns, beginning and ending with open text. Each passage comes with its markers."""
    found, depth, start = [], 0, 0
    for marker in _MARKER.finditer(text):
        if marker["opener"]:
            if not depth:
                found.append(text[start : marker.start()])
                start = marker.start()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                found.append(text[start : marker.end()])
                start = marker.end()
    return [*found, text[start:] + f"\n{CLOSE}" * depth, ""] if depth else [*found, text[start:]]


def inside(passage: str) -> str:
    return _MARKER.sub("", passage).strip()


def open_part(text: str) -> str:
    """What players read. Not even a double space shows where a passage was."""
    return _split(text)[0]


def _split(text: str) -> tuple[str, list[tuple[int, str]]]:
    """The open part, and each passage with the place in it that the passage follows."""
    first, *rest = pieces(text)
    shown, passages = first.lstrip(), []
    for passage, after in zip(rest[::2], rest[1::2], strict=True):
        head, tail = shown.rstrip(), after.lstrip()
        gaps = shown[len(head) :], after[: len(after) - len(tail)]
        passages.append((len(head), passage))
        shown = head + (max(gaps, key=lambda gap: (gap.count("\n"), len(gap))) if head else "") + tail
    return shown.rstrip(), passages


def with_open_part(text: str, edited: str) -> str:
    """The text once a player has rewritten what they can read of it. Each passage stays after the same words."""
    shown, passages = _split(text)
    if edited == shown:
        return text
    if not passages:
        return edited
    places = _moved(shown, edited, [place for place, _ in passages])
    parts, start = [], 0
    for place, (_, passage) in zip(places, passages, strict=True):
        place = max(start, len(edited[:place].rstrip()))
        after = edited[place:]
        gap = after[: len(after) - len(after.lstrip())] if place and after else "\n\n"
        parts += [edited[start:place], gap + passage if place else passage + gap]
        start = place
    woven = "".join([*parts, edited[start:]])
    secrets = [passage for _, passage in passages]
    if pieces(woven)[1::2] == secrets and open_part(woven) == edited:
        return woven
    # The player's colons, or a word after them, ran into a marker. On lines of their own the markers are safe.
    return "\n\n".join([edited, *secrets])


def _moved(old: str, new: str, places: list[int]) -> list[int]:
    old_lines, new_lines = (f"{each}\n".splitlines(keepends=True) for each in (old, new))
    moved: list[int] = []
    old_start = new_start = 0
    for _, i, j, k, m in SequenceMatcher(None, old_lines, new_lines).get_opcodes():
        was, now = "".join(old_lines[i:j]), "".join(new_lines[k:m])
        head, tail = _alike(was, now), _alike(was[::-1], now[::-1])
        for at in (place - old_start for place in places if 0 <= place - old_start < len(was)):
            to = at if at <= head else max(0, len(now) - (len(was) - at)) if len(was) - at <= tail else len(now)
            if was[at] == "\n" and "\n" in now[to:]:
                to = now.index("\n", to)
            moved.append(new_start + to if old_start + at else 0)
        old_start, new_start = old_start + len(was), new_start + len(now)
    return moved


def _alike(one: str, other: str) -> int:
    """How many characters they begin with in common."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))
