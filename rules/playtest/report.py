"""Many seeded runs of one plan, and what they add up to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import inf
from statistics import median_low
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from rules.adventure.words import trigger_title
from rules.engine.scene import AnyFigure
from rules.interface.history import History
from rules.playtest.expedition import Expedition
from rules.playtest.plan import Plan
from rules.playtest.walking import Ending, Leg, Walk, marching_orders
from rules.rehearsal.heat import Square, heat_of
from rules.rehearsal.series import Progress, numbers_to_play
from rules.rehearsal.setup import begin
from rules.rehearsal.statistics import Share

RUNS = 200
COMES_HOME: tuple[Ending, ...] = ("won", "through")


class RunResult(Struct, frozen=True):
    """The result of one run."""

    number: int
    ending: Ending
    moves: int
    legs: list[Leg]  # as far as it got
    harms: tuple[int, ...]  # in the order of the party
    goods: dict[str, int]  # how many more or fewer of each item the party has
    coins: int
    fired: frozenset[str]

    @property
    def toll(self) -> list[int]:
        return sorted(self.harms, reverse=True)


class Stop(Struct, frozen=True):
    """One place of the route. What befalls the party on the way to it counts as there."""

    place: str
    board: str
    reached: Share
    no_way: Share
    hurt: Share
    lost: Share  # one of the party took the worst harm there is
    ended: Share  # the run went no further, and the party did not come home


class Amount(Struct, frozen=True):
    """How often the party has gained or used up something, and how much in the runs where it has."""

    name: str
    share: Share
    usual: int
    most: int


class Report(Struct, frozen=True):
    """What the runs of a playtest add up to."""

    runs: int
    endings: dict[Ending, Share]
    anyone_lost: Share
    stops: list[Stop]
    harms: dict[str, tuple[Share, ...]]  # by figure, the chance that each harm is the worst that it takes
    coins: Amount | None  # these three count only the runs in which the party comes home
    gained: list[Amount]
    used: list[Amount]
    triggers: list[tuple[str, Share]]  # each one's title, and how often it fires
    moves: int  # in a middling run
    heat: dict[str, list[Square]]  # by board


class Playtest:
    """Runs of one plan. Each has a seed of its own, so any one can be played again."""

    def __init__(self, plan: Plan, seed: int) -> None:
        plan.check()
        self.plan, self.seed, self.tactics = plan, seed, plan.ruleset.tactics
        self.results: list[RunResult] = []
        scene = plan.levels[plan.start].scene
        leader = scene.sides[scene[plan.party[0]].side].leader
        marching = {}
        for figure in map(scene.__getitem__, plan.party):
            brief = replace(marching_orders(figure.brief, furtive=plan.furtive), leads=figure.id == leader)
            marching[figure.id] = replace(figure, brief=brief, hidden=False)
        self.opening = begin(plan.ruleset, replace(scene, figures=scene.figures | marching), scene.figures).scene
        self._history = History(self.opening)

    def play(self, runs: int = RUNS, progress: Progress | None = None, seconds: float = inf) -> "Playtest":
        """Play more runs, until there are this many or they have taken so many seconds of the processor's time."""
        for number in numbers_to_play(len(self.results), runs, progress, seconds):
            self.results.append(self._play_one(number)[0])
        return self

    def watch(self, result: RunResult) -> Expedition:
        """Play one of the runs again, and return its stage, which has the log."""
        return self._play_one(result.number, watched=True)[1]

    def _play_one(self, number: int, *, watched: bool = False) -> tuple[RunResult, Expedition]:
        stage = Expedition(self.plan, self.opening, self.seed << 32 | number, self._history, watched=watched)
        walk = Walk(stage)
        ending, after = walk.play(), stage.members()
        before = [self.opening[each.id] for each in after]
        goods = _kit_of(after)
        goods.subtract(_kit_of(before))
        harms = tuple(map(self.tactics.harm, before, after))
        fired = frozenset(each.id for scene in stage.scenes for each in scene.progress.fired)
        return RunResult(number, ending, walk.moves, walk.legs, harms, dict(goods), stage.coins, fired), stage

    def typical(self) -> RunResult:
        """Return a run that ended in the commonest way, with a middling toll."""
        usual = Counter(each.ending for each in self.results).most_common(1)[0][0]
        alike = sorted(
            (each for each in self.results if each.ending == usual), key=lambda each: (each.toll, each.moves)
        )
        return alike[(len(alike) - 1) // 2]

    def worst(self) -> RunResult:
        """Return the run with the heaviest toll, and of those the soonest over."""
        return max(self.results, key=lambda each: (each.toll, each.ending not in COMES_HOME, -each.moves))

    def report(self) -> Report:
        results, share, worst = self.results, self._share, len(self.tactics.harms)
        home = [each for each in results if each.ending in COMES_HOME]
        items = sorted({item for each in home for item in each.goods})
        gained = (self._amount(item, [each.goods.get(item, 0) for each in home]) for item in items)
        used = (self._amount(item, [-each.goods.get(item, 0) for each in home]) for item in items)
        suffered = map(Counter, zip(*(each.harms for each in results), strict=True))
        return Report(
            runs=len(results),
            endings={key: share(sum(each.ending == key for each in results)) for key in get_args(Ending)},
            anyone_lost=share(sum(worst in each.harms for each in results)),
            stops=[self._stop(number, place) for number, place in enumerate(self.plan.route)],
            harms={
                figure_id: tuple(share(counts[level]) for level in range(1, worst + 1))
                for figure_id, counts in zip(self.plan.party, suffered, strict=True)
            },
            coins=self._amount("", [each.coins for each in home]),
            gained=[each for each in gained if each],
            used=[each for each in used if each],
            triggers=list(self._triggers()),
            moves=median_low(each.moves for each in results),
            heat={board: self._heat(board) for board in self.plan.levels},
        )

    def _share(self, hits: int) -> Share:
        return Share(hits, len(self.results))

    def _amount(self, name: str, counts: Sequence[int]) -> Amount | None:
        some = [each for each in counts if each > 0]
        return Amount(name, self._share(len(some)), median_low(some), max(some)) if some else None

    def _stop(self, number: int, place: str) -> Stop:
        plan, share, worst = self.plan, self._share, len(self.tactics.harms)
        came = [each for each in self.results if len(each.legs) > number]
        legs = [each.legs[number] for each in came]
        last = [each for each in came if len(each.legs) == number + 1 and each.ending != "through"]
        return Stop(
            place=plan.name_of(place),
            board=plan.levels[plan.board_of[place]].name,
            reached=share(sum(each.reached for each in legs)),
            no_way=share(sum(not each.reached for each in legs) - sum(not each.legs[-1].reached for each in last)),
            hurt=share(sum(bool(each.hurts) for each in legs)),
            lost=share(sum(any(hurt.level == worst for _, hurt in each.hurts) for each in legs)),
            ended=share(sum(each.ending not in COMES_HOME for each in last)),
        )

    def _triggers(self) -> Iterator[tuple[str, Share]]:
        fired = Counter(key for each in self.results for key in each.fired)
        for level in self.plan.levels.values():
            names = level.script.names(level.scene)
            for key, trigger in level.script.triggers.items():
                yield trigger_title(trigger, names), self._share(fired[key])

    def _heat(self, board: str) -> list[Square]:
        runs = ([hurt for leg in each.legs for key, hurt in leg.hurts if key == board] for each in self.results)
        return heat_of(runs, len(self.tactics.harms))


def _kit_of(figures: Sequence[AnyFigure]) -> Counter[str]:
    return sum((Counter(each.kit) for each in figures), Counter())
