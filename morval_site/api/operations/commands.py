"""What all commands share: a key that makes each count once, and an answer with the entries that it made."""

import zlib
from collections.abc import Callable, Sequence
from typing import Any
from uuid import UUID, uuid4

import msgspec

from campaigns.log.reading import entries_for, show_all
from campaigns.models import Entry, Member
from campaigns.web.commands import key_from
from encounters.access import encounters_for
from morval_site.api.operations.declaring import KEY_HEADER, Request
from morval_site.api.schemas.base import Input
from morval_site.web.api_errors import FieldErrors
from rules.refusal import Refusal

CHECKSUM_BITS = 32


class Invalid(Exception):
    """Some of a request's values are wrong."""

    def __init__(self, fields: FieldErrors) -> None:
        super().__init__(fields)
        self.fields = fields


class KeyReused(Refusal):
    """A request has the key of an earlier one that asked for something else."""


def carry_out(request: Request, body: Input | None, service: Callable[[UUID], object]) -> dict[str, Any]:
    """Call a service with the request's key, and return a `Result`."""

    def without_notices(key: UUID) -> list[str]:
        service(key)
        return []

    return carry_out_with_notices(request, body, without_notices)


def carry_out_with_notices(
    request: Request, body: Input | None, service: Callable[[UUID], Sequence[str]]
) -> dict[str, Any]:
    """Do as `carry_out` does, for a service that returns why any part was left undone."""
    member = request.member
    key, is_repeated = _request_key(request, body)
    notices = [each for each in service(key) if each]
    # What follows from a command, such as the foes' move, may be logged under another member's name.
    members = list(member.campaign.members.values_list("pk", flat=True))
    made = entries_for(member).filter(author__in=members, key=key).order_by("id")
    return {"entries": show_entries(member, list(made)), "notices": notices, "repeated": is_repeated}


def _request_key(request: Request, body: Input | None) -> tuple[UUID, bool]:
    """Return the key under which the request's entries are stored, and whether there are some already.

    It begins with a hash of the client's key, and ends with a checksum of what is asked. So the log alone tells a retry
    from another command under the same key, which is refused, and neither done nor passed off as done.
    """
    chosen = request.headers.get(KEY_HEADER)
    if not chosen:
        return uuid4(), False
    asked = msgspec.json.encode([request.path, body and body.model_dump()], order="sorted")
    first = key_from(repr((request.member.pk, chosen))).int >> CHECKSUM_BITS << CHECKSUM_BITS
    key, last = UUID(int=first + zlib.crc32(asked)), first + 2**CHECKSUM_BITS - 1
    alike = Entry.objects.filter(author=request.member, key__range=(UUID(int=first), UUID(int=last)))
    earlier = set(alike.values_list("key", flat=True))
    if earlier - {key}:
        raise KeyReused(f"That {KEY_HEADER} was used for another command, so nothing was done. Choose a new one.")
    return key, bool(earlier)


def show_entries(viewer: Member, entries: Sequence[Entry]) -> list[dict[str, Any]]:
    """Return entries as the viewer may read them, each with its encounter if they know of that."""
    places = {entry.uuid: entry.place for entry in entries}
    known = set(encounters_for(viewer).filter(pk__in=set(filter(None, places.values()))).values_list("pk", flat=True))
    return [
        msgspec.structs.asdict(shown) | {"encounter": places[shown.id] if places[shown.id] in known else None}
        for shown in show_all(viewer, entries)
    ]
