"""Searching, locks, traps and goods in Morval Earth. All throws but that to spot a trap are ours."""

import re
from collections.abc import Iterator
from typing import ClassVar

from rules.adventure import chests, locks, searching, talking
from rules.board.state import Feature
from rules.engine.display import Coin
from rules.engine.explain import Modifier, Verdict
from rules.engine.needs import Needs
from rules.interface.board import BoardRules
from rules.morval.action import FigureAction
from rules.morval.coins import COINS
from rules.morval.dealings.traits import read_traits
from rules.morval.figure.carrying import carries
from rules.morval.figure.condition import penalties
from rules.morval.hazards.breaching import Breach, SawBolt, best_tool
from rules.morval.hazards.obstacles import obstacle_with_id
from rules.morval.hazards.traps import SpotTrap, personal_bonus, spotting
from rules.morval.measuring.terrain import TERRAIN
from rules.morval.terms import Figure, Play, Scene, d10

_ABOUT_LOCKS = re.compile(r"\b(pick)?lock(s|smith|pick\w*)?\b", re.IGNORECASE)


def lock_skill(figure: Figure) -> int | None:
    """Return the best modifier among the card's skills that mention locks, if it has any."""
    traits = read_traits(figure.card.skills)
    return max((each.modifier for each in traits if _ABOUT_LOCKS.search(each.line)), default=None)


class Search(searching.Search, FigureAction, frozen=True, kw_only=True):
    """Spend the move searching."""

    requires: ClassVar[Needs] = Needs(("work", "see"), action="searched", out_of_melee=True)
    terrain: ClassVar[BoardRules] = TERRAIN

    def looks(self, play: Play, thing: Feature | None) -> bool:
        concealment = thing.values.get("concealment", "normal") if thing else "normal"
        personal = personal_bonus(play[self.actor])
        return SpotTrap(actor=self.actor, concealment=concealment, care="searching", personal=personal).spots(play)

    def spots_in_time(self, play: Play, trap: Feature) -> bool:
        """Make the throw that the figure owes for coming near the trap. It has no second one."""
        figure = play[self.actor]
        if f"trap:{trap.id}" in figure.stance.marks or SpotTrap.why_not(play.scene, figure):
            return False
        return spotting(figure, trap).spots(play)


class PickLock(locks.PickLock, FigureAction, frozen=True, kw_only=True):
    """It takes a skill that mentions locks, or picks."""

    requires: ClassVar[Needs] = Needs(("hands", "work"), action="worked at a lock", out_of_melee=True)
    terrain: ClassVar[BoardRules] = TERRAIN

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        is_able = lock_skill(actor) is not None or locks.has_picks(actor)
        return "" if is_able else f"{actor.name} has neither lock picks nor a skill with locks."

    def succeeds(self, play: Play, thing: Feature) -> bool:
        actor, rules = play[self.actor], play.rules
        skill, needs = lock_skill(actor), rules.number("things", "pick")
        terms = [rules.modifier("things", "unskilled") if skill is None else Modifier("skill", skill)]
        if thing.lock != "plain":
            terms.append(rules.modifier("things", thing.lock))
        if locks.has_picks(actor):
            terms.append(rules.modifier("things", "picks"))
        terms += penalties(actor, rules, "work")
        return play.throw(d10("picking", actor.id), *terms, *self.free, needs=needs) >= needs


class DisarmTrap(locks.DisarmTrap, FigureAction, frozen=True, kw_only=True):
    """A skill that mentions traps helps."""

    requires: ClassVar[Needs] = Needs(("hands", "work", "see"), action="worked at a trap", out_of_melee=True)
    terrain: ClassVar[BoardRules] = TERRAIN

    def throw(self, play: Play) -> Verdict:
        needs, springs = (play.rules.number("things", row) for row in ("disarm", "springs"))
        skill, note = personal_bonus(play[self.actor]), f"needs {needs}+, and springs on {springs} or less"
        terms = [Modifier("skill", skill)] if skill else []
        terms += penalties(play[self.actor], play.rules, "work")
        total = play.throw(d10("disarming", self.actor), *terms, *self.free, note=note)
        if total >= needs:
            return locks.DISARMED
        return locks.SPRUNG if total <= springs else locks.STILL_SET


class OpenChest(chests.OpenChest, FigureAction, frozen=True, kw_only=True):
    terrain: ClassVar[BoardRules] = TERRAIN
    coins: ClassVar[tuple[Coin, ...]] = COINS


class Take(chests.Take, FigureAction, frozen=True, kw_only=True):
    terrain: ClassVar[BoardRules] = TERRAIN
    coins: ClassVar[tuple[Coin, ...]] = COINS


class Drop(chests.Drop, FigureAction, frozen=True, kw_only=True):
    coins: ClassVar[tuple[Coin, ...]] = COINS


class Talk(talking.Talk, FigureAction, frozen=True, kw_only=True):
    """It needs no throw, and leaves the move's action for charm or coercion."""


def ways_to_force(scene: Scene, figure: Figure, thing: Feature) -> Iterator[tuple[str, FigureAction]]:
    """Yield the words and the command for each way that the figure has of breaking into a door or chest."""
    if (obstacle := obstacle_with_id(scene, thing.id)) is None:
        return
    if obstacle.bolted and carries(figure, "Bolt saw"):
        yield (
            "saw through the bolt",
            SawBolt(actor=figure.id, obstacle=thing.id),
        )
    if tool := best_tool(figure, scene.rules):
        yield "breach it", Breach(actor=figure.id, obstacle=thing.id, tool=tool[0])
