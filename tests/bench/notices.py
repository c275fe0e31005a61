"""kill -9 of the server while notices are on their way. It is also the last part of `faults`."""

import os
from itertools import cycle, islice

import django

from tests.bench.figures import Figure, none

KILLS = 50


def figures():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.notice_crashes import MOMENTS, outbox

    with outbox() as sending:
        for moment in islice(cycle(MOMENTS), KILLS):
            sending.survive(moment)
        yield Figure("Kills of the server around the sending of notices", str(KILLS))
        yield Figure("Whispers by push, and rolls to Discord", str(len(sending.acknowledged)))
        yield none("Notices lost", len(sending.lost()))
        yield Figure("Repeated", str(sending.repeated().total()))
        yield none("Repeated, though not being sent at a kill", sending.repeated_without_cause().total())
        yield none("Lines of the log that hold an address", len(sending.secrets_logged()))
