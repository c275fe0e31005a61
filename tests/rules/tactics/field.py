"""Staging figures under orders in either rule set, and playing their moves."""

from msgspec.structs import replace

from rules.board.state import Board, Feature
from rules.dice.sources import RandomDice, TypedDice
from rules.engine.briefs import Brief
from rules.engine.play import Play
from rules.engine.resolve import resolve
from rules.engine.scene import Scene, Side
from rules.morval.ruleset import MORVAL
from rules.mythus.ruleset import MYTHUS
from tests.dungeons import ANSWERS
from tests.rules.morval.cast import bandit
from tests.rules.mythus.dojo import guard

GAMES = {"morval": MORVAL, "mythus": MYTHUS}


class Field:
    """A scene in one rule set, which is played on. `steps` holds each decision with the scenes before and after it."""

    def __init__(self, game, seed=1):
        self.game, self.dice, self.steps = GAMES[game], RandomDice(seed), []
        self.figures, self.scene = [], None

    def add(self, id, at, duty="", *, side="foes", played=False, hidden=False, **brief):
        plain = bandit() if self.game is MORVAL else guard()
        fields = {"side": side, "at": at, "played": played, "hidden": hidden, "brief": Brief(duty=duty, **brief)}
        self.figures.append(replace(plain, id=id, name=id.capitalize(), **fields))
        return self

    def hero(self, at, id="hero", duty="", **brief):
        return self.add(id, at, duty, side="party", played=True, **brief)

    def wall(self, *points):
        kind = self.game.board.wall
        return Feature(f"wall{points}", kind, "line", points, values=ANSWERS.get(kind, {}))

    def door(self, *points, kind="door", **state):
        values = ANSWERS["door"] if self.game is MORVAL else {}
        return Feature(f"door{points}", kind, "line", points, values=values, **{"locked": False} | state)

    def begin(self, *features, board=None, **settings):
        board = board or Board(laid=True, features=features, **{"width": 40, "height": 20, "sight": True} | settings)
        stored, figures = self.game.stored, {each.id: each for each in self.figures}
        sides = {each.side: Side(each.side, each.side, stored.side_state()) for each in self.figures}
        play = Play(Scene(self.game.rulebook({}), figures, sides, stored.ground(), board=board), TypedDice())
        self.game.autopilot.look(play)
        self.scene = play.scene
        return self

    def __getitem__(self, figure_id):
        return self.scene[figure_id]

    def change(self, figure):
        self.scene = replace(self.scene, figures=self.scene.figures | {figure.id: figure})

    def do(self, command, *faces):
        play = resolve(command, self.scene, TypedDice(*faces) if faces else self.dice)
        self.scene = play.scene
        return play

    def walk(self, figure_id, *path, gait=""):
        return self.do(self.game.board.ways(self.scene, self[figure_id], path[-1], gait, path[:-1])[0].command)

    def end_move(self):
        return self.do(self.game.play.end_move())

    def play(self, moves=1, who=None):
        """Play the figures that have orders, ending each move. Return the reasons given in the last, by figure."""
        for _ in range(moves):
            ids = who or [each.id for each in self.scene.figures.values() if each.brief.duty]
            decisions, after, reasons = self.game.autopilot.play_move(self.scene, ids), None, {}
            while decision := _sent(decisions, after):
                before, after = self.scene, decision.command and self.do(decision.command).scene
                self.steps.append((decision, before, self.scene))
                reasons.setdefault(decision.figure, decision.reason)
            self.end_move()
        return reasons


def _sent(generator, value):
    try:
        return generator.send(value)
    except StopIteration:
        return None
