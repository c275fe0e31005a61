"""What a rule set may say about downtime: the ways in which a character can spend days between adventures."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from msgspec import Meta, Struct

from rules.dice.sources import Die
from rules.engine.fields import Field, Values
from rules.engine.needs import Ability
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.healing import Healing

if TYPE_CHECKING:
    from rules.interface.ruleset import RuleSet

Book = Any
# What of a plan waits for the referee: nothing, what it gives, or its beginning.
Approval = Literal["", "gain", "start"]

MAX_DAYS = 728  # of one plan
Coins = Annotated[int, Meta(ge=0, le=10**12)]


class Terms(Struct, frozen=True, omit_defaults=True):
    """What a plan takes, costs and gives. They are fixed when it begins."""

    hours: Annotated[int, Meta(ge=1, le=10**6)]
    gives: str  # in words
    cost: Coins = 0  # paid as it begins
    wage: Coins = 0  # earned as each day ends
    stage: Annotated[int, Meta(ge=0)] = 0  # if it gains after each so many hours, which must be unbroken
    restful: bool = False
    bed: bool = False
    healer: bool = False


class Amenities(Struct, frozen=True):
    """What the party's whereabouts offer. With None nothing is said, and it can be hired."""

    bed: bool | None = None
    healer: bool | None = None


@dataclass(frozen=True)
class Setting:
    """All that an activity may ask about, besides its own figure."""

    ruleset: "RuleSet"
    scene: AnyScene
    amenities: Amenities

    @property
    def rules(self) -> Book:
        return self.scene.rules

    @property
    def healing(self) -> Healing | None:
        return self.ruleset.clock.healing if self.ruleset.clock else None

    def number(self, row: str) -> int:
        """Return a number from the rulebook's table "downtime"."""
        return int(self.rules.number("downtime", row))

    def coins(self, row: str) -> int:
        """Return a sum from that table, in the smallest coin."""
        return self.number(row) * self.ruleset.plans.coin


class Activity(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A way to spend days. As with an action, its class holds the questions, and an instance is one set of answers.

    The types of its fields state their limits, which hold for whatever is stored or imported.
    """

    key: ClassVar[str]  # stored in a plan, so never renamed
    label: ClassVar[str]
    about: ClassVar[str]  # one sentence, for choosing among them
    rule: ClassVar[str] = "downtime"
    abilities: ClassVar[tuple[Ability, ...]] = ("work",)
    is_answered: ClassVar[bool] = False  # the referee says what comes of it

    @classmethod
    def why_not(cls, setting: Setting, figure: AnyFigure) -> str:
        """Return why the figure cannot take this up, whatever the answers, or "" if it can."""
        return ""

    @classmethod
    def fields(cls, setting: Setting, figure: AnyFigure, values: Values) -> Iterator[Field]:
        """Yield the questions, as `FigureAction.fields` does."""
        yield from ()

    @property
    def approval(self) -> Approval:
        return ""

    @property
    def goes_on_the_road(self) -> bool:
        return False

    @property
    def helpers(self) -> Sequence[str]:
        """The ids of the other figures on whom it depends."""
        return ()

    @property
    def own_words(self) -> str:
        """What its player wrote, which only they and the referee may read."""
        return ""

    @property
    def advance(self) -> tuple[str, int] | None:
        """The key and the number of steps, if what it gives is an advance from the table of experience."""
        return None

    @property
    def die(self) -> Die | None:
        """The one die that decides what comes of it, if any does."""
        return None

    def name(self, setting: Setting, figure: AnyFigure) -> str:
        """Return the words that follow "begins", as in "working as a soldier"."""
        raise NotImplementedError

    def terms(self, setting: Setting, figure: AnyFigure) -> Terms:
        """Return what it would take, cost and give if it began now, or raise a `Refusal`."""
        raise NotImplementedError

    def why_stop(self, setting: Setting, figure: AnyFigure) -> str:
        """Return why it cannot go on once it has begun, or "" if it can."""
        return ""

    def gain(self, setting: Setting, play: AnyPlay, figure_id: str) -> Mapping[str, int]:
        """Throw, change the figure and `say` what comes of it, at its end or after each stage.

        Return the count of each item that is made, which the caller puts in the kit.
        """
        return {}

    def foresee(self, setting: Setting, play: AnyPlay, figure_id: str) -> Mapping[str, int]:
        """Do as much of `gain` as is certain. An activity that has a `die` overrides it."""
        return self.gain(setting, play, figure_id)


class Job(Struct, frozen=True):
    """Work for a daily wage."""

    key: str
    name: str
    doing: str  # the words that follow "working"
    wage: int
    why_not: str = ""


class Inherited(Struct, frozen=True):
    """Something that version 0.2.0 kept in a figure's status while it was under way, as a plan."""

    activity: Activity
    name: str
    terms: Terms
    since: int  # the hour of the clock at which it began
    status: Any  # the figure's, without it


@dataclass(frozen=True, kw_only=True)
class PlanRules:
    """A game's downtime. The defaults suit one that has none."""

    activities: Mapping[str, type[Activity]] = field(default_factory=dict)
    coin: int = 1  # the value of the coin in which its table "downtime" counts
    jobs: Callable[[AnyFigure, Book], Iterable[Job]] = lambda figure, rules: ()
    bed_price: Callable[[Book], int] = lambda rules: 0  # for a night
    rested: Callable[[AnyFigure, Book], AnyFigure] = lambda figure, rules: figure  # without what a night would end
    inherited: Callable[[AnyFigure, Book], Inherited | None] = lambda figure, rules: None
