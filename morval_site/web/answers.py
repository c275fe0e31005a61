"""Answers a request that never reaches Django."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from asgiref.sync import sync_to_async

from morval_site.web.api_errors import JSON, is_api
from morval_site.web.middleware import CONTENT_SECURITY_POLICY
from morval_site.web.outages import Outage

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


def wants_whole_page(scope: Message) -> bool:
    """Return whether to answer with a page. htmx gets plain text, which it shows as a notice."""
    return b"hx-request" not in dict(scope["headers"])


async def send_answer(scope: Message, send: Send, status: int, text: str) -> None:
    """Send a page or plain text, or for the API the text of `error_json`."""
    media_type = "text/html" if wants_whole_page(scope) else "text/plain"
    content_type = JSON if is_api(scope["path"]) else f"{media_type}; charset=utf-8"
    headers = [(b"content-type", content_type.encode()), (b"content-security-policy", CONTENT_SECURITY_POLICY.encode())]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": text.encode()})


async def send_outage(scope: Message, send: Send, outage: Outage) -> None:
    if is_api(scope["path"]):
        text = outage.as_json()
    else:
        text = await sync_to_async(outage.body)(whole_page=wants_whole_page(scope))
    await send_answer(scope, send, outage.status, text)
