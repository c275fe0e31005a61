"""Notices of requests: to the referees when one begins to wait, and to whoever made it when it is answered."""

from typing import Any

from django.db.models import Model
from msgspec import Struct

from campaigns.access import current_members
from campaigns.models import Entry, Member, Role
from campaigns.notices.kinds import Kind, Message, entry_message
from campaigns.notices.models import Notice
from campaigns.notices.outbox import notify


class RequestType(Struct, frozen=True):
    """A sort of row that can wait for the referee, which it does while `field` holds `waiting`."""

    model: type[Model]
    field: str
    waiting: Any
    asker: str  # the column with the id of the member who is told the answer
    page_of: str = ""  # the relation to whose page its notices lead, if not to its own

    def path(self, row: Any) -> str:
        return str((getattr(row, self.page_of) if self.page_of else row).get_absolute_url())


_types: dict[str, RequestType] = {}


def register_request_type(request_type: RequestType) -> None:
    """Have notices sent for a sort of request, whichever service changes it. Call it from `AppConfig.ready`."""
    _types[str(request_type.model._meta.model_name)] = request_type


def notice_requests(entry: Entry) -> None:
    """Send the notices for the requests that an entry makes or answers."""
    has_asked = False  # the referees get one notice, however many requests an entry makes
    for change in entry.changes:
        request_type = _types.get(change["store"])
        if request_type is None or change["field"] != request_type.field:
            continue
        if request_type.waiting not in (change["before"], change["after"]):
            continue
        if has_asked and change["after"] == request_type.waiting:
            continue
        row = request_type.model._default_manager.get(pk=change["subject"])
        if change["after"] == request_type.waiting:
            kind, has_asked = Kind.REQUEST, True
            readers = current_members().filter(campaign=entry.campaign_id, role=Role.REFEREE)
        else:
            kind = Kind.ANSWER
            readers = current_members().filter(pk=getattr(row, request_type.asker))
        others = list(readers.exclude(pk=entry.author_id).values_list("pk", flat=True))
        about = {"store": change["store"], "id": change["subject"]}
        notify(kind, others, key=str(entry.uuid), path=request_type.path(row), entry=entry, about=about)


def request_message(notice: Notice, reader: Member) -> Message | None:
    """Return what was asked, if it still waits and the reader is still a referee."""
    request_type = _types[notice.about["store"]]
    rows = request_type.model._default_manager.filter(pk=notice.about["id"])
    if reader.is_referee and rows.filter(**{request_type.field: request_type.waiting}).exists():
        return entry_message(notice, reader)
    return None
