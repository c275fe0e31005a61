"""What all commands share: a key that makes each count once, and an answer with the entries that it made."""

import zlib
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any
from uuid import UUID, uuid4

import msgspec

from campaigns.log.reading import entries_for, show_all
from campaigns.models import Entry, Member
from campaigns.web.commands import key_from
from encounters.access import encounters_for
from encounters.play.retries import keys_of_throws, noting_throws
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
    key = _request_key(request, body)
    encounter_id = request.resolver_match.kwargs.get("encounter_id") if request.resolver_match else None
    table = UUID(str(encounter_id)) if encounter_id and request.headers.get(KEY_HEADER) else None
    with noting_throws(member, table, key) if table and getattr(body, "real_dice", False) else nullcontext():
        is_repeated = bool(request.headers.get(KEY_HEADER)) and _is_repeated(member, key, table)
        notices = [] if is_repeated else [each for each in service(key) if each]
    # What follows from a command, such as the foes' move, may be logged under another member's name.
    members = list(member.campaign.members.values_list("pk", flat=True))
    made = entries_for(member).filter(author__in=members, key=key).order_by("id")
    return {"entries": show_entries(member, list(made)), "notices": notices, "repeated": is_repeated}


def _request_key(request: Request, body: Input | None) -> UUID:
    """Return the key under which the request's entries are stored.

    It begins with a hash of the client's key, and ends with a checksum of what is asked. So the key alone tells a retry
    from another command under the same key, which is refused, and neither done nor passed off as done.
    """
    chosen = request.headers.get(KEY_HEADER)
    if not chosen:
        return uuid4()
    asked = msgspec.json.encode([request.path, body and body.model_dump()], order="sorted")
    first = key_from(repr((request.member.pk, chosen))).int >> CHECKSUM_BITS << CHECKSUM_BITS
    return UUID(int=first + zlib.crc32(asked))


def _is_repeated(member: Member, key: UUID, encounter_id: UUID | None) -> bool:
    """Return whether the log, or a throw at the table, has the key already. Refuse if it was for another command."""
    first = UUID(int=key.int >> CHECKSUM_BITS << CHECKSUM_BITS)
    last = UUID(int=first.int + 2**CHECKSUM_BITS - 1)
    logged = Entry.objects.filter(author=member, key__range=(first, last)).values_list("key", flat=True)
    earlier = {each.hex for each in logged}
    if encounter_id:
        earlier |= {each for each in keys_of_throws(member, encounter_id) if first.hex <= each <= last.hex}
    if earlier - {key.hex}:
        raise KeyReused(f"That {KEY_HEADER} was used for another command, so nothing was done. Choose a new one.")
    return bool(earlier)


def show_entries(viewer: Member, entries: Sequence[Entry]) -> list[dict[str, Any]]:
    """Return entries as the viewer may read them, each with its encounter if they know of that."""
    places = {entry.uuid: entry.place for entry in entries}
    known = set(encounters_for(viewer).filter(pk__in=set(filter(None, places.values()))).values_list("pk", flat=True))
    return [
        msgspec.structs.asdict(shown) | {"encounter": places[shown.id] if places[shown.id] in known else None}
        for shown in show_all(viewer, entries)
    ]
