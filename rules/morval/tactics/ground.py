"""Where to stand when not attacking: out of reach, behind the fighters, in a doorway, or at rest."""

from collections.abc import Iterator
from math import dist

from rules.morval.figure.fatigue import exertion_cost
from rules.morval.rulebook import Rulebook
from rules.morval.tactics.chances import fighter
from rules.morval.tactics.situation import WEIGHED, Situation, charge_reach, means_of
from rules.morval.terms import Figure
from rules.tactics.doorways import doorway_to_hold
from rules.tactics.fighting import Option

AT_THE_DOOR = 3.0  # inches
HOLDING = 0.6  # the score of holding a doorway, which only a very good attack beats
RESTING = 0.45


def is_spent(figure: Figure, rules: Rulebook) -> bool:
    """Return whether one more strenuous move would make a figure collapse."""
    return figure.status.fatigue + exertion_cost(rules) >= figure.card.collapsed


def threats(here: Situation, share: float = 1) -> list[Figure]:
    """Return the free foes who would come to blows, and are within this share of their charge of the figure."""
    return [
        foe
        for foe in here.foes[:WEIGHED]
        if here.inches_to(foe) <= charge_reach(foe.card, here.rules) * share and not foe.stance.foes
        if here.view.footing(foe) == "able" and not (foe.card.missile or foe.card.spells)
    ]


def resting_options(here: Situation) -> Iterator[Option]:
    """Yield a rest for one who is about to collapse, or is tired while no foe presses it or a friend."""
    figure = here.figure
    if figure.status.fatigue < figure.card.tired or figure.stance.moved or not here.nerve.is_canny:
        return
    if is_spent(figure, here.rules):
        yield Option("stand", 2, "rests, being too spent to fight")
    elif not threats(here):
        yield Option("stand", RESTING, "rests while it can, being tired")


def evading_options(here: Situation) -> Iterator[Option]:
    """Yield the ways in which an archer or a magician keeps out of melee, while it has fighters to shelter behind."""
    figure, rules = here.figure, here.rules
    near = threats(here, here.nerve.shies_at)
    if not (here.at and (near or not here.means.has_bow)):
        return
    fighters = [each for each in here.comrades if each.at and not means_of(each, rules).stands_off]
    if not fighters:
        return
    foe = near[0] if near else here.foes[0]
    assert foe.at
    lead = here.inches_to(foe) - min(dist(each.at or foe.at, foe.at) for each in fighters)
    danger = -here.value(fighter(foe, rules), (fighter(figure, rules),), lone_is_ours=False)
    is_exposed = lead < 1 or here.nerve.shies_at >= 1
    if near and danger > 0 and is_exposed and figure.status.fatigue < figure.card.tired and (pace := here.pace()):
        path = here.view.ways(figure).away_from([each.at for each in near if each.at], pace)
        if step := here.step(path):
            yield Option("evade", danger / 2, f"backs away from {foe.name}", target=foe.id, step=step)
    if not here.means.has_bow and lead < figure.card.move + 1 and here.inches_to(foe) <= 2 * figure.card.move:
        yield Option("stand", 0.005, "keeps behind the fighters", target=foe.id)


def doorway_options(here: Situation) -> Iterator[Option]:
    """Yield the holding of a doorway that the foes must come through, if they are the more."""
    figure, view, board = here.figure, here.view, here.scene.board
    if not (board and board.lines and here.at and here.nerve.is_canny and here.is_patient):
        return
    foes = [each for each in here.foes if view.footing(each) == "able"]
    friends = [each for each in here.comrades if here.inches_to(each) <= 2 * figure.card.move]
    if len(foes) <= len(friends) + 1 or not (coming := threats(here, 2)):
        return
    if any(each.stance.foes and here.inches_to(each) > AT_THE_DOOR for each in friends):
        return  # the fight is somewhere else
    place = doorway_to_hold(view, figure, coming, here.at, figure.card.move)
    if place is None:
        return
    if dist(place, here.at) < 0.25:
        yield Option("stand", HOLDING, "holds the doorway, to meet them one at a time")
    elif (pace := here.pace()) and (path := view.ways(figure).to(place)):
        path = view.ways(figure).walkable(path, pace)
        if path[-1] == place and (step := here.step(path)):
            yield Option("evade", HOLDING, "takes the doorway, to meet them one at a time", step=step)
