"""One figure's place in a fight at the moment of choosing, which every kind of option starts from."""

from collections.abc import Sequence
from functools import lru_cache
from math import dist, inf
from typing import NamedTuple

from rules.board.paths import Path
from rules.engine.actions import Action
from rules.engine.resolve import check
from rules.interface.board import ARMS_LENGTH
from rules.interface.step import Step
from rules.morval.figure.carrying import cached_by_equipment
from rules.morval.figure.missiles import missiles_to_hand, shots_left
from rules.morval.magic.repertoire import artefacts, repertoire
from rules.morval.measuring.terrain import TERRAIN
from rules.morval.rulebook import Rulebook
from rules.morval.state.card import Card
from rules.morval.tables import Missile
from rules.morval.tactics.chances import Fighter, fighter, melee_odds
from rules.morval.tactics.spell_odds import use_of
from rules.morval.tactics.tempers import NERVES, PATIENCE
from rules.morval.terms import Figure, Scene
from rules.refusal import Refusal
from rules.tactics.fighting import Gait
from rules.tactics.view import View

WEIGHED = 6  # of the nearest foes
COMPANY = 12.0  # inches within which friends count as being together
REAR = 2.0  # inches behind the foremost fighter at which an archer or a magician is sheltered
LONG_RANGE = 8  # inches. One whose missile goes no further is a fighter who throws things


class Means(NamedTuple):
    """What a figure has to fight with, besides its weapon."""

    missiles: dict[str, Missile]
    spells: tuple[str, ...]  # that can matter in a fight
    has_bow: bool  # or a crossbow or sling, with something to shoot
    is_magician: bool  # it has spells, and either a poor arm or the power to keep casting at foes

    @property
    def stands_off(self) -> bool:
        return self.has_bow or self.is_magician


@cached_by_equipment
def means_of(figure: Figure, rules: Rulebook) -> Means:
    """Return a figure's means. Nobody throws away what could serve in melee, unless the card names it as a missile."""
    card, for_melee = figure.card, {weapon.name for weapon in rules.weapons.values()}
    missiles = {
        key: missile
        for key, missile in missiles_to_hand(figure, rules).items()
        if missile.bands and shots_left(figure, rules, missile)
        if key == card.missile or missile.name not in for_melee
    }
    lent = artefacts(figure, rules)
    spells = tuple(
        key
        for key in repertoire(figure, rules)
        if use_of(rules.spells[key], rules) and (key in lent or rules.spells[key].cost <= card.mpu_max)
    )
    attacks = [key for key in spells if use_of(rules.spells[key], rules) in ("harm", "hinder")]
    has_bow = any(each.bands[-1].inches > LONG_RANGE for each in missiles.values())
    keeps_casting = any(key in lent or card.mpu_per_move > 0 for key in attacks)
    return Means(missiles, spells, has_bow, keeps_casting or (bool(card.spells) and card.melee < 0))


@lru_cache(1024)
def charge_reach(card: Card, rules: Rulebook) -> float:
    """Return how far from a man's middle a figure with this card can charge him, on good ground."""
    return card.move * rules.number("movement", "run") + 1


