"""Reports of what came of a character's plans. Each is an entry of the log."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from django.db.models import QuerySet
from django.urls import reverse

from campaigns.log.changes import Change
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.reading import entries_for
from campaigns.log.recording import Outcome
from campaigns.log.story import Story
from campaigns.models import Campaign, Entry, Member
from campaigns.notices.kinds import Kind
from campaigns.notices.outbox import asking_for, notify
from characters.models import Character
from rules.engine.explain import Line, Throw
from rules.engine.secrecy import Part

REPORT_ENTRY = EntryKind("downtime", LogFilter.TIME)


def part_of(character: Character) -> Part:
    """Return the character's part in a story in which a line that gives it away is for its player alone."""
    player = (str(character.controller_id),) if character.controller_id else ()
    return Part(str(character), None if character.is_public else (), player)


def outcome_of_plans(
    kind: EntryKind, character: Character, lines: Iterable[Line | Throw], changes: Sequence[Change] = ()
) -> Outcome:
    return Outcome(kind, Story(tuple(lines), {str(character.pk): part_of(character)}), changes)


def reports_for(viewer: Member) -> QuerySet[Entry]:
    """Return the reports about a player's own characters, or for a referee all, newest first."""
    reports = entries_for(viewer).filter(kind=REPORT_ENTRY.key, undone=False).order_by("-id")
    if viewer.is_referee:
        return reports
    own = list(viewer.campaign.characters.filter(controller=viewer).values_list("pk", flat=True))
    return reports.filter(subjects__overlap=own) if own else reports.none()


def tell_players(campaign: Campaign, entries: Sequence[Entry]) -> None:
    """Send a notice of each report to its character's player."""
    readers = {
        entry: {UUID(each) for part in entry.story["cast"].values() for each in part["read_by"]}
        for entry in entries
        if entry.kind == REPORT_ENTRY.key
    }
    asking = asking_for(Kind.REPORT, set().union(*readers.values())) if readers else set()
    for entry, players in readers.items():
        path = f"{reverse('reports', args=[campaign.pk])}#entry-{entry.uuid}"
        notify(Kind.REPORT, players & asking, key=str(entry.uuid), path=path, entry=entry)
