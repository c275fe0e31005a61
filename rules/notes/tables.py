"""Finding a table among lines of notes: a band on each line, a Markdown table, or all on one line."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from rules.adventure.effects import MAX_TEXT
from rules.adventure.tables import MAX_BANDS
from rules.notes.bands import Row, read_row, settled
from rules.notes.keys import indent_of
from rules.notes.throws import DICE, THROW, dice_in, reach_of

MAX_STARTS = 4  # places along a line at which its first band is looked for

_RULE = re.compile(r"[\s|:]*-[\s|:-]*")
_CELL = re.compile(r"(?<!\\)\|(?![^\[]{0,200}\]\])")
_THROWN = re.compile(r"\b(?:roll|throw|result|total|score|die|dice)", re.IGNORECASE)
_BEFORE_BANDS = re.compile(rf"^|[:.,(—]\s*|\)\s*|\s[-–]\s|(?:{DICE.pattern})\s+", re.IGNORECASE)
_BETWEEN_BANDS = (re.compile(r";\s*(?=(?:on (?:an? )?)?[\d<>≤≥])", re.IGNORECASE), re.compile(r"(?<!\d)[,;.]\s+(?=\d)"))
_NEXT_SENTENCE = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")


class Found(NamedTuple):
    """A table's bands, and the words on its lines that come before and after them."""

    rows: list[Row]
    lines: int = 1  # how many it takes up
    before: str = ""
    after: str = ""

    @property
    def fits(self) -> bool:
        return len(self.rows) <= MAX_BANDS and all(len(row.text) <= MAX_TEXT for row in self.rows)


def table_at(lines: Sequence[str], at: int, lead: str, margin: int) -> Found | None:
    """Return the table that begins at a line, if one does. `lead` is the words before, `margin` the key's indent."""
    found = _in_cells(lines, at, lead) if "|" in lines[at] else None
    return found or _on_lines(lines, at, lead, margin)


def table_in(line: str, lead: str) -> Found | None:
    """Return the table that is written along one line, as in "D6: 1-3 rats; 4-6 bats"."""
    if len(line) > MAX_TEXT:
        return None
    for between in _BETWEEN_BANDS if dice_in(f"{lead} {line}") else _BETWEEN_BANDS[:1]:
        if not between.search(line):
            continue
        starts = (each for each in _BEFORE_BANDS.finditer(line) if read_row(line[each.end() :]))
        for start in islice(starts, MAX_STARTS):
            before, rest = line[: start.end()], line[start.end() :]
            if len(parts := between.split(rest)) < 2:
                continue
            parts[-1], after = _cut_last_band(parts[-1], in_brackets=before.count("(") > before.count(")"))
            rows = [row for row in map(read_row, parts) if row]
            is_thrown = dice_in(f"{lead} {before}") and any(one.adjoins(other) for one, other in pairwise(rows))
            if len(rows) == len(parts) and (_is_plainly_a_table(rows) or (is_thrown and _starts_low(rows))):
                return Found(rows, 1, before.rstrip(), after) if len(rows) <= MAX_BANDS else None
    return None


def _cut_last_band(part: str, *, in_brackets: bool) -> tuple[str, str]:
    """Divide the last band on a line from whatever the line goes on to say."""
    if in_brackets and ")" in part:
        return part[: part.index(")")], part[part.index(")") :]
    band, *rest = _NEXT_SENTENCE.split(part, maxsplit=1)
    return (band, "".join(rest)) if read_row(band) else (part, "")


def _starts_low(rows: Sequence[Row]) -> bool:
    return min(row.low or 0 for row in rows) <= 3


def _is_plainly_a_table(rows: Sequence[Row]) -> bool:
    """Return whether bands are a table though no dice are named: they follow on, and are not all single numbers."""
    has_range = any(not (row.is_single or row.is_numbered) for row in rows)
    return has_range and all(one.adjoins(other) for one, other in pairwise(settled(list(rows))))