class Situation:
    """A figure, and the foes that it knows of, nearest first. All that it reads comes from the view."""

    def __init__(self, view: View, figure: Figure, foes: Sequence[Figure], *, may_move: bool) -> None:
        self.view, self.figure, self.foes, self.may_move = view, figure, foes, may_move
        self.scene: Scene = view.scene
        self.rules: Rulebook = view.rules
        self.nerve = NERVES[view.fighting.temper(figure, self.rules)]
        self.means = means_of(figure, self.rules)
        self.at = figure.at if self.scene.board else None
        self.is_patient = self.scene.move - figure.mind.since < PATIENCE
        self._comrades: list[Figure] | None = None
        self._fighters: list[Figure] | None = None

    @property
    def stands_off(self) -> bool:
        """Whether the figure would sooner shoot or cast than fight hand to hand."""
        brief, means = self.figure.brief, self.means
        if brief.prefers == "melee" or not (self.nerve.is_canny or brief.prefers):
            return False
        return means.has_bow or (means.is_magician and not brief.never_cast)

    @property
    def comrades(self) -> list[Figure]:
        """Its friends who can fight."""
        if self._comrades is None:
            view, own = self.view, self.figure.id
            self._comrades = [each for each in view.friends() if each.id != own and view.footing(each) == "able"]
        return self._comrades

    @property
    def fighters(self) -> list[Figure]:
        """Those of its comrades who fight hand to hand."""
        if self._fighters is None:
            self._fighters = [each for each in self.comrades if not means_of(each, self.rules).stands_off]
        return self._fighters

    def inches_to(self, other: Figure) -> float:
        """Return the distance between their middles. With no board, everyone is at hand."""
        return dist(self.at, other.at) if self.at and other.at else 0

    def gap_to(self, other: Figure) -> float:
        """Return the distance between their bases."""
        return self.inches_to(other) - TERRAIN.radius(self.figure) - TERRAIN.radius(other)

    def touches(self, other: Figure) -> bool:
        if self.gap_to(other) > ARMS_LENGTH:
            return False
        return not (self.at and other.at and TERRAIN.walled_off(self.scene, self.at, other.at, "blows"))

    def pace(self, gait: Gait = "") -> float:
        """Return how far the figure may go now."""
        return self.view.fighting.pace(self.scene, self.figure, gait) if self.may_move and self.at else 0

    def behind_the_line(self, foe: Figure) -> float:
        """Return how much further from a foe the figure is than it need be to shelter behind a fighter.

        With no fighter in its company, that is infinite.
        """
        there = foe.at
        front = [
            dist(each.at, there) for each in self.fighters if there and each.at and self.inches_to(each) <= COMPANY
        ]
        return self.inches_to(foe) - min(front) - REAR if front else inf

    def walk_to_sight_of(self, foe: Figure, inches: float) -> Step | None:
        """Return a walk to see a foe from so near. It stops behind the fighters while any foe is free to charge."""
        pace = self.pace()
        if self.is_patient and any(self.view.footing(each) == "able" and not each.stance.foes for each in self.foes):
            pace = min(pace, self.behind_the_line(foe))
        return self.step(self.view.ways(self.figure).to_sight_of(foe, inches, pace)) if pace > 0 else None

    def step(self, path: Path | None, gait: Gait = "") -> Step | None:
        """Return the move along the whole of a path, if there is one and the rules allow it."""
        if path is None or len(path) < 2:
            return None
        try:
            step = self.view.fighting.step(self.scene, self.figure, path, gait)
        except Refusal:
            return None
        return step if step.to == path[-1] else None

    def allows(self, command: Action, step: Step | None = None) -> bool:
        """Return whether a command would pass the gate, after the move if there is one."""
        try:
            check(command, step.foreseen(self.scene) if step else self.scene)
        except Refusal:
            return False
        return True

    def opponents(self, figure: Figure) -> list[Figure]:
        """Return those in melee with a figure, as far as they are in view."""
        figures = self.scene.figures
        return [figures[each] for each in figure.stance.foes if each in figures]

    def melee_of(self, figure: Figure) -> tuple[Figure, list[Figure]]:
        """Return the lone figure and the group of the melee that a figure is in. The group is empty if it is free."""
        others = self.opponents(figure)
        if len(others) == 1 and len(others[0].stance.foes) > 1:
            return others[0], self.opponents(others[0])
        return figure, others

    def value(self, lone: Fighter, group: tuple[Fighter, ...], *, lone_is_ours: bool) -> float:
        """Return what a move of a melee is worth to this side: the foe's likely loss, less its own."""
        to_lone, to_group = melee_odds(lone, group, self.rules)
        ours, theirs = (to_lone, to_group) if lone_is_ours else (to_group, to_lone)
        return theirs.worth - self.nerve.caution * ours.worth

    def value_with(self, figure: Figure, numbers: Fighter) -> float:
        """Return the value of the melee that a figure is in, if it fought with these numbers."""
        lone, group = self.melee_of(figure)
        first, *others = (numbers if each is figure else fighter(each, self.rules) for each in (lone, *group))
        return self.value(first, tuple(others), lone_is_ours=self.view.is_friend(lone)) if others else 0

    def prize(self, foe: Figure) -> float:
        """Return what felling a foe is worth, where a common fighter is worth 1. It goes by what shows."""
        if self.view.footing(foe) != "able":
            return 0.3
        leads = self.scene.sides[foe.side].leader == foe.id
        return 1.2 if leads or foe.card.missile or foe.card.spells else 1
