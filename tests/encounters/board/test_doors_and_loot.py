"""Working doors and looting, which both need contact."""

import pytest

from tests.encounters.boards import drag, draw, place_of, put, scenery
from tests.state import drawings_of, fresh, last_entry


def test_a_door_keeps_its_damage_when_opened_and_takes_a_new_strength(referee, field):
    door = draw(referee, field, "door", "6 7,6 9")
    referee.act(field, None, "change_obstacle", obstacle=door, strength=4)
    referee.get("feature", field, door).form("strength").send(open=True)
    assert fresh(field).ground["obstacles"][0]["strength"] == 4

    referee.get("feature", field, door).form("strength").send(strength=9)
    assert fresh(field).ground["obstacles"] == []


def test_a_players_figure_works_an_unlocked_door_that_it_stands_at(referee, player, other_player, field, will):
    draw(referee, field, "inner_wall", "7 0,7 20")
    door = draw(referee, field, "door", "7.2 4,6.9 6")
    assert drawings_of(field)[-1]["points"] == [[7, 4], [7, 6]]
    [drawn] = scenery(player.get("table", field))["ground"]["drawings"]
    assert (drawn["points"], drawn["in_wall"]) == ([[7, 4], [7, 6]], True)
    assert "Move up to the door first" in player.post("door", field, door)

    assert "The door is in the way. Open it" in drag(player, field, will, "9 5").text
    assert place_of(field, will) == [6.4, 5]
    assert "Move up to the door first" in other_player.post("door", field, door, figure=will)
    referee.get("feature", field, door).form("locked").send(locked=True)
    assert "locked" not in player.get("table", field).html.replace('id="mark-locked"', "")
    player.post("door", field, door)
    assert "Wide Will tries the door, which is locked" in player.get("table", field)
    assert "Wide Will tries the door" in player.get("log", kind="board")

    referee.get("feature", field, door).form("locked").send(locked=False)
    assert drag(player, field, will, "9 5").button(f"/doors/{door}/").send().status == 204
    assert "already open" in player.post("door", field, door)
    assert player.post("door", field, door, do="shut").status == 204
    referee.undo(last_entry())
    assert drag(player, field, will, "7.7 5").status == 204
    referee.act(field, will, "set_status", harm="dead")
    assert "Wide Will is dead" in player.post("door", field, door, do="shut")


@pytest.mark.parametrize(
    ("state", "door_says", "loot_says"),
    [
        ({}, "", ""),
        ({"fear": "terrified"}, "", "is terrified, and cannot attend to anything"),
        ({"fear": "paralysed"}, "is paralysed", "is paralysed"),
        ({"add": "distracted", "clock": "lasting"}, "is distracted", "is distracted"),
    ],
)
def test_doors_and_loot_pass_the_same_gate_as_actions(
    referee, player, field, will, bandits, state, door_says, loot_says
):
    door = draw(referee, field, "door", "5.6 4,5.6 6")
    put(referee, field, bandits[0], "4 5")
    referee.act(field, bandits[0], "set_status", harm="dead")
    if state:
        referee.act(field, will, "set_status", **state)

    opened, page = player.post("door", field, door), player.get("loot", field)
    page.form("to").send(to=will, take=f"{bandits[0].pk}/1/{next(iter(fresh(bandits[0]).read_kit()))}")

    assert door_says in opened if door_says else opened.status == 204
    assert drawings_of(field)[-1].get("open", False) == (not door_says)
    assert loot_says in page
    assert (last_entry().kind == "loot") == (not loot_says)


def test_in_a_running_fight_a_body_is_looted_only_in_contact_and_out_of_melee(referee, player, field, will, bandits):
    referee.act(field, bandits[0], "set_status", harm="dead")
    pile = f"{bandits[0].pk}/1/{next(iter(fresh(bandits[0]).read_kit()))}"
    assert "Bandit 1 is 9″ away" in player.get("loot", field).form("to").send(to=will, take=pile)

    put(referee, field, bandits[0], "4 5")
    put(referee, field, bandits[1], "6 5")
    referee.act(field, bandits[1], "engage", targets=will)
    assert "is in melee" in player.get("loot", field).form("to").send(to=will, take=pile)

    referee.post("encounter-step", field, step="pause")
    player.get("loot", field).form("to").send(to=will, take=pile)
    assert last_entry().kind == "loot"


def test_a_player_cannot_try_what_is_unrevealed_or_no_door(referee, player, field):
    draw(referee, field, "veil", "5.5 0,12 20")
    for kind, points in (("door", "5.7 4,5.7 6"), ("trap", "5 5"), ("inner_wall", "4.5 4,4.5 6")):
        feature = draw(referee, field, kind, points)
        assert feature not in player.get("table", field).html
        assert player.post("door", field, feature).status == 404
