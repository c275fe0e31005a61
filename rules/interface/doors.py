"""The command for opening or shutting a door."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar

from msgspec.structs import replace

from rules.board.state import Feature
from rules.engine.actions import FigureAction
from rules.engine.needs import CONTACT, WORKING_A_DOOR, Aim, Needs
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure, AnyScene
from rules.refusal import Refusal
from rules.text.folding import name_key

if TYPE_CHECKING:
    from rules.interface.board import BoardRules


def key_for(figure: AnyFigure, thing: Feature) -> str:
    """Return the item in a figure's kit that unlocks a door or a chest, or ""."""
    held = (item for item, count in figure.kit.items() if count > 0)
    return next((item for item in held if thing.key and name_key(item) == name_key(thing.key)), "")


def try_lock(play: AnyPlay, figure_id: str, thing: Feature) -> bool:
    """Return whether a door or a chest will open for a figure, which uses its key if it has that."""
    figure = play[figure_id]
    if not thing.locked:
        return True
    if key := key_for(figure, thing):
        play.say("{who} unlocks it with the {key}", who=figure, key=key.lower())
    elif not thing.tried and (figure.played or not figure.brief.duty):
        play.redraw(replace(thing, tried=True))
    return bool(key)


class WorkDoor(FigureAction, frozen=True, kw_only=True):
    """Open or shut a door that the figure stands at. Only trying a door shows that it is locked."""

    key: ClassVar[str] = "door"
    label: ClassVar[str] = "Open or shut a door"
    throws: ClassVar[bool] = False
    requires: ClassVar[Needs] = WORKING_A_DOOR
    terrain: ClassVar["BoardRules"]

    door: str
    opening: bool = True

    def aims(self, scene: AnyScene) -> Iterator[Aim]:
        door = scene.board and scene.board.find(self.door)
        if door and not door.hidden:  # the gate measures only to what players can see
            yield Aim("", CONTACT, feature=self.door)

    def resolve(self, play: AnyPlay) -> None:
        scene, actor, rules = play.scene, play[self.actor], self.terrain
        door = scene.board and scene.board.find(self.door)
        if not (door and rules.kinds_by_key(scene.rules)[door.kind].opens):
            raise Refusal("That door is no longer there.")
        word = rules.word_for(scene, replace(door, hidden=False))
        if rules.is_broken(scene, door):
            raise Refusal(f"The {word} is breached.")
        if door.open == self.opening:
            raise Refusal(f"The {word} is already {'open' if self.opening else 'shut'}.")
        if self.opening and not try_lock(play, actor.id, door):
            play.tell("{who} tries the {door}, which is locked", who=actor, door=word)
            if actor.brief.duty and door.id not in actor.mind.locked_doors:
                play.set_mind(actor.id, locked_doors=(*actor.mind.locked_doors, door.id))
        else:
            play.tell(f"{{who}} {'opens' if self.opening else 'shuts'} the {{door}}", who=actor, door=word)
            play.redraw(replace(door, open=self.opening, locked=False, tried=False))
