"""Measures requests in this process, through all the middleware. Whatever a request writes is rolled back.

The time is what the processor spent in this process and in its PostgreSQL backend, so other work on the machine hardly
counts. It is the least of a few tries, and so is with warm caches.
"""

import gzip
import re
import statistics
import sys
import time
from collections import Counter
from contextlib import contextmanager
from copy import copy, deepcopy
from functools import cache
from ipaddress import ip_network
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection, transaction
from django.test import Client, override_settings
from django.test.client import ClientHandler
from django.urls import resolve, reverse

from campaigns.jobs.models import Job
from campaigns.jobs.services import result_of
from tests.api import operations
from tests.bench.wide.rows.declaring import Row
from tests.bench.wide.situations import in_camp, seeded_dice
from tests.bench.wide.world import LARGE, USUAL
from tests.campaigns.jobs.running import run_tasks
from tests.driver import Person, words
from tests.stand_ins import LOOPBACK, Discord, PushService

MAX_GROWTH = 12
MAX_MORE_QUERIES = LARGE - USUAL - 1  # a query for each row would add at least nine
WORTH_ANOTHER = (1, 0.1)  # seconds. A first try, and a second, is the last if it takes longer
ROWS_A_BASELINE = 10
# Every request to the API counts itself against its token.
A_WRITE = re.compile(r"\s*(INSERT|UPDATE(?! api_token)|DELETE|WITH .*(INSERT|UPDATE))\b", re.DOTALL)
# Nothing is sent, since no task of a notice is run. A server that can send has more to do in a request.
SETTINGS = {
    "ALLOWED_HOSTS": ["testserver"],
    "ALLOWED_PRIVATE_NETWORKS": [ip_network(LOOPBACK)],
    "API_REQUESTS_PER_MINUTE": 10**6,
    "EMAIL_BACKEND": "django.core.mail.backends.locmem.EmailBackend",
    "SENDS_MAIL": True,
    "SENDS_PUSH": True,
    "SERVED_AT": f"https://{LOOPBACK}",
}
BASELINE = Row("POST", "baseline", lambda w, me: me.post("baseline", w.by), in_camp, status=200)


class Cost(NamedTuple):
    seconds: float
    queries: Counter  # by their SQL

    def grows_in_step(self, usual):
        return self.seconds <= MAX_GROWTH * usual.seconds

    def has_no_query_for_each_row(self, usual):
        return self.queries.total() - usual.queries.total() <= MAX_MORE_QUERIES


class Measured(BaseException):
    """Ends a row once its request is measured."""


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def processor_seconds():
    backend = Path(f"/proc/{connection.connection.info.backend_pid}/schedstat").read_text()
    return time.process_time() + int(backend.split()[0]) / 1e9


def is_for(row, method, path):
    if method != row.method:
        return False
    if row.route.startswith("api:"):  # where one address may have an operation for each method
        return re.fullmatch(re.sub(r"{\w+}", "[^/]+", operations()[row.route.removeprefix("api:")].path), path)
    return resolve(path).url_name == row.route


@cache
def loaded_handler():
    """A client's own would load the middleware in the course of its first request."""
    Path(settings.STATIC_ROOT).mkdir(parents=True, exist_ok=True)
    handler = ClientHandler(enforce_csrf_checks=False)
    handler.load_middleware()
    return handler


