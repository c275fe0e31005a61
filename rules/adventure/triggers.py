"""Triggers: when something happens, if some checks pass, then effects."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from rules.adventure.checks import MAX_CHECKS, Check
from rules.adventure.effects import Effects, Name, Words

MAX_MOVE = 9999

WhenKind = Literal[
    "enters",
    "stays",
    "sees",
    "opens",
    "searches",
    "takes",
    "move",
    "hour",
    "breaks",
    "flag",
    "asked",
    "springs",
    "talked",
    "charmed",
    "coerced",
    "refuses",
]
SPOKEN = ("talked", "charmed", "coerced", "refuses")  # the kinds that are a figure's lines


class When(Struct, frozen=True, omit_defaults=True):
    """What sets a trigger off.

    | kind | needs | means |
    |---|---|---|
    | enters | place | someone's path goes into it |
    | stays | place | a move ends with someone in it |
    | sees | place, or a figure as subject | someone comes to see it |
    | opens | a door or a chest as subject | it is opened or breached |
    | searches | perhaps a place | someone searches there |
    | takes | an item as subject, a place, or both | someone gains it, there |
    | move | number | that move begins; for a trigger that repeats, every such number of moves |
    | hour | number | the clock reaches that hour of the day |
    | breaks | a side as subject | none of it is left in the fight |
    | flag | a flag as subject | it is set |
    | springs | a trap as subject | someone steps on it, or fumbles in disarming it |
    | talked, charmed, coerced | a figure as subject | someone does that to it; only the first that applies is set off |
    | refuses | a figure as subject | it resists charm or coercion; likewise |
    | asked | | only when the referee fires it |
    """

    kind: WhenKind
    place: Name = ""
    subject: Name = ""
    number: Annotated[int, Meta(ge=0, le=MAX_MOVE)] = 0
    by: Literal["party", "others", "anyone"] = "party"  # who counts as someone


class Trigger(Struct, frozen=True, omit_defaults=True):
    """A trigger as the referee prepared it. What it has done in play is in the scene's `progress`."""

    when: When
    effects: Effects = ()
    checks: Annotated[tuple[Check, ...], Meta(max_length=MAX_CHECKS)] = ()  # all must pass
    name: Name = ""  # without one, it is called after what sets it off
    repeats: bool = False
    by_itself: bool = False  # it does not wait for the referee, whatever the encounter's other triggers do
    silent: bool = False  # it stops no move, even if its effects would be noticed
    line: Words = ""  # what the figure that was spoken to says
