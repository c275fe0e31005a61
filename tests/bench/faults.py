"""kill -9 during play, on a database that writes through to disk as a real one does."""

import os
import statistics

import django

from tests.bench import notices
from tests.bench.figures import Figure, none
from tests.browser.browsers import Browsers, chromium

KILLS = 50  # of each kind


def figures():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()  # for the routes that the driver uses
    from tests.crashes import KINDS, evening

    pauses, behind = {kind: [] for kind in KINDS}, 0
    with chromium() as browser, evening(Browsers(browser)) as play:
        for kind in KINDS * KILLS:
            pauses[kind].append(play.survive(kind))
            behind += not play.page_has_caught_up()
        counts = list(play.miscounted().values())
        yield Figure("Kills of the server, and of the database", f"{KILLS} each")
        yield Figure("Actions acknowledged", str(len(play.acknowledged)))
        yield Figure("Of those, rounds of melee and their undoing", str(len(play.melee_entries)))
        yield Figure("Of those, sent again after a failure", str(len(play.repeated)))
        yield none("Lost", counts.count(0))
        yield none("Logged more than once", len(counts) - counts.count(0))
        yield none("Answered with an error other than 503", len(play.refused))
        yield none("Coins that the log does not account for", play.coins_astray())
        yield none("Figures that the log does not account for", play.wounds_astray())
        yield none("Kills after which the open page differed", behind)
    for kind, seconds in pauses.items():
        yield Figure(f"Pause in play, {kind} killed: median", f"{statistics.median(seconds):.1f} s")
        yield Figure(f"Pause in play, {kind} killed: longest", f"{max(seconds):.1f} s")
    yield from notices.figures()
