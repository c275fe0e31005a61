"""The odds that a page shows before a round of melee, and the same cases worked with icepool."""

import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

from rules.morval.melee.actions import Fight
from tests.bench.figures import Figure
from tests.rules.morval.cast import KNIGHT, TIGER, armed, bandit, stage
from tests.rules.morval.melee import oracle
from tests.rules.script import chances, changed

RUNS = 51

BANDITS = [bandit(number) for number in range(1, 5)]
# Different weapons and margins, and every blow open to a parry: the most that the walk has to tell apart.
MIXED = [
    changed(armed(each, weapon), card={"parry_melee": 7, "wounded": w, "crippled": w + 1, "dead": w + 2})
    for each, weapon, w in zip(BANDITS, ("sword", "axe", "club", "mace"), (2, 3, 4, 5), strict=True)
]
# Each with how many times as fast as icepool it should be.
CASES = (
    ("Knight against tiger", [TIGER], 2),
    ("Four bandits against knight", BANDITS, 5),
    ("Four unlike, with shields, against knight", MIXED, 5),
)


def figures() -> Iterator[Figure]:
    for name, group, least in CASES:
        ours = partial(chances, stage(KNIGHT, *group), Fight(actor=KNIGHT.id, targets=tuple(each.id for each in group)))
        theirs = partial(oracle.melee, oracle.Fighter.of(KNIGHT), [oracle.Fighter.of(each) for each in group])
        equal = ours() == theirs()
        runs = [(_cpu_ms(ours), _cpu_ms(theirs)) for _ in range(RUNS)]  # by turns, so that any load falls on both
        our_ms, their_ms = map(statistics.median, zip(*runs, strict=True))
        yield Figure(name, f"{our_ms:.1f} ms")
        yield Figure("  icepool", f"{their_ms:.1f} ms")
        yield Figure("  times as fast", f"{their_ms / our_ms:.1f} ×", f"at least {least} ×", their_ms >= least * our_ms)
        yield Figure("  fractions", "equal" if equal else "different", "equal", equal)


def _cpu_ms(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return (time.process_time() - began) * 1000
