"""The task that plays a rehearsal's fights."""

import time
from collections.abc import Callable
from contextlib import suppress
from uuid import UUID

import msgspec
from django.conf import settings
from django.db import transaction
from django_tasks import task

from encounters.rehearsal import queue
from encounters.rehearsal.job import Findings, Finished, Job, Progress, Run
from encounters.rehearsal.models import Rehearsal
from encounters.rehearsal.reels import frames_of
from rules.engine.scene import AnyScene
from rules.registry import RULE_SETS
from rules.rehearsal.balance import balance
from rules.rehearsal.series import Series

SECONDS_BETWEEN_REPORTS = 0.3


class NoLongerWanted(Exception):
    """The rehearsal has been cancelled or deleted."""


class Reporter:
    """Saves a rehearsal's progress now and then, and stops the task if it is no longer wanted."""

    def __init__(self, rehearsal_id: UUID) -> None:
        self.rehearsal_id = rehearsal_id
        self._next_report = 0.0

    def __call__(self, done: int, wanted: int, foes: int | None = None) -> None:
        if time.monotonic() >= self._next_report:
            self._next_report = time.monotonic() + SECONDS_BETWEEN_REPORTS
            if not queue.update_if_active(
                self.rehearsal_id, progress=msgspec.to_builtins(Progress(done, wanted, foes))
            ):
                raise NoLongerWanted


@task(queue_name="rehearsals")
def rehearse(rehearsal_id: str, job_json: str) -> None:
    """Play a job and store its result. The job comes as text, since jsonb would lose the order of its keys."""
    job = msgspec.json.decode(job_json, type=Job)
    play_and_store(rehearsal_id, job.fights, lambda report: play_job(job, report))


def play_and_store(rehearsal_id: str, wanted: int, play: Callable[[Reporter], Finished]) -> None:
    """Play something that reports its progress, and store its result unless it is cancelled."""
    report = Reporter(UUID(rehearsal_id))
    with suppress(NoLongerWanted):
        report(0, wanted)
        _store(report.rehearsal_id, play(report))


@transaction.atomic
def _store(rehearsal_id: UUID, finished: Finished) -> None:
    """Save a result, and delete the encounter's older ones of its kind."""
    if queue.update_if_active(rehearsal_id, state=Rehearsal.State.DONE, result=finished.result, runs=finished.runs):
        row = Rehearsal.objects.only("encounter_id", "kind", "created_at").get(pk=rehearsal_id)
        same = Rehearsal.objects.filter(encounter_id=row.encounter_id, kind=row.kind)
        same.filter(created_at__lt=row.created_at).delete()


def play_job(job: Job, report: Reporter) -> Finished:
    """Play a balance, or a series of fights with its typical and its worst."""
    ruleset, setup, asked = RULE_SETS[job.snapshot.ruleset], job.setup(), job.asked
    seconds = settings.REHEARSAL_SECONDS
    if asked.question:
        return Finished(as_text(balance(ruleset, setup, asked.seed, asked.question, report, job.fights, seconds)))
    scene, series = setup.scene, Series(ruleset, setup, asked.seed).play(job.fights, report, seconds)
    findings = Findings(
        series.report(),
        names=names_in(scene),
        sides={figure.id: figure.side for figure in scene.figures.values()},
        ignored=list(ruleset.tactics.ignored(scene)),
        heat=series.heat(),
        wanted=job.fights,
    )
    runs = {}
    for name, outcome in (("typical", series.typical()), ("worst", series.worst())):
        stage = series.watch(outcome, job.board_id)
        frames = frames_of(ruleset, job.snapshot, stage.moments)
        runs[name] = Run(outcome.number + 1, series.winners(outcome), outcome.length, stage.log, frames)
    return Finished(as_text(findings), as_text(runs))


def names_in(scene: AnyScene) -> dict[str, str]:
    """Return the names of a scene's figures and sides, by id."""
    return {key: each.name for named in (scene.figures, scene.sides) for key, each in named.items()}


def as_text(value: object) -> str:
    return msgspec.json.encode(value).decode()
