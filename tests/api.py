"""Uses the API as a program would."""

import json
import re
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple
from uuid import uuid4

from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from django.test import Client

from morval_site.api.services import make_token


class Operation(NamedTuple):
    method: str
    path: str
    described: dict

    @property
    def ids(self):
        return re.findall(r"{(\w+)}", self.path)

    @property
    def is_command(self):
        return "403" in self.described["responses"]


@cache
def operations():
    """All that the API's description lists, by name."""
    paths = Client().get("/api/openapi.json").json()["paths"]
    return {
        each["operationId"]: Operation(method.upper(), path, each)
        for path, methods in paths.items()
        for method, each in methods.items()
    }


def _as_json(value):
    return str(getattr(value, "pk", value))


class Program:
    """Calls operations by name. It takes the ids of their addresses from `ids`, unless it is given others."""

    def __init__(self, person, *, may_write=True, **ids):
        self.token = make_token(person.member, uuid4(), "Test", may_write=may_write)
        self.client = Client(headers={"Authorization": f"Bearer {self.token}"})
        self.ids = {"campaign_id": person.campaign} | ids
        self.called = set()

    def send(self, name, /, *, request_key=None, **values):
        operation, ids = operations()[name], {}
        for each in operation.ids:
            ids[each] = _as_json(values.pop(each) if each in values else self.ids[each])
        self.called.add(name)
        url, text = operation.path.format(**ids), json.dumps(values, default=_as_json)
        if operation.method == "GET":
            return self.client.get(url, json.loads(text))
        headers = {"Idempotency-Key": request_key} if request_key else {}
        return self.client.post(url, text, "application/json", headers=headers)

    def __call__(self, name, /, **values):
        response = self.send(name, **values)
        assert response.status_code == 200, response.content
        return response.json()

    def error(self, name, /, **values):
        """The status and the error, as one dictionary."""
        response = self.send(name, **values)
        assert response.json().keys() == {"code", "message", "fields"}, response.content
        return response.json() | {"status": response.status_code}


@contextmanager
def site_in_this_transaction():
    """The site as a WSGI application that, like Django's test client, leaves the test's connection open."""
    signals = (request_started, request_finished)
    handler = WSGIHandler()

    def application(environ, start_response):
        for signal in signals:
            signal.disconnect(close_old_connections)
        return handler(environ, start_response)

    try:
        yield application
    finally:
        for signal in signals:
            signal.connect(close_old_connections)
