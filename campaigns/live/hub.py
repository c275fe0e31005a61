"""This process's open streams, and the one connection that listens for changes on behalf of them all."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from typing import TypeVar
from uuid import UUID

import psycopg
from django.db import DatabaseError, InterfaceError, OperationalError, connection

from campaigns.giving_way import in_progress
from campaigns.live.open_pages import sweep
from campaigns.live.signals import Signal, read_notice
from campaigns.live.traffic import Traffic
from campaigns.live.updates import Update
from campaigns.live.watching import Watcher, options_put_off
from campaigns.log.recording import CHANNEL

MAX_UNREAD = 200  # a browser this far behind is dropped, and catches up when it reconnects
SWEEP_SECONDS = 3
ROUNDS_TO_RENEWAL = 7  # well within the time after which a page is forgotten

T = TypeVar("T")

logger = logging.getLogger(__name__)


class Stream:
    """The events that wait to be sent to one page. None among them ends the stream."""

    def __init__(self, watcher: Watcher) -> None:
        self.watcher = watcher
        self.events: asyncio.Queue[str | None] = asyncio.Queue()

    def close(self) -> None:
        self.events.put_nowait(None)


_streams: defaultdict[UUID, set[Stream]] = defaultdict(set)
_stale_campaigns: set[UUID] = set()
_updaters: dict[UUID, asyncio.Task[None]] = {}
_closed_pages: set[UUID] = set()  # pages that have yet to be forgotten
_background_tasks: list[asyncio.Task[None]] = []
_closing = False
_traffic = Traffic()
_readers = ThreadPoolExecutor(2, "live")
_option_readers = ThreadPoolExecutor(1, "options")  # apart, so that no result waits behind another table's options


@contextmanager
def watch(watcher: Watcher) -> Iterator[Stream]:
    """Open a stream that receives the watcher's events until the block ends."""
    stream, campaign_id = Stream(watcher), watcher.campaign_id
    _streams[campaign_id].add(stream)
    if _closing:
        stream.close()
    else:
        if not _background_tasks:
            _background_tasks.extend([asyncio.create_task(_listen()), asyncio.create_task(_sweep_open_pages())])
        _wake(campaign_id)  # for whatever happened between its first event and now
    try:
        yield stream
    finally:
        _closed_pages.add(watcher.page_id)
        _streams[campaign_id].discard(stream)
        if not _streams[campaign_id]:
            del _streams[campaign_id]


def close_streams() -> None:
    """End every stream, and any that opens later, so that the server can stop."""
    global _closing
    _closing = True
    for task in _background_tasks:
        task.cancel()
    for streams in _streams.values():
        for stream in streams:
            stream.close()


async def _listen() -> None:
    """Wake each campaign that PostgreSQL announces, and reconnect whenever the connection is lost."""
    parameters = connection.get_connection_params()
    parameters.pop("cursor_factory", None)
    while True:
        try:
            async with await psycopg.AsyncConnection.connect(**parameters, autocommit=True) as listening:
                await listening.execute(f"LISTEN {CHANNEL}")
                for campaign_id in list(_streams):  # notices sent while nobody listened are lost
                    _wake(campaign_id)
                async for notice in listening.notifies():
                    _hear(read_notice(notice.payload))
        except psycopg.OperationalError:
            await asyncio.sleep(1)


def _hear(notice: Signal | UUID) -> None:
    """Wake the notice's campaign. A signal goes out with the next update, which checks who may still watch."""
    if isinstance(notice, UUID):
        _wake(notice)
        return
    for stream in _streams.get(notice.campaign_id, ()):
        if stream.watcher.signals_of == notice.place:
            stream.watcher.signals.append(notice.event)
    _wake(notice.campaign_id)


def _wake(campaign_id: UUID) -> None:
    """Have the campaign's streams brought up to date, if this process holds any."""
    if campaign_id in _streams:
        _stale_campaigns.add(campaign_id)
        if campaign_id not in _updaters:
            _updaters[campaign_id] = asyncio.create_task(_update_streams(campaign_id))


async def _update_streams(campaign_id: UUID) -> None:
    """Send events until the campaign is no longer stale.

    Only one runs for a campaign, so that events keep their order and a burst of notices is served once.
    """
    while campaign_id in _stale_campaigns:
        _stale_campaigns.discard(campaign_id)
        streams = list(_streams.get(campaign_id, ()))
        update = Update(campaign_id, [stream.watcher for stream in streams])
        try:
            _send(streams, await _in_thread(update.events))
            await asyncio.sleep(0)  # the streams write these out before another thread competes with them
            if update.panel_viewers:
                _send(streams, await _in_thread(update.panels))
                _traffic.note(campaign_id, time.monotonic())
            await _send_options(streams, update)
        except Exception as error:
            logger.error(
                "Open pages could not be brought up to date and will reconnect: %s",
                str(error).partition("\n")[0],
                exc_info=not isinstance(error, OperationalError),  # the database is away, which is no crash
            )
            _send(streams, [None] * len(streams))
    del _updaters[campaign_id]


async def _send_options(streams: Sequence[Stream], update: Update) -> None:
    """Send each page the options that it awaits. After a burst of actions, they are worked out only once."""
    for stream in streams:
        if update.campaign_id in _stale_campaigns:
            return
        if stream.watcher.page_id not in update.option_viewers:
            continue
        if _traffic.is_busy(time.monotonic()):
            event = options_put_off(stream.watcher)
        else:
            event = await _in_thread(partial(update.options, stream.watcher), _option_readers)
        _send([stream], [event])


def _send(streams: Sequence[Stream], events: Sequence[str | None]) -> None:
    for stream, event in zip(streams, events, strict=True):
        if event is None or stream.events.qsize() > MAX_UNREAD:
            stream.close()
        elif event:
            stream.events.put_nowait(event)


async def _sweep_open_pages() -> None:
    """Keep the `OpenPage` rows of this process's streams, and delete those of the closed ones.

    A closed page is forgotten only after a whole round, so that going from page to page is not seen as leaving.
    """
    for round_number in count(1):
        closed = list(_closed_pages)
        await asyncio.sleep(SWEEP_SECONDS)
        renewing = round_number % ROUNDS_TO_RENEWAL == 0
        still_open = []
        if renewing:
            still_open = [stream.watcher.page_id for streams in _streams.values() for stream in streams]
        if closed or renewing:
            with suppress(DatabaseError, InterfaceError):  # the next round tries again
                await _in_thread(partial(sweep, still_open, closed))
                _closed_pages.difference_update(closed)


async def _in_thread(read: Callable[[], T], threads: ThreadPoolExecutor = _readers) -> T:
    """Run database work off the event loop, and give its connection back to the pool."""

    def run() -> T:
        try:
            return read()
        finally:
            connection.close()

    with in_progress():
        return await asyncio.get_running_loop().run_in_executor(threads, run)
