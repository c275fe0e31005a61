"""The dispatcher, with real worker processes."""

import signal
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from campaigns.jobs import queue
from morval_site.server.background import dispatcher
from tests.campaigns.jobs.running import real_workers
from tests.campaigns.jobs.tasks import note, note_and_crash, note_and_die, note_and_wait, runs
from tests.databases import url_of_test_database
from tests.processes import are_gone, until
from tests.servers import Server
from tests.state import fresh

pytestmark = pytest.mark.django_db(transaction=True)


def finished(result):
    until(lambda: fresh(result.db_result).finished_at)
    return fresh(result.db_result)


DISPATCHER_ALIVE = f"""
    SELECT EXISTS (
        SELECT FROM pg_locks JOIN pg_database ON pg_database.oid = pg_locks.database
        WHERE datname = current_database() AND locktype = 'advisory' AND granted
          AND (classid::bigint, objid::bigint) = {queue.DISPATCHER_LOCK} AND objsubid = 2
    )
"""


def dispatcher_is_alive():
    with connection.cursor() as cursor:
        return cursor.execute(DISPATCHER_ALIVE).fetchone()[0]


def test_a_task_runs_once_it_is_committed_and_due_and_its_worker_then_leaves(cluster_url, tmp_path, monkeypatch):
    monkeypatch.setattr(dispatcher, "IDLE_SECONDS", 1.5)
    with real_workers(cluster_url):
        assert dispatcher_is_alive()
        with transaction.atomic():
            note.enqueue(str(tmp_path / "rolled-back"))
            transaction.set_rollback(True)
        crashed = finished(note_and_crash.enqueue(str(tmp_path / "crash")))
        due = timezone.now() + timedelta(seconds=0.3)
        later = finished(note.using(run_after=due).enqueue(str(tmp_path / "later")))
        until(lambda: are_gone(set(runs(tmp_path / "later"))))

    assert (later.status, later.started_at >= due) == ("SUCCESSFUL", True)
    assert [len(runs(tmp_path / name)) for name in ("rolled-back", "crash", "later")] == [0, 1, 1]
    assert queue.why_it_failed(crashed).startswith("It stopped unexpectedly")
    until(lambda: not dispatcher_is_alive())


def test_a_task_that_keeps_killing_its_worker_fails_with_a_message(cluster_url, tmp_path):
    with real_workers(cluster_url):
        row = finished(note_and_die.enqueue(str(tmp_path / "runs")))

    assert len(runs(tmp_path / "runs")) == 3
    assert "cut short 3 times" in queue.why_it_failed(row)


def test_a_long_task_holds_up_only_its_own_queue_and_is_ended_at_its_limit(cluster_url, tmp_path, settings):
    with real_workers(cluster_url):
        first, second = (note_and_wait.enqueue(str(tmp_path / name)) for name in ("first", "second"))
        until(lambda: runs(tmp_path / "first"))

        assert finished(note.enqueue(str(tmp_path / "picture"))).status == "SUCCESSFUL"
        assert [fresh(each.db_result).status for each in (first, second)] == ["RUNNING", "READY"]
    assert are_gone(set(runs(tmp_path / "first")))
    assert (fresh(first.db_result).status, fresh(first.db_result).worker_ids) == ("READY", [])

    settings.QUEUES = {"exchange": {"at_once": 1, "minutes": 0}}
    with real_workers(cluster_url):
        assert queue.why_it_failed(finished(first)) == "It was stopped after 0 minutes."


def test_a_task_that_was_running_when_its_server_was_killed_is_run_again_once(cluster_url, tmp_path):
    path = tmp_path / "runs"
    with Server(database_url=url_of_test_database(cluster_url)) as server:
        result = note_and_wait.enqueue(str(path))
        [first] = until(lambda: runs(path))

        with real_workers(cluster_url):  # as a second server, which leaves the first one's task alone
            assert fresh(result.db_result).worker_ids == [str(first)]
            server.stop(signal.SIGKILL)
            until(lambda: are_gone({first}))
            (tmp_path / "go").touch()
            row = finished(result)

    assert (row.status, len(runs(path)), server.log) == ("SUCCESSFUL", 2, [])


def test_the_queue_outlives_a_lost_connection(cluster_url, tmp_path):
    path = tmp_path / "runs"
    with real_workers(cluster_url):
        result = note_and_wait.enqueue(str(path))
        [first] = until(lambda: runs(path))
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory' AND classid = 3")
        until(lambda: are_gone({first}))
        (tmp_path / "go").touch()

        assert (finished(result).status, len(runs(path))) == ("SUCCESSFUL", 2)
