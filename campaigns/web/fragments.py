"""Rendered HTML, kept by what it was made from. An action changes few of a table's figures, and many see each alike.

A key holds everything that its HTML was made from, so nothing is ever invalidated and nothing stale can be served.
"""

from collections import OrderedDict
from collections.abc import Callable, Mapping
from hashlib import blake2b
from threading import Lock
from typing import Any

import msgspec
from django.conf import settings
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

MAX_CHARACTERS = 24_000_000

_html_by_digest: OrderedDict[bytes, SafeString] = OrderedDict()
_cached_characters = 0
_lock = Lock()


def fragment(template: str, context: Mapping[str, Any]) -> SafeString:
    """Render a template, or reuse its HTML. It sees only this context, which must be plain data and structs."""
    return cached_html((template, context), lambda: render_to_string(template, context))


class Region:
    """A fragment that is too large and changes too often to keep. It is drawn only if its digest shows the need."""

    def __init__(self, template: str, context: Mapping[str, Any]) -> None:
        self.template, self.context = template, context

    @property
    def digest(self) -> bytes:
        return digest((self.template, self.context))

    def __str__(self) -> SafeString:
        return render_to_string(self.template, self.context)


def digest(made_from: object) -> bytes:
    """Return a hash of plain data and structs."""
    return blake2b(_encode(made_from), digest_size=20).digest()


def shape_of(made_from: object) -> str:
    """Return the `data-shape` of an element that is made from these values. A page leaves it alone while that holds."""
    return digest(made_from).hex()[:12]


def cached_html(made_from: object, render: Callable[[], SafeString]) -> SafeString:
    """Return the HTML that was made from these values, rendering it if need be. The least recently used is dropped."""
    global _cached_characters
    if settings.DEBUG:  # templates are being edited
        return render()
    key = digest(made_from)
    with _lock:
        if key in _html_by_digest:
            _html_by_digest.move_to_end(key)
            return _html_by_digest[key]
    html = render()
    with _lock:
        if key not in _html_by_digest:  # another thread may have rendered it meanwhile
            _cached_characters += len(html)
        _html_by_digest[key] = html
        while _cached_characters > MAX_CHARACTERS:
            _cached_characters -= len(_html_by_digest.popitem(last=False)[1])
    return html


def _encode_markup(value: object) -> object:
    """Encode markup so that it shares no digest with text that is spelt the same."""
    if isinstance(value, SafeString):
        return msgspec.msgpack.Ext(0, value.encode())
    raise TypeError(f"A fragment cannot be made from a {type(value).__name__}.")


_encode = msgspec.msgpack.Encoder(enc_hook=_encode_markup).encode
