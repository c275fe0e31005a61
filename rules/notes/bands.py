"""Reading one band of a table, however its totals are written."""

import re
from functools import lru_cache
from typing import NamedTuple

from rules.adventure.tables import MAX_TOTAL

_TOP_FACES = {"0": 10, "00": 100}  # as they are printed on dice
_N = r"(?<!\d)\d{1,4}(?!\d)"
_SIGNED = rf"[-−]?{_N}"
_LESS = r"(?:or|and|&) ?(?:less|lower|under|below|fewer|worse)\b"
_MORE = r"(?:or|and|&) ?(?:more|higher|over|above|greater|better|up)\b"
_TOTALS = (
    rf"(?P<most>{_SIGNED}) ?{_LESS}",
    rf"(?P<least>{_SIGNED})(?: ?{_MORE}|\+| \+(?!\d))",
    rf"(?:<=|≤|up to|at most) ?(?P<up_to>{_SIGNED})",
    rf"(?:>=|≥|at least) ?(?P<at_least>{_SIGNED})",
    rf"(?:< ?|(?:under|below|less than) )(?P<under>{_SIGNED})",
    rf"(?:>|(?:over|above|more than) )(?P<over>{_SIGNED})",
    rf"(?P<first>{_SIGNED})(?P<join>[-‐‑–—−]{{1,2}}| [-‐‑–—−] | ?(?:>|\.\.\.?|…|to|through) ?)(?P<last>{_SIGNED})",
    rf"(?P<listed>{_N}(?:(?:, ?| or |/){_N}){{1,9}})",
    rf"(?P<only>{_N})(?P<dash>[-‐‑–−](?=[\s:|*]))?",
)
_BAND = re.compile(
    rf"(?:[-*•+–]\s+)?(?:\*\*|__)?(?:on (?:an? )?)?[(\[]?(?:{'|'.join(_TOTALS)})(?![\w'’\"″]|[.,]\d)%?"
    r"(?P<mark>[.)\]]{0,2})(?:\*\*|__)?\s*(?P<gap>[:=|,→]|=>|->|[-–—]{1,2}(?=\s))?>?(?:\*\*|__)?\s*(?P<text>.*)",
    re.IGNORECASE | re.DOTALL,
)


class Row(NamedTuple):
    """A band as it was written. An end that is None is open."""

    low: int | None
    high: int | None
    text: str
    is_numbered: bool = False  # like an item of a list, or a place: "4." or "4)"
    has_dash: bool = False  # "3-", which is "3 or less" unless the other bands have one too
    gap: str = ""  # what stands between its totals and its text
    as_single: str = ""  # its text if "5 - 10 florins" should turn out to be the band 5

    @property
    def is_single(self) -> bool:
        return self.low == self.high and not self.has_dash

    def adjoins(self, other: "Row") -> bool:
        """Return whether it begins just above another band, or ends just below it."""
        pairs = ((other.high, self.low), (self.high, other.low))
        return any(top is not None and top + 1 == bottom for top, bottom in pairs)


@lru_cache(256)  # a line is tried as part of each table that might begin above it
def read_row(line: str) -> Row | None:
    """Return the band that a line is, if it begins with totals and goes on with words."""
    found = _BAND.fullmatch(line.strip())
    if not found or not found["text"] or (ends := _ends(found)) is None:
        return None
    is_spaced = (found["join"] or "").strip() in tuple("-–—") and found["join"].startswith(" ") and not found["gap"]
    as_single = found.string[found.start("last") :] if is_spaced else ""
    low, high = ends
    if max(abs(low or 0), abs(high or 0)) > MAX_TOTAL:
        return None
    if low is not None and high is not None and high < low:
        return Row(low, low, as_single, gap="-") if as_single else None
    return Row(low, high, found["text"], bool(found["mark"]), bool(found["dash"]), found["gap"] or "", as_single)


def _ends(found: re.Match[str]) -> tuple[int | None, int | None] | None:
    def number(group: str) -> int:
        return int(found[group].replace("−", "-"))

    for group, step in (("most", 0), ("up_to", 0), ("under", -1)):
        if found[group]:
            return None, number(group) + step
    for group, step in (("least", 0), ("at_least", 0), ("over", 1)):
        if found[group]:
            return number(group) + step, None
    if found["listed"]:
        totals = [int(each) for each in re.findall(r"\d+", found["listed"])]
        return (totals[0], totals[-1]) if totals == list(range(totals[0], totals[-1] + 1)) else None
    if found["first"]:
        return number("first"), _TOP_FACES.get(found["last"], number("last")) if number("first") > 0 else number("last")
    return (100, 100) if found["only"] == "00" else (number("only"), number("only"))


def settled(rows: list[Row]) -> list[Row]:
    """Return a table's bands with what only the others can tell: what a dash means, and whether 00 is 0 or 100."""
    if any(row.gap in tuple("-–—") for row in rows):
        rows = [row._replace(high=row.low, text=row.as_single) if row.as_single else row for row in rows]
    if rows[0][:2] == (100, 100) and rows[1].low == 1:
        rows = [rows[0]._replace(low=0, high=0), *rows[1:]]
    dashed = [row for row in rows if row.has_dash]
    if len(dashed) == 1 and all(row.low is not None and row.low >= (dashed[0].low or 0) for row in rows):
        return [row._replace(low=None) if row.has_dash else row for row in rows]
    return rows
