"""DATABASE_URL leads to a real PgBouncer, where one is installed."""

import shutil
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict

from morval_site.hosting import CannotStart
from morval_site.hosting.database import visible_tables
from morval_site.hosting.folder import is_root
from morval_site.hosting.upgrading import prepare_database
from tests.crashes import Host
from tests.morval_site.test_refusals import refusal
from tests.processes import free_port, morval, running, until
from tests.servers import Server

pytestmark = pytest.mark.skipif(not shutil.which("pgbouncer"), reason="not installed")


@contextmanager
def pgbouncer(database_url, folder, **options):
    """The URL of the same database through a pooler."""
    port, target = free_port(), " ".join(f"{key}={value}" for key, value in conninfo_to_dict(database_url).items())
    options |= {"listen_addr": "127.0.0.1", "listen_port": port, "unix_socket_dir": "", "auth_type": "any"}
    lines = [
        "[databases]",
        f"pooled = {target}",
        "[pgbouncer]",
        *(f"{key} = {value}" for key, value in options.items()),
    ]
    (folder / "pgbouncer.ini").write_text("\n".join(lines))
    command = ["pgbouncer", folder / "pgbouncer.ini"]
    if is_root():  # which it refuses, and only PostgreSQL's account may enter the socket's folder
        command += ["--user", Path(conninfo_to_dict(database_url)["host"]).owner()]
    url = f"postgresql://morval@127.0.0.1:{port}/pooled"

    with running(command, folder) as process:

        def is_up():
            assert process.poll() is None, (folder / "output.log").read_text()
            with suppress(psycopg.OperationalError), psycopg.connect(url):
                return True

        until(is_up)
        yield url


def test_a_site_behind_a_session_pooler_is_restored_only_once_it_has_stopped(migrated_database, tmp_path):
    with pgbouncer(migrated_database, tmp_path, pool_mode="session") as url:
        pooled = {"DATABASE_URL": url, "MORVAL_DATA_DIR": tmp_path}
        with Server(database_url=url, data_dir=tmp_path) as server:
            ann = Host(server)
            backup = morval("backup", **pooled).stdout.strip()

            for way in (pooled, pooled | {"DATABASE_URL": migrated_database}):
                assert "Morval is running" in morval("restore", backup, **way).stderr
            assert ann.is_signed_in(server)
            assert ann.open(f"{server.url}/health/").status == 200

        assert "Restored the backup" in morval("restore", backup, **pooled).stdout


@pytest.mark.parametrize(
    "options",
    [
        {"pool_mode": "transaction"},
        {"pool_mode": "transaction", "server_round_robin": 1},
        {"pool_mode": "statement", "default_pool_size": 1},
    ],
)
def test_a_pooler_that_shares_sessions_is_refused_by_name(empty_database, tmp_path, options):
    with pgbouncer(empty_database, tmp_path, **options) as url:
        if "server_round_robin" in options:  # it needs several to go round
            with psycopg.connect(url) as one, psycopg.connect(url) as two, psycopg.connect(url) as three:
                for each in (one, two, three):
                    each.execute("SELECT 1")

        with pytest.raises(CannotStart, match=r"transaction mode.*session mode"):
            prepare_database(url, print)

        with psycopg.connect(empty_database) as database:
            assert not visible_tables(database)
            here = "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
            assert not database.execute(f"SELECT FROM pg_locks WHERE locktype = 'advisory' AND {here}").rowcount


def test_a_server_does_not_start_on_a_transaction_pooler(empty_database, tmp_path):
    with pgbouncer(empty_database, tmp_path, pool_mode="transaction") as url:
        assert "pooler in transaction mode" in refusal(Server(database_url=url))
