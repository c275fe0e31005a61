"""Keeps a stream open after Django has checked the request, so that it holds no thread or database connection."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from campaigns.live import hub
from campaigns.live.views import WATCHER

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[dict[str, Any], Receive, Send], Awaitable[None]]

HEARTBEAT_SECONDS = 15


class Streams:
    def __init__(self, application: Application) -> None:
        self.application = application

    async def __call__(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        if not scope.get("path", "").endswith("/stream/"):
            await self.application(scope, receive, send)
            return
        # Compression would hold events back.
        scope = {**scope, "headers": [header for header in scope["headers"] if header[0] != b"accept-encoding"]}
        started = False

        async def hold_open(message: Message) -> None:
            nonlocal started
            if WATCHER in scope and message["type"] == "http.response.start":
                started = True
                headers = [header for header in message["headers"] if header[0].lower() != b"content-length"]
                message = {**message, "headers": headers}
            elif started:
                message = {**message, "more_body": True}
            await send(message)

        await self.application(scope, receive, hold_open)
        if started:
            with hub.watch(scope[WATCHER]) as stream:
                await _relay(stream, receive, send)
            await send({"type": "http.response.body"})


async def _relay(stream: hub.Stream, receive: Receive, send: Send) -> None:
    async def until_gone() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        stream.close()

    listening = asyncio.create_task(until_gone())
    try:
        while True:
            try:
                event = await asyncio.wait_for(stream.events.get(), HEARTBEAT_SECONDS)
            except TimeoutError:
                event = "event: heartbeat\ndata:\n\n"
            if event is None:
                return
            await send({"type": "http.response.body", "body": event.encode(), "more_body": True})
    finally:
        listening.cancel()
