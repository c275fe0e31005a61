"""Talking, and talking someone round with a K/S roll. The articles have no rule for it, so it is ours."""

from collections.abc import Iterator
from typing import ClassVar

from rules.adventure import talking
from rules.engine.fields import Field, Pick, Values, options
from rules.engine.needs import Needs
from rules.engine.progress import Event
from rules.mythus.action import FigureAction
from rules.mythus.checks.actions import settled_roll
from rules.mythus.fight.things import Work, steep_or
from rules.mythus.figure.rolls import SUCCESSES, at_difficulty
from rules.mythus.state.status import Figure, Play, Scene

# For each manner: the K/S areas that serve, the attribute that otherwise does, and what a success makes of the other.
MANNERS = {
    "charm": ("influence|charisma|deception|persua|diploma", "SMPow", "charmed"),
    "coerce": ("intimidat|interrogat|leadership|police", "PMPow", "coerced"),
}


class Talk(talking.Talk, FigureAction, frozen=True, kw_only=True):
    """It needs no roll."""

    requires: ClassVar[Needs] = talking.Talk.requires


class Sway(Work, talking.Talk, frozen=True, kw_only=True):
    """Charm or coerce, with the best K/S area that fits."""

    key: ClassVar[str] = "sway"
    label: ClassVar[str] = "Charm or coerce"
    verb: ClassVar[str] = "Roll"
    throws: ClassVar[bool] = True
    requires: ClassVar[Needs] = Needs(("act", "speak", "parley"))

    manner: str = "charm"

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield from super().fields(scene, actor, values)
        yield Pick("manner", "How", "charm", options=options({key: key.capitalize() for key in MANNERS}))

    def resolve(self, play: Play) -> None:
        actor, other = play[self.actor], self.listener(play.scene)
        skills, attribute, swayed = MANNERS[self.manner]
        rating = "hard" if play.scene.are_foes(actor.side, other.side) else "moderate"
        terms = at_difficulty((steep_or(play.scene, actor, skills, attribute),), play.rules.step(rating), play.rules)
        succeeds = settled_roll(play, actor.id, "swaying", terms + self.free, kind="influence") in SUCCESSES
        play.tell(f"{{other}} is {swayed if succeeds else 'unmoved'} by {{who}}", who=actor, other=other)
        play.events.append(Event(swayed if succeeds else "refuses", actor.id, other.id))
