"""Figures and setups for rehearsals."""

from msgspec.structs import replace

from rules.board.state import Board
from rules.rehearsal.setup import Setup
from tests.rules.morval.troupe import troupe
from tests.rules.script import changed

# Nothing hurts, tires or shakes it, so what it does first goes on for as long as a test looks.
ROCK = {"wounded": 90, "crippled": 91, "dead": 92, "tired": 99, "collapsed": 199, "tr": 50, "sr": 0}


def rock(who, **card):
    return changed(who, card=ROCK | card)


def post(name="Bandit", side="foes", **card):
    return rock(troupe(side, name)[0], move=0, **card)


def allied(scene, one, other):
    sides = {each: replace(scene.sides[each], allies=(ally,)) for each, ally in ((one, other), (other, one))}
    return replace(scene, sides=scene.sides | sides)


def placed(scene, places, *features, **settings):
    """The setup that plays a scene on a board, with its figures at these places."""
    figures = {key: replace(each, at=places.get(key)) for key, each in scene.figures.items()}
    board = Board(laid=True, features=features, **{"width": 70, "height": 20} | settings)
    return Setup(replace(scene, figures=figures, board=board), "party")
