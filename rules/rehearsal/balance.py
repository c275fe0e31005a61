"""The party's risk against the number of one kind of foe, and the number that comes nearest a chosen risk."""

from collections.abc import Callable, Iterator
from itertools import cycle
from math import inf

from msgspec import Struct
from msgspec.structs import replace

from rules.adventure.placing import put_at
from rules.adventure.sites import Site
from rules.dice.sources import TypedDice
from rules.engine.play import AnyPlay, Play
from rules.interface.ruleset import RuleSet
from rules.rehearsal.series import FIGHTS, Series
from rules.rehearsal.setup import Setup
from rules.rehearsal.statistics import Share

SKETCH = 200  # fights for a point that only gives the curve its shape
MIN_POINTS = 6
SURE = 0.99


class Question(Struct, frozen=True):
    """What the referee asks: how many of these foes give the wanted chance of this risk."""

    foes: tuple[str, ...]  # figures of one kind; the last is the first to go, and the pattern for any more
    risk: str
    wanted: float
    most: int


class Curve(Struct, frozen=True):
    """The risk at each number of foes that was tried, and the number that comes nearest."""

    points: dict[int, Share]  # by number of foes, in order
    best: int


def with_foes(ruleset: RuleSet, setup: Setup, foes: tuple[str, ...], number: int) -> Setup:
    """Return the setup with this number of the foes. On a board, each newcomer joins one of its kind, as a fellow."""
    scene = setup.scene
    figures = {each: figure for each, figure in scene.figures.items() if each not in foes[number:]}
    fellows = {f"{foes[-1]}+{extra}": scene[each] for extra, each in zip(range(number - len(foes)), cycle(foes))}
    for key, fellow in fellows.items():
        brief, hidden = replace(fellow.brief, leads=False), fellow.concealed
        figures[key] = replace(scene[foes[-1]], id=key, at=None, brief=brief, hidden=hidden, out_of_sight=False)
    play: AnyPlay = Play(replace(scene, figures=figures), TypedDice())
    if setup.distance is None:
        for key, fellow in fellows.items():
            put_at(play, ruleset, key, Site("", fellow.at))
    return replace(setup, scene=play.scene)


def balance(
    ruleset: RuleSet,
    setup: Setup,
    seed: int,
    question: Question,
    progress: Callable[[int, int, int], None] = lambda done, wanted, number: None,
    fights: int = FIGHTS,
    seconds: float = inf,
) -> Curve:
    """Sketch the curve until it passes the wanted risk, close in on the crossing, and play the nearest in full.

    A point in full is allowed so many `seconds`, and a sketch its share of them.
    """
    tried: dict[int, Series] = {}
    asked: dict[int, int] = {}  # the most fights that have been asked of each

    def risk(number: int, at_least: int = min(SKETCH, fights)) -> float:
        """Return the risk with this number of foes, playing more fights if too few have been played."""
        if number not in tried:
            tried[number] = Series(ruleset, with_foes(ruleset, setup, question.foes, number), seed)
        if at_least > asked.get(number, 0):
            asked[number], allowed = at_least, seconds * at_least / fights
            tried[number].play(at_least, lambda done, wanted: progress(done, wanted, number), allowed).forget()
        return tried[number].risk(question.risk).chance

    for number in _ladder(len(question.foes), question.most):
        enough = len(tried) + 1 >= MIN_POINTS and number > len(question.foes)
        if (chance := risk(number)) >= question.wanted and (enough or chance >= SURE):
            break
    risk(len(question.foes))

    # More fights can move a point to the other side of the wanted risk, so look again after each step.
    while True:
        above = min((number for number in tried if risk(number) >= question.wanted), default=question.most)
        below = max((number for number in tried if number < above), default=above)
        best = min(sorted(tried), key=lambda number: abs(risk(number) - question.wanted))
        rough = [each for each in (below, above, best) if asked.get(each, 0) < fights]
        if above - below > 1:
            risk((above + below) // 2)
        elif rough:
            risk(rough[0], fights)
        else:
            return Curve({number: tried[number].risk(question.risk) for number in sorted(tried)}, best)


def _ladder(present: int, most: int) -> Iterator[int]:
    """Yield the numbers of foes to try: every small one, then ever longer steps."""
    number = 1
    while number < most:
        yield number
        number += max(1, number // 4, present // 5)
    yield most
