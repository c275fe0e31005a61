"""A board with figures on it, before play and in it."""

import pytest

from tests import factories
from tests.encounters.boards import lay_without_sight


@pytest.fixture
def laid(referee, prepared, bandits, will, knight, miste):
    lay_without_sight(referee, prepared, 30, 20)
    points = ((5, 5), (5, 8), (3, 5), (14, 5), (14, 8), (20, 8))
    for who, (x, y) in zip((will, knight, miste, *bandits), points, strict=True):
        prepared.figures.filter(character=who).update(at=[float(x), float(y)])
    return prepared


@pytest.fixture
def field(referee, laid):
    factories.start(referee.member, laid)
    return laid
