"""The log, talk and undo."""

from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from campaigns.log.talk import MAX_MESSAGE_LENGTH
from campaigns.log.undoing import MAX_AT_ONCE
from morval_site.api.schemas.base import OTHER_ID, Entry, Input, Output, about

ScopeName = Literal["entry", "batch", "move"]


class LogPage(Output):
    """A stretch of the log."""

    entries: list[Entry] = Field(description="Oldest first.")
    next: UUID | None = about("Send it as `after` for whatever follows. Null only if you have read nothing.", OTHER_ID)
    previous: UUID | None = about("Send it as `before` for what came earlier.", OTHER_ID)
    more: bool = about("Whether there is already more to read: later if you sent `after`, otherwise earlier.", False)


class Message(Input):
    """Something to say."""

    text: str = about(
        "As in the chat box, so `/roll`, `/w`, `/as` and `/me` work.",
        "Hold the bridge!",
        max_length=MAX_MESSAGE_LENGTH,
        pattern=r"^[^\x00]+$",
    )
    to: Annotated[list[UUID], Field(max_length=100)] = about("Members' ids, for a whisper.", [], default=[])


class UndoPreview(Output):
    """What an undo would take."""

    entries: list[Entry] = Field(description="The entry, and all that depends on it.")
    through: UUID = about("The latest action at its table. Send it back.", OTHER_ID)


class Undoing(Input):
    """A referee's undo."""

    through: UUID = about("The latest action at the table that you know of.", OTHER_ID)
    scope: ScopeName = about("Whether to take the rest of its batch or its move too.", "entry", default="entry")
    shown: list[UUID] = about(
        "The ids of any other entries that you agree to lose.", [], default=[], max_length=10 * MAX_AT_ONCE
    )


class TakingBack(Input):
    """A player's undo."""

    entry: UUID = about("The newest action that you have read in the encounter's log.", OTHER_ID)
