"""By post, a CT takes a player one visit, and the referee at most one."""

from uuid import uuid4

import pytest

from campaigns.models import Entry
from encounters.board.laying import lay
from rules.dice.sources import RandomDice
from tests import factories
from tests.campaigns.house.test_own_conditions import make
from tests.encounters.adventuring import build_mill, press
from tests.encounters.boards import put
from tests.encounters.post.posting import awaited, by_post, done, leave_orders, let_pass, throws
from tests.mythus.conftest import add_persona
from tests.state import fresh


@pytest.fixture(params=["on a board", "without"])
def lane(request, monkeypatch, referee, ilse, watchmen, fight):
    dice = RandomDice(2)
    monkeypatch.setattr("encounters.play.services.server_dice", lambda: dice)
    if request.param == "on a board":
        lay(referee.member, uuid4(), fight.pk, 20, 10)
        for who, point in zip((ilse, *watchmen), ("5 5", "7 5", "7 7"), strict=True):
            put(referee, fight, who, point)
    by_post(referee, fight)
    return fight


def attackers():
    return {each.data["command"]["actor"] for each in Entry.objects.filter(kind="act")}


def plan_and_be_done(player, lane):
    assert player.get("table", lane).form("due").send(choice=0).status == 204
    assert attackers() == set()
    done(lane, player)


def test_a_plan_and_done_are_a_whole_ct_when_it_goes_on_by_itself(referee, player, ilse, lane):
    by_post(referee, lane, goes_on=True)
    plan_and_be_done(player, lane)

    assert str(ilse.pk) in attackers()
    assert len(attackers()) > 1
    assert (fresh(lane).move, awaited()) == (2, ["Pip"])


def test_it_stops_for_the_referee_when_the_last_foes_fall_as_a_ct_ends(referee, player, watchmen, lane):
    fading = make(referee, name="Fading", time=1, becomes=make(referee, name="Fainted", helpless=True))
    for each in watchmen:
        referee.act(lane, each, "set_status", add=fading)
    by_post(referee, lane, goes_on=True)
    done(lane, player)

    done(lane, player)

    assert (fresh(lane).move, awaited()) == (2, ["Rhea"])


def test_the_referee_plays_the_whole_ct_with_one_press(referee, player, ilse, lane):
    plan_and_be_done(player, lane)
    assert awaited() == ["Rhea"]

    referee.end_move(lane)
    assert str(ilse.pk) in attackers()
    assert len(attackers()) > 1
    assert (fresh(lane).move, awaited()) == (2, ["Pip"])


def test_the_referee_can_come_first(referee, player, ilse, lane):
    plan = referee.get("plan", lane)
    (plan.form("guard") if plan.status == 200 else referee.get("table", lane).button("/due/")).send(do="play")
    assert not any(ilse.pk in each.subjects for each in throws(kind="act"))

    plan_and_be_done(player, lane)
    assert str(ilse.pk) in attackers()
    assert len(attackers()) > 1
    assert (fresh(lane).move, awaited()) == (1, ["Rhea"])
    assert "can no longer be taken back" in player.post("done", lane, step="not-done", move=1)


def test_standing_orders_plan_and_act_for_a_missing_player(referee, player, ilse, lane):
    leave_orders(player, ilse)
    by_post(referee, lane, goes_on=True)
    let_pass(days=1)

    assert str(ilse.pk) in attackers()
    assert fresh(lane).move == 2


def test_with_no_referee_two_players_each_need_one_visit(monkeypatch, referee, player, other_player, party, ilse):
    dice = RandomDice(2)
    monkeypatch.setattr("encounters.play.services.server_dice", lambda: dice)
    add_persona(referee, "Oda", "Martial artist", party_id=party.pk, controller_id=other_player.member.pk)
    mill, watchman = build_mill(referee.member, party), add_persona(referee, "Watchman", "Watchman")
    factories.add_figures(referee.member, mill.yard, watchman)
    put(referee, mill.yard, watchman, "6 5")
    referee.post("no-referee", mill.adventure)
    by_post(referee, mill.yard)

    plan_and_be_done(player, mill.yard)
    assert press(player, mill.yard, "not-done")
    other_player.get("table", mill.yard).form("due").send(choice=0)
    done(mill.yard, other_player)
    assert str(ilse.pk) in attackers()
    assert fresh(mill.yard).move == 2
