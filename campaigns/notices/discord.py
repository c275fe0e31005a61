"""Posting to a Discord webhook."""

import math
import re
import textwrap
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import parse_qsl, urlencode, urlsplit

import msgspec

from campaigns.notices.addresses import check_url
from campaigns.notices.failures import Gone, TryLater
from rules.refusal import Refusal

MAX_MESSAGE_LENGTH = 2000
MAX_LINE_LENGTH = 900  # before escaping, which can double it
SUPPRESS_EMBEDS = 1 << 2
HOOK_PATH = re.compile(r"/api(/v\d+)?/webhooks/\d+/[\w-]+/?")
# Emphasis, code, spoilers, links, mentions and emoji anywhere; headings, quotes and lists at the start of a line.
MARKUP = re.compile(r"[\\*_~`|<>\[\]]|:(?=\S)|^[#+-]")
NUMBERED = re.compile(r"^(\d+)\.")


def check_address(url: str) -> None:
    """Refuse what is not a webhook's address."""
    check_url(url)
    if not HOOK_PATH.fullmatch(urlsplit(url).path):
        raise Refusal("That is not a webhook's address. In Discord, use Copy Webhook URL.")


def escaped_lines(text: str) -> list[str]:
    """Return text as lines that Discord shows just as they are, and that each fit in a message."""
    lines = textwrap.wrap(" ".join(text.split()), MAX_LINE_LENGTH, break_on_hyphens=False)
    # A zero-width space keeps @everyone from even looking like a mention.
    return [NUMBERED.sub(r"\1\\.", MARKUP.sub(r"\\\g<0>", line)).replace("@", "@\u200b") for line in lines]


def fits(lines: list[str]) -> bool:
    """Return whether lines make one message. An emoji is counted as two, as Discord's own programs count it."""
    return len("\n".join(lines).encode("utf-16-le")) // 2 <= MAX_MESSAGE_LENGTH


def in_messages(lines: list[str]) -> list[str]:
    """Gather lines, in order, into as few messages as will hold them."""
    messages: list[list[str]] = []
    for line in lines:
        if messages and fits([*messages[-1], line]):
            messages[-1].append(line)
        else:
            messages.append([line])
    return ["\n".join(each) for each in messages]


def send(url: str, content: str) -> float | None:
    """Post one message, or raise `NotSent`. Return the seconds to wait before the next, if its limit is now used up."""
    from campaigns.notices import network

    parts = urlsplit(url)
    query = urlencode(dict(parse_qsl(parts.query)) | {"wait": "true"})  # without which failures are silent
    body = msgspec.json.encode({"content": content, "allowed_mentions": {"parse": []}, "flags": SUPPRESS_EMBEDS})
    answer = network.post("Discord", parts._replace(query=query).geturl(), body, {"Content-Type": "application/json"})
    if answer.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND):
        raise Gone("Discord no longer knows this webhook. Make a new one, and give its address here.")
    if answer.status == HTTPStatus.TOO_MANY_REQUESTS:
        with suppress(msgspec.DecodeError, KeyError, TypeError):
            if seconds := _seconds(msgspec.json.decode(answer.body)["retry_after"]):
                raise TryLater("Discord asked Morval to slow down.", seconds)
    if not answer.is_success:
        raise answer.failure("Discord")
    if answer.headers.get("X-RateLimit-Remaining") == "0":
        return _seconds(answer.headers.get("X-RateLimit-Reset-After", ""))
    return None


def _seconds(said: str | float) -> float | None:
    with suppress(ValueError, OverflowError):
        if 0 < float(said) < math.inf:
            return float(said)
    return None
