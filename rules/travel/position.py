"""Where the party is when it is between places, and where it is going. Rows are named by id."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

MAX_MILES = 5000  # of one way
MAX_LEGS = 300
MAX_DAYS = 360  # of one journey
WHOLE_WAY = 10_000  # a point on a way is so many parts along it, and so stays put if the way's length is corrected
ON_FOOT, OWN_MOUNTS = "foot", "own"

Key = Annotated[str, Meta(max_length=80)]
Along = Annotated[int, Meta(ge=0, le=WHOLE_WAY)]
Hours = Annotated[int, Meta(ge=0, le=24 * MAX_DAYS)]
WayKind = Literal["road", "track", "wilds", "pass", "river", "sea"]
WATERS = ("river", "sea")


class OnWay(Struct, frozen=True):
    """A point along a way."""

    way: Key
    along: Along  # from the way's start


class Choices(Struct, frozen=True):
    """How the party travels."""

    by_land: Key = ON_FOOT  # the key of a means
    by_water: Key = ""  # with none, it keeps to the land
    board: Key = ""  # the key of a standard of food and lodging. With none, it pays for neither
    payer: Key = ""  # a character or a party's pool. With none, the pools pay what they can and the rest is shared


class Leg(Struct, frozen=True):
    """One way of a journey, or a part of one."""

    way: Key
    kind: WayKind
    to: Key  # the place at its end
    start: Along
    end: Along
    until: Hours  # the hour of the journey at which it is done


class Journey(Struct, frozen=True):
    """A route with its timetable, and how it is travelled."""

    origin: Key  # the place to which the party would turn back
    legs: Annotated[tuple[Leg, ...], Meta(min_length=1, max_length=MAX_LEGS)]
    choices: Choices

    @property
    def destination(self) -> str:
        return self.legs[-1].to

    @property
    def hours(self) -> int:
        return self.legs[-1].until


class Travel(Struct, frozen=True):
    """All that a campaign keeps of the party's travels, besides the place that it is in."""

    on_way: OnWay | None = None
    journey: Journey | None = None  # one that has begun and has not ended
    hours: Hours = 0  # of that journey, which are behind the party
    halted: bool = False  # time may pass, but the party stays where it is until it is told to go on
    # What it has met, and has neither fought nor passed by: a prepared encounter, or "" for something with none.
    meeting: Key | None = None

    @property
    def is_moving(self) -> bool:
        """Whether time that passes takes the party further."""
        return self.journey is not None and not self.halted and self.meeting is None
