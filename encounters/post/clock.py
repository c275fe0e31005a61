"""The time for which a move waits, and the task that runs when it is up."""

from datetime import datetime, timedelta
from uuid import UUID, uuid4

from django.utils import timezone
from django_tasks import task

from campaigns.jobs.queue import unfinished_tasks
from campaigns.log.recording import append_with_sequels, locked
from campaigns.models import Campaign
from campaigns.not_found import NotFound
from encounters.models import State, Wait
from encounters.play.done import leaving_behind
from encounters.state.narrator import narrator_at
from encounters.state.players import still_to_play
from encounters.state.table import Table
from rules.refusal import Refusal

RETRY_AFTER = timedelta(seconds=30)


def start_clock(wait: Wait, minutes: int) -> None:
    """Give the players so long from now, and queue the task for then. The caller saves the wait."""
    wait.until = timezone.now() + timedelta(minutes=minutes)
    _queue_for(wait.encounter.campaign_id, wait.pk, wait.until)


def queue_lost_deadlines() -> None:
    """Queue the task for each clock that runs without one, as after a restore, since backups leave out the queue."""
    tasks = unfinished_tasks().filter(task_path=time_is_up.module_path)
    queued = {each["args"][1] for each in tasks.values_list("args_kwargs", flat=True)}
    running = Wait.objects.exclude(until=None).exclude(encounter__in=queued)
    for campaign_id, encounter_id, until in running.values_list("encounter__campaign", "encounter", "until"):
        assert until
        _queue_for(campaign_id, encounter_id, until)


def _queue_for(campaign_id: UUID, encounter_id: UUID, moment: datetime) -> None:
    time_is_up.using(run_after=moment).enqueue(str(campaign_id), str(encounter_id))


@task(queue_name="moves")
def time_is_up(campaign_id: str, encounter_id: str) -> None:
    """Go on without the players whom a table still waits for, if their time is up.

    It goes by the table's `Wait` alone, and stops that clock in the same transaction. So it does nothing when it is
    run twice, or for a move that has ended, been undone or gone back to live.
    """
    try:
        with locked(UUID(campaign_id)) as campaign:
            _go_on_if_due(campaign, UUID(encounter_id))
    except NotFound:  # the campaign has been erased
        return
    except Refusal:  # it is busy
        _queue_for(UUID(campaign_id), UUID(encounter_id), timezone.now() + RETRY_AFTER)


def _go_on_if_due(campaign: Campaign, encounter_id: UUID) -> None:
    encounter = campaign.encounters.filter(pk=encounter_id, state=State.RUNNING).first()
    wait = Wait.objects.filter(encounter=encounter_id, until__lte=timezone.now()).first()
    if encounter is None or wait is None or not encounter.pace.by_post:
        return
    table = Table(encounter)
    missing = still_to_play(table)  # a deleted campaign has no members, so none
    wait.until, wait.unattended = None, wait.unattended + bool(missing)
    wait.save()
    if missing:
        key = uuid4()
        append_with_sequels(narrator_at(encounter), key, [leaving_behind(table, key, missing, "Time is up for {whom}")])
