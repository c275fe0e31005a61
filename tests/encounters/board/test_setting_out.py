"""Placing figures before play, and those who come later."""

from itertools import combinations
from math import dist
from uuid import uuid4

from encounters.board.setting_out import place_beside
from encounters.state.arrangement import arrange
from tests import factories
from tests.encounters.boards import draw, put


def test_a_side_is_set_out_at_once_and_stays_on_the_board(referee, laid, bandit_type):
    side = laid.sides.last()
    factories.add_figures(referee.member, laid, bandit_type, 7)
    put(referee, laid, side, "30 0")
    places = [row.at for row in side.figures.all()]

    assert len(places) == 10
    assert all(0 < x < 30 and 0 < y < 20 for x, y in places)
    assert min(dist(*pair) for pair in combinations(places, 2)) >= 1


def test_latecomers_are_set_out_round_those_who_stand_there(referee, laid, bandit_type):
    factories.add_figures(referee.member, laid, bandit_type, 9)
    put(referee, laid, "rest", "14 6")

    assert min(dist(*pair) for pair in combinations([row.at for row in laid.figures.all()], 2)) >= 1


def test_more_foes_from_a_balance_stand_beside_their_kind(referee, laid, bandit_type, bandits):
    def reinforce(arrangement):
        added = arrangement.add_extras(bandit_type, 4, laid.sides.last(), hidden=False, revealed=False)
        place_beside(arrangement, added, arrangement.figure(bandits[0].pk))

    arrange(referee.member, uuid4(), laid.pk, reinforce)
    places = [row.at for row in laid.figures.all()]

    assert all(dist(place, (14, 5)) < 3 for place in places[-4:])
    assert min(dist(*pair) for pair in combinations(places, 2)) >= 1


def test_more_foes_from_a_balance_stay_in_their_kinds_unrevealed_room(referee, laid, bandit_type, bandits):
    draw(referee, laid, "veil", "19.5 0,30 20")
    draw(referee, laid, "inner_wall", "19.5 7.5,30 7.5")

    def reinforce(arrangement):
        added = arrangement.add_extras(bandit_type, 6, laid.sides.last(), hidden=True, revealed=False)
        place_beside(arrangement, added, arrangement.figure(bandits[2].pk))

    arrange(referee.member, uuid4(), laid.pk, reinforce)

    assert [(row.hidden, row.at[0] > 19.5, row.at[1] > 7.5) for row in laid.figures.all()][-6:] == [(True,) * 3] * 6


def test_every_side_is_set_out_apart_in_one_press(referee, prepared, bandits, bandit_type):
    referee.post("new-side", prepared, step="add")
    factories.add_figures(referee.member, prepared, bandit_type, 4, side=prepared.sides.get(name="Other foes"))
    referee.post("board", prepared, width=30, height=18)

    assert referee.get("board", prepared).button("/set-out/").send().status == 204
    for one, other in combinations(prepared.figures.all(), 2):
        assert 1 <= dist(one.at, other.at) < 3 if one.side_id == other.side_id else dist(one.at, other.at) > 6


def test_a_side_keeps_within_the_walls_of_a_passage(referee, laid, bandit_type):
    side = laid.sides.last()
    factories.add_figures(referee.member, laid, bandit_type, 5)
    draw(referee, laid, "inner_wall", "0 12,30 12")
    draw(referee, laid, "inner_wall", "0 15,30 15")
    put(referee, laid, side, "15 13.5")
    places = [row.at for row in side.figures.all()]

    assert all(12.4 < y < 14.6 for _, y in places)
    assert min(dist(*pair) for pair in combinations(places, 2)) >= 1


def test_in_a_dungeon_every_side_is_set_out_in_a_room(referee, prepared, bandits):
    referee.post("board", prepared, width=30, height=18)
    draw(referee, prepared, "inner_wall", "1 1,29 1,29 7,1 7,1 1")

    assert referee.get("board", prepared).button("/set-out/").send().status == 204
    assert all(1.4 < row.at[1] < 6.6 for row in prepared.figures.all())
