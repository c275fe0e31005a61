"""The frozen state that a resolver reads. Each rule set supplies its own card, status, stance and the rest."""

from typing import Any, Generic, TypeVar

from msgspec import Struct

from rules.board.geometry import Point
from rules.board.state import Board
from rules.engine.briefs import NEW_MIND, NO_BRIEF, Brief, Mind
from rules.engine.progress import NO_PROGRESS, Progress
from rules.refusal import Refusal

CardT = TypeVar("CardT")
StatusT = TypeVar("StatusT")
StanceT = TypeVar("StanceT")
SideT = TypeVar("SideT")
GroundT = TypeVar("GroundT")
RulesT = TypeVar("RulesT")


class Figure(Struct, Generic[CardT, StatusT, StanceT], frozen=True):
    """A character as it takes part in a scene."""

    id: str
    name: str
    side: str
    card: CardT
    status: StatusT  # stays with the character
    stance: StanceT  # ends with the fight
    kit: dict[str, int] = {}
    hidden: bool = False  # from the players: by the referee, or because it is out of their sight
    played: bool = False  # by a player
    natures: dict[str, str] = {}  # of the artefacts in its kit; empty where it may not use what it does not know
    at: Point | None = None  # its place on the board
    out_of_sight: bool = False  # it is hidden only by walls, darkness or paint, and not from its own foes
    brief: Brief = NO_BRIEF  # its orders
    mind: Mind = NEW_MIND

    @property
    def asleep(self) -> bool:
        """Whether it was told to sleep, and nothing has woken it."""
        return self.brief.duty == "sleep" and self.mind.awareness == "unaware"

    @property
    def concealed(self) -> bool:
        """Whether it lies hidden even from those who look straight at it."""
        return self.hidden and not self.out_of_sight

    def may_heed(self, other: "Figure[Any, Any, Any]") -> bool:
        """Return whether it may take account of another without betraying that one: both may be out of sight."""
        return not other.hidden or (self.out_of_sight and other.out_of_sight)


class Side(Struct, Generic[SideT], frozen=True):
    """A group of figures that fight together."""

    id: str
    name: str
    state: SideT
    leader: str | None = None
    allies: tuple[str, ...] = ()
    neutral: bool = False  # it is nobody's foe, though anyone may choose to attack it


class Scene(Struct, Generic[CardT, StatusT, StanceT, SideT, GroundT, RulesT], frozen=True):
    """All that the rules know at one moment. `scene[figure_id]` is a figure, or refuses if it has gone."""

    rules: RulesT
    figures: dict[str, Figure[CardT, StatusT, StanceT]]
    sides: dict[str, Side[SideT]]
    ground: GroundT
    move: int = 1
    hour: int = 0  # of the campaign's clock
    in_encounter: bool = True  # between fights nobody waits for a turn, and sides take no tests
    board: Board | None = None
    progress: Progress = NO_PROGRESS

    def __getitem__(self, figure_id: str) -> Figure[CardT, StatusT, StanceT]:
        try:
            return self.figures[figure_id]
        except KeyError:
            raise Refusal("That figure is no longer here.") from None

    def members(self, side_id: str) -> list[Figure[CardT, StatusT, StanceT]]:
        """Return the figures of a side."""
        return [figure for figure in self.figures.values() if figure.side == side_id]

    def are_friendly(self, one_side: str, other_side: str) -> bool:
        """Return whether two sides are the same, or allied."""
        return one_side == other_side or (one_side in self.sides and other_side in self.sides[one_side].allies)

    def are_foes(self, one_side: str, other_side: str) -> bool:
        """Return whether two sides are at odds: not friendly, and neither of them neutral."""
        if self.are_friendly(one_side, other_side):
            return False
        one, other = self.sides.get(one_side), self.sides.get(other_side)
        return not ((one and one.neutral) or (other and other.neutral))


AnyFigure = Figure[Any, Any, Any]
AnyScene = Scene[Any, Any, Any, Any, Any, Any]
