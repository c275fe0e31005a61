"""One campaign, one cast and one fight. A folder's conftest.py takes them with `from tests.fixtures import *`."""

import pytest
from django.utils import timezone

from campaigns.models import Role
from encounters.access import standing_table
from rules.dice.sources import Dice, Face
from tests import factories
from tests.driver import Person


def _member(campaign, name, **values):
    member = factories.MemberFactory(campaign=campaign, user__username=name, **values)
    return Person(campaign, member.user, member)


@pytest.fixture
def campaign(db):
    return factories.CampaignFactory(name="The Marches")


@pytest.fixture
def referee(campaign):
    return _member(campaign, "Rhea", role=Role.REFEREE)


@pytest.fixture
def player(campaign):
    return _member(campaign, "Pip")


@pytest.fixture
def other_player(campaign):
    return _member(campaign, "Olga")


@pytest.fixture
def removed(campaign):
    """Once a referee here."""
    return _member(campaign, "Remy", role=Role.REFEREE, removed_at=timezone.now())


@pytest.fixture
def outsider(campaign):
    """The referee of another campaign, which is `outsider.member.campaign`."""
    member = factories.MemberFactory(user__username="Otto", role=Role.REFEREE)
    return Person(campaign, member.user, member)


@pytest.fixture
def signed_out(campaign):
    return Person(campaign)


@pytest.fixture
def party(campaign):
    return campaign.parties.get(open_to_players=True)


@pytest.fixture
def knight(campaign, party):
    return factories.CharacterFactory(campaign=campaign, like="Sir Hardasbras", party=party)


@pytest.fixture
def will(campaign, party, player):
    return factories.CharacterFactory(campaign=campaign, like="Wide Will", party=party, controller=player.member)


@pytest.fixture
def miste(campaign, party, other_player):
    return factories.CharacterFactory(
        campaign=campaign, like="Madame Miste", party=party, controller=other_player.member
    )


@pytest.fixture
def bandit_type(campaign):
    """Me 0, strike 0, W 2, C 3, D 4, TR 0 and no shield."""
    values = {"melee": 0, "strike": 0, "wounded": 2, "crippled": 3, "dead": 4, "tr": 0}
    return factories.TypeFactory(campaign=campaign, values=values | {"parry_melee": None, "parry_missile": None})


@pytest.fixture
def prepared(referee, party, knight, will, miste):
    """The party, and an empty side of foes."""
    return factories.EncounterFactory(by=referee.member, name="The Ford", party=party)


@pytest.fixture
def bandits(referee, prepared, bandit_type):
    """Three, in view, with their cards face down."""
    return factories.add_figures(referee.member, prepared, bandit_type, 3)


@pytest.fixture
def fight(referee, prepared, bandits):
    factories.start(referee.member, prepared)
    return prepared


@pytest.fixture
def between_fights(campaign, knight, will, miste):
    return standing_table(campaign)


class Script(Dice):
    def __init__(self):
        self.left = []

    def __call__(self, *values):
        self.left += values

    def face(self, die):
        assert self.left, f"no face is scripted for {die}"
        die.read(self.left[0])
        return Face(die, self.left.pop(0))


@pytest.fixture
def dice(monkeypatch):
    """`dice(7, 2)` gives the server its next faces. It gets no others, and must use them all."""
    script = Script()
    monkeypatch.setattr("encounters.play.services.server_dice", lambda: script)
    yield script
    assert not script.left
