"""Nothing is thrown for a player's figure by anyone else before their Done."""

from uuid import uuid4

import pytest
from msgspec.structs import replace

from campaigns.models import Campaign
from encounters.adventures import services as adventures
from encounters.board.laying import lay
from encounters.models import Encounter, HeldOrder
from encounters.play.consent import Held
from encounters.play.outcomes import outcome_of
from encounters.state.table import Table
from rules.adventure import effects as fx
from rules.adventure.triggers import When
from rules.dice.sources import RandomDice
from rules.engine.resolve import resolve
from rules.morval.melee.actions import Fight
from tests.campaigns.house.test_own_conditions import make
from tests.encounters.adventuring import press, walk
from tests.encounters.boards import place_of, put
from tests.encounters.effects.preparing import add_room, add_trigger
from tests.encounters.passing_time.calendar import add_event
from tests.encounters.post.posting import awaited, by_post, done, let_pass, throws
from tests.morval_site.exchange.files import exported, upload
from tests.state import fresh, last_entry

FALL = fx.Harm(hazard="fall", values={"inches": 0.5, "landing": "soft"})


def a_foes_attack(referee, fight, will, bandits):
    referee.act(fight, bandits[0], "fight", targets=[will])


def with_real_dice(referee, fight, will, bandits):
    referee.act(fight, bandits[0], "fight", do="type", targets=[will])


def a_selection(referee, fight, will, bandits):
    referee.act(fight, f"{bandits[0].pk},{bandits[1].pk}", "fight", targets=[will])


def one_due(referee, fight, will, bandits):
    referee.act(fight, bandits[0], "engage", targets=[will])
    referee.get("table", fight).form("due").send(choice=0)


def settle_all(referee, fight, will, bandits):
    referee.act(fight, bandits[0], "engage", targets=[will])
    referee.get("table", fight).button("/due/").send()


def end_move(referee, fight, will, bandits):
    referee.act(fight, bandits[0], "engage", targets=[will])
    referee.end_move(fight)


def play_the_foes(referee, fight, will, bandits):
    lay(referee.member, uuid4(), fight.pk, 20, 10)
    put(referee, fight, will, "5 5")
    put(referee, fight, bandits[0], "8 5")
    assert "waits for Pip" in referee.get("plan", fight).form("guard").send(do="play")


def a_trigger(referee, fight, will, bandits):
    add_trigger(fight, When("flag", subject="pit"), replace(FALL, whom=fx.Whom("figure", str(will.pk))), by_itself=True)
    referee.post("flag", fight, set="pit")


WAYS = [a_foes_attack, with_real_dice, a_selection, one_due, settle_all, end_move, play_the_foes, a_trigger]


@pytest.mark.parametrize("way_in", WAYS)
def test_a_throw_waits_for_its_player_and_is_then_made(referee, player, other_player, will, bandits, posted, way_in):
    done(posted, other_player)
    way_in(referee, posted, will, bandits)

    assert (throws(), fresh(posted).move, posted.unfinished_throws.count()) == ([], 1, 0)
    assert "waits for Pip" in referee.get("table", posted).tree.css_first("#live-due").text()
    assert "waits for" not in player.get("table", posted)

    done(posted, player)
    assert will.pk in throws()[0].subjects
    assert fresh(posted).move == (2 if way_in is end_move else 1)
    assert not HeldOrder.objects.exists()


def test_no_outcome_can_be_made_of_a_throw_that_lacks_consent(will, bandits, posted):
    table, command = Table(fresh(posted)), Fight(actor=str(bandits[0].pk), targets=(str(will.pk),))

    with pytest.raises(Held):
        outcome_of(table, command, resolve(command, table.scene, RandomDice(0)), by_referee=True)


def test_a_held_order_counts_once_and_can_be_cancelled(referee, player, will, bandits, posted):
    order = referee.order(posted, bandits[0], "fight", targets=[will])
    order.send(do="throw"), order.send(do="throw")
    held = HeldOrder.objects.get()

    player.post("done", posted, step="cancel", held=held)
    assert HeldOrder.objects.exists()
    press(referee, posted, "cancel").send()
    done(posted, player)
    assert throws() == []


def test_the_author_is_told_when_a_held_order_can_no_longer_be_done(referee, player, will, bandits, posted):
    referee.act(posted, bandits[0], "fight", targets=[will])
    referee.act(posted, bandits[0], "set_status", do="throw", harm="dead")
    done(posted, player)

    assert "by Bandit 1 can no longer be done" in referee.get("table", posted)
    assert "no longer" not in player.get("table", posted)


