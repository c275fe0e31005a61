"""Signals: passing word to the pages that are open at a place, such as where someone points. None is stored."""

from uuid import UUID

import msgspec
from django.db import connection
from msgspec import Struct

from campaigns.log.recording import CHANNEL


class Signal(Struct, frozen=True):
    """Something for every page that shows a place, whoever is looking at it."""

    campaign_id: UUID
    place: UUID
    detail: dict[str, object]

    @property
    def event(self) -> str:
        return f"event: signal\ndata: {msgspec.json.encode(self.detail).decode()}\n\n"


def send_signal(signal: Signal) -> None:
    """Pass a signal to every web process."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_notify(%s, %s)", [CHANNEL, msgspec.json.encode(signal).decode()])


def read_notice(payload: str) -> Signal | UUID:
    """Return what a notice holds: a signal, or just the id of a campaign that has changed."""
    return msgspec.json.decode(payload, type=Signal) if payload.startswith("{") else UUID(payload)
