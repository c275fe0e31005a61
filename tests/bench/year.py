"""Passing a year for 50 characters, through the service. Times are of the clock."""

import statistics
import time
from collections.abc import Iterator
from uuid import uuid4

from tests.bench.figures import Figure, ms, times
from tests.bench.foes import baseline_ms

SIZE, DAYS, RUNS = 50, 364, 3


def figures() -> Iterator[Figure]:
    from tests.bench.web_server import database

    with database():
        from django.test import override_settings

        with override_settings(ALLOWED_HOSTS=["testserver"]):
            referees = {name: busy_referee(key) for key, name in (("morval", "Morval Earth"), ("mythus", "Mythus"))}
        baseline = baseline_ms(referees["Mythus"].member) / 1000
        yield ms("The web baseline", baseline)
        for name, referee in referees.items():
            passed = statistics.median(year_seconds(referee) for _ in range(RUNS))
            yield ms(f"A year for {SIZE} characters, {name}", passed)
            yield times("  against the baseline", passed, baseline, 100)


def busy_referee(ruleset_key):
    from campaigns.models import Role
    from tests import factories
    from tests.driver import Person
    from tests.encounters.passing_time.busy import busy_campaign

    member = factories.MemberFactory(role=Role.REFEREE, campaign=factories.CampaignFactory(ruleset_key=ruleset_key))
    referee = Person(member.campaign, member.user, member)
    busy_campaign(referee, SIZE, pool=10**6)
    return referee


def year_seconds(referee, clock=time.perf_counter):
    """Pass the year in one press, check that all of it passed, and undo it for the next run."""
    from campaigns.log import undoing
    from encounters.access import standing_table
    from encounters.passing_time.services import pass_time
    from tests.state import fresh

    began = clock()
    pass_time(referee.member, uuid4(), DAYS, 0, shown="0")
    seconds = clock() - began
    assert fresh(referee.campaign).hour == DAYS * 24
    last = undoing.last_action(standing_table(referee.campaign).pk).uuid
    undoing.undo(referee.member, uuid4(), last, last, undoing.Scope.BATCH)
    return seconds
