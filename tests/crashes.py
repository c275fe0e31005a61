"""Play that goes on while the server or its database is killed. Shared by a test and `./run bench faults`."""

import os
import random
import re
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPException
from itertools import count
from urllib.parse import urlencode, urlsplit
from uuid import uuid4

import psycopg
from playwright.sync_api import expect

from morval_site.hosting.cluster import Cluster
from tests.browser.browsers import NO_CONNECTION
from tests.browser.pages import Table
from tests.processes import children, until
from tests.servers import Server
from tests.site.visitor import Visitor

PASSWORD = "a ford at dusk"
KINDS = ("server", "database")


class Host(Visitor):
    """The first account of a new server, and the referee of a sample campaign there."""

    def __init__(self, server):
        super().__init__()
        self.submit(server.first_account_link, username="Ann", password1=PASSWORD, password2=PASSWORD)
        self.campaign = urlsplit(self.post(f"{server.url}/sample/").url).path

    def open(self, url, data=None, headers=None):
        origin = {"Origin": "://".join(urlsplit(url)[:2])} if data is not None else {}  # which HTTPS requires
        return super().open(url, data, origin | (headers or {}))

    def post(self, url, headers=None, **fields):
        token = next(cookie.value for cookie in self.cookies if "csrf" in cookie.name)
        return self.open(url, urlencode(fields).encode(), {"X-CSRFToken": token} | (headers or {}))


class Evening:
    """Three people act as fast as they can, each repeating an action until it is acknowledged and never after."""

    def __init__(self, server, browsers):
        self.server, self.host, self.chance = server, Host(server), random.Random(1)
        self.cluster = Cluster(server.data_dir, durable=True)
        ((self.ford,),) = self.ask("SELECT id FROM encounters_encounter WHERE name = 'Ambush at the Ford'")
        ((self.knight,),) = self.ask("SELECT id FROM characters_character WHERE name = 'Sir Hardasbras'")
        self.coins_at_first = self.coins()
        self.table_url = f"{server.url}{self.host.campaign}encounters/{self.ford}/"
        self.acknowledged, self.repeated, self.refused = [], set(), []
        self._numbers = count()
        browsers.expect_errors(f"{NO_CONNECTION}|status of 503")
        page = browsers.new()
        page.context.add_cookies([{"name": c.name, "value": c.value, "url": server.url} for c in self.host.cookies])
        self.table = Table.open(page, self.table_url)
        self.entries_at_first = self.table.entries.count()

    def ask(self, question, *values):
        with psycopg.connect(self.cluster.url) as database:
            return database.execute(question, values).fetchall()

    def coins(self):
        return self.ask("SELECT coins FROM characters_character WHERE id = %s", self.knight)[0][0]

    def survive(self, kind):
        """Kill one thing in the midst of play. Returns the seconds from then until play goes on."""
        with self._playing():
            self._wait_for_actions(5)
            time.sleep(self.chance.uniform(0, 0.1))
            killed = time.monotonic()
            getattr(self, f"_kill_{kind}")()
            self._wait_for_actions(4)  # three may have been answered already
            return time.monotonic() - killed

    def _kill_server(self):
        self.server.stop(signal.SIGKILL)
        self.server.start()

    def _kill_database(self):
        """Nobody but Morval starts it again."""
        first = int((self.cluster.data / "postmaster.pid").read_text().split()[0])
        for pid in [first, *children(first)]:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def _wait_for_actions(self, more):
        wanted = len(self.acknowledged) + more
        until(lambda: len(self.acknowledged) >= wanted or self.refused)

    @contextmanager
    def _playing(self):
        stop = threading.Event()
        with ThreadPoolExecutor() as people:
            playing = [people.submit(self._play, act, stop) for act in (self._say, self._roll, self._pay)]
            try:
                yield
            finally:
                stop.set()
        for each in playing:
            each.result()

    def _play(self, act, stop):
        while not stop.is_set():
            mark = f"{act.__name__[1:]}-{next(self._numbers)}-mark"
            until(lambda mark=mark, key=uuid4(): self._try(mark, *act(mark), key))  # noqa: B008

    def _try(self, mark, url, fields, key):
        with suppress(OSError, HTTPException):
            status = self.host.post(url, {"HX-Request": "true"}, key=key, **fields).status
            if status != 503:
                (self.acknowledged if status < 300 else self.refused).append(mark if status < 300 else (mark, status))
                return True
        self.repeated.add(mark)
        return False

    def _say(self, mark):
        return f"{self.table_url}chat/", {"text": mark}

    def _roll(self, mark):
        return f"{self.table_url}chat/", {"text": f"/roll 2d6 {mark}"}

    def _pay(self, mark):
        purse = f"{self.server.url}{self.host.campaign}belongings/{self.knight}/purse/"
        return purse, {"amount": "1 pfenni", "direction": "in", "reason": mark}

    def miscounted(self):
        """The acknowledged actions that are not in the log exactly once, with how often they are."""
        stories = self.ask("SELECT story::text FROM campaigns_entry")
        found = Counter(mark for (story,) in stories for mark in set(re.findall(r"\w+-\d+-mark", story)))
        return {mark: found[mark] for mark in self.acknowledged if found[mark] != 1}

    def coins_astray(self):
        return self.coins() - self.coins_at_first - sum(mark.startswith("pay") for mark in self.acknowledged)

    def page_has_caught_up(self):
        """Never reloaded, it must end with the log's latest entries, in order, with none missing and none twice."""
        logged = self.ask("SELECT 'entry-' || uuid FROM campaigns_entry WHERE place = %s ORDER BY id", self.ford)
        logged = [name for (name,) in logged]
        expect(self.table.latest).to_have_id(logged[-1])
        expect(self.table.connection).to_be_hidden()
        shown = self.table.entries.evaluate_all("entries => entries.map(entry => entry.id)")
        return len(shown) > self.entries_at_first and shown == logged[-len(shown) :]


@contextmanager
def evening(browsers):
    with Server() as server:
        played = Evening(server, browsers)
        try:
            yield played
        finally:
            played.table.page.close()
