"""Short ways to declare a row: one request, by one person, in one situation.

    camp.get("character ledger", its.hero, by=BOTH)       two routes, with the world's hero in their addresses
    camp.post("kit", its.hero, item="Rope", count=1)      a button
    camp.form("edit-card", its.hero, name="Ann")          gets the page, and sends back its form with that field
    camp.add("POST", "deal", lambda w, me: ...)           anything else, which `me` must at some point ask for

Any value may be a function of the world. Keywords in `OPTIONS` are for the row, and the rest are sent.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from operator import attrgetter

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.bench.wide.situations import Situation

PLAYER, BOTH, VISITOR = ("player",), ("referee", "player"), ("visitor",)
EITHER = ("morval", "mythus")
OPTIONS = ("by", "rules", "note", "given", "status", "writes", "runs_job", "exempt")


@dataclass(frozen=True, eq=False)
class Row:
    method: str
    route: str  # or "api:" and an operation
    ask: Callable  # is given the world, and the person who asks
    situation: Situation
    who: str = "referee"
    rules: str = "morval"
    note: str = ""
    action: str = ""  # the key of the action that it carries out, if it stands for that action
    given: Callable | None = None  # sets the world up for this row alone
    status: int | None = None  # of success, if it is not the method's usual one
    writes: bool = True  # a POST has succeeded only if it has written something
    runs_job: bool = False  # the time includes the job that the request starts
    exempt: bool = False  # from the target at the usual size: a password check, or work with a target of its own

    @property
    def name(self):
        about = [self.note, self.situation.set_up.__name__.replace("_", " "), self.who, self.rules]
        return f"{self.method} {self.route}: {', '.join(each for each in about if each not in UNSAID)}".rstrip(": ")

    @property
    def statuses(self):
        if self.status:
            return [self.status]
        return [200] if self.method == "GET" or self.route.startswith("api:") else [204, 302]


UNSAID = ("", "in camp", "referee", "morval")


class _Its:
    def __getattr__(self, name):
        return attrgetter(name)


its = _Its()  # `its.hero` stands for the hero of whichever world is being timed


def value_in(w, value):
    return value(w) if callable(value) else value


def values_in(w, values):
    return {name: value_in(w, value) for name, value in values.items()}


def upload(person, url, field, content, filename, **fields):
    return person.client.post(url, {field: SimpleUploadedFile(filename, content), **fields})


class Rows(list):
    def __init__(self, situation):
        self.situation = situation

    def add(self, method, route, ask, *, by=("referee",), rules=("morval",), **options):
        self.extend(Row(method, route, ask, self.situation, who, key, **options) for who, key in product(by, rules))

    def _declare(self, method, routes, send, ids, values):
        options = {name: values.pop(name) for name in OPTIONS if name in values}
        for route in routes.split():

            def ask(w, me, route=route):
                send(me, route, [value_in(w, each) for each in ids], values_in(w, values))

            self.add(method, route, ask, **options)

    def get(self, routes, /, *ids, **query):
        self._declare("GET", routes, lambda me, route, ids, query: me.get(route, *ids, **query), ids, query)

    def post(self, routes, /, *ids, **fields):
        self._declare("POST", routes, lambda me, route, ids, fields: me.post(route, *ids, **fields), ids, fields)

    def form(self, routes, /, *ids, on=None, **answers):
        """The form has the first of the answers. It is `on` another route's page, or else on that of its own."""

        def send(me, route, ids, answers):
            me.get(on or route, *ids).form(next(iter(answers)), me.url(route, *ids) if on else None).send(**answers)

        self._declare("POST", routes, send, ids, answers)

    def job(self, route, ask, **options):
        """Two rows: a request that starts a job, and the same with the job."""
        note = options.pop("note", "")
        self.add("POST", route, ask, note=note, **options)
        self.add("POST", route, ask, note=f"{note} with its job".strip(), runs_job=True, exempt=True, **options)
