"""Picking locks and disarming traps. A rule set makes the throws."""

import re
from typing import ClassVar

from msgspec.structs import replace

from rules.adventure.things import OnThing
from rules.board.state import TRAP, Feature
from rules.engine.explain import Verdict
from rules.engine.play import AnyPlay
from rules.engine.progress import Event
from rules.engine.scene import AnyFigure, AnyScene
from rules.refusal import Refusal

PICKED, HOLDS = Verdict("picked", "the lock gives", success=True), Verdict("holds", "the lock holds")
DISARMED = Verdict("disarmed", "it is made harmless", success=True)
STILL_SET, SPRUNG = Verdict("still_set", "it is still set"), Verdict("sprung", "it springs")

_PICKS = re.compile(r"\b(lock[ -]?picks?|pick[ -]?locks?|skeleton keys?|thie(f|ves)['’]?s? tools)\b", re.I)


def has_picks(figure: AnyFigure) -> bool:
    return any(count > 0 and _PICKS.search(item) for item, count in figure.kit.items())


class OnLock(OnThing, frozen=True, kw_only=True):
    """The base of an action on a door or chest that has been found to be locked."""

    @classmethod
    def suits(cls, scene: AnyScene, thing: Feature) -> bool:
        return thing.tried and not thing.open and not cls.terrain.is_broken(scene, thing)

    def locked_thing(self, scene: AnyScene) -> Feature:
        thing = self.chosen(scene)
        if thing.open or not thing.locked or self.terrain.is_broken(scene, thing):
            raise Refusal("That is not locked.", "thing")
        return thing


class PickLock(OnLock, frozen=True, kw_only=True):
    """Pick the lock of a door or a chest."""

    key: ClassVar[str] = "pick_lock"
    label: ClassVar[str] = "Pick a lock"

    @classmethod
    def suits(cls, scene: AnyScene, thing: Feature) -> bool:
        return super().suits(scene, thing) and thing.lock != "none"

    def succeeds(self, play: AnyPlay, thing: Feature) -> bool:
        """Throw against the lock."""
        raise NotImplementedError

    def resolve(self, play: AnyPlay) -> None:
        actor, thing = play[self.actor], self.locked_thing(play.scene)
        if thing.lock == "none":
            raise Refusal("That has no lock to pick.", "thing")
        picked = play.settle(PICKED if self.succeeds(play, thing) else HOLDS, lambda: (PICKED, HOLDS)) == PICKED
        if picked:
            play.redraw(replace(thing, locked=False, tried=False))
        verb = "picks" if picked else "fails to pick"
        play.tell(f"{{who}} {verb} the lock of {{thing}}", who=actor, thing=self.word_for(play.scene, thing))


class DisarmTrap(OnThing, frozen=True, kw_only=True):
    """Make a known trap harmless, at the risk of springing it."""

    key: ClassVar[str] = "disarm_trap"
    label: ClassVar[str] = "Disarm a trap"

    @classmethod
    def suits(cls, scene: AnyScene, thing: Feature) -> bool:
        return thing.kind == TRAP and not thing.open

    def throw(self, play: AnyPlay) -> Verdict:
        """Throw, and return DISARMED, STILL_SET or SPRUNG."""
        raise NotImplementedError

    def resolve(self, play: AnyPlay) -> None:
        actor, trap = play[self.actor], self.chosen(play.scene)
        if not self.suits(play.scene, trap):
            raise Refusal("That is no trap that is set.", "thing")
        verdict = play.settle(self.throw(play), lambda: (DISARMED, STILL_SET, SPRUNG))
        if verdict == DISARMED:
            play.redraw(replace(trap, open=True))
        elif verdict == SPRUNG:
            play.events.append(Event("springs", actor.id, trap.id))
        verb = {DISARMED: "disarms", STILL_SET: "fails to disarm", SPRUNG: "fumbles with"}[verdict]
        play.tell(f"{{who}} {verb} {{trap}}", who=actor, trap=self.word_for(play.scene, trap))
