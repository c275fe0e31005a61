"""Gives each campaign a few of the process's threads and database connections, so that none can take them all."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from weakref import WeakValueDictionary

from campaigns.giving_way import in_progress
from morval_site.web.answers import Message, Receive, Send, send_outage
from morval_site.web.outages import BUSY

MAX_AT_ONCE = 3  # for a campaign's reading, and again for its writing
MAX_WAIT_SECONDS = 15  # with the wait for the campaign's lock, still less than a page waits for its answer
CAMPAIGN = re.compile(r"/c/[^/]+|/api/campaigns/[^/]+")

QueueKey = tuple[str, bool]  # a campaign or another address, and whether the requests only read


class TakeTurns:
    """Lets a few requests of each queue into Django. The others wait here, with no thread or connection.

    A turn starts when the whole body has come and ends when the answer starts, so a slow browser holds none. If the
    browser leaves, the turn lasts until the view has finished.
    """

    def __init__(self, application: Callable[..., Awaitable[None]]) -> None:
        self.application = application
        self.queues: WeakValueDictionary[QueueKey, asyncio.Semaphore] = WeakValueDictionary()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        turns = self.queues.setdefault(_queue_key(scope), asyncio.Semaphore(MAX_AT_ONCE))
        has_turn = gave_up = False
        unanswered = ExitStack()  # long work in other threads gives way to a new request, until its answer is sent
        unanswered.enter_context(in_progress())

        async def receive_then_wait() -> Message:
            nonlocal has_turn, gave_up
            message = await receive()
            if message["type"] == "http.request" and not message.get("more_body"):
                try:
                    async with asyncio.timeout(MAX_WAIT_SECONDS):
                        has_turn = await turns.acquire()
                except TimeoutError:
                    gave_up = True
                    return {"type": "http.disconnect"}  # so that Django drops the request and sends nothing
            return message

        def end_turn() -> None:
            nonlocal has_turn
            if has_turn:
                has_turn = False
                turns.release()

        async def end_turn_then_send(message: Message) -> None:
            end_turn()
            await send(message)
            if message["type"] == "http.response.body":
                unanswered.close()

        try:
            await self.application(scope, receive_then_wait, end_turn_then_send)
        finally:
            end_turn()
            unanswered.close()
        if gave_up:
            await send_outage(scope, send, BUSY)


def _queue_key(scope: Message) -> QueueKey:
    """Return the queue that a request waits in.

    A campaign has two, so that it can be read while its writers wait. Its API has two more, so that
    bots never keep people waiting here. Any other address has its own two.
    """
    campaign = CAMPAIGN.match(scope["path"])
    address = campaign[0] if campaign else scope["path"]
    return address, scope["method"] in ("GET", "HEAD")
