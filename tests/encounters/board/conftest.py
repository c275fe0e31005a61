"""A board with figures on it, before play and in it."""

import pytest

from tests import factories
from tests.encounters.boards import lay_without_sight, put


@pytest.fixture
def laid(referee, prepared, bandits, will, knight, miste):
    lay_without_sight(referee, prepared, 30, 20)
    for who, point in zip((will, knight, miste, *bandits), ("5 5", "5 8", "3 5", "14 5", "14 8", "20 8"), strict=True):
        put(referee, prepared, who, point)
    return prepared


@pytest.fixture
def field(referee, laid):
    factories.start(referee.member, laid)
    return laid
