"""Which rows and columns an export holds. The models say the rest, so a new column travels without being named here."""

from collections.abc import Iterator
from functools import cache
from typing import Any, TypeAlias

from django.db.models import AutoField, Field, Model, Q, QuerySet

from campaigns.journal.models import JournalLink, JournalPage, JournalPicture
from campaigns.models import Campaign, Entry, Member, Picture
from campaigns.travel.models import Location
from characters.models import Artefact, Character, Deal, Hire, Item, Merchant, Party, Proposal, Ware
from characters.plans.models import Plan
from characters.quests.models import Quest
from encounters.models import (
    Adventure,
    DatedEvent,
    Drawing,
    DrawingBatch,
    Encounter,
    Figure,
    Place,
    PreparedTable,
    PreparedTrigger,
    Side,
    UnfinishedThrow,
)
from encounters.persons.models import Meeting, Person
from encounters.travel.models import TravelProposal, Way

Row = dict[str, Any]
Column: TypeAlias = "Field[Any, Any]"

# Each model, with the ways from its rows to their campaign.
EXPORTED: dict[type[Model], tuple[str, ...]] = {
    Campaign: ("pk",),
    Member: ("campaign",),
    Picture: ("campaign",),
    JournalPage: ("campaign",),
    JournalLink: ("page__campaign",),
    JournalPicture: ("picture__campaign",),
    Location: ("campaign",),
    Party: ("campaign",),
    Character: ("campaign",),
    Item: ("owner__campaign", "party__campaign"),
    Artefact: ("campaign",),
    Proposal: ("character__campaign",),
    Merchant: ("campaign",),
    Ware: ("merchant__campaign",),
    Deal: ("merchant__campaign",),
    Hire: ("character__campaign",),
    Plan: ("character__campaign",),
    Quest: ("page__campaign",),
    Person: ("character__campaign",),
    Meeting: ("character__campaign",),
    Adventure: ("campaign",),
    Encounter: ("campaign",),
    Place: ("encounter__campaign",),
    DatedEvent: ("campaign",),
    PreparedTable: ("campaign",),
    Way: ("campaign",),
    TravelProposal: ("author__campaign",),
    PreparedTrigger: ("encounter__campaign",),
    Drawing: ("encounter__campaign",),
    DrawingBatch: ("encounter__campaign",),
    Side: ("encounter__campaign",),
    Figure: ("encounter__campaign",),
    UnfinishedThrow: ("encounter__campaign",),
    Entry: ("campaign",),
}

# Apps, models and columns, each with the reason.
LEFT_OUT = {
    "accounts": "Accounts belong to the server, and a file must give away no password or address.",
    "api": "A file must give nobody a way into the original.",
    "auth": "Morval does not use Django's groups and permissions.",
    "axes": "Failed sign-ins belong to the server.",
    "contenttypes": "Django makes these itself.",
    "django_tasks_database": "The queue belongs to the server.",
    "notices": "Whoever held a hook's or a device's address could write to it.",
    "sessions": "A file must sign nobody in.",
    "campaigns.invitation": "A link would let whoever holds the file into the original.",
    "campaigns.job": "It lasts a day, and is no part of the game.",
    "campaigns.chunk": "It lasts a day, and is no part of the game.",
    "campaigns.tile": "A map's tiles are a file of their own in the archive.",
    "campaigns.openpage": "It lasts only as long as a page is open.",
    "campaigns.stretch": "The log's index is made again from the entries.",
    "campaigns.term": "The log's index is made again from the entries.",
    "encounters.unfinishedmove": "It is no part of the game, and Play the foes goes on from wherever it had got to.",
    "encounters.wait": "Its clock is this server's. An imported table begins to wait anew when its players return.",
    "encounters.turn": "Who is awaited is worked out again from the table.",
    "encounters.heldorder": "It has not happened yet, and lasts no longer than one move.",
    "encounters.visit": "It is no part of the game. Without it, a member's last entry stands for their last visit.",
    "encounters.rehearsal": "It is no part of the game, and can be run again.",
    "campaigns.campaign.deleted_at": "A deleted campaign cannot be exported.",
    "campaigns.campaign.posts_to_discord": "The hook stays behind.",
    "campaigns.member.user": "Members travel as names.",
    "campaigns.picture.content": "It is a file of its own in the archive.",
    "campaigns.journalpage.words": "It is made again from the text.",
    "campaigns.journalpage.open_words": "It is made again from the text.",
    "campaigns.entry.id": "The order of the rows says all that it does.",
    "characters.item.id": "Nothing refers to it.",
    "encounters.drawing.id": "Nothing refers to it.",
    "encounters.encounter.drawing_edits": "It only tells this server's caches what has changed.",
}
# A member's places in the log. In a file, each is the number of entries up to there.
BOOKMARKS = ("seen_until", "shown_until")


def table_name(model: type[Model]) -> str:
    """Return the name of a model's table in a file."""
    return str(model._meta.model_name)


@cache
def columns(model: type[Model]) -> dict[str, Column]:
    """Return a model's exported fields, by attribute name."""
    fields = model._meta.concrete_fields
    return {field.attname: field for field in fields if f"{model._meta.label_lower}.{field.name}" not in LEFT_OUT}


def is_numbered(model: type[Model]) -> bool:
    """Return whether a model's key is a serial number and not a UUID."""
    return isinstance(model._meta.pk, AutoField)


def campaign_rows(model: type[Model], campaign: Campaign) -> QuerySet[Any]:
    """Return a campaign's rows of this model, in the order of their keys."""
    ways = Q(*((way, campaign.pk) for way in EXPORTED[model]), _connector=Q.OR)
    return model._default_manager.filter(ways).order_by("pk")


def rows_of(found: QuerySet[Any]) -> Iterator[Row]:
    """Yield the exported columns of each row."""
    model: type[Model] = found.model
    return found.values(*columns(model)).iterator(500)
