import re

from tests import factories


def next_steps(person, route="home"):
    return re.findall(r'next-step"[^>]*><strong>(.*?)</strong>', person.get(route).html)


def test_an_empty_campaign_offers_one_step_and_no_clock(referee):
    assert next_steps(referee) == ["Invite your players"]
    assert next_steps(referee, "camp") == ["Add the first character"]
    assert not any("Until morning" in referee.get(route) for route in ("home", "camp"))


def test_once_a_player_has_joined_each_has_a_step_of_their_own(referee, player):
    assert (next_steps(referee), next_steps(player)) == (["Prepare an encounter"], ["Make your character"])


def test_the_last_step_is_to_start_the_encounter(referee, prepared, bandits):
    assert next_steps(referee) == [prepared.name]

    factories.start(referee.member, prepared)

    assert next_steps(referee) == []
    assert "Until morning" in referee.get("home")