class Stopwatch(Client):
    """Makes other requests as any client does, and measures the first that has its row's method and route."""

    def __init__(self, row, seed, usual):
        super().__init__()
        self.row, self.seed, self.usual, self.handler = row, seed, usual, loaded_handler()

    def generic(self, method, path, *args, headers=None, **more):
        if not is_for(self.row, method, urlsplit(path).path):
            return super().generic(method, path, *args, headers=headers, **more)
        send, cookies, costs = super().generic, self.cookies, []
        headers = {"Accept-Encoding": "gzip", **(headers or {})}
        while not self._has_enough(costs):
            self.cookies = deepcopy(cookies)
            with rolled_back(), seeded_dice(self.seed):
                costs.append(self._measure(lambda: send(method, path, *args, headers=headers, **more)))
        raise Measured(min(costs, key=lambda each: each.seconds))

    def _has_enough(self, costs):
        """At the large size, a try that meets its targets is enough, though it found its caches cold."""
        if not costs:
            return False
        last, usual = costs[-1], self.usual
        if usual and last.grows_in_step(usual) and last.has_no_query_for_each_row(usual):
            return True
        return len(costs) > len(WORTH_ANOTHER) or last.seconds > WORTH_ANOTHER[len(costs) - 1]

    def _measure(self, send):
        queries = Counter()

        def count(execute, sql, *rest):
            queries[str(sql)] += 1
            return execute(sql, *rest)

        with connection.execute_wrapper(count):
            began = processor_seconds()
            response = send()
            content = response.getvalue()
            if self.row.runs_job:
                run_tasks()
            seconds = processor_seconds() - began
        self._check(response, content, queries)
        return Cost(seconds, queries)

    def _check(self, response, content, queries):
        row = self.row
        if response.status_code not in row.statuses:
            text = gzip.decompress(content) if response.get("Content-Encoding") == "gzip" else content
            said = words(text.decode(errors="replace"))
            raise AssertionError(f"status {response.status_code}: {response.get('HX-Trigger', '')} {said[-400:]}")
        assert not response.get("Location", "").startswith(f"{reverse('accounts:sign-in')}?"), "it must sign in"
        if row.method == "POST" and row.writes:
            assert any(map(A_WRITE.match, queries)), "it changed nothing"
        if row.runs_job:
            job = Job.objects.latest("task__enqueued_at")
            assert job.result is not None, "its job has not finished"
            assert not result_of(job).problem, result_of(job).problem


def measure(row, world, usual=None):
    """Return the cost of a row's request. `usual` is its cost at the usual size, if this is the large one."""
    w = copy(world)
    w.chance, w.names = deepcopy(w.chance), set(w.names)
    me = copy(getattr(w, row.who))
    me.client = Stopwatch(row, w.seed, usual)
    me.client.cookies = deepcopy(getattr(w, row.who).client.cookies)
    with rolled_back(), seeded_dice(w.seed):
        try:
            if row.given:
                row.given(w)
            row.ask(w, me)
        except Measured as measured:
            return measured.args[0]
    raise AssertionError("it made no such request")


class Run:
    """The costs by row and scale, why each row that has none failed, and the baseline's times."""

    def __init__(self, rows):
        self.rows, self.costs, self.failures, self.baselines = rows, {}, {}, []

    def visit(self, situation, world):
        """Measure the rows of a situation, and then those of the situations that follow from it."""
        rows = [row for row in self.rows if row.rules == world.campaign.ruleset_key and row not in self.failures]
        w = copy(world)
        with rolled_back():
            with seeded_dice(w.seed):
                situation.set_up(w)
            for row in rows:
                if row.situation == situation:
                    self._measure(row, w)
            for each in dict.fromkeys(_next_after(situation, row.situation) for row in rows):
                if each:
                    self.visit(each, w)

    def _measure(self, row, w):
        if len(self.costs) % ROWS_A_BASELINE == 0:
            self.baselines.append(measure(BASELINE, w).seconds)
        try:
            self.costs[row, w.scale] = measure(row, w, self.costs.get((row, USUAL)))
        except Exception as error:
            self.failures[row] = f"at a scale of {w.scale}: {error!r}"


def _next_after(situation, goal):
    """Return the first step on the way from one situation to a later one, if there is such a way."""
    while goal and goal.follows != situation:
        goal = goal.follows
    return goal


def time_rows(rows, worlds):
    """Return the run, and the baseline's median in seconds."""
    run = Run(rows)
    loaded_handler()
    with override_settings(**SETTINGS), PushService() as push_service, Discord() as discord:
        for (rules, scale), w in worlds.items():
            print(f"Timing {rules} at a scale of {scale}", file=sys.stderr)
            w.push_service, w.discord, w.visitor = push_service, discord, Person(w.campaign)
            w.referee, w.player = (Person(w.campaign, each.user, each) for each in (w.by, w.heros_player))
            assert all(each.client for each in (w.referee, w.player))  # signed in before anything is rolled back
            run.visit(in_camp, w)
    return run, statistics.median(run.baselines)
