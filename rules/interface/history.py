"""The course that the fights of one setup have in common.

They all begin alike, and part only where the dice give different results. Whatever follows from a scene with no die
thrown, such as a choice or a move, is therefore worked out once.
"""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from rules.dice.sources import Dice
from rules.engine.actions import Action
from rules.engine.play import AnyPlay
from rules.engine.resolve import resolve
from rules.engine.scene import AnyScene

MAX_FIGURES_KEPT = 100_000  # in all the scenes together

Result = TypeVar("Result")


class _Moment:
    """A scene that more than one fight may come to."""

    __slots__ = ("facts", "plays", "results", "scene")

    def __init__(self, scene: AnyScene) -> None:
        self.scene = scene
        self.facts: dict[Hashable, Any] = {}
        self.plays: list[tuple[Action, AnyPlay]] = []  # of the commands that throw no dice
        self.results: list[AnyScene] | None = None  # of those that do, once one has been thrown here


class History:
    """Resolves commands as `resolve` does, but gives the very same scene to fights that come to an equal one."""

    def __init__(self, start: AnyScene) -> None:
        self._moments = {id(start): _Moment(start)}
        self._room = MAX_FIGURES_KEPT // max(len(start.figures), 1)

    def recall(self, scene: AnyScene, key: Hashable, work_out: Callable[[], Result]) -> Result:
        """Return something that depends on nothing but a scene and a key."""
        moment = self._moments.get(id(scene))
        if moment is None:
            return work_out()
        if key not in moment.facts:
            moment.facts[key] = work_out()
        found: Result = moment.facts[key]
        return found

    def resolve(self, command: Action, scene: AnyScene, dice: Dice) -> AnyPlay:
        """Carry out a command. The play may be shared, and must not be changed."""
        moment = self._moments.get(id(scene))
        if moment is None:
            return resolve(command, scene, dice)
        for known, play in moment.plays:
            if known == command:
                return play
        play = resolve(command, scene, dice)
        if not play.faces:
            if self._keep(play.scene):
                moment.plays.append((command, play))
        elif moment.results is None:  # most moments are met once, so nothing is kept from the first throw at one
            moment.results = []
        elif same := next((each for each in moment.results if each == play.scene), None):
            play.scene = same
        elif self._keep(play.scene):
            moment.results.append(play.scene)
        return play

    def _keep(self, scene: AnyScene) -> bool:
        if len(self._moments) >= self._room:
            return False
        self._moments[id(scene)] = _Moment(scene)
        return True
