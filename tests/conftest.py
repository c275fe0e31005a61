import gc
import os
from unittest import mock

import hypothesis
import pytest
from django.core.management import call_command
from django.db import connection
from django.test import TransactionTestCase

from campaigns.jobs import queue
from morval_site.hosting.cluster import temporary_cluster
from morval_site.hosting.database import database_settings
from morval_site.hosting.signals import interrupt_on_stop_signals
from tests.databases import MIGRATED, delete_all_rows, new_database

# Finding the smallest example that fails can take minutes, so ask for it with `--hypothesis-profile=shrink`.
hypothesis.settings.register_profile("shrink", derandomize=True, deadline=None)
hypothesis.settings.register_profile(
    "morval", hypothesis.settings.get_profile("shrink"), phases=(hypothesis.Phase.explicit, hypothesis.Phase.generate)
)
hypothesis.settings.load_profile("morval")

# Or each of the many servers and commands that the tests start would compile all of Morval again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Begin with the browser's long tests, or one core would be left with them while the other stood idle."""
    items.sort(key=lambda item: not item.nodeid.startswith("tests/browser/"))


def pytest_collection_finish():
    """The collector would walk through every module and test again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def cluster_url():
    """A PostgreSQL of this test process's own, started when the first test needs it."""
    interrupt_on_stop_signals()  # so that a run ended by SIGTERM still stops it
    with temporary_cluster() as url:
        yield url


@pytest.fixture(scope="session")
def django_db_modify_db_settings(cluster_url, django_db_blocker):
    """Migrate once, and make the test database a copy."""
    connection.settings_dict.update(database_settings(new_database(cluster_url, MIGRATED)))
    with django_db_blocker.unblock():
        call_command("migrate", verbosity=0, skip_checks=True)
        connection.close()
        connection.close_pool()
    connection.settings_dict["TEST"].update(NAME="test_morval", TEMPLATE=MIGRATED, MIGRATE=False)
    with mock.patch.object(TransactionTestCase, "_fixture_teardown", staticmethod(delete_all_rows)):
        yield


@pytest.fixture
def empty_database(cluster_url):
    """The URL of one with no tables."""
    return new_database(cluster_url)


@pytest.fixture
def migrated_database(cluster_url, django_db_modify_db_settings):
    """The URL of one with Morval's tables, and nobody's account."""
    return new_database(cluster_url, template=MIGRATED)


@pytest.fixture(autouse=True)
def pictures_at_once():
    """A request for a picture that a task makes has no worker to wait for in a test, so it runs the task itself."""
    enqueue_once = queue.enqueue_once

    def enqueue_and_run(*args):
        row = enqueue_once(*args)
        if not row.finished_at:
            queue.run(row)
        return row

    with mock.patch.object(queue, "enqueue_once", enqueue_and_run):
        yield
