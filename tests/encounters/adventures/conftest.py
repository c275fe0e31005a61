from uuid import uuid4

import pytest

from encounters.adventures import services
from tests.encounters.adventuring import build_mill


@pytest.fixture
def mill(referee, party, will, miste):
    return build_mill(referee.member, party)


@pytest.fixture
def started(referee, mill):
    services.start(referee.member, uuid4(), mill.adventure.pk)
    return mill
