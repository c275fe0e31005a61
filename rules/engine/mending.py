"""How far a figure has come with its healing. `rules/interface/healing.py` has the rule."""

from msgspec import Struct
from msgspec.structs import replace


class Mending(Struct, frozen=True, omit_defaults=True):
    """The part of a status that healing by the calendar keeps."""

    progress: int = 0  # towards the next step of its recovery
    dressed: int = 0  # hours that its present dressing has left
    bed: bool = False  # by the referee's word, whatever the place has
    healer: bool = False  # likewise
    spares_dressings: bool = False  # it keeps those in its kit for later

    def reopened(self) -> "Mending":
        """Return what is left of it after a new wound."""
        return replace(self, progress=0, dressed=0) if self.progress or self.dressed else self


UNTENDED = Mending()
