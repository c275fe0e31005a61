"""Starting a playtest. It waits in the same line as rehearsals, and is kept in the same kind of row."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import QuerySet

from campaigns.access import require_referee
from campaigns.models import Member
from encounters.access import boards_of, state_of
from encounters.models import Adventure, Place, State
from encounters.playtest import worker
from encounters.playtest.job import Asked, Job
from encounters.playtest.staging import places_in, prepared_of
from encounters.rehearsal.models import Rehearsal
from encounters.rehearsal.services import enqueue, new_seed
from encounters.rehearsal.staging import digest_of
from rules.playtest.report import RUNS
from rules.refusal import Refusal


def playtests_of(adventure: Adventure) -> QuerySet[Rehearsal]:
    return Rehearsal.objects.filter(encounter__adventure=adventure, kind=Rehearsal.Kind.PLAYTEST).defer("runs")


def why_not(adventure: Adventure) -> str:
    """Return why an adventure cannot be playtested now, or ""."""
    if adventure.deleted:
        return f"{adventure} is deleted. Bring it back first."
    if state_of(boards_of(adventure)) != State.PREPARING:
        return "This adventure has started. To playtest it afresh, copy it or reset it."
    return ""


def playtest(
    by: Member, key: UUID, adventure: Adventure, route: Sequence[Place], seed: int | None, **how: bool
) -> None:
    """Queue the runs of a route. A repeated key queues nothing."""
    require_referee(by)
    if reason := why_not(adventure):
        raise Refusal(reason)
    prepared = prepared_of(adventure, places_in(adventure))
    job = Job(prepared, Asked([str(each.pk) for each in route], seed or new_seed(), **how), RUNS)
    plan = job.plan()
    plan.check()
    if gone := [each for each in route if str(each.pk) not in plan.board_of]:
        raise Refusal(f"{gone[0]} is no longer in the adventure.", "route")
    first = boards_of(adventure).get(pk=plan.start)
    enqueue(first, key, Rehearsal.Kind.PLAYTEST, worker.playtest, job, job.asked, digest_of(prepared))
