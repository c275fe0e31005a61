"""Where to stand when not attacking: out of reach, behind the fighters, in a doorway, or at rest."""

from collections.abc import Iterator
from math import dist, inf

from rules.morval.figure.fatigue import exertion_cost
from rules.morval.melee.first_aid import FirstAid
from rules.morval.rulebook import Rulebook
from rules.morval.tactics.chances import fighter
from rules.morval.tactics.situation import COMPANY, WEIGHED, Situation, charge_reach, means_of
from rules.morval.tactics.tempers import PATIENCE
from rules.morval.terms import Figure
from rules.tactics.doorways import doorway_to_hold
from rules.tactics.fighting import Option

AT_THE_DOOR = 3.0  # inches
SHYNESS = 0.1  # added to the score of backing away
FIRST_VOLLEYS = 2  # moves for which it waits on foes who have not been seen to come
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


def binding_options(here: Situation) -> Iterator[Option]:
    """Yield a wounded figure's binding of its own wound, if it has the means and no foe presses it."""
    figure = here.figure
    if here.nerve.is_canny and not (figure.status.bandaged or FirstAid.why_not(here.scene, figure) or threats(here)):
        yield Option("stand", RESTING, "binds its wound while it can", FirstAid(actor=figure.id, patient=figure.id))


def evading_options(here: Situation, *, is_idle: bool) -> Iterator[Option]:
    """Yield the ways in which an archer or a magician keeps out of melee. It backs away only towards shelter."""
    figure, rules = here.figure, here.rules
    near = threats(here, here.nerve.shies_at)
    foe = near[0] if near else here.foes[0]
    if not here.at:
        return
    if (spare := here.behind_the_line(foe)) == inf:
        if is_idle and here.is_patient and not here.means.has_bow and threats(here):
            yield Option("stand", 0.005, f"keeps its distance from {foe.name}", target=foe.id)
        return
    if near and spare < -1 and figure.status.fatigue < figure.card.tired:
        danger = -here.value(fighter(foe, rules), (fighter(figure, rules),), lone_is_ours=False)
        pace = here.pace() if danger > 0 else 0
        path = here.view.ways(figure).away_from([each.at for each in near if each.at], pace) if pace else None
        if step := here.step(path):
            yield Option("evade", danger + SHYNESS, f"backs away from {foe.name}", target=foe.id, step=step)
    if is_idle and spare < figure.card.move:
        yield _behind_the_fighters(here, foe, spare)


def _behind_the_fighters(here: Situation, foe: Figure, inches: float) -> Option:
    """Return an advance of no more than so many inches or, if that is hardly any, its standing still."""
    assert foe.at
    ways, inches, step = here.view.ways(here.figure), min(inches, here.pace()), None
    if inches >= 1 and (way := ways.to(foe.at)):
        step = here.step(ways.walkable(ways.until_door(way)[0], inches))
    return Option("evade" if step else "stand", 0.005, "keeps behind the fighters", target=foe.id, step=step)


def waiting_options(here: Situation) -> Iterator[Option]:
    """Yield a fighter's standing by its side's archers, so that foes who come on are shot at for longer."""
    figure, foe = here.figure, here.foes[0]
    waited = here.scene.move - figure.mind.since
    if not here.nerve.is_canny or waited >= (PATIENCE if foe.stance.moved else FIRST_VOLLEYS):
        return
    if any(each.stance.foes for each in here.comrades):
        return
    archers = [each for each in here.comrades if here.inches_to(each) <= COMPANY and each not in here.fighters]
    if any(_has_in_range(here, each, foe) for each in archers):
        yield Option("stand", 0.02, f"lets {foe.name} come on, under its side's shots", target=foe.id)


def _has_in_range(here: Situation, archer: Figure, foe: Figure) -> bool:
    """Return whether a comrade could shoot or cast at a foe, once that foe has made one more move."""
    means = means_of(archer, here.rules)
    ranges = [each.bands[-1].inches for each in means.missiles.values()]
    ranges += [here.rules.spells[each].inches for each in means.spells]
    if not (archer.at and foe.at) or dist(archer.at, foe.at) > max(ranges, default=0) + foe.card.move:
        return False
    return here.view.sees(archer, foe)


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
