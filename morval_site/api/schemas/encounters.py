"""An encounter as it stands, and the commands that move it on."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field, StrictBool, StrictInt

from encounters.play.offers import MAX_SELECTED
from encounters.state.arrangement import MAX_FIGURES
from morval_site.api.schemas.base import FIGURE_ID, OTHER_ID, TIME, Die, Input, Move, Output, Word, about
from morval_site.api.schemas.campaigns import Badge, CardFace, Stat

RealDice = Annotated[StrictBool, about("Throw real dice. It then waits in the encounter's `throws`.", False)]
Figures = Annotated[list[UUID], Field(max_length=MAX_SELECTED)]
Faces = Annotated[list[Annotated[StrictInt, Field(ge=-999, le=9999)]], Field(min_length=1, max_length=MAX_FIGURES)]


class EncounterSummary(Output):
    """An encounter, or one board of an adventure."""

    id: UUID = about("Its id.", OTHER_ID)
    name: str = about("Its name.", "The Ford")
    state: str = about("`preparing`, `running`, `paused`, `finished`, or `between` for the standing table.", "running")
    move: int = about("The number of the move, which Mythus calls a CT. Commands send it back.", 3)


class Figure(Output):
    """A figure that you can see."""

    id: UUID = about("Its id.", FIGURE_ID)
    name: str = about("Its name.", "Wide Will")
    doing: str = about("What it is seen to be doing.", "in melee with Bandit 1")
    badges: list[Badge]
    gauges: list[Stat] = Field(description="Only if you may read its card.")
    out: bool = about("Whether it is plainly out of the fight.", False)
    leader: bool = about("Whether it is known to lead its side.", False)
    mine: bool = about("Whether you are its player. A referee can act for any figure.", True)
    hidden: bool = about("Whether no player can see it.", False)


class FigureWithCard(Figure):
    """A figure, with its card."""

    card: CardFace | None = Field(description="Null while it lies face down.")


class Side(Output):
    """A side, with those of its figures that you can see."""

    name: str = about("Its name.", "The company")
    figures: list[Figure]
    standing: int = about("How many of them are not out of the fight.", 1)


class Due(Output):
    """Something that the rules now call for, and that is yours to settle."""

    key: str = about("Send it back to settle it.", f"melee:{FIGURE_ID}:1")
    text: str = about("What it is.", "Melee: Wide Will against Bandit 1")
    choices: list[str] = about("The ways of settling it. With none, it is only a reminder.", ["Throw"])
    has_odds: bool = about("Whether its first choice can be priced.", True)


class WantedDie(Output):
    """The die that you are asked for."""

    sides: int = about("How many sides it has. Morval Earth's D10 runs from 0 to 9.", 10)
    purpose: str = about("What it is for.", "melee")
    whose: str = about("Whose it is.", "Wide Will")
    may_type: bool = about("Whether you may give its face. You can always have the server throw it.", True)
    then: list[str] = about("Whose further dice you may give with it.", [])


class WaitingThrow(Output):
    """A throw that waits for real dice."""

    id: UUID = about("Its id.", OTHER_ID)
    step: str = about("Names the die that is asked for. Send it back.", "9f2c41d07be3")
    title: str = about("What it is.", "Wide Will: Fight · Bandit 1")
    faces: list[Die] = Field(description="Those that have fallen in your sight.")
    die: WantedDie | None = Field(None, description="Null if the next die is someone else's.")
    outdated: bool = about("Whether things have changed, so that a referee must reapply or cancel it.", False)
    may_finish: bool = about("Whether you may have the server throw the rest.", True)


class Moment(Output):
    """What one figure does at a step of the timeline."""

    who: str = about("Its name.", "Ilse")
    what: str = about("What it does.", "attacks")
    state: str = about("`done`, `next` or `later`.", "next")


class Tick(Output):
    """A step of Mythus's order of play."""

    label: str = about("Its segment.", "4")
    moments: list[Moment]


class Exit(Output):
    """A way to another board of an adventure, at which a figure of yours stands."""

    id: UUID = about("Its id.", OTHER_ID)
    name: str = about("Its name.", "Down the stair")
    together: bool = about("Whether you may take the whole party through.", True)


class Held(Output):
    """An order of yours that waits for other players to be done. A referee gets everyone's."""

    id: UUID = about("Its id.", OTHER_ID)
    text: str = about("What waits, and for whom.", "“Fight” by Wide Will waits for Olga")


class Awaited(Output):
    """Whom the move waits for."""

    by_post: bool = about("Whether the table is played by post.", True)
    names: list[str] = about("The players who are still to play. Live, you are not listed yourself.", ["Pip", "Olga"])
    for_referee: bool = about("Whether it waits for the referee instead.", False)
    until: datetime | None = about("When standing orders take over.", TIME)
    plays: bool = about("Whether you have a figure here, and so can say Done.", True)
    is_done: bool = about("Whether you have said it.", False)
    may_take_back: bool = about("Whether you can still take it back.", False)
    held: list[Held]


class Encounter(EncounterSummary):
    """An encounter as you know it."""

    your_turn: bool = about("Whether the table waits for you.", True)
    awaited: Awaited | None = Field(description="Null unless players say Done: by post, or with no referee.")
    at_ease: bool = about("Whether this is an adventure's board with no danger on it, so that the party walks.", False)
    has_board: bool = about("Whether it is played on a board.", True)
    sides: list[Side]
    ground: list[str] = about("What lies about, such as smoke.", [])
    due: list[Due]
    due_guard: str = about("A referee sends it back to settle all.", "3-5d41402a")
    throws: list[WaitingThrow]
    timeline: list[Tick]
    exits: list[Exit]


class InMove(Input):
    """A command for one move."""

    move: Move


class Settling(InMove):
    """A choice about something that is due."""

    key: Word = about("The item's `key`.", f"melee:{FIGURE_ID}:1")
    choice: StrictInt = about("Which of its `choices`, counted from 0.", 0, default=0, ge=0)
    real_dice: RealDice = False


class SettlingAll(Input):
    """A referee's Settle all."""

    guard: Word = about("The encounter's `due_guard`.", "3-5d41402a")
    real_dice: RealDice = False


class DieAnswer(Input):
    """An answer to a throw that waits."""

    step: Word = about("The throw's `step`.", "9f2c41d07be3")
    answer: Faces | Literal["one", "rest", "reapply", "cancel"] = about(
        "The faces of your dice. Or `one` or `rest` for the server to throw, or a referee's `reapply` or `cancel`.", [7]
    )


class Done(InMove):
    """A player's word that they have finished with a move."""

    done: StrictBool = about("False takes it back.", True, default=True)


class EndMove(InMove):
    """A referee's end of a move."""

    real_dice: RealDice = False


class ByOrders(InMove):
    """Figures that are to be played by their orders."""

    figures: Figures = about("Your own. A referee who names none plays the foes.", [FIGURE_ID], default=[])
