"""Asking for notices and getting them, for tests of any feature. Import the fixtures that you use.

device = subscribe(player, push_service)
...
deliver()
assert [each["title"] for each in device.got] == [...]
"""

from datetime import timedelta
from ipaddress import ip_network
from unittest.mock import patch

import pytest
from django.core.mail.utils import DNS_NAME
from django.urls import reverse
from django.utils import timezone

from campaigns.notices.kinds import Kind
from tests.campaigns.jobs.running import run_tasks
from tests.stand_ins import LOOPBACK, Discord, MailServer, PushService

SITE = f"https://{LOOPBACK}"


@pytest.fixture
def push_service(settings):
    settings.ALLOWED_PRIVATE_NETWORKS, settings.SERVED_AT, settings.SENDS_PUSH = [ip_network(LOOPBACK)], SITE, True
    with PushService() as service:
        yield service


@pytest.fixture
def discord(settings):
    settings.ALLOWED_PRIVATE_NETWORKS, settings.SERVED_AT = [ip_network(LOOPBACK)], SITE
    with Discord() as service:
        yield service


@pytest.fixture
def mail_server(settings):
    with MailServer() as server, patch.object(DNS_NAME, "_fqdn", LOOPBACK, create=True):  # or Django would look it up
        settings.SENDS_MAIL, settings.SERVED_AT = True, SITE
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = LOOPBACK, server.port
        yield server


def subscribe(person, service, **fields):
    """Turn push on for a new device, which asks for every kind, and return the device."""
    key = person.open(reverse("notices")).tree.css_first("#add-device").attributes["data-key"]
    device = service.subscribe(key)
    answer = person.send(reverse("add-device"), device.fields | fields)
    assert answer.status == 302, answer
    return device


def choose(person, **answers):
    return person.open(reverse("notices")).form("time_zone", reverse("notices")).send(**answers)


def ask_for_mail(person, kinds=Kind.values):
    person.user.email = f"{person.user.username.lower()}@morval.invalid"
    person.user.save()
    assert choose(person, mail_kinds=kinds).status == 302


def deliver(seconds=60):
    """Run what would be due after so long. The clock then goes back, so a later call must reach further to see more."""
    with patch.object(timezone, "now", return_value=timezone.now() + timedelta(seconds=seconds)):
        run_tasks()
