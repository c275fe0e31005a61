"""The host's commands and the server's own chores, as real processes."""

import os
import re
import signal
import subprocess
import sys
from contextlib import closing, suppress
from http.client import HTTPConnection
from io import BytesIO
from pathlib import Path
from urllib.parse import urljoin

import psycopg
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from PIL import Image

from morval_site.hosting.cluster import private_cluster
from morval_site.hosting.folder import data_folder
from tests.crashes import PASSWORD, Host
from tests.morval_site.visitor import Visitor
from tests.processes import are_gone, children, free_port, hears, morval, until
from tests.servers import CHECKOUT, PATIENCE, Server


def test_an_old_installation_moves_to_a_new_machine_and_is_upgraded_after_a_backup(
    migrated_database, data_dir, tmp_path
):
    old = {"DATABASE_URL": migrated_database, "MORVAL_DATA_DIR": str(tmp_path)}
    with Server(database_url=migrated_database, data_dir=tmp_path) as server:
        campaign = Host(server).campaign
        made = morval("backup", **old).stdout.strip()
        assert "Morval is running" in morval("restore", made, **old).stderr
        go_back = [sys.executable, CHECKOUT / "manage.py", "migrate", "axes", "0009"]  # any migration will do
        assert b"another Morval is running" in subprocess.run(go_back, env=os.environ | old, capture_output=True).stderr
    subprocess.run(go_back, env=os.environ | old, check=True, capture_output=True)
    assert any((tmp_path / "backups").glob("*.before-upgrade-*.zip"))
    assert morval("backup", tmp_path / "old.zip", **old).returncode == 0

    assert morval("restore", tmp_path / "old.zip", MORVAL_DATA_DIR=data_dir).returncode == 0

    (tmp_path / "file").touch()
    with closing(Server(data_dir=data_dir, env={"MORVAL_BACKUP_DIR": str(tmp_path / "file")})) as server:
        server.launch()
        assert server.wait() == 1
        assert "not upgraded without a backup" in server.log[0]
    with Server(data_dir=data_dir) as server:
        ann = Visitor()
        ann.submit(f"{server.url}/sign-in/", username="Ann", password=PASSWORD)
        assert b"Sir Hardasbras" in ann.open(server.url + campaign).body

        link = morval("reset-password", " aNN", MORVAL_DATA_DIR=data_dir).stdout.split()[-1]
        anew = Visitor()
        anew.submit(anew.open(link).url, new_password1="another ford", new_password2="another ford")
        assert (anew.is_signed_in(server), ann.is_signed_in(server), anew.open(link).status) == (True, False, 404)
    (before,) = (data_dir / "backups").glob("*.before-upgrade-*.zip")
    (line,) = server.log
    assert str(before) in line
    assert before.name.split(".")[0] != Path(made).name.split(".")[0]  # restored, it is still another installation


