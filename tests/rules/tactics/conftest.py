import pytest

from tests.rules.tactics.field import GAMES, Field


@pytest.fixture(params=GAMES)
def field(request):
    return Field(request.param)


@pytest.fixture
def morval():
    return Field("morval")
