"""A figure's changing state: its status, which outlasts a fight, and its stance, which does not."""

from typing import Literal

from msgspec import Struct

from rules.board.geometry import Point
from rules.engine.kept import Kept
from rules.engine.mending import UNMENDED, UNTENDED, Care, Mending
from rules.morval.state.effect import Area, Casting, Effect
from rules.morval.state.nerve import Fear, Morale
from rules.morval.state.perils import Dose, Obstacle

Harm = Literal["unhurt", "wounded", "crippled", "dead"]
MeleeAim = Literal["strike", "stun", "dodge"]


class Status(Struct, frozen=True, kw_only=True):
    """What stays with a character after the fight."""

    harm: Harm = "unhurt"
    wounds: int = 0
    bandaged: bool = False
    fatigue: int = 0  # points spent
    bow_shots: int = 0  # towards the next fatigue point
    mpu_spent: int = 0
    wielding: str = ""  # a weapon in place of the card's
    holding: str = ""  # see hands.py
    lost_arms: tuple[str, ...] = ()  # a bow or shield that is on the card but has been lost
    mounted: bool = False
    mount_fatigue: int = 0  # of a mount that has no card
    effects: tuple[Effect, ...] = ()
    doses: tuple[Dose, ...] = ()
    kept: tuple[Kept, ...] = ()  # free modifiers
    experience: int = 0  # still to be spent
    mending: Mending = UNMENDED
    care: Care = UNTENDED


class Mount(Struct, frozen=True, omit_defaults=True):
    """The state in a fight of a mount that has no card."""

    fear: Fear = ""
    late: bool = False  # its fear is counted from the next move
    ran: bool = False  # in this move


class OwedThrow(Struct, frozen=True, omit_defaults=True):
    """A throw that a figure's path has called for, with the circumstances as they were then."""

    kind: Literal["terror", "trap", "gas", "water", "jump"]
    what: str = ""  # the id of the source of terror, the trap or the cloud
    circumstances: tuple[str, ...] = ()


class Victim(Struct, frozen=True):
    """What a spell did to one figure."""

    id: str
    before: Status
    after: Status
    fear_before: Fear
    fear_after: Fear
    foes: tuple[str, ...]  # with whom it was in melee


class LastSpell(Struct, frozen=True, omit_defaults=True):
    """All that a spell cast in this move did, so that Counter Spell can take it back."""

    casting: Casting
    victims: tuple[Victim, ...] = ()
    obstacles: tuple[Obstacle, ...] = ()  # as they were before it
    unexplained: bool = False  # no player saw it cast


class Stance(Struct, frozen=True, kw_only=True):
    """What ends with the fight."""

    foes: tuple[str, ...] = ()  # engaged with
    fresh: bool = False  # has yet to fight a round of this engagement
    aim: MeleeAim = "strike"
    circumstances: tuple[str, ...] = ()
    fear: Fear = ""
    morale: Morale = Morale()
    marks: tuple[str, ...] = ()  # what happens once in an encounter, such as facing one source of terror
    recent_foes: tuple[tuple[str, int], ...] = ()  # those it has parted from, each with their last move in contact
    mount: Mount = Mount()
    owed: tuple[OwedThrow, ...] = ()
    crossings: tuple[tuple[str, Point], ...] = ()  # obstacles yet to be thrown for, each with its near side

    # Cleared at the end of each move.
    rounds: int = 0
    acted: str = ""  # how the move's action was spent: "shot", "cast a spell"
    moved: bool = False
    exerted: bool = False
    covered: tuple[tuple[str, int], ...] = ()  # on a board: hundredths of an inch, by kind of ground
    straight_run: tuple[Point, Point] | None = None  # the end of its path, if that was run in a straight line
    move_marks: tuple[str, ...] = ()  # what happens once in a move, such as an attempt to rally
    late: tuple[str, ...] = ()  # conditions whose count starts with the next move
    last_spell: LastSpell | None = None


class Ground(Struct, frozen=True, kw_only=True):
    """What an encounter holds besides its figures."""

    obstacles: tuple[Obstacle, ...] = ()  # those that were placed, and those on the board that play has changed
    areas: tuple[Area, ...] = ()
