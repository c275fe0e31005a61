"""Showing players a place's text or a page of the journal. They keep a copy, and the original stays the referee's."""

from collections.abc import Collection, Iterator
from textwrap import shorten
from uuid import UUID

from campaigns.access import current_members, require_referee
from campaigns.journal.markup import plain_words
from campaigns.journal.models import JournalPage, Kind
from campaigns.journal.passages import open_part
from campaigns.journal.services import check_room_for_page
from campaigns.log.changes import Set, column_changes
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.log.story import Story, Whisper
from campaigns.models import Entry, Member, Role
from campaigns.not_found import get_or_not_found
from encounters.access import campaign_places
from encounters.models import State
from encounters.state.table import Table
from rules.engine.explain import Line, listed
from rules.refusal import Refusal
from rules.text.sorting import alphabetical

HANDOUT_ENTRY = EntryKind("handout", LogFilter.STAGING)
MAX_QUOTED = 1000  # characters in the log
MAX_TITLE = 80


def show(by: Member, key: UUID, encounter_id: UUID, source_id: UUID, to: Collection[UUID] | None) -> list[Entry]:
    """Show a place's text or a page to these players, or with None to all."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        table = Table.of_fight(member, encounter_id)
        if table.encounter.state == State.PREPARING:
            raise Refusal("The party has not reached this board, so nothing can be shown here yet.")
        yield handout_outcome(table, source_id, to)

    return record(by, key, decide)


def handout_outcome(table: Table, source_id: UUID, to: Collection[UUID | str] | None) -> Outcome:
    """Return the outcome of `show`."""
    whisper = None
    if to is not None:
        players = current_members().filter(campaign=table.campaign, role=Role.PLAYER, pk__in=to)
        if not players:
            raise Refusal("There must be at least one player to show it to.")
        whisper = Whisper(tuple(str(each.pk) for each in players), listed(sorted(map(str, players), key=alphabetical)))
    changes, line = hand_out(table, source_id, whisper.among if whisper else None)
    story, encounter = Story((line,), whisper=whisper), table.encounter
    return Outcome(HANDOUT_ENTRY, story, changes, encounter.pk, encounter.move, chained=True)


def hand_out(table: Table, source_id: UUID | str, readers: Collection[str] | None) -> tuple[list[Set], Line]:
    """Return the changes that give players a copy of a place's text or of a page, and the line that tells of it.

    `readers` are members' ids, or None for all. The caller keeps the line from the others.
    """
    title, text, line = _what_players_get(table, source_id)
    if readers is not None and not readers:
        return [], line
    wanted = sorted(map(str, readers or ()))
    copy = table.campaign.pages.filter(copy_of=source_id, text=text, secret=False).order_by("deleted").first()
    if copy is None or copy.deleted:
        check_room_for_page(table.campaign.pages.filter(deleted=False))
        # It begins as deleted, so that undoing the entry takes it away.
        values = {"title": title, "kind": Kind.HANDOUT, "text": text, "copy_of": source_id, "readers": wanted}
        return column_changes(table.campaign.pages.create(deleted=True, **values), deleted=False), line
    is_for_all = not (wanted and copy.readers)
    return column_changes(copy, readers=[] if is_for_all else sorted({*wanted, *map(str, copy.readers)})), line


def _what_players_get(table: Table, source_id: UUID | str) -> tuple[str, str, Line]:
    """Return the copy's title and text, and the log's line. A place's own title is used only if it is public."""
    place = campaign_places(table.campaign).filter(pk=source_id).first()
    if place is None:
        page = get_or_not_found(JournalPage.objects, campaign=table.campaign, pk=source_id, deleted=False)
        line = Line("The referee shows the handout “{title}”", values={"title": page.title})
        return page.title, open_part(page.text), line
    text = open_part(place.read_aloud).strip()
    if not text:
        raise Refusal(f"{place} has no text to read aloud.")
    words = " ".join(plain_words(text).split()) or "A picture"
    title = place.title if place.public and place.title else shorten(words, MAX_TITLE // 2, placeholder="…")
    if title == "…":  # it begins with one long word, as text without spaces does
        title = f"{words[: MAX_TITLE // 2]}…"
    quoted = words if len(words) <= MAX_QUOTED else f"{words[:MAX_QUOTED]}…"
    return title.translate(str.maketrans("[]|", "()/")), text, Line("Read aloud: {text}", values={"text": quoted})
