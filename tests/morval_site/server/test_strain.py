"""A real server with a busy campaign, slow browsers and a database that takes no writes."""

import socket
import time
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlencode, urlsplit
from uuid import uuid4

import psycopg
import pytest

from morval_site.hosting.database import POOL
from tests.crashes import Host
from tests.databases import MIGRATED, new_database
from tests.processes import until
from tests.servers import PATIENCE, Server

CROWD = POOL["max_size"] + 8


@pytest.fixture(scope="module")
def site(cluster_url, django_db_modify_db_settings):
    url = new_database(cluster_url, template=MIGRATED)
    with Server(database_url=url) as server, psycopg.connect(url, autocommit=True) as database:
        ann = Host(server)
        campaigns = [ann.campaign, urlsplit(ann.post(f"{server.url}/sample/").url).path]
        ford = "SELECT id FROM encounters_encounter WHERE name LIKE 'Ambush%%' AND campaign_id = %s"
        busy, other = (
            f"{path}encounters/{database.execute(ford, [path.split('/')[2]]).fetchone()[0]}/" for path in campaigns
        )
        yield SimpleNamespace(server=server, ann=ann, url=url, database=database, busy=busy, other=other)


def connect(site):
    return closing(HTTPConnection("127.0.0.1", site.server.port, timeout=PATIENCE))


def headers(site):
    cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in site.ann.cookies)
    return site.ann.as_htmx | {"Cookie": cookies, "Content-Type": "application/x-www-form-urlencoded"}


def say(site, table, text="hello"):
    return site.ann.post(f"{site.server.url}{table}chat/", {"HX-Request": "true"}, text=text)


def health(site):
    answer = site.ann.open(f"{site.server.url}/health/")
    return answer.status, answer.body


def times_said(site, text):
    return site.database.execute("SELECT FROM campaigns_entry WHERE story::text LIKE %s", [f"%{text}%"]).rowcount


@contextmanager
def holding_the_lock(site):
    """Gives a function that counts the server's connections that wait for the busy campaign."""
    waiting = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
    with psycopg.connect(site.url) as holder:
        holder.execute("SELECT FROM campaigns_campaign WHERE id = %s FOR NO KEY UPDATE", [site.busy.split("/")[2]])
        yield lambda: site.database.execute(waiting).rowcount


def test_a_locked_campaign_with_a_crowd_waiting_holds_up_nobody_else(site):
    with ExitStack() as stack:
        crowd = [stack.enter_context(connect(site)) for _ in range(CROWD)]
        with holding_the_lock(site) as waiting:
            for each in crowd:
                each.request("POST", f"{site.busy}chat/", urlencode({"text": "in-the-crowd"}), headers(site))
            until(waiting)

            assert health(site) == (200, b"ok\n")
            assert say(site, site.other).status == 204
            assert site.ann.open(site.server.url + site.busy).status == 200  # it can still be read
            assert waiting() <= POOL["max_size"] // 4

        assert [each.getresponse().status for each in crowd] == [204] * CROWD
    assert times_said(site, "in-the-crowd") == CROWD


def test_giving_up_and_trying_again_takes_no_more_connections(site):
    with holding_the_lock(site) as waiting:
        for _ in range(POOL["max_size"] // 2):
            with connect(site) as impatient:
                impatient.request("POST", f"{site.busy}chat/", "text=again", headers(site))
                until(waiting)
                assert say(site, site.other).status == 204

        assert waiting() <= POOL["max_size"] // 4
    assert say(site, site.busy).status == 204


def test_browsers_that_are_slow_to_read_hold_no_connections(site):
    campaign = site.busy.split("/")[2]
    with ExitStack() as stack:
        picture = large_picture(site, campaign)
        for _ in range(CROWD):
            reader = stack.enter_context(connect(site))
            reader.connect()
            reader.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            reader.request("GET", picture, headers=headers(site))
            assert stack.enter_context(reader.getresponse()).status == 200

        assert [say(site, table).status for table in (site.busy, site.other)] == [204, 204]


def large_picture(site, campaign):
    """The address of one that is more than a socket's buffers hold."""
    picture = uuid4()
    site.database.execute(
        "INSERT INTO campaigns_picture (id, campaign_id, content, width, height) VALUES (%s, %s, %s, 1, 1)",
        [picture, campaign, bytes(6 * 2**20)],
    )
    site.database.execute(
        """INSERT INTO campaigns_journalpicture (id, picture_id, uploader_id, used, created_at)
        SELECT gen_random_uuid(), %s, id, false, now() FROM campaigns_member WHERE campaign_id = %s LIMIT 1""",
        [picture, campaign],
    )
    return f"/c/{campaign}/journal/pictures/{picture}/"


def test_idle_connections_and_slow_uploads_are_kept_and_hold_up_nobody(site):
    body = urlencode({"text": "sent-slowly"}).encode()
    with ExitStack() as stack:
        idle, *slow = (stack.enter_context(connect(site)) for _ in range(CROWD))
        idle.request("GET", "/health/")
        idle.getresponse().read()
        for each in slow:
            each.request("POST", f"{site.busy}chat/", body[:4], headers(site) | {"Content-Length": len(body)})

        assert say(site, site.busy).status == 204
        time.sleep(5.5)  # uvicorn's own limit is 5 seconds

        idle.request("GET", "/health/")  # a proxy answers 502 if this connection is closed under it
        assert idle.getresponse().status == 200
        for each in slow:
            each.send(body[4:])
        assert {each.getresponse().status for each in slow} == {204}


def test_a_read_only_database_fails_the_health_check_and_says_that_nothing_was_saved(site):
    name, mark = site.database.info.dbname, uuid4().hex
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    site.database.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    try:
        site.database.execute(f"SELECT pg_terminate_backend(pid, 10000) {others}")
        until(lambda: site.ann.open(site.server.url + site.busy).status == 200)

        answer = say(site, site.busy, mark)
        assert (answer.status, answer.headers.get_content_type()) == (503, "text/plain")
        assert b"read-only, so nothing was saved" in answer.body
        assert health(site) == (503, b"read-only database\n")
    finally:
        site.database.execute(f"ALTER DATABASE {name} RESET default_transaction_read_only")

    until(lambda: health(site) == (200, b"ok\n"))
    # A connection that was opened just before the reset refuses one write, and takes the rest of its pool with it.
    assert sum(say(site, site.busy).status != 204 for _ in range(12)) <= 1
    assert [say(site, site.busy, mark).status for _ in range(5)] == [204] * 5
    assert times_said(site, mark) == 5


def test_the_health_check_fails_if_only_the_connections_made_earlier_work(site, cluster_url):
    """As when the database has lost its shared memory."""
    name = site.database.info.dbname
    with psycopg.connect(cluster_url, autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        try:
            assert health(site) == (503, b"no database\n")
        finally:
            admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
