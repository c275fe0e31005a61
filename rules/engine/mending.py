"""How far a figure has come with its healing. `rules/interface/healing.py` has the rule."""

from msgspec import Struct


class Mending(Struct, frozen=True, omit_defaults=True):
    """The part of a status that healing by the calendar keeps. A new wound starts it afresh."""

    progress: int = 0  # towards the next step of its recovery
    dressed: int = 0  # hours that its present dressing has left


class Care(Struct, frozen=True, omit_defaults=True):
    """What people have chosen for a figure that is healing. It is kept apart, so that time can be undone without it."""

    bed: bool = False  # by the referee's word, whatever the place has
    healer: bool = False  # likewise
    spares_dressings: bool = False  # it keeps those in its kit for later


UNMENDED, UNTENDED = Mending(), Care()
