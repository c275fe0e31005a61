"""What each column may hold, as a type that msgspec can check."""

from datetime import datetime
from functools import cache
from typing import Annotated, Any, Literal

from django.contrib.postgres.fields import ArrayField
from django.db import connection, models
from django.db.models import Model
from msgspec import Meta, Struct, defstruct

from campaigns.log.changes import Change, Set
from campaigns.log.story import Story
from campaigns.travel.models import MAP_SIZE
from characters.goods.holders import MAX_COINS
from characters.market.baskets import Basket
from encounters.board.limits import MAX_POINTS
from encounters.models import Done
from encounters.state.alerts import Alert
from encounters.state.exploring import Look
from morval_site.exchange.ids import Id
from morval_site.exchange.tables import Column, columns, table_name
from rules.adventure.dated import CalendarEvent
from rules.adventure.tables import ThrowTable
from rules.adventure.triggers import Trigger
from rules.board.geometry import Point
from rules.board.state import Board, Feature
from rules.dice.sources import Die, Face
from rules.engine.briefs import Brief, Mind
from rules.engine.explain import Ruling
from rules.engine.progress import Progress
from rules.interface.calendar import Calendar
from rules.interface.plans import Terms
from rules.registry import RULE_SETS
from rules.travel.position import MAX_MILES, Choices, Travel

MAX_STORED_NUMBER = 1000 * MAX_COINS
Count = Annotated[int, Meta(ge=0, le=MAX_STORED_NUMBER)]
Difference = Annotated[int, Meta(ge=-MAX_STORED_NUMBER, le=MAX_STORED_NUMBER)]
ItemName = Annotated[str, Meta(max_length=80)]


class EntryData(Struct, frozen=True):
    """The parts of an entry's data that are read again after an import, and so must be checked."""

    turns: list[Id] | None = None
    page: Id | None = None
    encounter: Id | None = None
    rulings: list[Ruling] = []
    faces: list[Face] | None = None
    command: dict[str, Any] | None = None
    secret: bool | None = None
    look: Look | None = None
    alerts: list[Alert] = []
    hour: Count | None = None
    own_but_alike: dict[str, list[Id]] = {}


@cache
def stated_shapes(ruleset_key: str) -> dict[str, Any]:
    """Return the type of every JSON column, and of any other whose type in the database allows too much."""
    ruleset = RULE_SETS[ruleset_key]
    return {
        "campaign.house_rules": dict[str, Any],
        "campaign.own_calendar": Calendar,
        "campaign.travel": Travel,
        "location.x": Annotated[int, Meta(ge=0, le=MAP_SIZE)],
        "location.y": Annotated[int, Meta(ge=0, le=MAP_SIZE)],
        "way.miles": Annotated[int, Meta(ge=1, le=MAX_MILES)],
        "travelproposal.choices": Choices,
        "entry.story": Story,
        "entry.changes": list[Change],
        "entry.data": EntryData,
        "character.card": ruleset.stored.card,
        "character.status": ruleset.stored.status,
        "character.standing_orders": Brief,
        "proposal.card_values": dict[str, Any],
        "proposal.card_before": dict[str, Any],
        "proposal.items": dict[ItemName, Difference],
        "plan.answers": dict[str, Any],
        "plan.terms": Terms,
        "quest.items": dict[ItemName, Count],
        "merchant.sections": list[str],
        "deal.basket": Basket,
        "hire.own_kit": dict[ItemName, Count],
        "hire.wage": Annotated[int, Meta(ge=1, le=MAX_STORED_NUMBER)],
        "encounter.ground": ruleset.stored.ground,
        "encounter.numbers": dict[str, Count],
        "encounter.board": Board,
        "encounter.done": Done,
        "encounter.progress": Progress,
        "adventure.progress": Progress,
        "datedevent.definition": CalendarEvent,
        "preparedtable.definition": ThrowTable,
        "preparedtrigger.definition": Trigger,
        "place.ties": dict[str, Id],
        "place.pin": Point,
        "place.outline": Annotated[list[Point], Meta(max_length=MAX_POINTS)],
        "drawing.feature": Feature,
        "drawing.layer": Annotated[int, Meta(ge=0, le=2**53)],
        "drawingbatch.changes": list[Set],
        "side.allies": list[Id],
        "side.state": ruleset.stored.side_state,
        "figure.stance": ruleset.stored.stance,
        "figure.brief": Brief,
        "figure.mind": Mind,
        "figure.at": Point,
        "unfinishedthrow.command": dict[str, Any],
        "unfinishedthrow.figures": list[Id],
        "unfinishedthrow.faces": list[Face],
        "unfinishedthrow.die": Die,
        "unfinishedthrow.typed_by": list[Id],
        "unfinishedthrow.answered": list[str],
    }


@cache
def shape_of(column: Column, ruleset_key: str) -> Any:
    """Return the type that a column's values must have: the stated one, or else what its field implies."""
    shape = stated_shapes(ruleset_key).get(f"{table_name(column.model)}.{column.name}") or _implied_shape(column)
    return shape | None if column.null else shape


def _implied_shape(column: Column) -> Any:
    match column:
        case models.ForeignKey():
            return _implied_shape(column.target_field)
        case ArrayField():
            return list[_implied_shape(column.base_field)]  # type: ignore[misc]
        case models.UUIDField():
            return Id
        case models.CharField() if column.choices:
            choices = [str(value) for value, _ in column.flatchoices]
            if column.blank:
                choices.append("")
            return Literal[tuple(choices)]
        case models.CharField() | models.TextField():
            return Annotated[str, Meta(max_length=column.max_length)]
        case models.BooleanField():
            return bool
        case models.IntegerField():
            low, high = connection.ops.integer_field_range(column.get_internal_type())
            high = min(high // 2, MAX_STORED_NUMBER)  # with room to count on
            return Annotated[int, Meta(ge=max(low, -MAX_STORED_NUMBER), le=high)]
        case models.DateTimeField():
            return Annotated[datetime, Meta(tz=True)]
    raise TypeError(f"{column} has no stated shape")


@cache
def row_shape(model: type[Model], ruleset_key: str) -> type[Struct]:
    """Return the struct that a model's rows must fit.

    A column that an earlier version did not have takes its default, so only those without one are required.
    """
    fields: list[Any] = []
    for name, column in columns(model).items():
        optional = (column.has_default() or column.null or column.blank) and not column.unique
        shape = shape_of(column, ruleset_key)
        fields.append((name, shape, None) if optional else (name, shape))
    return defstruct(model.__name__, fields, kw_only=True)
