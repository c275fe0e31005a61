"""Where the party is when it is between places, and where it is going. Rows are named by id."""

from typing import Annotated

from msgspec import Meta, Struct

MAX_MILES = 5000  # of one way
# Distance is counted in 24ths of a mile, so that an hour at a whole number of miles a day is a whole number of steps.
STEPS_A_MILE = 24

Key = Annotated[str, Meta(max_length=80)]


class OnWay(Struct, frozen=True):
    """A point along a way."""

    way: Key
    steps: Annotated[int, Meta(ge=0, le=MAX_MILES * STEPS_A_MILE)]  # from the way's start


class Choices(Struct, frozen=True, omit_defaults=True):
    """How the party travels."""

    by_land: Key = "foot"  # the key of a means
    by_water: Key = ""  # with none, it keeps to the land
    board: Key = ""  # the key of a standard of food and lodging. With none, it pays for neither
    payer: Key = ""  # a character or a party's pool. With none, each pays their own way


class Travel(Struct, frozen=True):
    """All that a campaign keeps of the party's travels, besides the place that it is in."""

    on_way: OnWay | None = None
