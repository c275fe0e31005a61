"""A purse's ledger: the entries of the log that changed it."""

import csv
from collections.abc import Iterable, Iterator
from datetime import datetime
from io import StringIO

from msgspec import Struct

from campaigns.log.changes import Add
from campaigns.log.reading import ShownLine, entries_of, newest_first, show_all
from campaigns.log.undoing import changes_of
from campaigns.models import PAYMENTS, Entry, Member
from characters.goods.holders import Holder
from rules.interface.ruleset import RuleSet


class Row(Struct, frozen=True):
    """One change to a purse, with the balance after it."""

    amount: int
    balance: int
    what: str = "Brought forward"
    details: tuple[str, ...] = ()
    at: datetime | None = None
    author: str = ""


def rows(viewer: Member, holder: Holder) -> Iterator[Row]:
    """Yield the ledger, newest first.

    What the viewer may not read runs together in a row with no date, so that the sums add up.
    """
    subject = str(holder.pk)
    entries = entries_of(viewer.campaign_id).filter(PAYMENTS, subjects__contains=[holder.pk])
    # Without this, every start of a fight would be read, since its foes are given their coins then.
    entries = entries.filter(changes__contains=[{"subject": subject, "field": "coins"}])
    balance, unseen = holder.coins, 0
    for entry in newest_first(entries):
        amount = _amount(entry, subject)
        shown = next(iter(show_all(viewer, [entry], subject)), None)
        if shown is None:
            unseen += amount
        elif amount:
            if unseen:
                yield Row(unseen, balance)
                balance -= unseen
                unseen = 0
            details = tuple(each.text for each in shown.details if isinstance(each, ShownLine))
            yield Row(amount, balance, shown.headline, details, shown.at, shown.author)
            balance -= amount
    if balance:
        yield Row(balance, balance)


def _amount(entry: Entry, subject: str) -> int:
    """Return how much the entry added to this holder's purse."""
    total = 0
    for change in changes_of(entry):
        if (change.subject, change.field) == (subject, "coins") and change.store in ("character", "party"):
            total += change.amount if isinstance(change, Add) else change.after - change.before
    return total


def as_csv(ruleset: RuleSet, ledger: Iterable[Row]) -> str:
    """Return the ledger as CSV, oldest first."""
    unit, text = ruleset.kit.coins[-1].plural, StringIO()
    writer = csv.writer(text)
    writer.writerow(["When (UTC)", "By", "What", "Details", f"Change in {unit}", f"Balance in {unit}"])
    for row in reversed(list(ledger)):
        words = map(_as_text, (row.author, row.what, "; ".join(row.details)))
        writer.writerow([f"{row.at:%Y-%m-%d %H:%M:%S}" if row.at else "", *words, row.amount, row.balance])
    return text.getvalue()


def _as_text(cell: str) -> str:
    """Quote a cell that a spreadsheet would otherwise run as a formula or turn into a number."""
    return cell if not cell or cell[0].isalpha() else f"'{cell}"
