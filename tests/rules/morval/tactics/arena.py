"""Whole seeded fights between ready-made figures, with one side perhaps played by a simpler mind."""

import random

from msgspec.structs import replace

from rules.board.state import Board, Feature
from rules.dice.sources import RandomDice, TypedDice
from rules.engine.briefs import Brief
from rules.engine.play import Play
from rules.engine.resolve import resolve
from rules.morval.clock.moves import EndMove
from rules.morval.melee.actions import Engage, Fight
from rules.morval.tactics.fighting import FIGHTING, MorvalFighting
from rules.morval.tactics.situation import Situation
from rules.tactics.fighting import IN_THE_FIGHT, Option
from rules.tactics.playing import Pilot
from tests.dungeons import ANSWERS
from tests.rules.morval.cast import stage
from tests.rules.morval.troupe import troupe

MAX_MOVES = 30
CHAMPIONS = ("Sir Hardasbras", "Knight errant", "Sergeant", "Bandit chief")
FIGHTERS = ("Spearman", "Bandit", "Gaoler", "Cutthroat")
ARCHERS = ("Wide Will", "Longbowman", "Bandit archer", "Scout")
MAGICIANS = ("Hedge wizard", "Madame Miste")


class OneSideCharges(MorvalFighting):
    """Plays the side called "chargers" by one rule: everyone charges the nearest foe. Its moves obey the same rules."""

    def temper(self, figure, rules):
        return "beast" if figure.side == "chargers" else super().temper(figure, rules)

    def options(self, view, figure, foes, *, may_move):
        if figure.side != "chargers":
            yield from super().options(view, figure, foes, may_move=may_move)
        elif not figure.stance.foes and not Fight.why_not(view.scene, figure):
            yield from self._charges(Situation(view, figure, foes, may_move=may_move))

    def _charges(self, here):
        for foe in here.foes:
            if here.view.footing(foe) != "able" or len(foe.stance.foes) >= 4:
                continue
            path = None if here.touches(foe) else here.view.ways(here.figure).to_contact(foe, here.pace("run"))
            if (step := here.step(path, "run")) or here.touches(foe):
                command = Engage(actor=here.figure.id, targets=(foe.id,))
                yield Option("charge", 1, f"charges {foe.name}", command, foe.id, step)
                return


PILOT, MIRROR_PILOT = Pilot(FIGHTING), Pilot(OneSideCharges(FIGHTING.board, FIGHTING.senses))


def wall(*points):
    return Feature(f"wall{points}", "inner_wall", "line", points, values=ANSWERS["inner_wall"])


def door(*points, **state):
    return Feature(f"door{points}", "door", "line", points, values=ANSWERS["door"], **{"locked": False} | state)


def patch(kind, *points, **values):
    return Feature(f"{kind}{points}", kind, "area", points, values=values)


def board_of(*features, width=40, height=24, **settings):
    return Board(laid=True, width=width, height=height, features=features, **settings)


def mixed_six(chance):
    """A champion, two or three fighters, one or two archers and a magician."""
    fighters = chance.choices(FIGHTERS, k=chance.randint(2, 3))
    return [
        chance.choice(CHAMPIONS),
        *fighters,
        *chance.choices(ARCHERS, k=4 - len(fighters)),
        chance.choice(MAGICIANS),
    ]


def drawn_up(side, names, spots, **orders):
    brief = Brief(**{"duty": "advance"} | orders)
    return [replace(each, at=at, brief=brief) for each, at in zip(troupe(side, *names), spots, strict=False)]


def begun(board, *figures):
    """The scene in which the first of each side leads it, and everyone has had a look about."""
    leaders = {each.side: each.id for each in reversed(figures)}
    play = Play(stage(*figures, leaders=leaders, board=board), TypedDice())
    PILOT.look(play)
    return play.scene


def mirror_match(board, seed):
    """The same six at each end of a board. Each pair of seeds gives each side each end, and the first move in a tie."""
    chance = random.Random(seed // 2)
    names, x, y = mixed_six(chance), chance.uniform(3, 8), board.height / 2 + chance.uniform(-2, 2)
    west = [(round(x - 1.5 * (number // 3), 1), round(y + 1.5 * (number % 3 - 1), 1)) for number in range(6)]
    east = [(round(board.width - x, 1), round(board.height - y, 1)) for x, y in west]
    sides = ("thinkers", "chargers") if seed % 2 else ("chargers", "thinkers")
    return begun(board, *drawn_up(sides[0], names, west), *drawn_up(sides[1], names, east))


def standing(scene):
    return {
        each.side
        for each in scene.figures.values()
        if (each.at or not scene.board) and FIGHTING.footing(scene, each) in IN_THE_FIGHT
    }


def play_move(scene, dice, pilot=PILOT, steps=None, who=None, history=None):
    """Return the scene at the end of a move. `steps` gains each decision, with the scene before it and its play."""
    decisions, after = pilot.play_move(scene, who or list(scene.figures), None, history), None
    carry_out = history.resolve if history else resolve
    while True:
        try:
            decision = decisions.send(after)
        except StopIteration:
            return carry_out(EndMove(), scene, dice).scene
        play = decision.command and carry_out(decision.command, scene, dice)
        if steps is not None:
            steps.append((decision, scene, play))
        after = play and play.scene
        scene = after or scene


def fight(scene, seed, pilot=PILOT, steps=None, history=None, moves=MAX_MOVES):
    """Return the scene in which at most one side is left, or in which time ran out. A refusal is raised."""
    dice = RandomDice(seed)
    while len(standing(scene)) > 1 and scene.move <= moves:
        scene = play_move(scene, dice, pilot, steps, history=history)
    return scene
