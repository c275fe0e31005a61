"""Which rehearsals may run. The rows are the only record, so the bounds hold across web processes."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import connection
from django.db.models import DateTimeField, ExpressionWrapper, QuerySet
from django.db.models.functions import Now

from encounters.rehearsal.models import Rehearsal
from rules.refusal import Refusal

MOST_AT_ONCE = 2
MOST_IN_LINE = 12  # counting those that are running
SILENCE = timedelta(seconds=20)  # after which the web process behind a row is taken to have died
LOCK = 0x6D6F_7276_7265_6865  # any number that no other advisory lock uses

INTERRUPTED = "The server stopped before the rehearsal was over."


def active() -> QuerySet[Rehearsal]:
    return Rehearsal.objects.filter(state=Rehearsal.State.ACTIVE).defer("result", "runs")


def clear_the_abandoned() -> None:
    silent = active().filter(heard_at__lt=ExpressionWrapper(Now() - SILENCE, DateTimeField()))
    silent.update(state=Rehearsal.State.FAILED, problem=INTERRUPTED)


def lock() -> None:
    """Until the transaction ends, so that rows join the line in the order of their times."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [LOCK])


def make_room(campaign_id: UUID) -> None:
    """The caller holds the lock."""
    clear_the_abandoned()
    if other := active().filter(campaign_id=campaign_id).first():
        raise Refusal(f"{other.encounter} is being rehearsed. Wait for that, or cancel it.")
    if active().count() >= MOST_IN_LINE:
        raise Refusal("Too many rehearsals are waiting on this server. Try again in a minute.")


def has_its_turn(rehearsal_id: UUID) -> bool:
    clear_the_abandoned()
    return rehearsal_id in active().values_list("pk", flat=True)[:MOST_AT_ONCE]


def note(rehearsal_id: UUID, **values: Any) -> bool:
    """False if it has been cancelled, given up for dead or deleted."""
    return bool(active().filter(pk=rehearsal_id).update(heard_at=Now(), **values))
