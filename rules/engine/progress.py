"""What play has done to an adventure: its flags, the triggers that have been set off, and how it ended.

It is saved as JSON. Each list holds things with ids, so that the log can change and undo one of them alone.
"""

from msgspec import Struct
from msgspec.structs import replace

from rules.text.folding import name_key


class Mark(Struct, frozen=True):
    """A flag that is set, by its name, or a trigger that has been set off, by its id."""

    id: str


class Firing(Struct, frozen=True, omit_defaults=True):
    """A trigger that has been set off, and whose effects have yet to happen."""

    id: str
    trigger: str
    who: tuple[str, ...] = ()  # the figures that set it off
    chain: tuple[str, ...] = ()  # the triggers whose effects led to it, from the first

    @property
    def loop(self) -> tuple[str, ...]:
        """The triggers by which this one has set itself off, from itself to itself, or () if it has not."""
        return (*self.chain[self.chain.index(self.trigger) :], self.trigger) if self.trigger in self.chain else ()


class Finale(Struct, frozen=True):
    """How an adventure ended."""

    won: bool
    text: str = ""


class Progress(Struct, frozen=True):
    """The flags and the finale are the whole adventure's. The rest belongs to one encounter."""

    flags: tuple[Mark, ...] = ()
    finale: Finale | None = None
    fired: tuple[Mark, ...] = ()
    waiting: tuple[Firing, ...] = ()
    here: str = ""  # the place where the referee says that the party is, for when no board shows it

    def has_flag(self, name: str) -> bool:
        """Return whether a flag is set, however its name is capitalised."""
        return any(name_key(each.id) == name_key(name) for each in self.flags)

    def with_flag(self, name: str, *, on: bool) -> "Progress":
        if on == self.has_flag(name):
            return self
        others = tuple(each for each in self.flags if name_key(each.id) != name_key(name))
        return replace(self, flags=(*others, Mark(name)) if on else others)


NO_PROGRESS = Progress()


class Event(Struct, frozen=True, omit_defaults=True):
    """Something that a figure did which triggers may wait for, and which no change of state shows."""

    kind: str  # of the triggers that wait for it, such as "searches", "talked", or "takes" for coins
    who: str
    subject: str = ""  # the id of the thing or the figure that it was done to
