"""Reach and deeds by Mythus's timeline."""

from tests.encounters.boards import place_of, put
from tests.encounters.deeds import deeds_of, do_deed
from tests.state import last_entry


def test_a_deed_closes_in_and_plans_and_then_attacks_in_its_turn(referee, player, ilse, watchmen, fight, dice):
    referee.post("board", fight, width=30, height=20)
    for who, point in zip((ilse, *watchmen), ("2 2", "8 2", "28 2"), strict=True):
        put(referee, fight, who, point)
    offered = deeds_of(player, fight, ilse)
    plan, far = offered["deeds"][0], offered["deeds"][-1]

    assert len(offered["outlines"]) == 1
    assert (plan["words"].startswith("Close in and plan"), plan["guess"], plan["verb"]) == (True, True, "Declare")
    assert plan["brief"].startswith("hurts")
    assert "too far" in far["why_not"]
    dice(1)
    assert do_deed(player.form("deeds", fight), offered, plan).status == 204
    assert (place_of(fight, ilse), last_entry().kind) == ([7, 2], "plan")
    assert "must wait" in deeds_of(player, fight, ilse)["deeds"][0]["why_not"]

    dice(10, 10)
    referee.act(fight, None, "initiative")
    offered = deeds_of(player, fight, ilse)
    dice(90)
    assert do_deed(player.form("deeds", fight), offered, offered["deeds"][0]).status == 204
    assert last_entry().kind == "act"
