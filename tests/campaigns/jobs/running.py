"""Ways for a test to get queued tasks done."""

import re
from contextlib import contextmanager

import pytest
from django.conf import settings
from django_tasks_db.models import DBTaskResult

from campaigns.jobs import queue
from morval_site.server.background.dispatcher import running_the_queue
from tests.databases import url_of_test_database
from tests.driver import Page
from tests.processes import until


def run_tasks():
    """Run all that is due, in this process and in the test's transaction. A task's crash fails the test."""
    while row := DBTaskResult.objects.ready().first():
        row.claim("test")
        queue.run(row)
        assert not row.traceback, row.traceback


def finish_job(person, response):
    """Follow the answer to a request that started a job, run the job, and give what the page's polling then gets."""
    page = person.open(response["Location"]) if response.status_code == 302 else Page(person, "", response)
    address = re.findall(r'hx-get="(/jobs/[^"]+)"', page.html)[-1]
    run_tasks()
    until(lambda: not DBTaskResult.objects.running().exists())  # a browser test's server may have got to it first
    return person.open(address)


@contextmanager
def real_workers(cluster_url):
    """The dispatcher and its processes, which see only what a test has committed."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DJANGO_SETTINGS_MODULE", "morval_site.settings")
        patch.setenv("DATABASE_URL", url_of_test_database(cluster_url))
        patch.setenv("SECRET_KEY", settings.SECRET_KEY)
        with running_the_queue():
            yield
