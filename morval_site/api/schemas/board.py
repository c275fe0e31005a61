"""The board as a viewer knows it, and moving on it."""

from typing import Annotated
from uuid import UUID

from pydantic import Field, StrictBool

from morval_site.api.schemas.base import FIGURE_ID, FOE_ID, Input, Output, Place, Point, Word, about
from morval_site.api.schemas.encounters import Figures, InMove, RealDice

SQUARE = [[[0, 0], [6, 0], [6, 8], [0, 8]]]
Rings = list[list[Point]]
Start = Annotated[Place, about("Where the board showed the figure. If it has moved since, this is stale.", [3, 5])]


class Token(Output):
    """A figure on the board."""

    id: UUID = about("The figure's id.", FIGURE_ID)
    name: str = about("Its name.", "Wide Will")
    at: Point = about("The centre of its base.", [3, 5])
    radius: float = about("Of its base.", 0.5)
    movable: bool = about("Whether it is yours to move.", True)


class Drawing(Output):
    """A wall, a door, an area or a thing, as you last saw it."""

    id: str = about("For a player, blank unless a figure can work it.", FOE_ID)
    label: str = about("What it is. Blank for a plain wall.", "Door, open")
    look: str = about("How it is drawn.", "door")
    shape: str = about("`line`, `area`, `box` (two opposite corners) or `spot`.", "line")
    points: list[Point] = about("Its points.", [[6, 4], [6, 6]])
    rings: Rings | None = about("The outlines of the known part, for an area that is only partly known.", None)
    states: list[str] = about("Such as `open` or `breached`.", ["open"])
    works: str = about("`open`, `shut` or `use`, if it has deeds.", "shut")


class Cloud(Output):
    """Smoke, gas or the like."""

    label: str = about("What it is.", "Smoke")
    outline: list[Point] = about("Its outline.", SQUARE[0])


class Board(Output):
    """The board as you know it. Outlines may be holes in one another."""

    width: float = about("In inches.", 30)
    height: float = about("In inches.", 20)
    move: int = about("Send it back with a move or a deed.", 3)
    gaits: dict[str, str] = about("The ways of moving that can be chosen, by key.", {"walk": "Walk"})
    tokens: list[Token]
    drawings: list[Drawing]
    clouds: list[Cloud]
    in_view: Rings | None = about("The ground that the players now see. Null if none is withheld.", SQUARE)
    explored: Rings | None = about("The ground that they remember. Null on a board without sight.", SQUARE)
    dark: Rings = about("The ground that needs a light.", [])
    lit: list[Rings] = about("The ground that each light is seen to reach.", [])


class Way(Output):
    """Another way of moving."""

    key: str = about("Send it as `gait`.", "run")
    label: str = about("What it is.", "Run")


class Route(Output):
    """How a move would go."""

    path: list[Point] = about("As far as the figure would get.", [[3, 5], [9, 5]])
    rest: list[Point] = about("The rest of the way.", [[9, 5], [11, 5]])
    measure: str = about("The distance, against what is allowed.", "6.0″ of 6″")
    why_not: str = about("Why it cannot set out, or blank.", "")
    note: str = about("Why it stops short.", "")
    further: list[Way] = Field(description="The gaits that would take it further.")


class Going(InMove):
    """A move on the board."""

    figure: UUID = about("One of yours.", FIGURE_ID)
    start: Start
    to: Place = about("Where it is to go. At a foe's place, it goes into contact.", [9, 5])
    gait: Word = about("One of the board's `gaits` or a route's `further`. A referee also has `place`.", "", default="")
    group: Figures = about("Others of yours, which keep their places beside it.", [], default=[])


class Walking(Going):
    """A walk out of danger."""

    together: StrictBool = about("Whether the whole party follows.", True, default=False)


class DeedChance(Output):
    """An outcome of a deed."""

    text: str = about("The outcome.", "Bandit 1 is wounded")
    percent: str = about("How likely it is.", "11%")
    success: bool = about("Whether it is hoped for.", True)


class Deed(Output):
    """Going somewhere and doing something there."""

    key: str = about("What kind of deed it is.", "charge")
    target: str = about("The foe's id, or blank.", FOE_ID)
    door: str = about("The id of the door or thing, or blank.", "")
    guard: str = about("A checksum of what it would do.", "5d41402a")
    words: str = about("What it is.", "Charge Bandit 1")
    action: str = about("The key of the action that it ends in, or blank.", "fight")
    throws: bool = about("Whether it throws dice.", True)
    path: list[Point] = about("The way there.", [[3, 5], [8, 5]])
    why_not: str = about("Why it cannot be done, or blank.", "")
    chance: str = about("Of success.", "36%")
    odds: list[DeedChance]
    guess: bool = about("Whether the odds are against a typical figure.", True)


class Deeds(Output):
    """What a figure can do from where it stands."""

    start: Point = about("Where it stands. Send it back.", [3, 5])
    move: int = about("Send it back.", 3)
    deeds: list[Deed] = Field(description="On the nearest foe first.")


class Doing(InMove):
    """A deed to do, as it was listed."""

    figure: UUID = about("One of yours.", FIGURE_ID)
    start: Start
    key: Word = about("The deed's `key`.", "charge")
    target: Word = about("The deed's `target`.", FOE_ID, default="")
    door: Word = about("The deed's `door`.", "", default="")
    guard: Word = about("The deed's `guard`.", "5d41402a")
    real_dice: RealDice = False


class Leaving(Input):
    """Who takes an exit."""

    figure: UUID | None = about("One of yours, or null for the whole party.", FIGURE_ID, default=None)
