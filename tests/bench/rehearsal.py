"""A thousand rehearsed fights, and how their cost grows with the number of figures. Times are CPU time."""

import statistics
import time
from collections.abc import Iterator

from rules.morval.ruleset import MORVAL
from rules.rehearsal.series import FIGHTS, Series
from rules.rehearsal.setup import Setup
from tests.bench.figures import Figure, at_most
from tests.rules.morval.cast import stage
from tests.rules.morval.troupe import troupe

RUNS = 3
PARTY = ["Sir Hardasbras", "Wide Will", "Madame Miste", "Spearman"]
FOES = ["Bandit chief", "Bandit", "Bandit", "Bandit", "Bandit", "Bandit archer"]


def measure(times: int, seed: int) -> tuple[float, float]:
    """Seconds, and moves a fight, for all that a worker does: the fights, the report and both logs."""
    party, foes = troupe("party", *PARTY * times), troupe("foes", *FOES * times)
    scene = stage(*party, *foes, leaders={"party": party[0].id, "foes": foes[0].id})
    began = time.process_time()
    series = Series(MORVAL, Setup(scene, "party", MORVAL.tactics.distance), seed).play(FIGHTS)
    series.report()
    series.watch(series.typical())
    series.watch(series.worst())
    return time.process_time() - began, statistics.mean(each.length for each in series.outcomes)


def figures() -> Iterator[Figure]:
    runs = [measure(1, seed) for seed in range(RUNS)]
    small, moves = sorted(runs)[RUNS // 2]
    yield at_most("1,000 fights of 4 against 6", small, 3, "s")
    yield Figure("  moves a fight", f"{moves:.1f}")
    large, moves = measure(10, 0)
    yield Figure("1,000 fights of 40 against 60", f"{large:.1f} s")
    yield Figure("  moves a fight", f"{moves:.1f}")
    yield at_most("Cost of ten times the figures", large / small, 15, "times")