def _in_cells(lines: Sequence[str], at: int, lead: str) -> Found | None:
    rows: list[Row] = []
    header, end = "", at
    while end < len(lines) and "|" in lines[end]:
        first, *others = (cell.strip() for cell in _CELL.split(lines[end].strip().strip("|")))
        text = " · ".join(filter(None, others))
        if row := read_row(f"{first} | {text or '—'}") if others else None:
            rows.append(row)
        elif end == at:
            header = f"{first}: {text}"
        elif not _RULE.fullmatch(lines[end]):
            break
        end += 1
    is_thrown = dice_in(header) or _THROWN.search(header) or (dice_in(lead) and THROW.search(lead))
    if len(rows) > 1 and (is_thrown or len(rows) > MAX_BANDS or _is_plainly_a_table(rows)):
        return Found(rows, end - at, header)
    return None


def _on_lines(lines: Sequence[str], at: int, lead: str, margin: int) -> Found | None:
    first = read_row(lines[at])
    if first is None:
        return None
    reach, indent = reach_of(lead), indent_of(lines[at])
    could_be_keys = indent <= margin
    if first.is_single and not (reach or THROW.search(lead)) and (first.is_numbered or (first.low or 0) > 3):
        return None
    is_announced = bool(reach) and (lead.rstrip(" *_").endswith((":", ")")) or not lead.rstrip().endswith("."))
    if first.is_numbered and could_be_keys and not (reach and is_announced and (first.low or 0) <= reach[0]):
        return None
    rows, end, is_spaced = [first], at + 1, False
    for index in range(at + 1, len(lines)):
        line, after_gap = lines[index], index > end
        if index > end + 1:
            break
        if not line.strip():
            continue
        row = read_row(line)
        if row and _goes_on(rows, row, reach, is_doubtful=after_gap and len(rows) > 1 and not is_spaced):
            if row.is_numbered and indent_of(line) <= margin and not (could_be_keys and first.is_numbered):
                break
            rows.append(row)
            is_spaced |= after_gap
        elif not after_gap and (indent_of(line) > indent + 1 or (not row and _is_wrapped(lines, index, rows[-1]))):
            rows[-1] = rows[-1]._replace(text=f"{rows[-1].text} {line.strip()}")
        else:
            break
        end = index + 1
    if len(rows) > MAX_BANDS and not all(row.is_single for row in rows):
        return Found(rows, end - at)
    if len(rows) < 2 or not (_is_plainly_a_table(rows) or _is_thrown(rows, lead, reach, could_be_keys=could_be_keys)):
        return None
    return Found(rows, end - at)


def _is_thrown(rows: Sequence[Row], lead: str, reach: tuple[int, int] | None, *, could_be_keys: bool) -> bool:
    """Return whether bands belong to the throw before them. A mere numbered list must have an item for each face."""
    if not all(row.is_single for row in rows):
        return bool(reach or THROW.search(lead))
    is_whole = reach is not None and len(rows) >= reach[1] - reach[0] + 1
    return is_whole or bool(THROW.search(lead) and not (could_be_keys and rows[0].is_numbered) and _starts_low(rows))


def _goes_on(rows: Sequence[Row], row: Row, reach: tuple[int, int] | None, *, is_doubtful: bool) -> bool:
    """Return whether a line that looks like a band is the next of a table, and not "14 florins lie here"."""
    last = rows[-1]
    if not (row.is_single or row.is_numbered or is_doubtful):
        return True
    if row.is_numbered or is_doubtful or row.gap != last.gap:
        is_past_the_dice = reach is not None and (row.low or 0) > reach[1]
        if is_past_the_dice and (row.is_single or is_doubtful):
            return False
        if row.is_numbered or is_doubtful:
            return row.adjoins(last) and not (is_doubtful and row.is_numbered) and (row.low or 0) > (last.low or -1)
    is_within = reach is not None and last.high is not None and last.high <= (row.low or 0) <= reach[1]
    is_falling = len(rows) == 1 or (last.low or 0) < (rows[0].low or 0)
    return is_within or (row.adjoins(last) and (is_falling or (row.low or 0) > (last.low or -1)))


def _is_wrapped(lines: Sequence[str], at: int, last: Row) -> bool:
    """Return whether a line is the rest of a band, because the next band comes straight after it."""
    following = read_row(lines[at + 1]) if at + 1 < len(lines) else None
    return following is not None and following.adjoins(last) and not following.is_numbered and not dice_in(lines[at])
