import psycopg
import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.db import OperationalError
from django.test import Client

from morval_site.accounts import links
from morval_site.accounts.models import User

pytestmark = pytest.mark.django_db


def failing(cause):
    def fail(*_):
        raise OperationalError(str(cause)) from cause

    return fail


@pytest.mark.parametrize(
    ("cause", "status"),
    [
        (psycopg.OperationalError("server closed the connection"), 503),
        (psycopg.errors.AdminShutdown(), 503),
        (psycopg.errors.DeadlockDetected(), 500),
    ],
)
def test_only_a_lost_connection_is_called_an_outage(monkeypatch, cause, status):
    monkeypatch.setattr(links, "opens_first_account", failing(cause))

    response = Client(raise_request_exception=False).get("/first-account/x/")

    assert (response.status_code, "Back in a moment" in response.text) == (status, status == 503)


def test_an_outage_does_not_sign_anyone_out(client, monkeypatch):
    client.force_login(User.objects.create_user("Ann"))
    with monkeypatch.context() as outage:
        outage.setattr(SessionStore, "load", failing(psycopg.OperationalError()))
        response = client.post("/", headers={"HX-Request": "true"})

    assert (response.status_code, response["Content-Type"]) == (503, "text/plain")
    assert client.get("/").status_code == 200
