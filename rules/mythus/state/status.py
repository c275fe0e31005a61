"""What changes in play: the status that stays with a persona, and the stance that ends with a fight."""

from typing import Literal, TypeAlias

from msgspec import Struct

from rules.board.geometry import Point
from rules.engine import play, scene
from rules.engine.durations import Effect
from rules.engine.kept import Kept
from rules.engine.mending import UNMENDED, UNTENDED, Care, Mending
from rules.interface.defaults import Nothing
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.card import Card
from rules.mythus.tables import Technique

BARE_HANDS = "-"

Guard = Literal["spare", "always", "never"]
Fate = Literal["alive", "spared", "dead"]
OtherHand = Literal["free", "weapon", "pair", "grip"]  # on the same weapon, with a second one, or gripping a foe


class Training(Struct, frozen=True):
    """Martial Arts training that was under way in version 0.2.0. It becomes a plan when it is next touched."""

    points: int  # AP still to be spent
    since: int  # the hour at which the present stint began
    teacher: str = ""


class Status(Struct, frozen=True):
    """What has happened to a persona, and stays with it after a fight."""

    damage: int = 0
    fate: Fate = "alive"
    asleep: int = 0  # CTs
    conditions: tuple[str, ...] = ()
    joss: int = 0  # more or less than the card's
    wielding: str = ""  # an item or BARE_HANDS; blank for the best that it has
    wear: dict[str, int] = {}  # by item: full blows absorbed, or a weapon's hits
    guard: Guard = "spare"
    wards: bool = False  # spends Joss to shift the worst hits
    ap: int = 0
    training: Training | None = None
    ap_banked: int = 0  # towards the next point of STEEP
    proposal: Technique | None = None
    effects: tuple[Effect, ...] = ()  # conditions that were given for a time
    light: str = ""  # the item that burns in its other hand
    kept: tuple[Kept, ...] = ()  # free modifiers
    mending: Mending = UNMENDED
    care: Care = UNTENDED


class Step(Struct, frozen=True, omit_defaults=True):
    """One action or reaction in a CT, with all that decides whether it fits and when it falls."""

    move: str
    name: str
    group: str  # changing from one group to another is a switch
    sf: int
    pool: float  # attacks in a CT at the STEEP that it uses
    cap: int | None = None
    item: str = ""
    chain: bool = False  # what is fixed to the chain follows with no switch
    role: Literal["action", "parry", "block", "roll"] = "action"
    target: str = ""
    at: int | None = None  # the segment, once it is done


class Hold(Struct, frozen=True):
    """The grip that a figure is in. It is kept on the victim."""

    by: str
    since: int  # the CT of the grab
    name: str
    state: Literal["held", "immobilized", "entangled"] = "held"
    breaks: str = ""
    at_mercy: bool = False
    sleeps_at: int | None = None  # the CT at whose end the victim is unconscious


class Stance(Struct, frozen=True):
    """A figure's part in the present fight. Most of it is reset when a CT ends."""

    start: int | None = None  # this CT's initiative, before the SF of the first action
    plan: tuple[Step, ...] = ()
    done: tuple[Step, ...] = ()
    usual: tuple[str, ...] = ()  # the moves last declared by hand
    foe: str = ""
    circumstances: int = 0
    fumbled: bool = False
    moved: float = 0.0  # yards on a board in this CT
    delay: int = 0  # segments of stun still to be served
    stunned_at: int | None = None
    lost: int = 0  # segments of stun served in this CT
    held: Hold | None = None
    sticking: str = ""
    dropped: tuple[str, ...] = ()
    dropped_at: tuple[Point | None, ...] = ()  # where each of those lies on the board
    empty_handed: bool = False  # it was disarmed, and has taken up nothing since
    other_hand: OtherHand = "free"
    late: tuple[str, ...] = ()  # conditions whose count of CTs starts with the next one


Figure: TypeAlias = scene.Figure[Card, Status, Stance]
Scene: TypeAlias = scene.Scene[Card, Status, Stance, Nothing, Nothing, Rulebook]
Play: TypeAlias = play.Play[Card, Status, Stance, Nothing, Nothing, Rulebook]
