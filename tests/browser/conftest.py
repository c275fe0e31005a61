"""One server and one Chromium for the whole package.

The server runs on the test database, so a test can set its scene through the services and check it through the models.
"""

import os
from unittest import mock
from uuid import uuid4

import pytest
from django.conf import settings
from django.contrib.auth import get_user_model
from django.templatetags.static import static
from django.urls import reverse

from campaigns.jobs.queue import unfinished_tasks
from campaigns.log import talk
from campaigns.models import Campaign
from morval_site.sample.ford import build_ford
from tests.browser.browsers import LAPTOP, Browsers, chromium
from tests.browser.pages import Table
from tests.browser.profiles import Profiles
from tests.browser.snapshot import Snapshot
from tests.databases import url_of_test_database
from tests.driver import new_session
from tests.processes import until
from tests.servers import Server


@pytest.fixture(scope="package")
def browser():
    # Playwright keeps an event loop in this thread, which Django takes for asynchronous code.
    with mock.patch.dict(os.environ, DJANGO_ALLOW_ASYNC_UNSAFE="true"), chromium() as launched:
        yield launched


@pytest.fixture
def browsers(browser):
    browsers = Browsers(browser)
    yield browsers
    browsers.close()
    assert browsers.faults == []


@pytest.fixture(scope="package")
def server(cluster_url, django_db_setup):
    url = url_of_test_database(cluster_url)
    env = {"SECRET_KEY": settings.SECRET_KEY, "MORVAL_REHEARSAL_SECONDS": "0"}
    with Server(database_url=url, env=env) as running:
        yield running


@pytest.fixture(scope="package")
def profiles(browser, server):
    return Profiles(browser, server.url + static("icon.svg"))


@pytest.fixture
def sample(transactional_db, server, profiles, browsers):
    """Named in this order so that the browsers close before the database is emptied."""
    logged, browsers.profiles = len(server.log), profiles
    yield Sample(server, browsers)
    # The server's worker would otherwise find its task gone, and say so during the next test. An open page can still
    # ask for a map, and so queue another.
    browsers.close()
    until(lambda: not unfinished_tasks().exists())
    assert server.log[logged:] == []


class Sample:
    """The sample campaign. Pat plays Wide Will and Madame Miste, and Rhea is the referee."""

    built = None  # by the first test, for the others to copy

    def __init__(self, server, browsers):
        self.server, self.browsers = server, browsers
        users, names = get_user_model().objects, ("Rhea", "Pat")
        if Sample.built:
            Sample.built.load()
        else:
            build_ford(*map(users.create_user, names))
            Sample.built = Snapshot()
        self.referee, self.player = (users.get(username=name) for name in names)
        self.campaign = Campaign.objects.get()
        self.ford = self.campaign.encounters.get(name="Ambush at the Ford")
        self.gaol = self.campaign.encounters.get(name="The Sunken Gaol")
        self.lay_boards(False)

    def lay_boards(self, laid=True):
        """The sample is played without its boards, as with real miniatures, unless a test asks for them."""
        for each in (self.ford, self.gaol):
            self.campaign.encounters.filter(pk=each.pk).update(board=each.board | {"laid": laid})

    def url(self, route, *args):
        return self.server.url + reverse(route, args=[self.campaign.pk, *args])

    def character(self, name):
        return self.campaign.characters.get(name=name)

    def say(self, text):
        """As the referee, at the ford."""
        talk.say(self.campaign.members.get(user=self.referee), uuid4(), self.ford.pk, text)

    def page(self, user, device=LAPTOP, theme="light"):
        """A browser of its own, signed in."""
        page = self.browsers.new(device, theme)
        self.sign_in(page, user)
        return page

    def sign_in(self, page, user):
        cookie = {"name": f"morval-session-{self.server.port}", "value": new_session(user)}
        page.context.add_cookies([cookie | {"url": self.server.url}])

    def table(self, user, device=LAPTOP, theme="light"):
        return Table.open(self.page(user, device, theme), self.url("table", self.ford.pk))
