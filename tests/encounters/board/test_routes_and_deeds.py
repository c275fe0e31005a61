"""Routes, reach and deeds through the pages. Will is at 5, 5, and the bandits at 14, 5, at 14, 8 and at 20, 8."""

import json

import pytest

from encounters.models import UnfinishedThrow
from tests import factories
from tests.encounters.boards import drag, draw, place_of, put
from tests.encounters.deeds import deeds_of, do_deed
from tests.state import drawings_of, everything_stored, fresh, game_state, last_entry


def undo_last(referee, encounter):
    """Press the table's Undo."""
    entry = last_entry(place=encounter.pk)
    assert referee.post("undo", entry, through=entry.uuid, scope="lot").status == 204


def test_a_charge_is_one_request_that_counts_once_and_one_undo(referee, player, field, will, bandits, dice):
    offered, before = deeds_of(player, field, will), game_state()
    charge = next(each for each in offered["deeds"] if each["words"] == "Charge Bandit 1")
    form = player.form("deeds", field)
    dice(9, 0)

    assert (charge["path"], charge["circumstances"], charge["guess"]) == ([[5, 5], [13, 5]], ["charge +1"], True)
    assert "too far" in next(each for each in reversed(offered["deeds"]) if each["key"] == "fight")["why_not"]
    assert do_deed(form, offered, charge).status == 204
    assert (place_of(field, will), last_entry().kind) == ([13, 5], "fight")
    stored = everything_stored()
    assert do_deed(form, offered, charge).status == 204
    assert "moved meanwhile" in do_deed(player.form("deeds", field), offered, charge)
    assert everything_stored() == stored
    undo_last(referee, field)
    assert game_state() == before


def test_a_deeds_odds_are_the_panels_from_where_it_ends_and_a_guess_ignores_hidden_numbers(
    referee, player, field, will, bandits
):
    guessed = deeds_of(player, field, will)
    foe = fresh(bandits[0])
    foe.card |= {"melee": 3, "wounded": 5, "crippled": 6, "dead": 7}
    foe.save()
    exact = [each for each in deeds_of(referee, field, will)["deeds"] if each["words"].startswith("Charge")]

    assert deeds_of(player, field, will) == guessed
    assert exact[0]["brief"] != exact[1]["brief"]
    drag(player, field, will, "14 5", gait="run")
    panel = referee.look(field, will, "fight", targets=bandits[0]).text
    assert all(each["percent"] in panel for each in exact[0]["odds"])
    assert len(exact[0]["odds"]) > 3


def test_a_deed_takes_real_dice_and_is_refused_once_its_foe_has_moved(campaign, referee, player, field, will, bandits):
    offered = deeds_of(player, field, will)
    first, second = (each for each in offered["deeds"] if each["words"].startswith("Charge"))
    drag(referee, field, bandits[1], "14 9")

    assert "Things have changed" in do_deed(player.form("deeds", field), offered, second)
    assert "has not allowed" in do_deed(player.form("deeds", field), offered, first, typed=1)
    campaign.players_type_dice = True
    campaign.save()
    assert do_deed(player.form("deeds", field), offered, first, typed=1).status == 204
    url = player.url("give-die", field, UnfinishedThrow.objects.get())
    player.get("table", field).form("step", url).send(answer="rest")
    assert last_entry().kind == "fight"
    undo_last(referee, field)
    assert place_of(field, will) == [5, 5]


def test_a_drop_on_a_foe_that_only_a_run_reaches_asks_first(player, field, will):
    offer = drag(player, field, will, "14 5")

    assert (offer.status, place_of(field, will)) == (409, [5, 5])
    offer.form("to").send(gait="walk")
    assert place_of(field, will) == [11, 5]


@pytest.fixture
def dark_rooms(referee, laid):
    """A dark board, with a wall at 10″ that has a door in it. The party sees only the ground at its feet."""
    referee.post("board-light", laid, sight="on", dark="on")
    draw(referee, laid, "daylight", "0 0,10 0,10 10,0 10")
    draw(referee, laid, "inner_wall", "10 0,10 20")
    door = draw(referee, laid, "door", "10 4,10 5")
    factories.start(referee.member, laid)
    return door


