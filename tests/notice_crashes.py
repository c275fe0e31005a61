"""Notices that are on their way while the server is killed. Shared by a test and `./run bench notices`."""

import random
import re
import signal
import time
from collections import Counter
from contextlib import contextmanager
from http.cookiejar import DefaultCookiePolicy
from itertools import count
from threading import Event
from uuid import uuid4

import psycopg

from morval_site.hosting.cluster import Cluster
from tests.crashes import PASSWORD, Host
from tests.morval_site.visitor import Visitor
from tests.processes import free_port, until
from tests.servers import Server
from tests.stand_ins import LOOPBACK, Discord, PushService

SITE = f"https://{LOOPBACK}"
UNDO_WAIT_SECONDS = 0.1
MOMENTS = ("sending", "queued", "any", "idle")


class Proxied(Visitor):
    """Speaks to the server as a proxy that provides HTTPS would."""

    def open(self, url, data=None, headers=None):
        self.cookies.set_policy(DefaultCookiePolicy(secure_protocols=("http",)))
        return super().open(url, data, (headers or {}) | {"X-Forwarded-Proto": "https", "Origin": SITE})


class Guest(Host, Proxied):
    def __init__(self, link, name):
        Visitor.__init__(self)
        self.submit(link, username=name, password1=PASSWORD, password2=PASSWORD)


class Outbox:
    """A referee whispers to a player who has a device, and rolls in a campaign that has a hook."""

    def __init__(self, server, push, discord, database_url):
        self.server, self.chance, self._numbers = server, random.Random(1), count()
        self.database_url = database_url
        self.host = Guest(server.first_account_link.replace(SITE, server.url), "Ann")
        campaign = self.host.post(f"{server.url}/sample/").url
        self.host.post(f"{campaign}invitations/", role="player", days=7)
        player = Guest(f"{server.url}/join/{self.ask('SELECT token FROM campaigns_invitation')}/", "Pip")
        self.inboxes = {"whisper": push.subscribe(), "roll": discord.new_hook()}
        discord.limit = 1000
        player.post(f"{server.url}/notices/devices/", **self.inboxes["whisper"].fields)
        self.host.post(f"{campaign}settings/discord/", address=self.inboxes["roll"].url, results="on")
        ford = self.ask("SELECT id FROM encounters_encounter WHERE name = 'Ambush at the Ford'")
        self.chat = f"{campaign}encounters/{ford}/chat/"
        self.acknowledged = []
        self.in_flight = Counter()  # the marks in the last message that each service took before a kill

    def ask(self, question):
        with psycopg.connect(self.database_url) as database:
            return database.execute(question).fetchone()[0]

    def survive(self, moment):
        """Kill the server at one of the `MOMENTS`, start it again, and wait until all has been sent."""
        before = {name: len(inbox.got) for name, inbox in self.inboxes.items()}
        taken, killed = Event(), Event()
        if moment == "sending":  # the service has the message, and the server never learns so
            held = self.chance.choice(list(self.inboxes.values()))
            held.on_message = lambda _: (taken.set(), killed.wait())
        self._talk()
        if moment == "sending":
            until(taken.is_set)
        elif moment == "any":
            time.sleep(self.chance.uniform(0, 2 * UNDO_WAIT_SECONDS))
        elif moment == "idle":
            until(self._is_all_sent)
        self.server.stop(signal.SIGKILL)
        killed.set()
        time.sleep(0.1)  # for what the services are still reading
        for name, inbox in self.inboxes.items():
            if moment != "idle" and len(inbox.got) > before[name]:
                self.in_flight.update(_marks(inbox.got[-1]))
        self.server.start()
        until(self._is_all_sent)

    def _talk(self):
        for text in ("/roll 2d6 # {}", "/w Pip {}") * 3:
            mark = f"mark{next(self._numbers)}x"
            assert self.host.post(self.chat, {"HX-Request": "true"}, key=uuid4(), text=text.format(mark)).status < 300
            self.acknowledged.append(mark)

    def _is_all_sent(self):
        return not self.ask("SELECT count(*) FROM django_tasks_database_dbtaskresult WHERE finished_at IS NULL")

    @property
    def arrived(self):
        return Counter(mark for inbox in self.inboxes.values() for message in inbox.got for mark in _marks(message))

    def lost(self):
        return set(self.acknowledged) - set(self.arrived)

    def repeated(self):
        return self.arrived - Counter(self.acknowledged)

    def repeated_without_cause(self):
        return self.repeated() - self.in_flight

    def secrets_logged(self):
        secrets = [inbox.url.rpartition("/")[2] for inbox in self.inboxes.values()]
        return [line for line in self.server.log if any(secret in line for secret in secrets)]


def _marks(message):
    return re.findall(r"mark\d+x", str(message))


@contextmanager
def outbox(database_url=None):
    env = {"MORVAL_URL": SITE, "MORVAL_ALLOWED_NETWORKS": LOOPBACK, "MORVAL_UNDO_WAIT_SECONDS": str(UNDO_WAIT_SECONDS)}
    server = Server(database_url=database_url, env=env)
    server.port = free_port()  # it prints only its public address
    with PushService() as push, Discord() as discord, server:
        yield Outbox(server, push, discord, database_url or Cluster(server.data_dir, durable=True).url)
