"""Refuses an oversize request before Django, which would first copy all of it to disk."""

from collections.abc import Awaitable, Callable, Mapping
from http import HTTPStatus
from typing import Any

from asgiref.sync import sync_to_async
from django.conf import settings
from django.template.loader import render_to_string

from morval_site.middleware import CONTENT_SECURITY_POLICY

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


class BodyLimit:
    def __init__(self, application: Callable[..., Awaitable[None]]) -> None:
        self.application = application
        self.limit: int = settings.DATA_UPLOAD_MAX_MEMORY_SIZE

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        size = 0

        async def receive_within_limit() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            # A chunked body states no length. Told that the client left, Django drops it and sends nothing.
            return {"type": "http.disconnect"} if size > self.limit else message

        stated = int(headers.get(b"content-length", 0))
        if stated <= self.limit:
            await self.application(scope, receive_within_limit, send)
        if max(stated, size) > self.limit:
            await self._refuse(send, whole_page=b"hx-request" not in headers)

    async def _refuse(self, send: Send, *, whole_page: bool) -> None:
        text = f"That is too much to send at once: the limit is {self.limit // 2**20} MB. Nothing was changed."
        if whole_page:
            text = await sync_to_async(render_to_string)("413.html", {"explanation": text})
        headers = [
            (b"content-type", b"text/%s; charset=utf-8" % (b"html" if whole_page else b"plain")),
            (b"content-security-policy", CONTENT_SECURITY_POLICY.encode()),
        ]
        await send({"type": "http.response.start", "status": HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "headers": headers})
        await send({"type": "http.response.body", "body": text.encode()})
