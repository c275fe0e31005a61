"""What a rule set hands over to be shown, with the arithmetic already done."""

from msgspec import Struct


class Badge(Struct, frozen=True):
    """A state, as a word."""

    label: str
    help: str
    tone: str = "plain"  # good, plain, warn, bad or out; each has its own shape
    detail: str = ""  # only for those who may read the card
    private: bool = False  # an onlooker cannot tell


class Stat(Struct, frozen=True):
    label: str
    value: str
    help: str = ""


class CardFace(Struct, frozen=True):
    subtitle: str
    corner: str
    stats: tuple[Stat, ...]
    rows: tuple[Stat, ...]
    notes: str


class GroundNote(Struct, frozen=True):
    """Something that lies in the scene, such as a door or a cloud of smoke."""

    text: str
    about: str | None = None  # shown only to those who can see this figure


class Coin(Struct, frozen=True):
    """A unit of money, or of a measure."""

    name: str
    plural: str
    value: int  # in the smallest one
    also: tuple[str, ...] = ()  # other names that people type
    usual: bool = False  # what a number with no unit means