def test_passing_time_waits_at_the_table_and_is_refused_elsewhere(referee, player, other_player, posted):
    hour = fresh(posted.campaign).hour
    add_event(referee.member, "Quake", hour + 1, effects=(replace(FALL, whom=fx.PARTY),))
    answer = referee.post("pass-time", clock=hour, hours=2).form("agreed").send()
    assert "in The Ford, which is played by post, so nothing was done" in answer

    referee.act(posted, "", "pass_hours", hours=2)
    assert fresh(posted.campaign).hour == hour

    done(posted, player, other_player)
    assert fresh(posted.campaign).hour == hour + 2
    assert "fall" in referee.get("table", posted).tree.css_first("#log").text()


def test_a_player_throws_for_themselves_and_the_server_for_the_absent_referee(player, will, bandits, posted):
    Campaign.objects.update(players_type_dice=True)
    player.act(posted, will, "fight", do="type", targets=[bandits[0]])
    assert posted.unfinished_throws.get().die["by"] == str(will.pk)

    done(posted, player)
    assert (len(throws()), posted.unfinished_throws.count()) == (1, 0)


def test_done_can_be_taken_back_until_it_is_used(referee, player, will, bandits, posted):
    done(posted, player)
    assert awaited() == ["Olga"]
    take_back = press(player, posted, "not-done")
    take_back.send()
    assert awaited() == ["Olga", "Pip"]

    done(posted, player)
    referee.act(posted, bandits[0], "fight", targets=[will])
    assert "can no longer be taken back" in player.post("done", posted, step="not-done", move=1)
    referee.undo(last_entry(kind="fight"))
    assert press(player, posted, "not-done").send().status == 204


def test_a_walk_takes_only_those_who_are_done_and_a_trap_waits(referee, player, other_player, will, miste, mill):
    yard = mill.yard
    add_trigger(yard, When("enters", add_room(yard, 28, 29)), FALL, by_itself=True)
    adventures.start(referee.member, uuid4(), mill.adventure.pk)
    assert referee.get("adventure-pace", mill.adventure).form("by_post").send(by_post=True).status == 204
    start = place_of(yard, miste)

    assert "figures of Olga follow only after their Done" in walk(player, yard, will, "10 5")
    assert place_of(yard, miste) == start
    done(yard, other_player)
    walk(player, yard, will, "35 5")
    assert place_of(yard, miste)[0] > 12
    assert fresh(yard).move > 1
    assert (awaited(), throws()) == (["Pip"], [])

    done(yard, player)
    assert will.pk in throws()[0].subjects
    assert awaited() == ["Rhea"]


def test_a_walk_goes_on_past_an_awaited_players_secret_condition(referee, player, other_player, will, miste, mill):
    adventures.start(referee.member, uuid4(), mill.adventure.pk)
    curse = make(referee, name="Curse", seen_by="referee", die=10, needs=1)
    referee.act(mill.yard, miste, "set_status", add=curse)
    assert referee.get("adventure-pace", mill.adventure).form("by_post").send(by_post=True).status == 204
    cursed = fresh(miste).status

    assert "no further" not in walk(player, mill.yard, will, "35 5")

    assert fresh(mill.yard).move > 1
    assert (fresh(miste).status, throws()) == (cursed, [])


def test_live_play_needs_no_consent(referee, will, bandits, posted):
    referee.act(posted, bandits[1], "fight", targets=[will])
    by_post(referee, posted, by_post=False)
    assert (throws(), awaited()) == ([], [])
    assert "“Fight” by Bandit 2 no longer waits, since play is live" in referee.get("table", posted)

    referee.act(posted, bandits[0], "fight", targets=[will])
    assert len(throws()) == 1


def test_a_throw_at_another_players_figure_waits_and_only_its_author_knows(player, other_player, will, miste, posted):
    player.act(posted, will, "fight", friends_too=True, targets=[miste])
    assert "“Fight” by Wide Will waits for Olga" in player.get("table", posted)
    assert "waits for" not in other_player.get("table", posted)

    done(posted, other_player)
    assert str(throws()[0].author) == "Pip"


def test_what_was_played_by_post_is_exported_and_imported(referee, player, will, bandits, posted):
    referee.act(posted, bandits[0], "fight", targets=[will])
    done(posted, player)
    let_pass(days=1)
    upload(referee, exported(referee))

    copy = Encounter.objects.exclude(campaign=posted.campaign).get(name="The Ford")
    assert (copy.by_post, len(copy.done["away"])) == (True, 1)
