"""This process's open streams, and the one connection that listens for changes on behalf of them all."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from uuid import UUID

import psycopg
from django.contrib.auth import HASH_SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import OperationalError, connection
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from campaigns.access import current_members
from campaigns.compiled import Compiled, Slot
from campaigns.live.pages import Once, Watcher, catch_up
from campaigns.log.recording import CHANNEL
from campaigns.models import Member

MOST_UNREAD = 200  # a browser this far behind is dropped, and catches up when it reconnects

logger = logging.getLogger(__name__)


class Stream:
    def __init__(self, watcher: Watcher) -> None:
        self.watcher = watcher
        self.events: asyncio.Queue[str | None] = asyncio.Queue()

    def close(self) -> None:
        self.events.put_nowait(None)


_streams: defaultdict[UUID, set[Stream]] = defaultdict(set)
_stale: set[UUID] = set()
_pumps: dict[UUID, asyncio.Task[None]] = {}
_listener: asyncio.Task[None] | None = None
_closing = False
_readers = ThreadPoolExecutor(2, "live")


@contextmanager
def watch(watcher: Watcher) -> Iterator[Stream]:
    global _listener
    stream, campaign_id = Stream(watcher), watcher.campaign_id
    _streams[campaign_id].add(stream)
    if _closing:
        stream.close()
    else:
        _listener = _listener or asyncio.create_task(_listen())
        _wake(campaign_id)  # for whatever happened between its first event and now
    try:
        yield stream
    finally:
        _streams[campaign_id].discard(stream)
        if not _streams[campaign_id]:
            del _streams[campaign_id]


def close_streams() -> None:
    global _closing
    _closing = True
    if _listener:
        _listener.cancel()
    for streams in _streams.values():
        for stream in streams:
            stream.close()


async def _listen() -> None:
    parameters = connection.get_connection_params()
    parameters.pop("cursor_factory", None)
    while True:
        try:
            async with await psycopg.AsyncConnection.connect(**parameters, autocommit=True) as listening:
                await listening.execute(f"LISTEN {CHANNEL}")
                for campaign_id in list(_streams):  # notices sent while nobody listened are lost
                    _wake(campaign_id)
                async for notice in listening.notifies():
                    _wake(UUID(notice.payload))
        except psycopg.OperationalError:
            await asyncio.sleep(1)


def _wake(campaign_id: UUID) -> None:
    if campaign_id in _streams:
        _stale.add(campaign_id)
        if campaign_id not in _pumps:
            _pumps[campaign_id] = asyncio.create_task(_pump(campaign_id))


async def _pump(campaign_id: UUID) -> None:
    """One at a time for a campaign, so that events keep their order and a burst of notices is served once."""
    while campaign_id in _stale:
        _stale.discard(campaign_id)
        streams = list(_streams.get(campaign_id, ()))
        watchers = [stream.watcher for stream in streams]
        try:
            events = await asyncio.get_running_loop().run_in_executor(_readers, _read, campaign_id, watchers)
        except Exception as error:
            logger.error(
                "Open pages could not be brought up to date and will reconnect: %s",
                str(error).partition("\n")[0],
                exc_info=not isinstance(error, OperationalError),  # the database is away, which is no crash
            )
            events = [None] * len(streams)
        for stream, event in zip(streams, events, strict=True):
            if event is None or stream.events.qsize() > MOST_UNREAD:
                stream.close()
            elif event:
                stream.events.put_nowait(event)
    del _pumps[campaign_id]


def _read(campaign_id: UUID, watchers: Sequence[Watcher]) -> list[str | None]:
    try:
        return next_events(campaign_id, watchers)
    finally:
        connection.close()


@Compiled
def _members(campaign_id: Slot) -> QuerySet[Member]:
    return current_members().filter(campaign=campaign_id)


@Compiled
def _sessions(keys: Slot, now: Slot) -> QuerySet[Session]:
    return Session.objects.filter(pk__in=keys.among("text"), expire_date__gt=now)


def next_events(campaign_id: UUID, watchers: Sequence[Watcher]) -> list[str | None]:
    """Each watcher's next event: empty if it has nothing new, and None if it may no longer watch."""
    members = {member.pk: member for member in _members(campaign_id)}
    sessions = _sessions([each.session_key for each in watchers], timezone.now())
    signed = {session.pk: session.get_decoded().get(HASH_SESSION_KEY) for session in sessions}
    once = Once()

    def next_event(watcher: Watcher) -> str | None:
        member, viewer = members.get(watcher.member_id), members.get(watcher.viewer_id)
        if not (member and member.user and viewer):
            return None
        if signed.get(watcher.session_key) != member.user.get_session_auth_hash():
            return None
        if viewer.role != watcher.role or (viewer != member and not member.is_referee):
            return None
        try:
            return catch_up(watcher, viewer, once)
        except Http404:
            return None

    return [next_event(watcher) for watcher in watchers]
