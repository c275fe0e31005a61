"""What all actions on things have in common: a trap, a lock, a chest or a heap of goods within a figure's reach."""

from collections.abc import Iterator
from math import dist
from typing import ClassVar

from rules.board.geometry import Point, along
from rules.board.state import Feature
from rules.engine.actions import FigureAction
from rules.engine.display import Sign
from rules.engine.explain import capital
from rules.engine.fields import Field, Option, Pick, Values
from rules.engine.needs import CONTACT, Aim
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.board import BoardRules
from rules.refusal import Refusal

THINGS = "Things"  # the heading of these actions
FURTHEST = 8  # inches from a thing's middle, beyond which it is not worth measuring whether it is at hand


def middle_of(thing: Feature) -> Point:
    return along(thing.points[0], thing.points[-1], 0.5)


class OnThing(FigureAction, frozen=True, kw_only=True):
    """The base of an action on one thing. A rule set adds its gate and its terrain."""

    group: ClassVar[str] = THINGS
    rule: ClassVar[str] = "things"
    terrain: ClassVar[BoardRules]

    thing: str

    @classmethod
    def suits(cls, scene: AnyScene, thing: Feature) -> bool:
        """Return whether the action can be done to a thing, by what players know of it."""
        raise NotImplementedError

    @classmethod
    def at_hand(cls, scene: AnyScene, actor: AnyFigure) -> list[Feature]:
        """Return the things that suit the action and that the figure stands at, the nearest first."""
        board, here = scene.board, actor.at
        if not (board and here):
            return []
        near = [each for each in board.things if cls.suits(scene, each) and dist(here, middle_of(each)) < FURTHEST]
        found = [each for each in near if cls._reaches(scene, actor, each)]
        return sorted(found, key=lambda each: dist(here, middle_of(each)))

    @classmethod
    def _reaches(cls, scene: AnyScene, actor: AnyFigure, thing: Feature) -> bool:
        is_known = scene.board and scene.board.known(thing)
        return bool(is_known) and not cls.gate.measure(scene, actor, Aim("thing", CONTACT, feature=thing.id))

    @classmethod
    def is_offered(cls, scene: AnyScene, actor: AnyFigure) -> bool:
        return bool(cls.at_hand(scene, actor))

    @classmethod
    def fields(cls, scene: AnyScene, actor: AnyFigure, values: Values) -> Iterator[Field]:
        shown = tuple(
            Option(each.id, capital(cls.word_for(scene, each)), sign=Sign("", at=middle_of(each)))
            for each in cls.at_hand(scene, actor)
        )
        yield Pick("thing", "Which", shown[0].value if shown else None, options=shown)

    @classmethod
    def word_for(cls, scene: AnyScene, thing: Feature) -> str:
        """Return what players call a thing, as in "the chest"."""
        return thing.public_name or f"the {cls.terrain.word_for(scene, thing)}"

    def chosen(self, scene: AnyScene) -> Feature:
        """Return the thing that is meant. One refusal serves for all that is out of reach, hidden or gone."""
        thing, actor = scene.board and scene.board.find(self.thing), scene[self.actor]
        if not (thing and actor.at and self._reaches(scene, actor, thing)):
            raise Refusal(f"{actor.name} must first move up to it.", "thing")
        return thing
