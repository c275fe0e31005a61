"""The Ferryman's Bell. Its shortest way is played in the browser."""

from uuid import uuid4

from characters.belongings.services import change_kit
from encounters.adventures.checking import show_check
from morval_site.sample.bell.building import build_bell
from morval_site.sample.bell.parts import OIL, TALLY
from tests.driver import Person
from tests.encounters.adventuring import press_undo
from tests.encounters.boards import put


def test_it_has_no_faults_and_can_be_won_by_the_beacon_or_by_a_word_with_the_wizard(referee, player):
    adventure = build_bell(referee.user, player.user)
    campaign, (isle, undercroft) = adventure.campaign, adventure.boards.all()
    referee, player = (Person(campaign, each.user, campaign.members.get(user=each.user)) for each in (referee, player))
    will, corvin = campaign.characters.get(name="Wide Will"), campaign.characters.get(name="Corvin")
    assert show_check(adventure)["findings"] == []
    for item in (OIL, TALLY):
        change_kit(referee.member, uuid4(), will.pk, item, 1)
    referee.post("no-referee", adventure)

    put(referee, isle, will, "44 6")
    assert "The adventure is won. The beacon goes up" in player.get("table", isle)

    press_undo(referee, isle)
    referee.post("take-exit", isle, isle.places.get(key="9"))
    put(referee, undercroft, will, "29 7")
    player.act(undercroft, will, "talk", target=corvin)
    assert "The adventure is won. Corvin hands over the bell" in player.get("table", undercroft)
