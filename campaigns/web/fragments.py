"""Rendered HTML, kept by what it was made from. An action changes few of a table's figures, and many see each alike.

A key holds everything that its HTML was made from, so nothing is ever invalidated and nothing stale can be served.
"""

from collections.abc import Callable, Mapping
from hashlib import blake2b
from typing import Any

import msgspec
from django.conf import settings
from django.template.loader import render_to_string
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString

from rules.recent import RecentCache

MAX_CHARACTERS = 5_000_000

_html_by_digest = RecentCache(MAX_CHARACTERS, weigh=len)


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


class CostlyRegion(Region):
    """A region whose very context is costly to make. Its digest is of something cheaper, which decides all of that."""

    def __init__(self, name: str, decided_by: bytes, draw: Callable[[], Mapping[str, str | Region]]) -> None:
        """`draw` returns this region by its name, with any others that are made along with it."""
        self.name, self.decided_by, self.draw = name, decided_by, draw

    @property
    def digest(self) -> bytes:
        return self.decided_by + self.name.encode()

    def __str__(self) -> SafeString:
        region = self.draw()[self.name]
        return region.__str__() if isinstance(region, Region) else conditional_escape(region)


def digest(made_from: object) -> bytes:
    """Return a hash of plain data and structs."""
    return blake2b(_encode(made_from), digest_size=20).digest()


def shape_of(made_from: object) -> str:
    """Return the `data-shape` of an element that is made from these values. A page leaves it alone while that holds."""
    return digest(made_from).hex()[:12]


def cached_html(made_from: object, render: Callable[[], SafeString]) -> SafeString:
    """Return the HTML that was made from these values, rendering it if need be. The least recently used is dropped."""
    if settings.DEBUG:  # templates are being edited
        return render()
    return _html_by_digest(digest(made_from), render)


def _encode_markup(value: object) -> object:
    """Encode markup so that it shares no digest with text that is spelt the same."""
    if isinstance(value, SafeString):
        return msgspec.msgpack.Ext(0, value.encode())
    raise TypeError(f"A fragment cannot be made from a {type(value).__name__}.")


_encode = msgspec.msgpack.Encoder(enc_hook=_encode_markup).encode
