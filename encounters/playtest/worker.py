"""The task that plays a playtest's runs."""

import msgspec
from django.conf import settings
from django_tasks import task

from encounters.playtest.job import Findings, Job, Kept
from encounters.rehearsal.job import Finished, Run
from encounters.rehearsal.reels import frames_of
from encounters.rehearsal.worker import Reporter, as_text, names_in, play_and_store
from rules.playtest.report import Playtest

TIMES_A_REHEARSAL = 8  # the time that a playtest is allowed


@task(queue_name="rehearsals")
def playtest(rehearsal_id: str, job_json: str) -> None:
    """Play a job and store its result."""
    job = msgspec.json.decode(job_json, type=Job)
    play_and_store(rehearsal_id, job.runs, lambda report: play_job(job, report))


def play_job(job: Job, report: Reporter) -> Finished:
    """Play the runs, and keep a typical one and the worst."""
    plan, boards = job.plan(), job.prepared.boards
    played = Playtest(plan, job.asked.seed).play(job.runs, report, TIMES_A_REHEARSAL * settings.REHEARSAL_SECONDS)
    names = {key: each.name for key, each in plan.levels.items()}
    for level in plan.levels.values():
        names |= names_in(level.scene)
    ignored = [each for level in plan.levels.values() for each in plan.ruleset.tactics.ignored(level.scene)]
    findings, runs = Findings(played.report(), job.runs, names, ignored), {}
    for name, result in (("typical", played.typical()), ("worst", played.worst())):
        stage = played.watch(result)
        frames = frames_of(plan.ruleset, boards[plan.start].snapshot, stage.moments)
        runs[name] = Run(result.number + 1, [], result.moves, stage.log, frames)
    with_hurts = {key: boards[key] for key, heat in findings.report.heat.items() if heat}
    return Finished(as_text(findings), as_text(Kept(runs, with_hurts)))
