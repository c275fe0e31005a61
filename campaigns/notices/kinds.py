"""The kinds of notice, and how each gets its words.

A notice is stored without words. They are written when it is sent, for its reader as they then stand.
"""

from collections.abc import Callable

from django.db.models import TextChoices
from msgspec import Struct

from campaigns.access import current_members
from campaigns.log.reading import ShownLine, show_all
from campaigns.models import Member
from campaigns.notices.models import Notice

TRIAL = "trial"  # the kind of a notice that someone sends themselves


class Kind(TextChoices):
    """What a person can ask to be told of. The values are stored, so never renamed."""

    TURN = "turn", "It is your turn"
    WHISPER = "whisper", "Someone whispers to you"
    ANSWER = "answer", "Your request is answered"
    REQUEST = "request", "A request waits for you as referee"
    REPORT = "report", "A downtime report is ready"
    SESSION = "session", "The next session is set, or is a day away"


class Message(Struct, frozen=True):
    """A notice's words, as plain text. The campaign's name is added to the title."""

    title: str
    body: str = ""


# Is given a notice and its reader. It returns None if the notice no longer holds, as when the turn is over.
Writer = Callable[[Notice, Member], Message | None]
_writers: dict[str, Writer] = {}


def register_writer(kind: Kind, writer: Writer) -> None:
    """Say how notices of a kind are worded, if not by `entry_message`. Call it from `AppConfig.ready`."""
    _writers[kind] = writer


def message_for(notice: Notice) -> Message | None:
    """Return a notice's words, or None if its reader has left, its entry is undone or it no longer holds."""
    if notice.kind == TRIAL:
        return Message("A trial notice from Morval", "Notices reach you here.")
    reader = current_members().filter(pk=str(notice.member_id), user=notice.destination.user_id).first()
    if reader is None or (notice.entry and notice.entry.undone):
        return None
    message = _writers.get(notice.kind, entry_message)(notice, reader)
    return message and Message(f"{message.title} · {reader.campaign}", message.body)


def entry_message(notice: Notice, reader: Member) -> Message | None:
    """Return the headline and the sentences of a notice's entry, as far as the reader may read them."""
    for shown in show_all(reader, [notice.entry] if notice.entry else []):
        return Message(shown.headline, "\n".join(each.text for each in shown.details if isinstance(each, ShownLine)))
    return None
