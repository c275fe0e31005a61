"""AP, and a watchman who is met again."""

from characters.models import Proposal
from tests.state import fresh


def acrobatics(character):
    return next(each["steep"] for each in fresh(character).card["skills"] if each["name"] == "Acrobatics")


def test_awarded_ap_buy_steep_once_the_referee_approves(referee, player, ilse):
    before = acrobatics(ilse)
    referee.get("award").form("points").send(points=5, reason="the brawl")

    assert "weeks of training" in player.post("advance", ilse, advance="steep:martialarts")
    player.post("advance", ilse, advance="steep:acrobatics", steps=4)
    assert acrobatics(ilse) == before
    referee.post("proposal", Proposal.objects.get(), approve="yes")

    assert (acrobatics(ilse), fresh(ilse).status["ap"]) == (before + 4, 1)
    assert "4 steps in Acrobatics, for 4 AP" in player.get("character", ilse)


def test_a_watchman_is_kept_with_his_damage_and_heals(referee, player, fight, watchmen):
    referee.act(fight, watchmen[0], "set_status", damage=20)
    referee.post("encounter-step", fight, step="finish")

    referee.post("survivors", fight, figure=watchmen[0], name="Dov")

    assert fresh(watchmen[0]).status["damage"] == 20
    assert "The Lane" in player.get("person", watchmen[0])
    referee.get("camp").form("clock").send(days=60)
    assert fresh(watchmen[0]).status["damage"] == 0
