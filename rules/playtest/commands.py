"""What the players and the referee would see to between the figures' own commands.

They are commands too, so that runs which come to the same scene share what follows from it.
"""

from typing import ClassVar

from msgspec.structs import replace

from rules.engine.actions import TableAction
from rules.engine.briefs import Brief
from rules.engine.play import AnyPlay
from rules.engine.progress import Progress


class GiveOrders(TableAction, frozen=True, kw_only=True):
    """Change figures' orders. They keep their posts, from which their formation follows."""

    key: ClassVar[str] = "give_orders"
    label: ClassVar[str] = "Give orders"

    briefs: dict[str, Brief]

    def resolve(self, play: AnyPlay) -> None:
        for figure_id, brief in self.briefs.items():
            play.set_brief(figure_id, brief, replace(play[figure_id].mind, leg=0))


class NoteProgress(TableAction, frozen=True, kw_only=True):
    """Record the triggers that have been set off, or the place where the party is said to be."""

    key: ClassVar[str] = "note_progress"
    label: ClassVar[str] = "Note the progress"

    progress: Progress

    def resolve(self, play: AnyPlay) -> None:
        play.set_progress(self.progress)
