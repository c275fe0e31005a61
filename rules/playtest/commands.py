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


class HandOverKeys(TableAction, frozen=True, kw_only=True):
    """Pass keys to one figure, and have everyone think again of the doors that they fit."""

    key: ClassVar[str] = "hand_over_keys"
    label: ClassVar[str] = "Hand over the keys"

    to: str
    keys: tuple[tuple[str, str], ...]  # who has each, and its name
    doors: tuple[str, ...]

    def resolve(self, play: AnyPlay) -> None:
        for owner, item in self.keys:
            play.change_kit(owner, item, -1)
            play.change_kit(self.to, item, 1)
        for figure in play.scene.members(play[self.to].side):
            play.set_mind(
                figure.id, locked_doors=tuple(each for each in figure.mind.locked_doors if each not in self.doors)
            )


class NoteProgress(TableAction, frozen=True, kw_only=True):
    """Record the triggers that have been set off, or the place where the party is said to be."""

    key: ClassVar[str] = "note_progress"
    label: ClassVar[str] = "Note the progress"

    progress: Progress

    def resolve(self, play: AnyPlay) -> None:
        play.set_progress(self.progress)
