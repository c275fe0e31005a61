"""What a figure was told to do, and what it remembers of its foes. Both are saved as JSON, so fields need defaults."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from rules.board.geometry import Point

MAX_PLACES = 40
MAX_SQUAD_NAME_LENGTH = 40

# "go" is for one move only: to the first of its places, whatever is in view.
Duty = Literal[
    "", "go", "hold", "guard", "patrol", "advance", "shoot", "follow", "protect", "ambush", "sleep", "withdraw"
]
Temper = Literal["", "cautious", "steady", "reckless", "beast"]
Preference = Literal["", "melee", "shoot", "cast"]
Awareness = Literal["unaware", "alerted", "hunting"]

DUTIES: dict[Duty, str] = {
    "hold": "Hold",
    "guard": "Guard a place",
    "patrol": "Patrol a path",
    "advance": "Advance and engage",
    "shoot": "Shoot from here",
    "follow": "Follow",
    "protect": "Protect",
    "ambush": "Lie in ambush",
    "sleep": "Sleep",
    "withdraw": "Withdraw",
}
TEMPERS = {"cautious": "Cautious", "steady": "Steady", "reckless": "Reckless", "beast": "Beast"}
TEMPER_HELP = "How it fights when it plays itself."


class Brief(Struct, frozen=True, kw_only=True):
    """A figure's orders. The code calls them a brief, because an `Order` is one command at the table."""

    duty: Duty = ""  # blank if it has no orders
    # The place to guard or withdraw to, the corners of a patrol, or the places to advance to in turn.
    places: Annotated[tuple[Point, ...], Meta(max_length=MAX_PLACES)] = ()
    whom: str = ""  # the figure to follow or protect, or the foe to advance on before any other
    squad: Annotated[str, Meta(max_length=MAX_SQUAD_NAME_LENGTH)] = ""  # shared by its members, within one side
    leads: bool = False
    temper: Temper = ""  # in place of its card's

    prefers: Preference = ""
    never_charge: bool = False
    never_melee: bool = False  # it starts none, though it fights back
    never_cast: bool = False
    withdraws_when_hurt: bool = False
    furtive: bool = False  # it moves so until it has seen a foe
    stranger: bool = False  # it knows no trap, lock or secret door here, like the players' figures


class Mind(Struct, frozen=True, kw_only=True):
    """What a figure remembers in one encounter. A foe that is in view needs no remembering."""

    awareness: Awareness = "unaware"
    since: int = 0  # the move in which it stopped being unaware
    startled: bool = False  # it knew nothing until a foe was in contact
    lead: Point | None = None  # where it last saw a foe, or heard something
    searching: bool = False  # it has reached its lead
    until: int = 0  # the last move before it gives up its lead or, with none, its watchfulness

    post: Point | None = None  # where it stood when it first moved under these orders
    leg: int = 0  # which of its places comes next
    locked_doors: tuple[str, ...] = ()  # that it has tried

    furtive: bool = False  # it has moved furtively, and not been found out
    suspects: str = ""  # a foe that it has yet to throw to notice
    threw: int = 0  # the move of its last such throw
    left: bool = False  # it has gone off the board's edge


NO_BRIEF = Brief()
NEW_MIND = Mind()


def mind_under(brief: Brief, was: Brief, mind: Mind, *, played: bool) -> Mind:
    """Return what a figure remembers once its orders have changed. It starts afresh, and a sleeper forgets its foes."""
    if (was.duty, was.places, was.squad) == (brief.duty, brief.places, brief.squad):
        return mind
    forgets = brief.duty in ("", "sleep") and not played
    return replace(NEW_MIND, left=mind.left) if forgets else replace(mind, post=None, leg=0)