def test_nothing_that_is_asked_depends_on_what_is_unknown(referee, player, laid, dark_rooms, will, bandits):
    def answers():
        asked = [player.get("move-figure", laid, figure=will, to=to) for to in ("14 5", "5 17", "2 13", "25 15")]
        asked.append(player.get("deeds", laid, figure=will))
        return [(each.status, each.html) for each in (*asked, player.get("deeds", laid, figure=will, door=dark_rooms))]

    before = answers()
    for kind, points in (
        ("inner_wall", "0 14,9 14"),
        ("marsh", "1 12,8 12,8 13,1 13"),
        ("trap", "5 7"),
        ("veil", "1 15,9 19"),
    ):
        draw(referee, laid, kind, points)
    put(referee, laid, bandits[0], "5 13")
    draw(referee, laid, "door", "20 4,20 5")

    assert answers() == before
    assert player.get("deeds", laid, figure=will, door=drawings_of(laid)[-1]["id"]).status == 404
    assert json.loads(before[4][1])["outlines"][1]["d"].startswith("M")


def test_a_player_walks_on_into_the_dark_until_a_wall_stops_them(referee, player, laid, dark_rooms, will):
    draw(referee, laid, "inner_wall", "0 14,10 14")

    stopped = drag(player, laid, will, "7 16", gait="run")

    assert "stopped on the way" in stopped.notice
    assert 13 < place_of(laid, will)[1] < 14
    assert "can go no further that way" in player.get("table", laid)


def test_going_to_a_door_and_opening_it_is_one_deed(referee, player, laid, dark_rooms, will):
    offered, before = deeds_of(player, laid, will, door=dark_rooms), game_state()
    [deed] = offered["deeds"]

    assert deed["words"] == "Go to the door and open it"
    assert do_deed(player.form("deeds", laid), offered, deed).status == 204
    assert "Wide Will opens the door" in player.get("table", laid)
    undo_last(referee, laid)
    assert game_state() == before


def test_a_charge_that_brings_another_foe_into_view_stops_there(referee, player, laid, will, bandits):
    referee.post("board-light", laid, sight="on")
    draw(referee, laid, "inner_wall", "8 0,8 4.5")
    put(referee, laid, bandits[2], "10 1")
    factories.start(referee.member, laid)
    offered = deeds_of(player, laid, will)
    charge = next(each for each in offered["deeds"] if each["words"] == "Charge Bandit 1")

    assert "stopped on the way" in do_deed(player.form("deeds", laid), offered, charge).notice
    assert (last_entry().kind, last_entry().data["command"]["to"]) == ("step", place_of(laid, will))
    assert "stops at the sight of Bandit" in player.get("table", laid)


def test_a_group_files_through_a_door_as_one_line_with_one_undo(referee, player, laid, bandits):
    referee.post("board-light", laid, sight="off")  # or they would stop on seeing the party
    draw(referee, laid, "inner_wall", "12 0,12 20")
    door = draw(referee, laid, "door", "12 6,12 7")
    referee.get("feature", laid, door).form("locked").send(open=True)
    put(referee, laid, bandits[2], "15 7")
    factories.start(referee.member, laid)
    group, before, watching = ",".join(str(each.pk) for each in bandits), game_state(), player.watch(laid)
    shown = json.loads(referee.get("move-figure", laid, figure=bandits[0], to="9 5", group=group).html)

    assert drag(referee, laid, bandits[0], "9 5", group=group).status == 204
    places = [place_of(laid, each) for each in bandits]
    assert places == [[9, 5], [9, 8], [10, 7]]
    assert sorted(each["to"] for each in shown["others"]) == sorted(places[1:])
    assert all("Bandit 1–3" in each for each in (watching.next(), player.get("table", laid).html))
    assert player.get("table", laid).html.count('<details class="batch">') == 1
    undo_last(referee, laid)
    assert game_state() == before


def test_a_group_dropped_on_a_foe_closes_with_it_and_those_beside_it(referee, player, field, will, bandits):
    referee.post("figure", field, bandits[1], step="hide")
    group = ",".join(str(each.pk) for each in bandits[:2])

    drag(referee, field, bandits[0], "5 5", group=group, gait="run")

    assert [place_of(field, each) for each in bandits[:2]] == [[6, 5], [6, 8]]
    assert 'class="batch"' not in player.get("table", field).html
