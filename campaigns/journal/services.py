"""Writing pages.

Every entry is for the referee alone, so that a page which is made secret later leaves no title in a player's log.
Players learn of changes from the page's history and the campaign's home, which ask what they may see now.
"""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from msgspec import Struct
from msgspec.structs import asdict, replace

from campaigns.access import any_player, require_referee
from campaigns.journal.access import access_page, pages_for, text_for
from campaigns.journal.hiding import OPENER
from campaigns.journal.links import record_links, tie_loose_links
from campaigns.journal.merging import merge
from campaigns.journal.models import JournalPage, Kind
from campaigns.journal.passages import open_part, with_open_part
from campaigns.journal.pasted import FRONT_MATTER
from campaigns.journal.pictures import check_pictures, mark_pictures_used
from campaigns.log.changes import column_changes
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.log.story import plain_story
from campaigns.models import Member
from campaigns.not_found import get_or_not_found
from rules.refusal import Refusal
from rules.text.folding import name_key

JOURNAL_ENTRY = EntryKind("journal", LogFilter.CAMPAIGN, required_data=("page",))
MAX_PAGES = 2000
MAX_PAGE_LENGTH = 50_000
MAX_LINES = 2000


class Version(Struct, frozen=True):
    """What can be edited in a page, at one moment."""

    title: str = ""
    kind: str = Kind.OTHER.value
    text: str = ""
    secret: bool = False

    @classmethod
    def of(cls, page: JournalPage) -> "Version":
        return cls(page.title, page.kind, page.text, page.secret)

    def read_by(self, viewer: Member) -> "Version":
        """Return this version without whatever is hidden from the viewer."""
        return replace(self, text=text_for(viewer, self.text))


class Clash(Refusal):
    """Two people changed the same thing. `both` holds all of either's work, to be tidied and saved over `current`."""

    def __init__(self, message: str, field: str, both: Version, current: Version) -> None:
        super().__init__(message, field)
        self.both, self.current = both, current


def write_page(by: Member, key: UUID, version: Version) -> JournalPage:
    """Add a new page to the journal."""

    def decide(member: Member) -> Iterator[Outcome]:
        check_room_for_page(pages_for(member))
        check_pictures(member, "", version.text)
        # It begins as deleted, so that undoing the entry takes it away.
        page = JournalPage.objects.create(campaign=member.campaign, deleted=True, **asdict(Version()))
        yield from _decide_save(member, page, version, "{by} writes the page {title}", deleted=False)

    return get_or_not_found(JournalPage.objects, pk=record(by, key, decide)[0].data["page"])


def check_room_for_page(pages: QuerySet[JournalPage]) -> None:
    if pages.count() >= MAX_PAGES:
        raise Refusal(f"A journal holds no more than {MAX_PAGES:,} pages.")


def edit_page(by: Member, key: UUID, page_id: UUID, base: Version, mine: Version) -> None:
    """Save an edit, merged with whatever was saved since. `base` is the page as the editor showed it."""

    def decide(member: Member) -> Iterator[Outcome]:
        page = access_page(member, page_id)
        if mine.text != base.text:  # before the merge, whose cost grows faster than the text
            check_text(member, mine.text)
        version = merge_versions(base, mine, Version.of(page).read_by(member))
        check_pictures(member, text_for(member, page.text), version.text)
        yield from decide_edit(member, page, version)

    record(by, key, decide)


def decide_edit(
    member: Member, page: JournalPage, version: Version, headline: str = "{by} edits the page {title}"
) -> Iterator[Outcome]:
    return _decide_save(member, page, version, headline)


def delete_page(by: Member, key: UUID, page_id: UUID, *, deleted: bool) -> None:
    """Delete a page or, if `deleted` is false, bring it back."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        page = access_page(member, page_id)
        headline = "{by} deletes the page {title}" if deleted else "{by} brings back the page {title}"
        yield from _decide_save(member, page, Version.of(page), headline, deleted=deleted)

    record(by, key, decide)


def merge_versions(base: Version, mine: Version, current: Version) -> Version:
    """Return the current version with the changes from `base` to `mine`, or raise `Clash`."""
    text, clashed = merge(base.text, mine.text, current.text)
    kept = {name: value for name, value in asdict(current).items() if getattr(mine, name) == getattr(base, name)}
    both = replace(mine, **kept | {"text": text})
    if clashed:
        message = "Someone else changed the same lines while you wrote. Both versions are here, theirs first."
        raise Clash(f"{message} Tidy them and save again.", "text", both, current)
    for name in ("title", "kind"):
        if len({getattr(version, name) for version in (base, mine, current)}) == 3:
            message = f"Someone else has changed this to “{getattr(current, name)}”. Save again to use yours."
            raise Clash(message, name, both, current)
    return both


def _decide_save(member: Member, page: JournalPage, version: Version, headline: str, **more: Any) -> Iterator[Outcome]:
    """Check a version, and yield the outcome that saves it if it differs.

    `version` is the page as this member would read it, so a player's gets its hidden passages back.
    """
    old_text = text_for(member, page.text)
    if version.text != old_text:
        check_text(member, version.text)
    if member.is_referee:
        whole = replace(version, text=_with_front_matter_hidden(version.text, "" if page.secret else old_text))
    else:
        whole = replace(version, text=with_open_part(page.text, version.text), secret=False)
    _check_title(member, page, whole, returning=more.get("deleted") is False)
    changes = column_changes(page, **asdict(whole), **more)
    if not changes:
        return
    if page.title and whole.title != page.title:
        tie_loose_links(member.campaign_id, page.title, page.pk, public=not page.secret and not page.deleted)
    record_links(member, page, old_text, version.text)
    mark_pictures_used(member, version.text)
    seen = open_part(page.text) != open_part(whole.text) or any(change.field != "text" for change in changes)
    data = {"page": page.pk, "seen": seen and not whole.secret, "by_referee": member.is_referee}
    yield Outcome(JOURNAL_ENTRY, plain_story(headline, by=member, title=whole.title).secret(), changes, data=data)


def _with_front_matter_hidden(text: str, shown: str) -> str:
    """Make front matter a comment, unless players have had it already. No page shows it, but their editor would."""
    found = FRONT_MATTER.match(text)
    if not found or shown.startswith(found[0]):
        return text
    return f"<!--\n{found[0]}\n-->{text[found.end() :]}"


def check_text(member: Member, text: str) -> None:
    """Refuse a text that is too long, or a player's that tries to hide something."""
    if len(text) > MAX_PAGE_LENGTH or text.count("\n") >= MAX_LINES:
        raise Refusal(
            f"A page holds {MAX_PAGE_LENGTH:,} characters and {MAX_LINES:,} lines. Split this one in two.", "text"
        )
    if not member.is_referee and (marker := OPENER.search(text)):
        line = text.count("\n", 0, marker.start()) + 1
        advice = f"Take out the “{marker[0].strip()[:20]}” on line {line}."
        raise Refusal(f"Only the referee can write a secret passage or a comment. {advice}", "text")


def _check_title(member: Member, page: JournalPage, version: Version, *, returning: bool) -> None:
    """Refuse a title that is taken. A referee's page may share its title with a player's, until it is shown to them."""
    renamed, revealed = version.title != page.title, page.secret and not version.secret
    if renamed or revealed or returning:
        others = pages_for(member if renamed or version.secret else any_player(member)).exclude(pk=page.pk)
        if name_key(version.title) in map(name_key, others.values_list("title", flat=True)):
            raise Refusal(f"There is already a page called “{version.title}”.", "title")
