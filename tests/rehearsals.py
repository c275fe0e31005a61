"""Helpers for tests that need a rehearsal."""

from uuid import uuid4

from campaigns.database.json_values import as_json
from encounters.models import Encounter
from encounters.rehearsal import staging, worker
from encounters.rehearsal.job import Asked, Job
from encounters.rehearsal.models import Rehearsal
from encounters.state.table import Table


def job_for(encounter, fights):
    table = Table(Encounter.objects.get(pk=encounter.pk))
    return Job(staging.snapshot_of(table), Asked(staging.likely_party(table), 18, 1, staging.is_set_out(table)), fights)


def finished_rehearsal(encounter):
    """Of a few fights, played in this process."""
    job = job_for(encounter, 3)
    finished = worker.play_job(job, lambda *_: None)
    return Rehearsal.objects.create(
        campaign_id=encounter.campaign_id,
        encounter=encounter,
        key=uuid4(),
        kind=Rehearsal.Kind.FIGHTS,
        state=Rehearsal.State.DONE,
        asked=as_json(job.asked),
        digest=staging.digest_of(job.snapshot),
        result=finished.result,
        runs=finished.runs,
    )
