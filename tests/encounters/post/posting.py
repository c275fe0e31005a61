"""Playing by post through the pages."""

from datetime import timedelta

from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from campaigns.models import Entry
from encounters.models import Turn, Wait
from tests.campaigns.jobs.running import run_tasks
from tests.encounters.adventuring import press


def by_post(referee, encounter, **answers):
    page = referee.get("pace", encounter).form("by_post").send(**{"by_post": True} | answers)
    assert page.status == 204, page


def done(encounter, *players):
    for player in players:
        page = press(player, encounter, "done").send()
        assert page.status == 204, page


def awaited():
    return sorted(str(each.member) for each in Turn.objects.filter(is_over=False))


def let_pass(**time):
    """Bring every deadline and every move's task so much nearer, and run what is then due."""
    for wait in Wait.objects.exclude(until=None):
        Wait.objects.filter(pk=wait.pk).update(until=wait.until - timedelta(**time))
    for row in DBTaskResult.objects.filter(task_path__endswith="time_is_up", run_after__gt=timezone.now()):
        DBTaskResult.objects.filter(pk=row.pk).update(run_after=row.run_after - timedelta(**time))
    run_tasks()


def throws(**filters):
    """The entries for which dice were thrown."""
    return [each for each in Entry.objects.filter(undone=False, **filters).order_by("id") if each.data.get("faces")]


def leave_orders(player, character, duty="advance"):
    assert player.get("standing-orders", character).form("duty").send(duty=duty).status == 204
