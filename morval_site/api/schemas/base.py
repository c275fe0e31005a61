"""What all schemas are made of, and those that many operations share."""

from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field, StrictFloat, StrictInt

FIGURE_ID = "7d3f1a52-9c0e-4b6f-8a21-5e4d3c2b1a09"
FOE_ID = "c41b8e07-2f6a-4d93-b5c8-0a1f2e3d4c5b"
OTHER_ID = "2a9e6c14-7b35-4f80-9d12-6c5b4a392817"
TIME = "2027-01-09T19:30:00Z"

Inches = Annotated[StrictFloat, Field(ge=-10_000, le=10_000)]
Place = Annotated[list[Inches], Field(min_length=2, max_length=2)]  # as it is sent
Point = Annotated[list[float], Field(min_length=2, max_length=2)]  # as it is given back
Word = Annotated[str, Field(max_length=1000)]  # something that an earlier answer gave, sent back


def about(description: str, example: Any, **more: Any) -> Any:
    """Describe a field, with an example. `more` is for pydantic's `Field`."""
    return Field(description=description, examples=[example], **more)


Move = Annotated[StrictInt, about("The encounter's `move` when you last read it.", 3, ge=0)]


class Output(BaseModel):
    """Something that the API gives. Its fields are read from a dictionary, or from an object's attributes."""

    model_config = ConfigDict(from_attributes=True)


class Input(BaseModel):
    """A request's body. A misspelt field is an error, and does not leave a default in force."""

    model_config = ConfigDict(extra="forbid")


class Error(Output):
    """Why a request was not carried out."""

    code: str = about(
        "For programs: `unreadable` (400), `no_token` (401), `read_only` (403), `not_found` (404), `wrong_method` "
        "(405), `stale`, `refused` or `key_reused` (409), `too_large` (413), `not_json` (415), `invalid` (422), "
        "`rate_limit` (429), `fault` (500) or `unavailable` (503, 507).",
        "invalid",
    )
    message: str = about("For people.", "answers.targets: Choose one.")
    fields: dict[str, list[str]] = about("What is wrong with each value.", {"answers.targets": ["Choose one."]})


class Die(Output):
    """A die that has fallen."""

    sides: int = about("How many sides it has.", 10)
    value: int = about("What it shows.", 7)
    typed: bool = about("Whether it was a real die.", False)
    dropped: bool = about("Whether it does not count.", False, default=False)


class Throw(Output):
    """A throw, with as much of its sum as you may read."""

    label: str = about("What it is for.", "melee")
    by: str = about("Whose it is.", "Wide Will")
    dice: list[Die]
    terms: list[list[str]] = about("Each modifier, with its reason.", [["+2", "charge"]])
    total: str = about("Blank if it is withheld, or there is no sum to do.", "9")
    note: str = about("Anything more about it.", "")


class Line(Output):
    """A sentence of an entry."""

    text: str = about("As you may read it.", "Bandit 1 falls back 1″")


class Entry(Output):
    """One thing that happened, as you may read it."""

    id: UUID = about("Also its cursor in the log. Ids are random.", OTHER_ID)
    kind: str = about("An action's key, or another kind such as `chat` or `undo`.", "fight")
    encounter: UUID | None = about("Where it happened.", OTHER_ID)
    author: str = about("The member who made it.", "Pip")
    at: datetime = about("When.", TIME)
    headline: str = about("What happened, or what was said. It is plain text.", "Wide Will wounds Bandit 1")
    details: list[Throw | Line]
    speaker: str = about("Whom its author spoke as.", "")
    whispered_to: str = about("Who heard it, if it is a whisper.", "")
    unseen_by_players: bool = about("Whether it is for referees alone.", False)
    undone: bool = about("Whether it has been undone.", False)
    can_undo: bool = about("Whether you, as a referee, could undo it.", False)


class Result(Output):
    """What a command did."""

    entries: list[Entry] = Field(description="Those that it made and you may read. None while it waits for real dice.")
    notices: list[str] = about("Why any part of it was left undone.", [])
    repeated: bool = about("Whether its key had been seen, so that nothing more was done.", False)
