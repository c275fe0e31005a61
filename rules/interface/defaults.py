"""What a rule set plays by until it says otherwise."""

from typing import ClassVar, NoReturn

from msgspec import Struct

from rules.engine.actions import EndsMove, TableAction
from rules.engine.play import AnyPlay
from rules.interface.reference import HouseForm
from rules.interface.tactics import Tactics
from rules.refusal import Refusal


class Nothing(Struct, frozen=True):
    """An empty struct, for a part of the state in which a rule set keeps nothing."""


class EndTurn(EndsMove, frozen=True, kw_only=True):
    """Ends the turn, with no other effect."""

    key: ClassVar[str] = "end_move"
    label: ClassVar[str] = "End the turn"
    throws: ClassVar[bool] = False

    def resolve(self, play: AnyPlay) -> None:
        play.tell("The turn ends")
        play.advance(moves=1)


class Finish(TableAction, frozen=True, kw_only=True):
    """Ends the encounter, with no other effect."""

    key: ClassVar[str] = "finish"
    label: ClassVar[str] = "Finish the encounter"
    throws: ClassVar[bool] = False

    def resolve(self, play: AnyPlay) -> None:
        play.tell("The encounter ends")


def no_options(rules: object, section: str, key: str) -> HouseForm | None:
    """Return an empty form for the options, and none for any other part of the house rules."""
    return HouseForm("Options", "", (), {}) if (section, key) == ("options", "") else None


def no_notation(*_: object) -> NoReturn:
    """Refuse to read cards from text."""
    raise Refusal("These rules have no way of writing cards as text. Use Write a card.")


NO_TACTICS = Tactics(
    harms=("hurt",),
    turn="turn",
    max_turns=0,
    unit="inches",
    distance=0,
    habits=(),
    can_fight=lambda scene, figure: False,
    harm=lambda before, after: 0,
    ignored=lambda scene: (),
)
