"""An adventure that runs itself."""

from uuid import uuid4

import pytest

from campaigns.database.json_values import as_json
from campaigns.models import Campaign
from characters.models import Character
from encounters.models import State
from rules.adventure import effects as fx
from rules.adventure.triggers import When
from rules.engine.briefs import Brief
from tests import factories
from tests.encounters.adventuring import press, walk
from tests.encounters.boards import place_of, put
from tests.encounters.effects.preparing import add_room, add_trigger
from tests.state import fresh, last_entry


@pytest.fixture
def alone(player, will, miste, mill):
    Character.objects.filter(pk__in=[will.pk, miste.pk]).update(controller=player.member)
    return mill


@pytest.fixture
def group(player, other_player, will, miste, alone):
    Character.objects.filter(pk=miste.pk).update(controller=other_player.member)
    return alone


def add_bandit(referee, mill, pattern, point, **brief):
    [bandit] = factories.add_figures(referee.member, mill.yard, pattern)
    put(referee, mill.yard, bandit, point)
    mill.yard.figures.filter(character=bandit).update(brief=as_json(Brief(**brief)))
    return bandit


def run(referee, mill, **how):
    page = referee.post("no-referee", mill.adventure, **how)
    assert page.status == 302, page


def test_it_reads_places_aloud_fires_triggers_and_says_that_it_is_won(referee, player, will, alone):
    yard = alone.yard
    room = add_room(yard, 16, 18)
    yard.places.filter(pk=room).update(read_aloud="A draught.")
    add_trigger(yard, When("enters", str(alone.stairs.pk)), fx.Coins(amount=9), fx.EndAdventure(text="Home at last"))
    coins = will.coins
    run(referee, alone)
    assert "Read aloud: A wet yard" in player.get("table", yard)

    walk(player, yard, will, "30 5")
    assert 16 < place_of(yard, will)[0] < 17
    assert str(last_entry(kind="handout").author) == "The Mill"
    assert "A draught" in player.get("table", yard)

    walk(player, yard, will, "30 5")
    page = player.get("table", yard)
    assert "The adventure is won. Home at last" in page
    assert "Zz" not in page.everything
    assert (fresh(yard).state, fresh(will).coins) == (State.FINISHED, coins + 9)
    assert "The Mill" not in referee.get("people")

    assert press(player, yard, "undo").send().status == 204
    assert (fresh(yard).state, fresh(will).coins) == (State.RUNNING, coins)


def test_a_lone_players_done_plays_the_foes_and_ends_the_move_once(referee, player, bandit_type, alone):
    yard, bandit = alone.yard, add_bandit(referee, alone, bandit_type, "11 9", duty="withdraw", places=((11, 1),))
    run(referee, alone)
    assert 'id="take-back"' not in player.get("table", yard).html
    done = press(player, yard, "done")

    assert [done.send().status, done.send().status] == [204, 204]
    assert fresh(yard).move == 2
    assert place_of(yard, bandit) != [11, 9]
    assert "meant for another move" in player.post("done", yard, step="done", move=1)

    press(player, yard, "undo").send()
    assert (fresh(yard).move, place_of(yard, bandit)) == (1, [11, 9])


def test_a_group_waits_for_everyone_who_can_act_and_is_there(referee, player, other_player, miste, bandit_type, group):
    yard = group.yard
    add_bandit(referee, group, bandit_type, "11 9", duty="hold")
    run(referee, group)
    first, second = press(player, yard, "done"), press(other_player, yard, "done")

    first.send()
    page = player.get("table", yard)
    assert (fresh(yard).move, f"Still to play: {other_player.member}" in page) == (1, True)
    assert 'id="take-back"' not in page.html
    assert "cannot undo" in player.post("unrefereed-step", yard, step="undo", last=last_entry().uuid)
    second.send()
    assert fresh(yard).move == 2

    press(player, yard, "go-on").send()
    press(player, yard, "done").send()
    assert fresh(yard).move == 3

    Character.objects.filter(pk=miste.pk).update(status={"harm": "dead"})
    run(referee, group, undo=True)
    press(player, yard, "done").send()
    assert fresh(yard).move > 3
    assert press(player, yard, "undo").send().status == 204


def test_the_move_waits_for_a_players_real_die_and_then_ends(referee, player, will, miste, bandit_type, alone):
    yard = alone.yard
    Campaign.objects.update(players_type_dice=True)
    add_bandit(referee, alone, bandit_type, "6 5", duty="advance", temper="reckless")
    run(referee, alone)

    press(player, yard, "done").send()
    assert fresh(yard).move == 1
    assert yard.unfinished_throws.get().die["by"] in (str(will.pk), str(miste.pk))

    while fresh(yard).move == 1:
        assert player.get("table", yard).form("step").send(answer="one").status == 204


def test_a_loop_is_dismissed_and_the_adventure_is_lost_with_its_party(referee, player, will, miste, alone):
    yard, again = alone.yard, (fx.SetFlag(flag="a", on=False), fx.SetFlag(flag="b"))
    add_trigger(yard, When("move", number=2), fx.SetFlag(flag="a"))
    add_trigger(yard, When("flag", subject="a"), *again, repeats=True)
    add_trigger(yard, When("flag", subject="b"), fx.SetFlag(flag="b", on=False), fx.SetFlag(flag="a"), repeats=True)
    run(referee, alone)
    press(player, yard, "done").send()
    assert (fresh(yard).move, fresh(yard).progress["waiting"]) == (2, [])

    hour = fresh(yard.campaign).hour
    press(player, yard, "rest").send()
    assert fresh(yard.campaign).hour == hour + 1

    Character.objects.filter(pk__in=[will.pk, miste.pk]).update(status={"harm": "dead"})
    press(player, yard, "done").send()
    assert "The adventure is lost" in player.get("table", yard)
    assert fresh(yard).state == State.FINISHED


def test_an_owner_who_plays_blind_is_a_player_until_they_look_and_take_over(referee, player, will, miste, mill):
    Character.objects.filter(pk__in=[will.pk, miste.pk]).update(controller=None)
    assert "None of the party has a player" in referee.post("no-referee", mill.adventure)
    stream = referee.watch()
    run(referee, mill, blind=True)

    assert stream.next() is None
    assert fresh(will).controller == referee.member
    for page in (
        referee.get("table", mill.yard),
        referee.get("log"),
        referee.get("search", q="note"),
        referee.get("home"),
    ):
        assert "Zz" not in page.everything
    closed = [
        referee.get("adventure", mill.adventure),
        referee.post("export-campaign"),
        referee.get("board", mill.cellar),
    ]
    assert [page.status for page in closed] == [404, 404, 404]
    assert walk(referee, mill.yard, will, "30 5").status == 204
    assert player.post("look").status == 404
    assert player.post("leave").status == 302

    referee.post("look")
    referee.post("no-referee", mill.adventure, take_over=True)
    assert "Zzgate" in referee.get("adventure", mill.adventure)
    assert "The referee runs this table" in referee.post("done", mill.yard, step="done")


def test_what_would_need_a_referee_is_named(referee, mill):
    mill.cellar.places.create(key="9", id=uuid4())

    assert "set down the pin of 9" in referee.get("no-referee", mill.adventure)
    assert referee.post("no-referee", mill.adventure).status == 409
    assert not fresh(mill.adventure).unrefereed
