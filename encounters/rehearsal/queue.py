"""The rehearsals that are waiting or running, and the limits on them."""

from typing import Any
from uuid import UUID

from django.db import connection
from django.db.models import QuerySet
from django_tasks_db.models import DBTaskResult

from campaigns.jobs.queue import unfinished_tasks, why_it_failed
from encounters.rehearsal.models import Rehearsal
from rules.refusal import Refusal

MAX_QUEUED = 12  # counting those that are running
LOCK = 0x6D6F_7276_7265_6865  # any number that no other advisory lock uses

INTERRUPTED = "The server stopped before the rehearsal was over."


def active() -> QuerySet[Rehearsal]:
    """Return the rehearsals that are waiting or running, in every campaign."""
    return Rehearsal.objects.filter(state=Rehearsal.State.ACTIVE).defer("result", "runs")


def fail_abandoned() -> None:
    """Mark as failed each rehearsal whose task has failed, or was left behind by a restore."""
    for row in active().exclude(task_id__in=unfinished_tasks().values("pk")):
        task = DBTaskResult.objects.failed().filter(pk=row.task_id).first() if row.task_id else None
        problem = f"The rehearsal failed. {why_it_failed(task)}" if task else INTERRUPTED
        update_if_active(row.pk, state=Rehearsal.State.FAILED, problem=problem)


def lock() -> None:
    """Lock the queue until the transaction ends, so that rows join the line in the order of their times."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [LOCK])


def check_room_for(campaign_id: UUID) -> None:
    """Refuse a new rehearsal if the campaign has one, or the server too many. The caller holds the lock."""
    fail_abandoned()
    if other := active().filter(campaign_id=campaign_id).first():
        raise Refusal(f"{other.subject} is being rehearsed. Wait for that, or cancel it.")
    if active().count() >= MAX_QUEUED:
        raise Refusal("Too many rehearsals are waiting on this server. Try again in a minute.")


def update_if_active(rehearsal_id: UUID, **values: Any) -> bool:
    """Update a rehearsal, and return False if it has been cancelled or deleted."""
    return bool(active().filter(pk=rehearsal_id).update(**values))
