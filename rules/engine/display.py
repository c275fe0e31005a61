"""What a rule set hands over to be shown, with the arithmetic already done."""

from msgspec import Struct

from rules.board.geometry import Point


class Badge(Struct, frozen=True):
    """One of a figure's states, shown as a word beside its name."""

    label: str
    help: str
    tone: str = "plain"  # good, plain, warn, bad or out; each has its own shape, and no rule reads it
    detail: str = ""  # only for those who may read the card
    private: bool = False  # an onlooker cannot tell


ASLEEP = Badge("asleep", "Sees nothing until a noise wakes it, or a foe that comes near.", "out")


class Stat(Struct, frozen=True):
    """A labelled value on a card, or a gauge on a figure."""

    label: str
    value: str
    help: str = ""


class CardTable(Struct, frozen=True):
    """A table on a card. The first cell of each row names it."""

    columns: tuple[Stat, ...]  # only their labels and help are shown
    rows: tuple[tuple[str, ...], ...]
    needs_whole_page: bool = False  # it is left out wherever the card is one of several


class CardFace(Struct, frozen=True):
    """A card as it is shown and printed."""

    subtitle: str
    corner: str
    stats: tuple[Stat, ...]
    rows: tuple[Stat, ...]
    notes: str
    tables: tuple[CardTable, ...] = ()  # a face with tables needs a whole page, not an index card


class Sign(Struct, frozen=True):
    """What an onlooker has to go on, for something whose label would tell what caused it."""

    cause: str  # the figure whose doing it is; blank if that is no secret
    outward: str = ""  # how it looks; blank if it does not show
    at: Point | None = None
    across: float = 0  # inches that it covers around that point
    drawing: str = ""  # the id of the drawing on the board that it is
    broken: bool = False  # the label says that this drawing is breached


class GroundNote(Struct, frozen=True):
    """Something that lies in the scene, such as a door or a cloud of smoke."""

    text: str
    sign: Sign | None = None


class Coin(Struct, frozen=True):
    """A unit of money, or of a measure."""

    name: str
    plural: str
    value: int  # in the smallest one
    also: tuple[str, ...] = ()  # other names that people type
    usual: bool = False  # what a number with no unit means


class Moment(Struct, frozen=True):
    """What one figure does at a step of the timeline."""

    who: str
    what: str
    state: str  # done, next or later
    played: bool


class Tick(Struct, frozen=True):
    """One step of a turn's timeline, and whatever happens in it."""

    label: str
    moments: tuple[Moment, ...]


class Words(Struct, frozen=True):
    """The game's own names for what the shared pages show."""

    turn: str = "turn"  # as it is written inside a sentence
    turn_means: str = ""  # where that is an abbreviation
    table_actions: str = "The table"  # what the referee does with no figure selected
    ready_made: str = ""  # where the ready-made cards come from
    artefact: str = ""  # what the rules make of an item's true nature
    leader: str = ""  # why a side's leader matters; blank where sides have none
