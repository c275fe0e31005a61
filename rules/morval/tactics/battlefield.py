"""One rehearsed fight as it stands: where everyone is, and who is still in it."""

from collections.abc import Iterable
from typing import Literal

from rules.engine.actions import Action
from rules.interface.stage import Stage
from rules.interface.tactics import Positions, is_contested
from rules.morval.figure.condition import is_helpless, is_lost
from rules.morval.figure.engagement import is_out_of_the_fight
from rules.morval.nerve.results import BROKEN
from rules.morval.tactics.plans import Plan
from rules.morval.terms import Figure, Play, Scene

CONTACT_INCHES = 1.0  # inches between the centres of two figures in melee

# Helpless is through fear, drugs or fatigue; those who are down count as lost to their side.
Footing = Literal["able", "helpless", "retreating", "routed", "down"]
IN_THE_FIGHT = ("able", "helpless", "retreating")


def footing(scene: Scene, figure: Figure) -> Footing:
    """Return how far a figure is still in the fight. A steed counts as down, since it only carries its rider."""
    if figure.card.nature == "steed":
        return "down"
    if not is_out_of_the_fight(scene, figure):
        return "able"
    state = figure.stance.morale.state
    if is_lost(figure, scene.rules) or (state in BROKEN and state != "routed"):
        return "down"
    if state == "routed":
        return "routed"
    return "helpless" if is_helpless(figure, scene.rules) else "retreating"


class Muster:
    """What every fight of a rehearsal starts from."""

    def __init__(self, scene: Scene, positions: Positions) -> None:
        figures = scene.figures
        self.plans = {each: Plan(scene, figure) for each, figure in figures.items()}
        self.places = {each: complex(*positions[each]) for each in figures}
        self.footings = {each: footing(scene, figure) for each, figure in figures.items()}
        self.sides = {each: figure.side for each, figure in figures.items()}
        self.enemies = {
            side: [each for each, figure in figures.items() if scene.are_foes(side, figure.side)]
            for side in scene.sides
        }
        self.has_terror = any(figure.card.terror > 0 for figure in figures.values())
        self.hidden = [each for each, figure in figures.items() if figure.hidden]


class Battlefield:
    """One rehearsed fight in progress. A place is a complex number, in inches."""

    def __init__(self, muster: Muster, stage: Stage) -> None:
        self.muster, self.stage, self.plans = muster, stage, muster.plans
        self.scene: Scene = stage.scene
        self.places = muster.places.copy()
        self.footings = muster.footings.copy()
        self.shaken = any(each != "able" for each in self.footings.values())  # a test of morale may be owed
        self._sides_standing: frozenset[str] | None = None
        self._is_over = False

    def do(self, command: Action) -> None:
        """Carry out a command by the rules proper."""
        self._take_in(self.stage.do(command))

    def keep(self, play: Play, kind: str, rule: str) -> None:
        """Record a play that the tactics have made themselves."""
        self._take_in(self.stage.keep(play, kind, rule))

    @property
    def sides_standing(self) -> frozenset[str]:
        """The sides that still have a figure in the fight."""
        if self._sides_standing is None:
            sides = self.muster.sides
            self._sides_standing = frozenset(
                [sides[each] for each, how in self.footings.items() if how in IN_THE_FIGHT]
            )
            self._is_over = not is_contested(self.scene, self._sides_standing)
        return self._sides_standing

    @property
    def is_over(self) -> bool:
        """Whether no two hostile sides are still standing."""
        return not self.sides_standing or self._is_over

    def with_footing(self, how: Footing) -> list[str]:
        """Return the ids of the figures with this footing."""
        return [each for each, footing in self.footings.items() if footing == how]

    def foes(self, scene: Scene, side: str) -> list[Figure]:
        """Return a side's enemies who are in view and still in the fight."""
        figures, footings = scene.figures, self.footings
        return [
            figures[foe]
            for foe in self.muster.enemies[side]
            if footings[foe] in IN_THE_FIGHT and not figures[foe].hidden
        ]

    def inches(self, one: str, other: str) -> float:
        """Return the distance between two figures, to a tenth of an inch."""
        return round(abs(self.places[one] - self.places[other]), 1)

    def nearest(self, figure_id: str, others: Iterable[Figure]) -> Figure | None:
        places, here = self.places, self.places[figure_id]
        found, least = None, float("inf")
        for other in others:
            if (distance := abs(places[other.id] - here)) < least:
                found, least = other, distance
        return found

    def towards(self, figure_id: str, other: str, inches: float) -> complex:
        """Return where the figure would be after going so far towards the other. Negative inches lead away."""
        line = self.places[other] - self.places[figure_id]
        return self.places[figure_id] + inches * (line / abs(line) if line else 1)

    def _take_in(self, play: Play) -> None:
        """Adopt a play's scene, and work out again the footing of each figure whose state it changed."""
        before, scene = self.scene.figures, play.scene
        self.scene = scene
        for figure_id in play.touched:
            was, now = before[figure_id], scene.figures[figure_id]
            if (
                now.status is was.status
                and now.stance.morale is was.stance.morale
                and now.stance.fear == was.stance.fear
            ):
                continue
            if (how := footing(scene, now)) != self.footings[figure_id]:
                self.footings[figure_id], self._sides_standing = how, None
                self.shaken = self.shaken or how not in IN_THE_FIGHT
            elif how == "down" and (now.status.harm, now.status.effects) != (was.status.harm, was.status.effects):
                self.shaken = True  # one who had only given up may now be lost to the side
