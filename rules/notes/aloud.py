"""Dividing a place's lines into what is read aloud and the referee's notes."""

import re
from collections.abc import Iterator, Sequence
from textwrap import dedent

_LABEL = r"(?:read[- ]?(?:aloud|out)|boxed text|box text|read this)"
_LABELLED = re.compile(rf"[*_\[(]*{_LABEL}(?:[\])]:?|[*_]*:|[*_]*$)[*_]*\s*", re.IGNORECASE)
_CALLOUT = re.compile(r">\s*\[!(?P<kind>[\w-]+)\]")
_BOX_EDGE = re.compile(r"[+┌╔└╚╭╰][-=─═]{3,}[+┐╗┘╝╮╯]")
_QUOTED = re.compile(r"[\"“„«][^\"“”«»]+[\"”“»]|\*[^*\s][^*]*\*|_[^_]+_")
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
MAX_QUOTED_LINES = 30


def divide(lines: Sequence[str]) -> tuple[str, str]:
    """Return the text to read aloud, which is quoted, boxed or labelled so, and the rest."""
    aloud: list[str] = []
    notes: list[str] = []
    at = 0
    while at < len(lines):
        if found := _aloud_at(lines, at):
            aloud += [*found[0], ""]
            notes.append("")
            at = found[1]
        else:
            end = _end_of(lines, at, ">") if lines[at].lstrip().startswith(">") else at + 1
            notes += lines[at:end]
            at = end
    return tidied(aloud), tidied(notes)


def _aloud_at(lines: Sequence[str], at: int) -> tuple[list[str], int] | None:
    """Return the passage to read aloud that begins at a line, if one does, and the line after it."""
    line = lines[at].strip()
    if line.startswith(">"):
        callout = _CALLOUT.match(line)
        if callout and not callout["kind"].lower().startswith(("read", "quote", "box")):
            return None
        end = _end_of(lines, at, ">")
        return [_unlabelled(_CALLOUT.sub(">", each.strip())[1:].strip()) for each in lines[at:end]], end
    if _BOX_EDGE.fullmatch(line):
        end = _end_of(lines, at + 1, ("|", "│", "║"))
        if at + 1 < end < len(lines) and _BOX_EDGE.fullmatch(lines[end].strip()):
            return [each.strip().strip("|│║").strip() for each in lines[at + 1 : end]], end + 1
    if _LABELLED.match(line):
        if not _unlabelled(line) and at + 1 < len(lines) and (marked := _marked_at(lines, at + 1)):
            return marked
        if _QUOTED.fullmatch(_unlabelled(line)):
            return [_unlabelled(line)[1:-1]], at + 1
        passage = [_unlabelled(line), *_rest_of_paragraph(lines, at + 1)]
        return (passage, at + len(passage)) if any(passage) else None
    if line.startswith(tuple('"“„«*_')):
        passage = [line, *_rest_of_paragraph(lines, at + 1, MAX_QUOTED_LINES)]
        for length in range(1, len(passage) + 1):
            if _QUOTED.fullmatch(text := "\n".join(passage[:length])):
                return [text[1:-1]], at + length
    return None


def _marked_at(lines: Sequence[str], at: int) -> tuple[list[str], int] | None:
    """Return the quoted or boxed passage that follows a label, perhaps after a blank line."""
    if not lines[at].strip() and at + 1 < len(lines):
        at += 1
    return None if _LABELLED.match(lines[at].strip()) else _aloud_at(lines, at)


def _unlabelled(line: str) -> str:
    label = _LABELLED.match(line)
    return line[label.end() :] if label else line


def _end_of(lines: Sequence[str], at: int, marks: str | tuple[str, ...]) -> int:
    while at < len(lines) and lines[at].lstrip().startswith(marks):
        at += 1
    return at


def _rest_of_paragraph(lines: Sequence[str], at: int, most: int = 1) -> Iterator[str]:
    """Yield the lines that carry a passage on. Unless told to go further, it ends with the first line that ends one."""
    for index in range(at, min(at + MAX_QUOTED_LINES, len(lines))):
        ended = lines[index - 1].rstrip().endswith((".", "!", "?"))
        if not lines[index].strip() or (ended and index - at + 1 >= most):
            return
        yield lines[index].strip()


def tidied(lines: Sequence[str]) -> str:
    """Join lines without their indents, but for the depth of a list's items, and with no run of blank lines."""
    items = iter(dedent("\n".join(line.expandtabs(4) for line in lines if _ITEM.match(line))).split("\n"))
    text = "\n".join(next(items) if _ITEM.match(line) else line.strip() for line in lines)
    return re.sub(r"\n{3,}", "\n\n", text).strip()
