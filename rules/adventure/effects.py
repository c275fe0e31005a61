"""The closed vocabulary of effects. Bands of a table, triggers and traps all hold lists of these.

They are saved as JSON, so a tag is never renamed and a new field needs a default.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

MAX_EFFECTS = 20  # in one list
MAX_NAME = 80
MAX_TEXT = 4000
MAX_COUNT = 999
MAX_COINS = 10**9

Name = Annotated[str, Meta(max_length=MAX_NAME)]
Words = Annotated[str, Meta(max_length=MAX_TEXT)]
HazardKind = Literal["strike", "fall", "drug", "terror"]
DoorState = Literal["open", "shut", "locked", "unlocked", "found"]


class Whom(Struct, frozen=True, omit_defaults=True):
    """Those whom an effect befalls. The "actor" is whoever set it off."""

    kind: Literal["actor", "party", "place", "figure", "squad", "side", "referee"] = "actor"
    id: Name = ""  # of the place, figure or side, or the squad's name


ACTOR, PARTY = Whom("actor"), Whom("party")


class BaseEffect(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="do"):
    """The base of every effect."""


class Show(BaseEffect, frozen=True, kw_only=True, tag="show"):
    """Show some text in the log."""

    text: Words
    whom: Whom = PARTY


class Handout(BaseEffect, frozen=True, kw_only=True, tag="handout"):
    """Give the figures' players a place's text or a journal page to keep."""

    source: Name  # the id of the place or the page
    whom: Whom = PARTY


class ThrowOn(BaseEffect, frozen=True, kw_only=True, tag="throw"):
    """Throw on a table. Those who throw are the actors of its band's effects."""

    table: Name
    whom: Whom = ACTOR


class Harm(BaseEffect, frozen=True, kw_only=True, tag="harm"):
    """A strike, fall, drug or terror, by the rule set's own rules."""

    hazard: HazardKind
    values: dict[str, Any] = {}  # the answers to that hazard's questions; one that is left out takes its default
    whom: Whom = ACTOR


class GiveCondition(BaseEffect, frozen=True, kw_only=True, tag="condition"):
    """Give a condition."""

    condition: Name
    clock: Literal["moves", "hours", "lasting"] = "lasting"
    time: Annotated[int, Meta(ge=0, le=MAX_COUNT)] = 0
    whom: Whom = ACTOR


class EndCondition(BaseEffect, frozen=True, kw_only=True, tag="end_condition"):
    """End a condition, whatever its time."""

    condition: Name
    whom: Whom = ACTOR


class BringIn(BaseEffect, frozen=True, kw_only=True, tag="bring_in"):
    """Stop hiding figures that were prepared hidden, where they stand or at a place."""

    whom: Whom
    place: Name = ""


class Alert(BaseEffect, frozen=True, kw_only=True, tag="alert"):
    """Wake figures, and put them on their guard."""

    whom: Whom


class GiveOrder(BaseEffect, frozen=True, kw_only=True, tag="order"):
    """Give figures new orders."""

    whom: Whom
    order: Name  # a key of `briefs.DUTIES`
    place: Name = ""  # for orders that need one
    figure: Name = ""  # to follow or protect


class WorkDoor(BaseEffect, frozen=True, kw_only=True, tag="door"):
    """Open, shut, lock or unlock a door, or bring a secret one to light."""

    door: Name
    state: DoorState = "open"


class MoveTo(BaseEffect, frozen=True, kw_only=True, tag="move"):
    """Put figures at a place on the same board, without their passing through anywhere."""

    place: Name
    whom: Whom = ACTOR


class Goods(BaseEffect, frozen=True, kw_only=True, tag="goods"):
    """Give some of an item, or with a negative count take it."""

    item: Name
    count: Annotated[int, Meta(ge=-MAX_COUNT, le=MAX_COUNT)] = 1
    each: bool = False  # so many for each figure, and not between them
    whom: Whom = ACTOR


class Coins(BaseEffect, frozen=True, kw_only=True, tag="coins"):
    """Give an amount in the smallest coin, or with a negative one take it."""

    amount: Annotated[int, Meta(ge=-MAX_COINS, le=MAX_COINS)]
    each: bool = False
    whom: Whom = ACTOR


class SetFlag(BaseEffect, frozen=True, kw_only=True, tag="flag"):
    """Set or clear one of the adventure's flags."""

    flag: Name
    on: bool = True


class GoToBoard(BaseEffect, frozen=True, kw_only=True, tag="board"):
    """Take figures to a place on another of the adventure's boards."""

    place: Name
    whom: Whom = ACTOR


class Meet(BaseEffect, frozen=True, kw_only=True, tag="meet"):
    """Stop the time, and any journey, at an encounter. The referee can then start a copy of it with the party in it."""

    encounter: Name = ""  # with none, the referee makes of it what they will


class EndAdventure(BaseEffect, frozen=True, kw_only=True, tag="end"):
    """End the adventure as won or lost."""

    won: bool = True
    text: Words = ""


Effect = (
    Show
    | Handout
    | ThrowOn
    | Harm
    | GiveCondition
    | EndCondition
    | BringIn
    | Alert
    | GiveOrder
    | WorkDoor
    | MoveTo
    | Goods
    | Coins
    | SetFlag
    | GoToBoard
    | Meet
    | EndAdventure
)
Effects = Annotated[tuple[Effect, ...], Meta(max_length=MAX_EFFECTS)]
