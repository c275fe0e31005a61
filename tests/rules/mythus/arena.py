"""Whole Mythus fights between figures that play themselves, and a side that only charges the nearest."""

from msgspec.structs import replace

from rules.board.state import Board
from rules.dice.sources import RandomDice
from rules.engine.briefs import Brief
from rules.engine.play import Play
from rules.engine.resolve import resolve
from rules.engine.scene import Figure
from rules.mythus.cards.ready_made import ready_made
from rules.mythus.clock.actions import EndCT
from rules.mythus.fight.acting import Act
from rules.mythus.fight.board import BOARD
from rules.mythus.fight.distance import is_in_reach
from rules.mythus.fight.planning import Plan
from rules.mythus.ruleset import MYTHUS
from rules.mythus.senses import SENSES
from rules.mythus.state.status import Stance, Status
from rules.mythus.tactics.fighting import FIGHTING, MythusFighting
from rules.mythus.turn.allowed import why_not_move
from rules.mythus.turn.moves import BLOWS, FREEING, moves
from rules.mythus.turn.sequence import has_acted
from rules.tactics.fighting import IN_THE_FIGHT, Option
from rules.tactics.playing import Pilot

OPEN_GROUND = Board(laid=True, width=60.0, height=60.0)
ADVANCE = Brief(duty="advance")


def troop(kind, id, side, at=None, brief=ADVANCE, **fields):
    """A ready-made persona with orders."""
    ready = next(each for each in ready_made() if each.name == kind)
    card = replace(ready.card, joss_dice="")
    return Figure(id, id.capitalize(), side, card, Status(), Stance(), ready.kit, at=at, brief=brief, **fields)


def play_ct(scene, dice, ids=None, pilot=MYTHUS.autopilot):
    """Play one CT, short of ending it. Return the scene, and each decision with the scene that it was made in."""
    steps, after, made = pilot.play_move(scene, list(scene.figures) if ids is None else ids), None, []
    while True:
        try:
            decision = steps.send(after)
        except StopIteration:
            return scene, made
        made.append((decision, scene))
        after = resolve(decision.command, scene, dice).scene if decision.command else None
        scene = after or scene


def standing(scene):
    return {
        each.side
        for each in scene.figures.values()
        if FIGHTING.footing(scene, each) in IN_THE_FIGHT and not each.mind.left
    }


def fight(scene, seed, cts=60, pilot=MYTHUS.autopilot):
    """Play until one side is left. Return the last scene, and each CT's decisions. A refusal is raised."""
    dice, turns = RandomDice(seed), []
    pilot.look(play := Play(scene, dice))
    scene = play.scene
    while len(turns) < cts and len(standing(scene)) > 1:
        scene, made = play_ct(scene, dice, pilot=pilot)
        turns.append(made)
        scene = resolve(EndCT(), scene, dice).scene
    return scene, turns


class Charging(MythusFighting):
    """One side goes for the nearest foe, repeats its heaviest blow and never gives up. The other fights as usual."""

    def __init__(self, side):
        super().__init__(BOARD, SENSES)
        self.side = side

    def options(self, view, figure, foes, *, may_move):
        if figure.side != self.side:
            return super().options(view, figure, foes, may_move=may_move)
        if has_acted(figure.stance) and not figure.stance.plan:
            return []
        return [option for foe in foes[:3] if (option := self._attack(view, figure, foe, may_move))][:1]

    def _attack(self, view, figure, foe, may_move):
        scene, kinds = view.scene, FREEING if figure.stance.held else BLOWS
        known = (each for each in moves(figure, scene.rules).values() if each.kind in kinds)
        possible = [each for each in known if not why_not_move(scene, figure, each, foe.id)]
        if not possible:
            return None
        plan, step = [move := max(possible, key=lambda each: (each.worth, each.chance))], None
        while len(plan) < 6 and not why_not_move(scene, figure, move, foe.id, plan):
            plan.append(move)
        if not is_in_reach(scene, figure, move, foe.id):
            path = may_move and view.ways(figure).to_contact(foe, self.pace(scene, figure))
            if not path or not is_in_reach(scene, replace(figure, at=path[-1]), move, foe.id):
                return None
            step = self.step(scene, figure, path)
        if figure.stance.plan:
            return Option("melee", 1, "attacks", Act(actor=figure.id, using=move.key, target=foe.id), foe.id, step)
        return Option("melee", 1, "plans", Plan.of(figure.id, foe.id, [each.key for each in plan]), foe.id, step)


def charging(side):
    return Pilot(Charging(side))
