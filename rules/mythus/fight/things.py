"""Searching, locks, traps and goods in Mythus. The articles have no rule for them, so the rolls are ours."""

import re
from collections.abc import Iterator
from typing import ClassVar

from msgspec.structs import replace

from rules.adventure import chests, locks, searching
from rules.board.state import Feature
from rules.dice.sources import Die
from rules.engine.display import Coin
from rules.engine.explain import Modifier, Verdict
from rules.engine.needs import LOOTING, Needs
from rules.interface.board import BoardRules
from rules.mythus.action import FigureAction
from rules.mythus.checks.actions import steeps
from rules.mythus.figure.arms import perception
from rules.mythus.figure.condition import pace, terms_for
from rules.mythus.figure.items import COINS
from rules.mythus.figure.rolls import SUCCESSES, Result, at_difficulty, percentile
from rules.mythus.figure.terrain import TERRAIN
from rules.mythus.state.status import Figure, Play, Scene

RATINGS = {"easy": "moderate", "plain": "hard", "hard": "difficult", "none": "hard"}  # by the lock
FORCED, HOLDS = Verdict("forced", "it gives", success=True), Verdict("holds", "it holds")


def best_steep(scene: Scene, figure: Figure, words: str) -> Modifier | None:
    """Return the figure's best K/S area or sub-area whose name has one of some words, given as a pattern."""
    found = [each for each in steeps(figure, scene.rules).items() if re.search(rf"\b({words})", each[0], re.I)]
    return Modifier(*max(found, key=lambda each: each[1])) if found else None


def steep_or(scene: Scene, figure: Figure, words: str, attribute: str) -> Modifier:
    """Return `best_steep`, or an attribute if that is higher."""
    steep, plain = best_steep(scene, figure, words), Modifier(attribute, figure.card[attribute])
    return steep if steep and steep.value >= plain.value else plain


class Work(FigureAction, frozen=True, kw_only=True):
    """Work that takes what is left of a CT's movement, so that it is done once in a CT."""

    terrain: ClassVar[BoardRules] = TERRAIN

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        is_spent = scene.in_encounter and actor.stance.moved >= pace(actor, scene.rules) > 0
        return f"{actor.name} has no time left in this CT." if is_spent else ""

    def follow_up(self, play: Play) -> None:
        if play.scene.in_encounter:
            play.set_stance(self.actor, moved=pace(play[self.actor], play.rules))
        super().follow_up(play)

    def roll(self, play: Play, purpose: str, base: Modifier, rating: str, easier: int = 0) -> Result:
        terms = at_difficulty((base,), max(play.rules.step(rating) - easier, 0), play.rules)
        return percentile(
            play, self.actor, purpose, terms + terms_for(play[self.actor], play.rules, "work") + self.free
        )


class Search(Work, searching.Search, frozen=True, kw_only=True):
    """Perception helps."""

    requires: ClassVar[Needs] = Needs(("work", "see"))

    def looks(self, play: Play, thing: Feature | None) -> bool:
        return self._notices(play, "find", "searching")

    def spots_in_time(self, play: Play, trap: Feature) -> bool:
        return not self.gate.forbidden(play[self.actor], play.rules, "see") and self._notices(play, "spot", "spotting")

    def _notices(self, play: Play, row: str, purpose: str) -> bool:
        terms = Modifier(purpose, play.rules.number("things", row)), *perception(play[self.actor].card)
        own = terms_for(play[self.actor], play.rules, "notice")
        chance = play.show(f"chance of {purpose}", self.actor, (), *terms, *own, unnoticed=True)
        face = play.roll(Die(100, 1, purpose, self.actor, secret=True), lambda value: value <= chance)
        return play.show(purpose, self.actor, (face,), note=f"needs {chance} or less", unnoticed=True) <= chance


class PickLock(Work, locks.PickLock, frozen=True, kw_only=True):
    """It takes a K/S area for locks or crime, or picks, which also make it one rating easier."""

    requires: ClassVar[Needs] = LOOTING
    skills: ClassVar[str] = "lock|criminal|burglar"

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        if best_steep(scene, actor, cls.skills) or locks.has_picks(actor):
            return super().other_reason(scene, actor)
        return f"{actor.name} has neither lock picks nor a K/S area for locks."

    def succeeds(self, play: Play, thing: Feature) -> bool:
        actor = play[self.actor]
        base = steep_or(play.scene, actor, self.skills, "PNPow")
        return self.roll(play, "picking", base, RATINGS[thing.lock], locks.has_picks(actor)) in SUCCESSES


class Force(Work, locks.OnLock, frozen=True, kw_only=True):
    """Break a door or a chest open by strength. A saw, an axe or a crowbar makes it one rating easier."""

    key: ClassVar[str] = "force"
    label: ClassVar[str] = "Force a lock"
    loud: ClassVar[bool] = True
    requires: ClassVar[Needs] = LOOTING

    @classmethod
    def tool_of(cls, figure: Figure) -> str:
        tools = (item for item, count in figure.kit.items() if count > 0)
        return next((item for item in tools if re.search(r"(saw|axe|crowbar|hammer)\b", item, re.I)), "")

    def resolve(self, play: Play) -> None:
        actor, thing = play[self.actor], self.locked_thing(play.scene)
        tool, word = self.tool_of(actor), self.word_for(play.scene, thing)
        result = self.roll(play, "forcing", Modifier("PMPow", actor.card["PMPow"]), RATINGS[thing.lock], bool(tool))
        forced = play.settle(FORCED if result in SUCCESSES else HOLDS, lambda: (FORCED, HOLDS)) == FORCED
        if forced:
            play.redraw(replace(thing, open=True, locked=False, tried=False))
        text = "{who} forces {thing} open" if forced else "{who} fails to force {thing}"
        play.tell(text + (", with the {tool}" if tool else ""), who=actor, thing=word, tool=tool.lower())


class DisarmTrap(Work, locks.DisarmTrap, frozen=True, kw_only=True):
    """A Special Failure springs it."""

    requires: ClassVar[Needs] = LOOTING

    def throw(self, play: Play) -> Verdict:
        base = steep_or(play.scene, play[self.actor], "trap|criminal|burglar|mechanic", "PNPow")
        result = self.roll(play, "disarming", base, "moderate")
        if result in SUCCESSES:
            return locks.DISARMED
        return locks.SPRUNG if result == "fumble" else locks.STILL_SET


class OpenChest(chests.OpenChest, FigureAction, frozen=True, kw_only=True):
    terrain: ClassVar[BoardRules] = TERRAIN
    requires: ClassVar[Needs] = LOOTING
    coins: ClassVar[tuple[Coin, ...]] = COINS


class Take(chests.Take, FigureAction, frozen=True, kw_only=True):
    terrain: ClassVar[BoardRules] = TERRAIN
    requires: ClassVar[Needs] = LOOTING
    coins: ClassVar[tuple[Coin, ...]] = COINS


class Drop(chests.Drop, FigureAction, frozen=True, kw_only=True):
    requires: ClassVar[Needs] = LOOTING
    coins: ClassVar[tuple[Coin, ...]] = COINS


def ways_to_force(scene: Scene, figure: Figure, thing: Feature) -> Iterator[tuple[str, FigureAction]]:
    """Yield the words and the command for breaking into a door or chest."""
    tool = Force.tool_of(figure)
    yield "force it" + (f" with the {tool.lower()}" if tool else ""), Force(actor=figure.id, thing=thing.id)
