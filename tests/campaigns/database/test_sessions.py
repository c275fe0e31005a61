"""Our store of sessions reads what Django's own does."""

import pytest
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from campaigns.database.sessions import SessionStore


@pytest.fixture
def key(campaign):
    """Of a session as earlier versions stored it."""
    session = db.SessionStore()
    session["name"] = "Ann"
    session.create()
    return session.session_key


def test_a_session_that_django_stored_is_read(key):
    assert SessionStore(key)["name"] == "Ann"


def test_an_expired_or_made_up_key_holds_nothing_and_is_not_kept(key):
    Session.objects.update(expire_date=timezone.now())

    for session in (SessionStore(key), SessionStore("made-up-key")):
        assert (session.load(), session.session_key) == ({}, None)
