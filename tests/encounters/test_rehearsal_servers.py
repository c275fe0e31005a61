"""A rehearsal under a real server that is stopped or killed, watched from another web process."""

import signal
import subprocess
from datetime import timedelta

import pytest
from django.conf import settings
from django.db import connection

from encounters.rehearsal import queue
from tests import factories
from tests.rehearsals import until
from tests.servers import Server
from tests.site.visitor import Visitor
from tests.state import fresh


def living_processes():
    """Each one's parent, by its id."""
    rows = subprocess.run(["ps", "-Ao", "pid=,ppid=,stat="], capture_output=True, text=True, check=True).stdout
    return {int(pid): int(parent) for pid, parent, state in map(str.split, rows.splitlines()) if state[0] != "Z"}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_no_worker_or_active_row_outlives_its_server(referee, prepared, bandit_type, cluster_url, monkeypatch, how):
    factories.add_figures(referee.member, prepared, bandit_type, 290)
    url = cluster_url.replace("/morval?", f"/{connection.settings_dict['NAME']}?")
    with Server(database_url=url, env={"SECRET_KEY": settings.SECRET_KEY}) as server:
        token = "a" * 32
        cookies = (
            f"morval-session-{server.port}={referee.client.session.session_key}; morval-csrf-{server.port}={token}"
        )
        Visitor().open(server.url + referee.url("rehearse", prepared), b"", {"Cookie": cookies, "X-CSRFToken": token})
        row = queue.active().get()
        until(lambda: (fresh(row).progress or {}).get("done"))
        [worker] = [pid for pid, parent in living_processes().items() if parent == server.process.pid]
        assert "of 1,000 fights" in referee.get("rehearsal", prepared)

        server.stop(how)

    until(lambda: worker not in living_processes())
    if how == signal.SIGKILL:
        monkeypatch.setattr(queue, "SILENCE", timedelta(0))
    assert "The server stopped" in referee.get("rehearsal", prepared)
    assert not queue.active().exists()
