"""The kinds of thing that a referee can draw, and those that every rule set has."""

from msgspec import Struct

from rules.board.barriers import Purpose
from rules.board.state import (
    CHEST,
    DARKNESS,
    DAYLIGHT,
    GOODS,
    LIGHT,
    LIGHT_COLOURS,
    PAINT,
    RAISED_GROUND,
    REVEALED_AREA,
    UNREVEALED_AREA,
    WOODS,
    Shape,
)
from rules.engine.fields import Field, Number, Pick, options

MAX_HEIGHT = 99  # inches
MAX_LIGHT_INCHES = 200


class FeatureKind(Struct, frozen=True):
    """A kind of feature that the referee can draw."""

    key: str
    label: str
    shape: Shape
    look: str  # classes in the board's style sheet
    group: str
    questions: tuple[Field, ...] = ()
    stops_movement: bool = False
    stops_sight: bool = False
    stops_missiles: bool = False  # and spells, and gas
    solid_without_sight: bool = False  # on a board without sight it stops all three
    in_wall: bool = False  # takes the place of any wall that it is drawn along
    opens: bool = False
    locked: bool = False  # to begin with
    secret: bool = False  # begins hidden
    holds: bool = False  # goods and coins

    @property
    def is_wall(self) -> bool:
        return self.stops_movement and self.stops_missiles and not self.in_wall

    def stopped(self, *, with_sight: bool) -> tuple[Purpose, ...]:
        """Return what a drawing of this kind stops, on a board with sight or without."""
        solid = self.solid_without_sight and not with_sight
        stops: dict[Purpose, bool] = {
            "movement": self.stops_movement,
            "blows": self.stops_movement,
            "sight": self.stops_sight,
            "missiles": self.stops_missiles,
        }
        return tuple(purpose for purpose, is_stopped in stops.items() if is_stopped or solid)

    @property
    def is_built(self) -> bool:
        """Whether it is a wall or a part of one, and so can enclose a room."""
        return self.in_wall or self.stops_missiles

    @property
    def shapes(self) -> tuple[Shape, ...]:
        """The shapes that a drawing of this kind may have."""
        return ("box", "area") if self.key in PAINT else (self.shape,)


def _top(default: float) -> Number:
    words = "0 for no top. A figure on ground this high sees and shoots over it, and is seen."
    return Number("height", "Height in inches", default, words, required=False, low=0, high=MAX_HEIGHT, decimals=1)


def wall_kind(key: str, label: str, *questions: Field, look: str = "wall") -> FeatureKind:
    """Return a kind of line that stops everything."""
    return FeatureKind(
        key,
        label,
        "line",
        look,
        "In the way",
        (*questions, _top(0)),
        stops_movement=True,
        stops_sight=True,
        stops_missiles=True,
    )


def door_kind(key: str, label: str, *questions: Field, secret: bool = False) -> FeatureKind:
    """Return a kind of line that stops everything while it is shut."""
    return FeatureKind(
        key,
        label,
        "line",
        "door secret" if secret else "door",
        "Secrets" if secret else "In the way",
        (*questions, _top(0)),
        stops_movement=True,
        stops_sight=True,
        stops_missiles=True,
        in_wall=True,
        opens=True,
        secret=secret,
    )


_RISE = Number("height", "Height in inches", 1.0, low=0.1, high=MAX_HEIGHT, decimals=1)
_ACROSS = Number("across", "Diameter in inches", 8.0, low=0.5, high=MAX_LIGHT_INCHES, decimals=1)
_COLOUR = Pick("colour", "Colour", "flame", options=options({key: key.capitalize() for key in LIGHT_COLOURS}))

PORTCULLIS = FeatureKind(
    "portcullis",
    "Portcullis",
    "line",
    "door portcullis",
    "In the way",
    stops_movement=True,
    solid_without_sight=True,
    in_wall=True,
    opens=True,
    locked=True,
)
PLAIN_CHEST = FeatureKind(CHEST, "Chest", "spot", "chest", "Things", holds=True)
SHARED_KINDS = (
    FeatureKind(GOODS, "Goods", "spot", "goods", "Things", holds=True),
    FeatureKind("window", "Window", "line", "window", "In the way", stops_movement=True, in_wall=True),
    FeatureKind("curtain", "Curtain", "line", "curtain", "In the way", stops_sight=True, in_wall=True, opens=True),
    FeatureKind(
        "hedge", "Hedge", "line", "hedge tall", "In the way", (_top(1.0),), stops_movement=True, stops_sight=True
    ),
    FeatureKind(WOODS, "Woods", "area", "woods", "Ground"),
    FeatureKind(RAISED_GROUND, "Raised ground", "area", "raised", "Ground", (_RISE,)),
    FeatureKind(LIGHT, "Light", "spot", "light", "Light", (_ACROSS, _COLOUR)),
    FeatureKind(DARKNESS, "Darkness", "area", "darkness", "Light"),
    FeatureKind(DAYLIGHT, "Daylight", "area", "daylight", "Light"),
    FeatureKind(UNREVEALED_AREA, "Unrevealed area", "box", "veil", "Secrets"),
    FeatureKind(REVEALED_AREA, "Revealed area", "area", "revealed", "Secrets"),
)
