from typing import Literal

from msgspec import Struct

from rules.board.geometry import Point
from rules.morval.state.effect import Area, Effect
from rules.morval.state.nerve import Fear, Morale
from rules.morval.state.perils import Dose, Obstacle

Harm = Literal["unhurt", "wounded", "crippled", "dead"]
Aim = Literal["strike", "stun", "dodge"]


class Status(Struct, frozen=True, kw_only=True):
    """What stays with a character after the fight."""

    harm: Harm = "unhurt"
    wounds: int = 0
    bandaged: bool = False
    fatigue: int = 0  # points spent
    bow_shots: int = 0  # towards the next fatigue point
    mpu_spent: int = 0
    wielding: str = ""  # a weapon in place of the card's
    mounted: bool = False
    effects: tuple[Effect, ...] = ()
    doses: tuple[Dose, ...] = ()


class Stance(Struct, frozen=True, kw_only=True):
    """What ends with the fight."""

    foes: tuple[str, ...] = ()  # engaged with
    fresh: bool = False  # has yet to fight a round of this engagement
    aim: Aim = "strike"
    circumstances: tuple[str, ...] = ()
    fear: Fear = ""
    morale: Morale = Morale()
    marks: tuple[str, ...] = ()  # what happens once in an encounter, such as facing one source of terror

    # Cleared at the end of each move.
    rounds: int = 0
    acted: str = ""  # how the move's action was spent: "shot", "cast a spell"
    moved: bool = False
    exerted: bool = False
    covered: tuple[tuple[str, int], ...] = ()  # on a board: hundredths of an inch, by kind of ground
    crossings: tuple[tuple[str, Point], ...] = ()  # obstacles yet to be thrown for, each with its near side
    move_marks: tuple[str, ...] = ()  # what happens once in a move, such as an attempt to rally


class Ground(Struct, frozen=True, kw_only=True):
    """What an encounter holds besides its figures."""

    obstacles: tuple[Obstacle, ...] = ()
    areas: tuple[Area, ...] = ()
