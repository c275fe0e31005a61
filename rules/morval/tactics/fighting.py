"""How Morval Earth's figures fight when they play themselves."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from rules.board.paths import Path
from rules.board.state import Feature
from rules.engine.actions import Action, Due
from rules.engine.briefs import Temper
from rules.interface.autopilot import Decision
from rules.morval.board.board_rules import MorvalBoard, gait_for
from rules.morval.board.budgets import budget_at
from rules.morval.board.going import Go
from rules.morval.figure.condition import conditions
from rules.morval.magic.actions import Cast
from rules.morval.magic.later_throws import SpellMove
from rules.morval.measuring.terrain import grounds_of
from rules.morval.melee.actions import BreakOff
from rules.morval.missiles.actions import Shoot
from rules.morval.movement.allowance import FLEEING
from rules.morval.movement.pace import allowance_over, length_of
from rules.morval.rulebook import Rulebook
from rules.morval.senses import SENSES
from rules.morval.state.card import Card
from rules.morval.tactics import sequence
from rules.morval.tactics.casting import Caster
from rules.morval.tactics.closing import melee_options
from rules.morval.tactics.doors import way_to_break
from rules.morval.tactics.ground import (
    binding_options,
    doorway_options,
    evading_options,
    resting_options,
    waiting_options,
)
from rules.morval.tactics.shooting import shooting_options
from rules.morval.tactics.situation import Situation
from rules.morval.terms import Figure, Scene
from rules.refusal import Refusal
from rules.tactics.fighting import Fighting, Footing, Gait, Option
from rules.tactics.playing import Move
from rules.tactics.view import View

UNLEASHED = ("advance", "protect")  # orders under which a beast attacks from beyond its Neuserk


class MorvalFighting(Fighting):
    """Scores a few deeds by their exact odds, as the figure's temper weighs them."""

    def usual_temper(self, card: Card, rules: Rulebook) -> Temper:
        return card.usual_temper

    def footing(self, scene: Scene, figure: Figure) -> Footing:
        """A steed counts as down, since it only carries its rider. The terrified fall back, as the retreating do."""
        if figure.card.nature == "steed":
            return "down"
        return _footing(scene.rules, *keys) if (keys := conditions(figure)) else "able"

    def is_hurt(self, figure: Figure, rules: Rulebook) -> bool:
        return figure.status.harm != "unhurt"

    def options(self, view: View, figure: Figure, foes: Sequence[Figure], *, may_move: bool) -> list[Option]:
        here = Situation(view, figure, foes, may_move=may_move)
        found = list(Caster(here).options()) if here.means.spells and not figure.brief.never_cast else []
        if figure.stance.foes:
            return [*found, Option("stand", 0, "fights on", target=figure.stance.foes[0])]
        if figure.card.neuserk and figure.brief.duty not in UNLEASHED:
            here.foes = _prey(here)
            if not here.foes:
                return [Option("stand", 0, f"watches {foes[0].name}, who is beyond its Neuserk", target=foes[0].id)]
        found += resting_options(here)
        if figure.status.harm == "wounded":
            found += binding_options(here)
        if here.means.missiles:
            found += shooting_options(here)
        if not figure.brief.never_melee:
            found += melee_options(here)
        if may_move:
            found += evading_options(here, is_idle=not found) if here.stands_off else doorway_options(here)
        if may_move and not found and not here.stands_off:
            found += waiting_options(here)
        return found

    def pace(self, scene: Scene, figure: Figure, gait: Gait = "") -> float:
        """One who has shot, cast or fought goes no further in that move, unless it is getting away."""
        if not (scene.board and figure.at) or Go.why_not(scene, figure):
            return 0
        if figure.stance.acted and self.footing(scene, figure) == "able":
            return 0
        taken, covered = gait_for(figure, gait), dict(figure.stance.covered)
        if grounds_of(scene.board):
            return budget_at(scene, figure, taken).inches
        return max(allowance_over(scene, figure, taken, covered).inches - length_of(covered), 0)

    def step(self, scene: Scene, figure: Figure, path: Path, gait: Gait = "") -> Go:
        go = Go(actor=figure.id, to=path[-1], via=path[1:-1], gait=gait_for(figure, gait))
        reason = go.hindrance(scene)
        if reason and (shorter := go.as_far_as_allowed(scene)) is not go:
            go, reason = shorter, shorter.hindrance(scene)
        if reason:
            raise Refusal(reason)
        return go

    def before_moving(self, scene: Scene, figure: Figure) -> Action | None:
        if figure.stance.foes:
            return None if BreakOff.why_not(scene, figure) else BreakOff(actor=figure.id)
        return SpellMove(actor=figure.id) if figure.status.effects and not SpellMove.why_not(scene, figure) else None

    def breach(self, scene: Scene, figure: Figure, door: Feature) -> Action | None:
        return way_to_break(scene, figure, door)

    def owed(self, scene: Scene, figure: Figure) -> Iterable[Due]:
        return sequence.owed(scene, figure)

    def play(self, move: Move) -> Iterator[Decision]:
        return sequence.play(move)


@lru_cache(1024)
def _footing(rules: Rulebook, *keys: str) -> Footing:
    states = [rules.conditions[key] for key in keys]
    if "surrendered" in keys or any(each.lost for each in states):
        return "down"
    if any(each.helpless for each in states):
        return "helpless"
    if not FLEEING.isdisjoint(keys):
        return "routed"
    return "retreating" if any(each.prevents("advance") for each in states) else "able"


def _prey(here: Situation) -> Sequence[Figure]:
    """Return the foes within a beast's Neuserk, or who have passed within it. If its pack is attacked, return all."""
    beast, passed = here.figure, f"neuserk:{here.figure.id}"
    pack = (each for each in here.view.friends() if here.inches_to(each) <= 2 * beast.card.neuserk)
    if any(each.stance.foes or each.status.harm != "unhurt" for each in pack):
        return here.foes
    if any(each.stance.acted in (Shoot.requires.action, Cast.requires.action) for each in here.foes):
        return here.foes
    return [
        each for each in here.foes if here.inches_to(each) <= beast.card.neuserk or passed in each.stance.move_marks
    ]


FIGHTING = MorvalFighting(MorvalBoard(), SENSES)
