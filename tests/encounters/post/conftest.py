import pytest

from rules.dice.sources import RandomDice
from tests.encounters.adventuring import build_mill
from tests.encounters.post.posting import by_post
from tests.notices import mail_server, push_service  # noqa: F401


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    dice = RandomDice(3)
    monkeypatch.setattr("encounters.play.services.server_dice", lambda: dice)


@pytest.fixture
def posted(referee, fight):
    by_post(referee, fight)
    return fight


@pytest.fixture
def mill(referee, party, will, miste):
    return build_mill(referee.member, party)
