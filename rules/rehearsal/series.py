"""Many seeded fights of one setup, and what they add up to."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from math import inf
from statistics import median_low

from msgspec import Struct

from rules.interface.history import History
from rules.interface.ruleset import RuleSet
from rules.interface.tactics import Tactics
from rules.rehearsal.fight import fight
from rules.rehearsal.guiding import Remark
from rules.rehearsal.heat import Square, heat_of
from rules.rehearsal.setup import Setup
from rules.rehearsal.stage import Hurt, Stage
from rules.rehearsal.statistics import Share

FIGHTS = 1000
FEWEST = 50  # that are played however long they take
DEFEAT = "defeat"  # the one risk that is not a harm

Progress = Callable[[int, int], None]  # fights played, and wanted


class FightResult(Struct, frozen=True):
    """The result of one rehearsed fight."""

    number: int
    standing: frozenset[str]
    length: int
    decided: bool
    harms: tuple[int, ...]  # in the order of the scene's figures
    toll: tuple[int, ...]  # the party's, from the worst down
    defeat: bool
    hurts: list[Hurt]  # the party's


class Report(Struct, frozen=True):
    """What a series of fights adds up to."""

    fights: int
    wins: dict[str, Share]  # by side; allies win together
    undecided: Share
    deserted: Share  # nobody was left in the fight
    harms: dict[str, tuple[Share, ...]]  # by figure, the chance that each harm is the worst that it takes
    risks: dict[str, Share]  # the party's
    lengths: dict[int, int]


def risks(tactics: Tactics) -> dict[str, str]:
    """Return what can befall the party, each to follow "the chance that"."""
    *lesser, worst = tactics.harms
    return {
        DEFEAT: "the party is beaten",
        worst: f"one of the party is {worst}",
        **{harm: f"one of the party is {harm} or worse" for harm in reversed(lesser)},
    }


def numbers_to_play(first: int, wanted: int, progress: Progress | None, seconds: float) -> Iterator[int]:
    """Yield the number of each fight or run that is still to be played, while there is time, and report each."""
    deadline = time.process_time() + seconds
    for number in range(first, wanted):
        if number >= FEWEST and time.process_time() >= deadline:
            return
        yield number
        if progress:
            progress(number + 1, wanted)


class Series:
    """Fights of one setup.

    Each fight has a seed of its own, so any one can be played again, and more can be added later.
    """

    def __init__(self, ruleset: RuleSet, setup: Setup, seed: int) -> None:
        setup.check(ruleset)
        self.ruleset, self.tactics, self.setup, self.seed = ruleset, ruleset.tactics, setup, seed
        self.outcomes: list[FightResult] = []
        self.opening = setup.opening(ruleset)
        self._history, self._seekers = History(self.opening), setup.seekers()
        self._figures = list(setup.scene.figures.values())
        self._party = [index for index, figure in enumerate(self._figures) if figure.side == setup.party]

    def play(self, fights: int = FIGHTS, progress: Progress | None = None, seconds: float = inf) -> "Series":
        """Play more fights, until there are this many or they have taken so many seconds of the processor's time."""
        for number in numbers_to_play(len(self.outcomes), fights, progress, seconds):
            self.outcomes.append(self._play_one(number))
        return self

    def watch(self, outcome: FightResult, board_id: str = "") -> Stage:
        """Play one of the fights again, and return its stage, which has the log."""
        stage = self._stage(outcome.number, watched=True)
        stage.board_id = board_id
        stage.do(Remark(text="The fight begins"))
        fight(stage, self._seekers)
        return stage

    def forget(self) -> None:
        """Free the memory that the fights' common course takes. It changes no result."""
        self._history = History(self.opening)

    def heat(self) -> list[Square]:
        return heat_of((each.hurts for each in self.outcomes), len(self.tactics.harms))

    def winners(self, outcome: FightResult) -> list[str]:
        """Return the sides left in a fight that is over, and their allies, fallen or not."""
        scene, standing = self.setup.scene, outcome.standing
        if not outcome.decided:
            return []
        return [side for side in self._sides if any(scene.are_friendly(side, other) for other in standing)]

    def typical(self) -> FightResult:
        """Return a typical fight.

        It ended in the commonest way, with a middling toll, and is of middling length among those that did.
        """
        endings = Counter(each.standing for each in self.outcomes)
        usual = endings.most_common(1)[0][0]
        alike = [each for each in self.outcomes if each.standing == usual]
        toll = median_low(each.toll for each in alike)
        alike = sorted((each for each in alike if each.toll == toll), key=lambda each: each.length)
        return alike[(len(alike) - 1) // 2]

    def worst(self) -> FightResult:
        """Return the party's worst fight: by the heaviest toll, then defeat, then the soonest over."""
        return max(self.outcomes, key=lambda each: (each.toll, each.defeat, -each.length))

    def risk(self, key: str) -> Share:
        """Return the share of fights in which one of the `risks` befell the party."""
        if key == DEFEAT:
            return self._share(sum(each.defeat for each in self.outcomes))
        level = self.tactics.harms.index(key)
        return self._share(sum(each.toll[0] > level for each in self.outcomes))

    def report(self) -> Report:
        outcomes, share = self.outcomes, self._share
        wins = Counter(side for each in outcomes for side in self.winners(each))
        suffered = map(Counter, zip(*(each.harms for each in outcomes), strict=True))
        levels = range(1, len(self.tactics.harms) + 1)
        return Report(
            fights=len(outcomes),
            wins={side: share(wins[side]) for side in self._sides},
            undecided=share(sum(not each.decided for each in outcomes)),
            deserted=share(sum(not each.standing for each in outcomes)),
            harms={
                figure.id: tuple(share(counts[level]) for level in levels)
                for figure, counts in zip(self._figures, suffered, strict=True)
            },
            risks={key: self.risk(key) for key in risks(self.tactics)},
            lengths=dict(sorted(Counter(each.length for each in outcomes).items())),
        )

    @property
    def _sides(self) -> list[str]:
        """The sides that have figures."""
        manned = {figure.side for figure in self._figures}
        return [side for side in self.setup.scene.sides if side in manned]

    def _share(self, hits: int) -> Share:
        return Share(hits, len(self.outcomes))

    def _stage(self, number: int, *, watched: bool = False) -> Stage:
        party = {self._figures[index].id for index in self._party}
        return Stage(self.ruleset, self.opening, party, self.seed << 32 | number, self._history, watched=watched)

    def _play_one(self, number: int) -> FightResult:
        """Play the fight that has this number."""
        stage = self._stage(number)
        ending = fight(stage, self._seekers)
        scene = stage.scene
        harms = tuple([self.tactics.harm(figure, scene.figures[figure.id]) for figure in self._figures])
        toll = tuple(sorted([harms[index] for index in self._party], reverse=True))
        defeat = not any(scene.are_friendly(self.setup.party, side) for side in ending.standing)
        return FightResult(number, ending.standing, ending.length, ending.decided, harms, toll, defeat, stage.hurts)
