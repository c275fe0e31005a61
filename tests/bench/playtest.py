"""Two hundred runs of the sample adventure, beside a thousand fights on open ground. Times are of the CPU."""

import time
from collections.abc import Iterator

from rules.playtest.plan import Plan
from rules.playtest.report import COMES_HOME, RUNS, Playtest
from tests.bench.figures import Figure, at_most
from tests.bench.rehearsal import SEED

FRONT_WAY = "1 3 4 2 8 9 10 12 11 13 14 17 18 19"  # past the watch and through the hall


def sample(route: str = FRONT_WAY) -> Plan:
    """It needs a database."""
    from encounters.playtest.job import Asked, Job
    from encounters.playtest.staging import places_in, prepared_of
    from morval_site.accounts.models import User
    from morval_site.sample.bell.building import build_bell

    adventure = build_bell(*map(User.objects.create_user, ("Bell's referee", "Bell's player")))
    places = places_in(adventure)
    ids = {each.key: str(each.pk) for each in places}
    return Job(prepared_of(adventure, places), Asked([ids[key] for key in route.split()], SEED), RUNS).plan()


def rows(played: Plan, open_ground: float, runs: int = RUNS) -> Iterator[Figure]:
    """`open_ground` is the seconds that 1,000 fights take there."""
    began = time.process_time()
    report = Playtest(played, SEED).play(runs).report()
    seconds = time.process_time() - began
    yield Figure(f"{runs} runs of the sample, through {len(played.route)} places", f"{seconds:.1f} s")
    yield Figure("  moves a run", f"{report.moves}")
    yield Figure("  the party comes home", f"{sum(report.endings[each].hits for each in COMES_HOME) / runs:.0%}")
    yield at_most("  times the fights on open ground", seconds / open_ground, 60, "×")