def test_a_command_that_cannot_work_says_why_and_makes_nothing(data_dir, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")

    for words, cause in [
        (["backup"], "no Morval database"),
        (["backup", notes], "exists already"),
        (["restore", notes], "is not a Morval backup"),
        (["restore", tmp_path / "missing.zip"], "No such file"),
    ]:
        result = morval(*words, MORVAL_DATA_DIR=data_dir)
        assert (result.returncode, cause in result.stderr, result.stderr.count("\n")) == (1, True, 1)
    assert (notes.read_text(), list(data_dir.iterdir())) == ("mine", [])


def test_two_servers_and_their_workers_are_one_site(migrated_database, data_dir):
    shared = {"database_url": migrated_database, "data_dir": data_dir, "env": {"MORVAL_URL": "http://morval.test"}}
    with Server(database_url=migrated_database, data_dir=data_dir) as server:
        ann = Host(server)
        cookies = "; ".join(f"{each.name.replace(str(server.port), 'site')}={each.value}" for each in ann.cookies)
    with psycopg.connect(migrated_database) as database:
        (ford,) = database.execute("SELECT id FROM encounters_encounter WHERE name LIKE 'Ambush%'").fetchone()
    token = next(each.value for each in ann.cookies if "csrf" in each.name)
    headers = {"Cookie": cookies, "X-CSRFToken": token, "Content-Type": MULTIPART_CONTENT}
    table = f"encounters/{ford}/"

    def ask(server, path, **fields):
        body = encode_multipart(BOUNDARY, fields) if fields else None
        connection = HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)
        connection.request("POST" if body else "GET", urljoin(ann.campaign, path), body, headers)
        return connection

    def answer(server, path, **fields):
        with closing(ask(server, path, **fields)) as connection:
            return connection.getresponse().read()

    one, two = Server("serve", "--workers", "2", **shared), Server(**shared)
    with closing(one), closing(two):
        for server in (one, two):
            server.port = free_port()
            server.launch()
        one.wait_until_serving()
        two.wait_until_serving()
        (worker,) = until(lambda: children(one.process.pid))

        os.kill(worker, signal.SIGSTOP)  # so that only the first process can answer
        try:
            assert b"Sir Hardasbras" in answer(one, table)
        finally:
            os.kill(worker, signal.SIGCONT)

        one.process.send_signal(signal.SIGSTOP)  # so that only its worker can answer
        try:
            with closing(ask(one, f"{table}stream/")) as first, closing(ask(two, f"{table}stream/")) as second:
                streams = [first.getresponse(), second.getresponse()]
                for server, text in ((one, "from-one"), (two, "from-two")):
                    assert answer(server, f"{table}chat/", text=text) == b""
                    assert all(hears(stream, text) for stream in streams)
        finally:
            one.process.send_signal(signal.SIGCONT)

        Image.new("RGB", (30, 20)).save(drawn := BytesIO(), "PNG")
        added = answer(two, "journal/pictures/", picture=SimpleUploadedFile("map.png", drawn.getvalue()))
        job = re.search(r'hx-get="(.*?)"', added.decode())[1]
        picture = until(lambda: re.search(r"picture:([\w-]+)", answer(one, job).decode()))[1]
        assert Image.open(BytesIO(answer(two, f"journal/pictures/{picture}/"))).size == (30, 20)

        before = children(one.process.pid)  # with the queue's worker, if this server runs the queue
        os.kill(worker, signal.SIGKILL)
        replacements = until(lambda: children(one.process.pid) - before)
        one.stop(signal.SIGKILL)
        until(lambda: are_gone(before | replacements))

        one.start()
        workers = until(lambda: children(one.process.pid))
        assert (one.stop(), are_gone(workers), two.stop()) == (0, True, 0)
    assert len(list((data_dir / "backups").glob("*.daily.zip"))) == 1
    assert [line.partition(": ")[2] for line in one.log + two.log] == [
        "A worker ended with status -9. Starting another."
    ]


def test_while_the_database_is_away_the_health_check_fails(migrated_database, cluster_url):
    name = psycopg.conninfo.conninfo_to_dict(migrated_database)["dbname"]
    with Server(database_url=migrated_database) as server, psycopg.connect(cluster_url, autocommit=True) as admin:

        def health():
            answer = Visitor().open(f"{server.url}/health/", headers={"Host": "a-monitors-name-for-it"})
            return answer.status, answer.body

        assert health() == (200, b"ok\n")
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        admin.execute("SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = %s", [name])
        assert health() == (503, b"no database\n")
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        until(lambda: health() == (200, b"ok\n"))


def test_a_killed_database_comes_back_at_the_same_address_even_from_a_long_path(data_dir, monkeypatch):
    monkeypatch.setenv("MORVAL_DATA_DIR", str(data_dir / ("x" * 100)))
    folder = data_folder()

    def started():
        with suppress(psycopg.OperationalError), psycopg.connect(url) as database:
            return database.execute("SELECT pg_postmaster_start_time()").fetchone()

    with private_cluster(folder, durable=False) as url:
        first = started()
        with psycopg.connect(url) as lingering:
            os.kill(survivor := lingering.info.backend_pid, signal.SIGSTOP)
            try:
                os.kill(int((folder / "postgres/data/postmaster.pid").read_text().split()[0]), signal.SIGKILL)
                until(lambda: "still in use" in (folder / "postgres/log").read_text())
                assert not started()  # two servers on one folder would corrupt it
            finally:
                os.kill(survivor, signal.SIGKILL)
                lingering.close()

        assert until(started) > first


@pytest.mark.parametrize(
    ("url", "whole_domain", "status", "verdict"),
    [
        ("https://morval.example", "", 0, "no issues (2 silenced)"),
        ("https://morval.example", "1", 0, "no issues (0 silenced)"),
        ("https://morval.example:8443", "", 0, "no issues (1 silenced)"),
        ("", "", 1, "not ready for the internet"),
    ],
)
def test_the_deployment_check_passes_only_behind_https(cluster_url, data_dir, url, whole_domain, status, verdict):
    settings = {"MORVAL_URL": url, "MORVAL_HSTS_WHOLE_DOMAIN": whole_domain}
    result = morval("check", DATABASE_URL=cluster_url, MORVAL_DATA_DIR=data_dir, **settings)

    assert (result.returncode, verdict in result.stdout + result.stderr) == (status, True)
