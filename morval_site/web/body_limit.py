"""Refuses an oversize request before Django copies all of it to disk, and explains when the disk has no room."""

import logging
from collections.abc import Awaitable, Callable
from http import HTTPStatus

from asgiref.sync import sync_to_async
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.db import Error, connection
from django.http import parse_cookie
from django.template.loader import render_to_string
from django.urls import is_valid_path

from campaigns.database.sessions import SessionStore
from morval_site.web.answers import Message, Receive, Send, send_answer, send_outage, wants_whole_page
from morval_site.web.api_errors import error_json, is_api
from morval_site.web.outages import outage_behind

logger = logging.getLogger(__name__)


class BodyLimit:
    """ASGI middleware that answers 413 to a body over the limit. Only someone signed in may upload more."""

    def __init__(self, application: Callable[..., Awaitable[None]]) -> None:
        self.application = application

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        more_to_come = True

        async def receive_noting_the_end() -> Message:
            nonlocal more_to_come
            message = await receive()
            more_to_come = message.get("more_body", False)
            return message

        try:
            await self._serve(scope, receive_noting_the_end, send)
        except (OSError, Error) as error:  # from copying the body to disk, or from asking who sends it
            outage = outage_behind(error)
            if outage is None:
                raise
            logger.error("%s (%s)", outage.explanation, str(error).partition("\n")[0])
            while more_to_come:  # or the sender may see a broken connection and not the answer
                await receive_noting_the_end()
            await send_outage(scope, send, outage)

    async def _serve(self, scope: Message, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        stated_size = int(headers.get(b"content-length", 0))
        limit: int = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        advice = ""
        may_be_large = stated_size > limit or b"transfer-encoding" in headers
        if may_be_large and headers.get(b"content-type", b"").lower().startswith(b"multipart/form-data"):
            if await sync_to_async(_is_signed_in, thread_sensitive=False)(headers.get(b"cookie", b"")):
                limit = _upload_limit(scope["path"])
            else:
                advice = " until you sign in"
        size = 0

        async def receive_within_limit() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            # A chunked body states no length. Told that the client left, Django drops it and sends nothing.
            return {"type": "http.disconnect"} if size > limit else message

        if stated_size <= limit:
            await self.application(scope, receive_within_limit, send)
        if max(stated_size, size) > limit:
            text = f"That is too much to send at once: the limit is {limit // 2**20} MB{advice}. Nothing was changed."
            if is_api(scope["path"]):
                text = error_json("too_large", text)
            elif wants_whole_page(scope):
                text = await sync_to_async(render_to_string)("413.html", {"explanation": text})
            await send_answer(scope, send, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, text)


def _upload_limit(path: str) -> int:
    """Return the upload limit for a path. A view may state a higher one; Django spools such a body to disk."""
    match = is_valid_path(path)
    view = match.func if match else None
    return int(getattr(view, "upload_limit", settings.UPLOAD_LIMIT))


def _is_signed_in(cookies: bytes) -> bool:
    try:
        return SESSION_KEY in SessionStore(parse_cookie(cookies.decode("latin-1")).get(settings.SESSION_COOKIE_NAME))
    finally:
        connection.close()
