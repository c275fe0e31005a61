"""Does one job: it reads it from stdin and answers in lines of JSON.

It has no database. It outlives no server, because its next line of progress would have nowhere to go.
"""

import os
import signal
import sys
import time

import msgspec

from encounters.rehearsal.job import Findings, Finished, Job, Progress, Run
from rules.registry import RULE_SETS
from rules.rehearsal.balance import balance
from rules.rehearsal.series import Series

NICENESS = 5  # live tables come first, but a busy machine must not starve a rehearsal
SECONDS_BETWEEN_LINES = 0.2


class Reporter:
    def __init__(self) -> None:
        self._due = 0.0

    def __call__(self, done: int, wanted: int, foes: int | None = None) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + SECONDS_BETWEEN_LINES
            send(Progress(done, wanted, foes))


def send(message: Progress | Finished) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(message) + b"\n")
    sys.stdout.buffer.flush()


def work(job: Job, report: Reporter) -> Finished:
    tactics, setup, asked = RULE_SETS[job.snapshot.ruleset].tactics, job.setup(), job.asked
    if asked.question:
        return Finished(_json(balance(tactics, setup, asked.seed, asked.question, report, job.fights)))
    scene, series = setup.scene, Series(tactics, setup, asked.seed).play(job.fights, report)
    names = {each.id: each.name for each in scene.figures.values()}
    names |= {each.id: each.name for each in scene.sides.values()}
    findings = Findings(
        series.report(),
        names=names,
        sides={figure.id: figure.side for figure in scene.figures.values()},
        ignored=list(tactics.ignored(scene)),
    )
    runs = {
        name: Run(outcome.number + 1, series.winners(outcome), outcome.length, series.log(outcome))
        for name, outcome in (("typical", series.typical()), ("worst", series.worst()))
    }
    return Finished(_json(findings), _json(runs))


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


if __name__ == "__main__":
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.nice(NICENESS)
    send(work(msgspec.json.decode(sys.stdin.buffer.read(), type=Job), Reporter()))
