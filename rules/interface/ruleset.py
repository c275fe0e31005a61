"""Everything that the rest of the product may ask of a rule set, grouped by concern.

Whatever has a default can be left out until the game needs it.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from rules.board.state import Feature
from rules.dice.sources import Die
from rules.engine.actions import Action, Due, EndsMove, FigureAction, TableAction
from rules.engine.display import Badge, CardFace, Coin, GroundNote, Stat, Tick, Words
from rules.engine.emblems import Emblem
from rules.engine.explain import capital
from rules.engine.fields import Field, Values
from rules.engine.gate import Gate
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface import defaults
from rules.interface.advancement import Advancement
from rules.interface.autopilot import Autopilot
from rules.interface.board import BoardRules
from rules.interface.calendar import THIRTEEN_MOONS, Calendar
from rules.interface.cards import Advice, FieldNote, Followed, Guide, ReadCard, ReadyMade, Reports
from rules.interface.deeds import Deed
from rules.interface.effects import EffectRules
from rules.interface.market import Trade
from rules.interface.money import write
from rules.interface.passing import Downtime
from rules.interface.plans import PlanRules
from rules.interface.reference import Article, HouseForm
from rules.interface.tactics import Tactics
from rules.interface.walker import Walker
from rules.travel.fares import TravelRules

Book = Any  # the rule set's own tables, as one campaign plays them
Card = Any


@dataclass(frozen=True, kw_only=True)
class Stored:
    """The structs that a rule set saves as JSON. Their defaults describe a fresh start."""

    card: type[Any]  # what a figure is
    status: type[Any] = defaults.Nothing  # what it carries from one encounter to the next, such as wounds
    stance: type[Any] = defaults.Nothing  # what lasts only as long as the encounter
    side_state: type[Any] = defaults.Nothing  # of a whole side, such as its morale
    ground: type[Any] = defaults.Nothing  # of the place, such as fires
    signed_status: Collection[str] = ()  # the numbers in a status that may be below zero


@dataclass(frozen=True, kw_only=True)
class CardRules:
    """How a card is shown, edited, and read and written as text."""

    face: Callable[[Card, Book], CardFace]
    numbers: Callable[[Card, Book], dict[str, int]] = lambda card, rules: {}  # that a roll in the chat can name
    advice: Callable[[Card, Book], Sequence[Advice]] = lambda card, rules: ()
    reports: Reports | None = None

    # The editor.
    fields: Callable[[Card, Book], Sequence[Field]]
    from_values: Callable[[Values, Book], Card]
    field_notes: Callable[[Values, Book], Sequence[FieldNote]] = lambda values, rules: ()
    folded_sections: frozenset[str] = frozenset()  # closed at first, for what is seldom needed
    guide: Guide | None = None  # a few questions that make a first card
    ready_made: Callable[[], Sequence[ReadyMade[Card]]] = tuple

    # A player's edits.
    peaceful_fields: frozenset[str] = frozenset()  # those that cannot sway a fight
    edits_need_approval: Callable[[Book], bool] = lambda rules: False
    # Whether one change, from the first figure's card to the second's, waits for the referee even so.
    needs_approval: Callable[[AnyFigure, AnyFigure, Book], bool] = lambda before, after, rules: False
    edits_ask_for_arms: bool = False  # arms that a player writes on a card become a request for the kit

    # The game's own notation.
    read: Callable[[str, Book], Sequence[ReadCard[Card]]] = defaults.no_notation
    write: Callable[[str, Card, dict[str, int], Book], str] = lambda name, card, kit, rules: ""


@dataclass(frozen=True, kw_only=True)
class KitRules:
    """What a figure carries: its items and its coins."""

    starting: Callable[[Card, Book], dict[str, int]] = lambda card, rules: {}
    item_name: Callable[[str, Book], str] = lambda typed, rules: capital(" ".join(typed.split()))
    as_armed: Callable[[AnyFigure, Book], Card] = lambda figure, rules: figure.card  # its card with its kit's arms
    coins: Sequence[Coin] = (Coin("coin", "coins", 1),)


@dataclass(frozen=True, kw_only=True)
class ReferenceRules:
    """The rules reference, and the house rules that change it.

    A part of the house rules is named by a section and a key. A new row has no key.
    """

    articles: Callable[[Book], Sequence[Article]] = lambda rules: ()
    house_form: Callable[[Book, str, str], HouseForm | None] = defaults.no_options
    amend: Callable[[Mapping[str, Any], str, str, Values], dict[str, Any]] = lambda house, *_: dict(house)
    # A card under amended tables of arms, given the old and new rulebooks and the arms that must keep their numbers.
    follow_tables: Callable[[Card, Book, Book, Collection[str]], Followed] = lambda card, *_: Followed(card)
    # The fields of a card that hold keys of rows in the house rules, each with its section. "a.b" is each a's b.
    house_links: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class PlayRules:
    """What figures and the referee can do, and what follows from it."""

    actions: Mapping[str, type[Action]]
    gate: Gate = field(default_factory=Gate)  # checks what each action requires
    first_action: Callable[[AnyScene, AnyFigure], type[FigureAction]]  # the one that the panel opens at
    end_move: type[EndsMove] = defaults.EndTurn
    finish: type[TableAction] = defaults.Finish
    dues: Callable[[AnyScene], Sequence[Due]] = lambda scene: ()
    routine_dues: Callable[[AnyScene], Sequence[Due]] | None = None  # a quicker way to just the routine ones of those
    # Whether a figure has yet to use its turn, where that is not simply something that is due.
    unspent: Callable[[AnyScene, AnyFigure], bool] = lambda scene, figure: False
    by_timeline: bool = False  # figures act in turn within a move, so played foes must wait for the players
    die: Callable[[int], Die] = lambda sides: Die(sides, 1)  # how its dice of so many sides are numbered

    # On a board, what a figure could do about each of some foes: for each foe in turn, the likeliest first.
    deeds: Callable[[Walker, Sequence[AnyFigure]], Iterable[Deed]] = lambda walker, foes: ()
    # The words and the command for each way that a figure has of breaking into a locked door or chest.
    ways_to_force: Callable[[AnyScene, AnyFigure, Feature], Iterable[tuple[str, FigureAction]]] = lambda *_: ()

    # Figures that come and go.
    roll_for_copy: Callable[[AnyPlay, str], None] = lambda play, figure_id: None  # what differs between a type's copies
    mend: Callable[[AnyScene], AnyScene] = lambda scene: scene  # drops what refers to figures who are gone
    arriving: Callable[[AnyFigure, Book], Any] = lambda figure, rules: figure.stance  # its stance as it joins a fight
    withdrawn: Callable[[Any], Any] = lambda stance: stance  # the stance of one taken off the table or out of sight

    # The scene after an action that no player saw, given the one before: what it left is marked as of unknown cause.
    unexplained: Callable[[AnyScene, AnyScene], AnyScene] = lambda before, after: after
    # A status after an action that took its figure unawares, given the one before: new states with no outward sign
    # are marked as unnoticed.
    kept_secret: Callable[[Any, Any, Book], Any] = lambda before, after, rules: after
    # A typical figure that looks like this one, for guessing the odds against a face-down card. It must be made only
    # from what an onlooker can tell. With None, such odds are withheld.
    look_alike: Callable[[AnyFigure, Book], AnyFigure | None] = lambda figure, rules: None


@dataclass(frozen=True, kw_only=True)
class DisplayRules:
    """What the table shows of figures and of the ground."""

    badges: Callable[[AnyFigure, Book], Sequence[Badge]] = lambda figure, rules: ()
    gauges: Callable[[AnyFigure, Book], Sequence[Stat]] = lambda figure, rules: ()
    doing: Callable[[AnyScene, AnyFigure], str] = lambda scene, figure: ""  # what anyone can see it is busy with
    # What its token bears. Every player gets it, so it must rest only on what shows.
    emblem: Callable[[AnyFigure, Book], Emblem] = lambda figure, rules: "person"
    # The word that rises from a figure on the board, by the key of a verdict that is plain to see.
    result_words: Mapping[str, str] = field(default_factory=dict)
    ground_notes: Callable[[AnyScene], Sequence[GroundNote]] = lambda scene: ()
    # The present turn, for a viewer who sees the first of these sets of figures and may read the cards of the second.
    timeline: Callable[[AnyScene, Collection[str], Collection[str]], Sequence[Tick]] = lambda scene, seen, known: ()


@dataclass(frozen=True, kw_only=True)
class RuleSet:
    """One game. A new one needs only its names, `stored`, `cards` and `play`."""

    key: str
    name: str
    credit: str
    words: Words = field(default_factory=Words)
    rulebook: Callable[[Mapping[str, Any]], Book] = lambda house_rules: defaults.Nothing()

    stored: Stored
    cards: CardRules
    play: PlayRules
    kit: KitRules = field(default_factory=KitRules)
    reference: ReferenceRules = field(default_factory=ReferenceRules)
    display: DisplayRules = field(default_factory=DisplayRules)
    board: BoardRules = field(default_factory=BoardRules)
    effects: EffectRules = field(default_factory=EffectRules)
    trade: Trade = field(default_factory=Trade)
    travel: TravelRules = field(default_factory=TravelRules)
    tactics: Tactics = defaults.NO_TACTICS
    advancement: Advancement | None = None
    plans: PlanRules = field(default_factory=PlanRules)
    autopilot: Autopilot | None = None  # without one, figures take no orders
    calendar: Calendar = THIRTEEN_MOONS  # until a campaign has its own
    clock: Downtime | None = None

    def money(self, amount: int) -> str:
        """Write an amount of the smallest coin in the game's own coins."""
        return write(amount, self.kit.coins)
