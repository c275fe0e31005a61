"""A page's history, which is the log read backwards from the page as it stands."""

from collections.abc import Iterator
from datetime import datetime
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from campaigns.database.batches import in_batches
from campaigns.journal.access import access_page
from campaigns.journal.diffing import differences
from campaigns.journal.models import JournalPage, Kind
from campaigns.journal.services import Clash, Version, decide_edit, merge_versions
from campaigns.log.changes import Set
from campaigns.log.reading import entries_of
from campaigns.log.recording import Outcome, record
from campaigns.log.undoing import changes_of
from campaigns.models import Member
from rules.refusal import Refusal

PAGE = 20


class Revision(Struct, frozen=True):
    """One change to a page, as one viewer may see it."""

    id: UUID
    author: str
    at: datetime
    before: Version | None  # None where the viewer may not know
    after: Version
    deleted: bool | None  # None if that did not change

    @property
    def can_undo(self) -> bool:
        return self.before is not None and bool(self.before.title) and self.before != self.after

    @property
    def remarks(self) -> list[str]:
        """Sentences for what changed besides the text."""
        before, after = self.before, self.after
        if before is None:
            return ["Wrote or revised the page."]
        if not before.title:
            return ["Wrote the page."]
        remarks = []
        if before.title != after.title:
            remarks.append(f"Renamed it from “{before.title}” to “{after.title}”.")
        if before.kind != after.kind:
            remarks.append(f"Filed it under {Kind(after.kind).label}.")
        if before.secret != after.secret:
            remarks.append("Kept it from the players." if after.secret else "Showed it to the players.")
        if self.deleted is not None:
            remarks.append("Deleted it." if self.deleted else "Brought it back.")
        return remarks

    @property
    def lines(self) -> list[tuple[str, str]]:
        """Each line that was added (+) or taken out (-)."""
        if self.before is None or not self.before.title:
            return []
        old, new = self.before.text.split("\n"), self.after.text.split("\n")
        changed = []
        for i, j, k, m in differences(old, new):
            changed += [("-", line) for line in old[i:j]] + [("+", line) for line in new[k:m]]
        return [(sign, line) for sign, line in changed if line.strip()]


def revisions(viewer: Member, page: JournalPage) -> Iterator[Revision]:
    """Yield the page's revisions, newest first.

    A player's list ends at the referee's latest visible edit, which may have hidden what went before.
    """
    after = Version.of(page)
    for entry in in_batches(entries_of(page.campaign_id).filter(subjects__contains=[page.pk]).order_by("-id")):
        changes = [change for change in changes_of(entry) if isinstance(change, Set) and change.subject == str(page.pk)]
        edits = {change.field: change.before for change in changes if change.field in Version.__struct_fields__}
        before = replace(after, **edits)
        deleted = next((change.after for change in changes if change.field == "deleted"), None)
        old, new = before.read_by(viewer), after.read_by(viewer)
        after = before
        if old == new and deleted is None:
            continue
        is_last = not viewer.is_referee and entry.data.get("by_referee", True)
        yield Revision(entry.uuid, str(entry.author), entry.at, None if is_last else old, new, deleted)
        if is_last:
            return


def undo_revision(by: Member, key: UUID, page_id: UUID, revision_id: UUID) -> None:
    """Take back one edit, and keep those made since."""

    def decide(member: Member) -> Iterator[Outcome]:
        page = access_page(member, page_id)
        revision = next((found for found in revisions(member, page) if found.id == revision_id), None)
        if revision is None or revision.before is None or not revision.can_undo:
            raise Refusal("That change cannot be undone.")
        current = Version.of(page).read_by(member)
        try:
            version = merge_versions(revision.after, revision.before, current)
        except Clash:
            raise Refusal("The same part has been changed since. Undo the later change first.") from None
        if version == current:
            raise Refusal("That has already been undone.")
        yield from decide_edit(member, page, version)

    record(by, key, decide)
