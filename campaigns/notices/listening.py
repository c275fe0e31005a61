"""Hears of each new entry, and sends the notices that it calls for. For most entries it makes no query."""

from collections.abc import Sequence
from uuid import UUID

from django.urls import reverse

from campaigns.log.reading import show_all
from campaigns.log.undoing import REDO_ENTRY, UNDO_ENTRY
from campaigns.models import Campaign, Entry, Member
from campaigns.notices.kinds import Kind, Message
from campaigns.notices.models import Notice
from campaigns.notices.outbox import bring_back, notify
from campaigns.notices.requests import notice_requests
from campaigns.notices.sessions import notice_session


def notice_entries(campaign: Campaign, entries: Sequence[Entry]) -> None:
    for entry in entries:
        if entry.kind == REDO_ENTRY.key:
            bring_back(Notice.objects.filter(entry__uuid__in=entry.data["turns"]))
        elif entry.kind != UNDO_ENTRY.key:
            _notice_whisper(entry)
            notice_requests(entry)
            notice_session(campaign, entry)


def _notice_whisper(entry: Entry) -> None:
    if whisper := entry.story.get("whisper"):
        hearers = set(map(UUID, whisper["among"])) - {entry.author_id}
        path = f"{reverse('log', args=[entry.campaign_id])}?kind=whispers"
        is_talk = not (entry.chained or entry.changes)  # which cannot be undone
        notify(Kind.WHISPER, hearers, key=str(entry.uuid), path=path, entry=entry, at_once=is_talk)


def whisper_message(notice: Notice, reader: Member) -> Message | None:
    for shown in show_all(reader, [notice.entry] if notice.entry else []):
        words = f"{shown.speaker} {shown.headline}" if shown.acts else shown.headline
        return Message(f"{shown.speaker or shown.author} whispers to you", words)
    return None
