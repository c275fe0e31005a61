"""Dragging figures in play, and the ranges that follow."""

import json

from tests.encounters.boards import drag, place_of
from tests.state import everything_stored, fresh, last_entry


def test_a_move_is_live_for_all_and_can_be_undone(referee, player, other_player, field, will):
    watching = other_player.watch(field)

    assert drag(player, field, will, "8 9").status == 204
    event = watching.next()
    assert "Wide Will moves 5″" in event
    assert 'data-at="8 9"' in event
    referee.undo(last_entry())
    assert 'data-at="5 5"' in watching.next()
    assert drag(player, field, will, "5 11").status == 204
    assert "Wide Will moves" not in referee.get("recap", field)


def test_a_long_drag_goes_as_far_as_it_can_and_offers_a_run_which_costs_a_fatigue_point(referee, player, field, will):
    measured = json.loads(player.get("move-figure", field, figure=will, to="5 13").html)
    offer = drag(player, field, will, "5 13")

    assert (measured["tone"], measured["note"]) == ("warn", "Run, for a fatigue point")
    assert (measured["path"], measured["rest"]) == ([[5, 5], [5, 11]], [[5, 11], [5, 13]])
    assert (offer.status, place_of(field, will)) == (200, [5, 11])
    assert "Put it there" not in offer
    assert offer.form("to").send(gait="run").status == 204
    referee.end_move(field)
    assert (place_of(field, will), fresh(will).status["fatigue"]) == ([5, 13], 1)


def test_only_the_referee_moves_anyone_anywhere(referee, player, field, will, miste):
    assert drag(player, field, miste, "3 6").status == 404
    drag(player, field, will, "5 19", gait="place")
    assert place_of(field, will) == [5, 11]
    assert "Put it there anyway" in drag(referee, field, will, "29 19")
    assert drag(referee, field, will, "99 19", gait="place").status == 204
    assert place_of(field, will) == [30, 19]


def test_a_retried_move_counts_once_and_a_stale_one_not_at_all(referee, player, field, will):
    form, fields = player.form("move-figure", field), {"figure": will, "start": "5 5", "to": "6 5", "move": 1}
    assert form.send(**fields).status == 204
    before = everything_stored()

    assert form.send(**fields).status == 204
    assert "moved meanwhile" in drag(player, field, will, "7 5", start="5 5")
    assert "another move" in drag(player, field, will, "7 5", move=0)
    assert everything_stored() == before
    referee.post("encounter-step", field, step="pause")
    assert "paused" in drag(player, field, will, "7 5")


def test_a_figure_dropped_on_a_foe_stops_in_contact(player, field, will, bandits):
    assert drag(player, field, will, "14 5", gait="run").status == 204

    assert place_of(field, will) == [13, 5]
    assert "Wide Will is in contact with Bandit 1" in player.get("table", field)
    assert player.look(field, will, "fight").form("stamp").fields["targets"] == [str(bandits[0].pk)]


def test_a_player_cannot_type_a_shorter_range(player, field, will, bandits, dice):
    dice(0)
    page = player.look(field, will, "shoot", target=bandits[0])
    page.form("stamp").send(do="throw", inches=1, off_board=True)

    assert "Range in inches" not in page
    assert 'latch crossbow at 9"' in player.get("table", field)
