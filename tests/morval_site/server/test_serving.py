"""The real command, from start to stop."""

import gzip
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import closing
from http.client import HTTPConnection

import pytest
from django.urls import reverse

from tests.morval_site.visitor import Visitor
from tests.servers import CHECKOUT, PATIENCE, Server

PASSWORD = "a ford at dusk"
LIMIT = 2 * 1024 * 1024


def database_pid(data_dir):
    record = data_dir / "postgres/data/postmaster.pid"
    return record.read_text().split()[0] if record.exists() else None


def create_first_account(server):
    visitor = Visitor()
    visitor.submit(server.first_account_link, username="Ann", password1=PASSWORD, password2=PASSWORD)
    return visitor


def test_an_installation_outlives_a_management_command_a_kill_and_a_restart(data_dir):
    with Server(data_dir=data_dir) as server:
        ann = create_first_account(server)
        started = database_pid(data_dir)

        shell = subprocess.run(
            [sys.executable, CHECKOUT / "manage.py", "shell", "-v0", "-c", "print(User.objects.get())"],
            env=os.environ | {"MORVAL_DATA_DIR": str(data_dir)},
            capture_output=True,
            text=True,
        )
        assert (shell.stdout, database_pid(data_dir)) == ("Ann\n", started)

        server.stop(signal.SIGKILL)
        server.start()
        assert database_pid(data_dir) == started
        assert server.stop(signal.SIGINT) == 0
        assert database_pid(data_dir) is None

        server.start()
        assert ann.is_signed_in(server)
        assert server.links == {}
        assert server.stop(signal.SIGHUP) == 0
        assert (database_pid(data_dir), server.log) == (None, [])


def test_two_first_starts_at_once_share_one_database(data_dir):
    with closing(Server(data_dir=data_dir)) as first, closing(Server(data_dir=data_dir)) as second:
        first.launch()
        second.launch()
        first.wait_until_serving()
        second.wait_until_serving()

        create_first_account(first)
        first.stop()

        assert Visitor().open(second.first_account_link).status == 404
    assert database_pid(data_dir) is None


@pytest.mark.parametrize("stage", ["*/postgres.new", "*/postgres/data/postmaster.pid"])
def test_a_demo_stopped_while_starting_leaves_nothing(data_dir, stage):
    with closing(Server("demo", env={"TMPDIR": str(data_dir)})) as server:
        server.launch()
        deadline = time.monotonic() + PATIENCE
        while not any(data_dir.glob(stage)):
            assert server.process.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.01)

        assert server.stop() == 0

    assert (server.log, list(data_dir.iterdir())) == ([], [])


def test_a_demo_beside_the_real_site_shares_nothing_with_it_and_leaves_nothing(migrated_database, data_dir):
    with Server(database_url=migrated_database) as real:
        visitor = create_first_account(real)
        with Server(
            "demo", database_url=migrated_database, data_dir=real.data_dir, env={"TMPDIR": str(data_dir)}
        ) as demo:
            for name in ("Referee", "Player"):
                assert name.encode() in visitor.open(demo.links[name]).body
            assert visitor.is_signed_in(demo)
            assert visitor.is_signed_in(real)

        assert not (real.data_dir / "postgres").exists()
    assert (demo.log, list(data_dir.iterdir())) == ([], [])


def test_a_running_server_guards_itself(migrated_database):
    with Server(database_url=migrated_database) as server:
        visitor, sign_in = Visitor(), server.url + reverse("accounts:sign-in")

        stranger = visitor.open(server.first_account_link, headers={"Host": "elsewhere.example"})
        assert (stranger.status, b"ALLOWED_HOSTS" in stranger.body) == (400, True)

        with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
            for body, status in [(b"x" * LIMIT, 403), (b"x" * (LIMIT + 1), 413), (iter([b"x" * LIMIT] * 2), 413)]:
                connection.request("POST", reverse("accounts:sign-in"), body)
                response = connection.getresponse()
                assert (response.status, b"the limit is 2 MB" in response.read()) == (status, status == 413)

        guesses = [
            visitor.submit(sign_in, {"X-Forwarded-For": f"192.0.2.{turn}"}, username="Ann", password="wrong").status
            for turn in range(5)
        ]
        assert guesses[-1] == 429

        script = re.search(r'src="(/static/[^"]*htmx[^"]*)"', visitor.open(sign_in).body.decode())[1]
        compressed = visitor.open(server.url + script, headers={"Accept-Encoding": "gzip"})
        assert gzip.decompress(compressed.body) == visitor.open(server.url + script).body

    assert server.first_account_link.split("/")[-2] not in "".join(server.log)
