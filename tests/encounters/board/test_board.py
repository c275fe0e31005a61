"""The board as a whole: drawing on it, copying it and putting it away."""

from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from encounters.models import Encounter
from rules.interface.board import BoardRules
from rules.registry import RULE_SETS
from tests import factories
from tests.encounters.boards import drag, draw, put, tokens, upload_map
from tests.state import drawings_of


def test_a_copy_has_the_board_as_it_was_at_the_start(referee, player, laid, will):
    upload_map(referee, laid)
    unrevealed = draw(referee, laid, "veil", "18 0,30 20")
    draw(referee, laid, "door", "8 1,8 3")
    factories.start(referee.member, laid)
    figures = list(laid.figures.values_list("at", "hidden", "veiled"))
    drawn = drawings_of(laid)
    drag(player, laid, will, "6 6")
    referee.post("feature", laid, unrevealed, rub_out="yes")
    referee.post("encounter-step", laid, step="copy")
    copy = Encounter.objects.get(name="The Ford (copy)")

    assert (copy.board, copy.map_id, drawings_of(copy)) == (laid.board, laid.map_id, drawn)
    assert list(copy.figures.values_list("at", "hidden", "veiled")) == figures


def test_with_the_board_put_away_the_range_is_asked_again(referee, player, field, will):
    referee.post("board", field, put_away="yes")

    assert tokens(player.get("table", field)) == {}
    assert "Range in inches" in player.look(field, will, "shoot")


@pytest.mark.parametrize(
    ("kind", "points", "cause"),
    [
        ("ford", "1 1,2 2,3 3", "three corners"),
        ("door", "1 1,1 1", "two ends"),
        ("veil", "1 1,1 5", "opposite corners"),
        ("moat", "1 1", "Choose what"),
        ("trap", "nan 1", "not a place"),
        ("ford", ",".join(["1 1"] * 151), "150 points"),
    ],
)
def test_a_drawing_that_makes_no_sense_is_refused(referee, laid, kind, points, cause):
    assert cause in referee.post("draw", laid, kind=kind, points=points)


def test_a_rule_set_with_no_rules_for_a_board_still_has_one(monkeypatch, referee, player, field, will):
    monkeypatch.setitem(RULE_SETS, "morval", replace(RULE_SETS["morval"], board=BoardRules()))
    draw(referee, field, "wall", "0 18,30 18")

    assert "wall is in the way" in drag(player, field, will, "5 19")
    assert drag(player, field, will, "29 15").status == 204
    assert "Wide Will moves 26″" in player.get("shared-screen", field)


def test_the_board_takes_no_more_queries_for_more_figures(referee, field, bandit_type):
    def queries():
        with CaptureQueriesContext(connection) as made:
            referee.get("board", field)
        return len(made)

    few = queries()
    factories.add_figures(referee.member, field, bandit_type, 34)
    put(referee, field, "rest", "20 14")

    assert queries() == few
