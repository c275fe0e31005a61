"""Who is awaited and until when, and how a move goes on without them."""

from uuid import uuid4

import pytest
from django_tasks_db.models import DBTaskResult

from campaigns.models import Entry
from characters.models import Character
from encounters.models import Wait
from encounters.post.clock import queue_lost_deadlines, time_is_up
from tests import factories
from tests.encounters.adventuring import press, press_undo
from tests.encounters.boards import put
from tests.encounters.post.posting import awaited, by_post, done, leave_orders, let_pass, throws
from tests.state import fresh


def test_the_campaigns_and_the_home_page_lead_with_the_turn(referee, player, other_player, posted):
    def leads(person):
        pages = person.open("/"), person.get("home")
        return [page.tree.css_first("main .tile").attributes["href"].endswith("/turn/") for page in pages]

    assert (leads(player), leads(referee)) == ([True, True], [False, False])
    assert "Still to play: " in referee.get("table", posted)
    done(posted, player)
    assert "Still to play: Olga, until" in player.get("table", posted)
    done(posted, other_player)
    assert (leads(player), leads(referee)) == ([False, False], [True, True])
    assert "Waiting for the referee" in player.get("table", posted)

    referee.end_move(posted)
    assert awaited() == ["Olga", "Pip"]


def test_only_a_referee_sets_the_pace_and_the_wait_has_a_limit(referee, player, posted):
    assert player.post("pace", posted, unit="days").status == 404
    assert "until their time is up" in player.post("done", posted, step="go-on", move=1)
    assert "up to 30 days" in referee.get("pace", posted).form("wait").send(wait=31).errors["wait"]

    by_post(referee, posted, wait="")
    assert Wait.objects.get().until is None
    press(referee, posted, "go-on").send()
    assert awaited() == ["Rhea"]


def test_a_player_whose_figure_is_hidden_is_not_named(referee, player, other_player, miste, lurker, prepared):
    Character.objects.filter(pk=miste.pk).update(controller=None)
    Character.objects.filter(pk=lurker.pk).update(controller=other_player.member)
    factories.add_figures(referee.member, prepared, lurker, hidden=True)
    by_post(referee, prepared)
    factories.start(referee.member, prepared)
    assert awaited() == ["Olga", "Pip"]

    done(prepared, player)
    before = player.get("table", prepared).tree.css_first("#live-due").html
    let_pass(days=1)
    page = player.get("table", prepared)
    assert page.tree.css_first("#live-due").html == before
    assert "Olga" not in page.tree.css_first("#log").text()
    assert "Time is up for Olga" in other_player.get("table", prepared)


def test_when_time_is_up_standing_orders_play_and_the_referee_is_awaited(player, other_player, will, posted):
    leave_orders(player, will)
    done(posted, other_player)
    let_pass(hours=23)
    assert (awaited(), throws()) == (["Pip"], [])

    let_pass(hours=1)
    assert will.pk in throws()[0].subjects
    assert (awaited(), fresh(posted).move) == (["Rhea"], 1)

    entries = Entry.objects.count()
    time_is_up.call(str(posted.campaign_id), str(posted.pk))
    assert Entry.objects.count() == entries


def test_the_last_done_plays_the_move_and_one_undo_takes_it_back(referee, player, other_player, fight):
    by_post(referee, fight, goes_on=True)
    done(fight, player, other_player)
    assert throws()
    assert fresh(fight).move == 2

    press_undo(referee, fight)
    assert (throws(), fresh(fight).move, awaited()) == ([], 1, ["Olga"])


@pytest.mark.parametrize("what", ["ended", "undone", "live", "paused", "deleted"])
def test_an_outdated_deadline_does_nothing(referee, player, other_player, posted, what):
    done(posted, player)
    let_pass(hours=23)
    if what == "ended":
        done(posted, other_player)
        referee.end_move(posted)
    elif what == "undone":
        press_undo(referee, posted)
    elif what == "live":
        by_post(referee, posted, by_post=False)
    elif what == "paused":
        referee.post("encounter-step", posted, step="pause")
    else:
        referee.post("delete-campaign")
    entries = Entry.objects.count()

    let_pass(hours=2)
    assert DBTaskResult.objects.finished().count() == 1
    assert Entry.objects.count() == entries


def test_a_deadline_that_a_restore_has_lost_is_queued_again_once(posted):
    DBTaskResult.objects.all().delete()
    queue_lost_deadlines(), queue_lost_deadlines()
    assert DBTaskResult.objects.get().run_after == Wait.objects.get().until

    let_pass(days=1)
    assert awaited() == ["Rhea"]


def test_a_restored_campaign_waits_again(referee, posted):
    referee.post("delete-campaign")
    assert awaited() == []
    referee.send(f"/deleted/{posted.campaign_id}/restore/", {})
    assert awaited() == ["Olga", "Pip"]


def test_a_deserted_table_stops_until_someone_plays(referee, player, lurker, prepared):
    factories.add_figures(referee.member, prepared, lurker, hidden=True)
    by_post(referee, prepared, goes_on=True)
    factories.start(referee.member, prepared)
    for _ in range(4):
        let_pass(days=1)
    assert (fresh(prepared).move, awaited()) == (3, ["Olga", "Pip", "Rhea"])
    assert "the clock has stopped" in player.get("table", prepared)

    done(prepared, player)
    let_pass(days=1)
    assert (fresh(prepared).move, awaited()) == (4, ["Olga", "Pip"])


def test_with_no_referee_the_adventure_goes_on_when_time_is_up(referee, player, bandit_type, mill):
    [bandit] = factories.add_figures(referee.member, mill.yard, bandit_type)
    put(referee, mill.yard, bandit, "6 5")
    referee.post("no-referee", mill.adventure, blind=True)
    by_post(referee, mill.yard)
    done(mill.yard, player)
    assert (throws(), awaited()) == ([], ["Olga"])
    assert "Go on without" not in player.get("table", mill.yard)

    let_pass(days=1)
    assert throws()
    assert fresh(mill.yard).move == 2
    assert player.post("done", mill.yard, step="cancel", held=uuid4()).status == 204
