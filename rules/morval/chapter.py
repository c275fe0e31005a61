"""What each part of the rules contributes to the game."""

from collections.abc import Callable, Iterable
from enum import IntEnum

from msgspec import Struct

from rules.engine.actions import Action, Due
from rules.morval.terms import Play, Scene


class DueOrder(IntEnum):
    """Where each kind of due comes in the order of a move."""

    MOVEMENT = 10
    GAS = 20
    TERROR = 30
    MORALE = 45
    SURRENDER = 46
    MELEE = 50  # plus the number of the round
    POISON = 80
    UNNOTICED = 90


class Chapter(Struct, frozen=True):
    """One part of the rules: its actions, what it makes fall due, and its work at the end of a move."""

    actions: tuple[type[Action], ...] = ()
    dues: tuple[Callable[[Scene], Iterable[Due]], ...] = ()
    prompts: tuple[Callable[[Scene], Iterable[Due]], ...] = ()  # dues that are never routine, so Settle all skips them
    # Its share of End move. It runs before effects run down and before the move's marks are cleared.
    upkeep: tuple[Callable[[Play], None], ...] = ()
