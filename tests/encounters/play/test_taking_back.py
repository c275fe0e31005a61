"""An undo or overrule of an earlier entry takes what depended on it, and nothing else."""

import pytest

from campaigns.models import Entry
from encounters.state.history import replay_steps, table_after
from encounters.state.table import Table
from tests.encounters.boards import drag, draw, place_of, put
from tests.factories import add_figures, add_side, start
from tests.state import drawings_of, everything_stored, fresh, game_state, last_entry


def undone(*entries):
    return [fresh(each).undone for each in entries]


def redo(referee, fight):
    assert referee.get("table", fight).button("/redo/").send().status == 204


@pytest.fixture
def did(referee, fight):
    """Acts as the referee, and gives the entry."""

    def act(actor, action, **answers):
        referee.act(fight, actor, action, **answers)
        return last_entry()

    return act


def test_later_results_that_did_not_depend_on_it_stand(referee, fight, will, knight, miste, bandits, dice, did):
    dice(9, 9, 4, 3, 5)
    shot = did(will, "shoot", target=bandits[0], inches=5)
    others = [did(bandits[1], "fight", targets=miste), did(knight, "toil"), did(bandits[2], "plain_throw", needs=5)]
    referee.post("figure", fight, bandits[0], step="reveal_card")
    others.append(last_entry())
    after = game_state()

    preview = referee.get("undo", shot)
    assert "This will be undone: Wide Will kills Bandit 1" in preview
    preview.button("/undo/").send()

    assert undone(shot, *others) == [True, False, False, False, False]
    assert (fresh(bandits[0]).status["harm"], will.items.get(name="Quarrel").count) == ("unhurt", 8)
    redo(referee, fight)
    assert game_state() == after


def test_a_throw_goes_with_the_state_that_gave_it_a_modifier(referee, fight, will, knight, bandits, dice, did):
    dazed = did(bandits[0], "set_status", add="dazed", clock="lasting")
    dice(0, 5)
    unrelated, fought = did(knight, "toil"), did(will, "fight", targets=bandits[0])
    assert not any(each["field"] == "status.effects" for each in fought.changes)

    assert "These 2 actions will be undone" in referee.get("undo", dazed)
    referee.undo(dazed)

    assert undone(dazed, unrelated, fought) == [True, False, True]


def test_a_test_of_morale_goes_with_the_losses_that_called_for_it(referee, fight, knight, bandits, dice, did):
    killed = did(bandits[0], "set_status", harm="dead")
    unrelated = did(knight, "toil")
    dice(9)
    referee.get("table", fight).button("/due/").send()
    tested = last_entry(kind="morale")

    referee.undo(killed)

    assert undone(unrelated, tested) == [False, True]


def test_a_later_move_goes_only_if_the_end_of_this_one_does(referee, fight, will, knight, dice, did):
    dice(5, 5)
    thrown, toiled = did(will, "plain_throw", needs=5), did(knight, "toil")
    referee.end_move(fight)
    ended, next_move = last_entry(), did(will, "plain_throw", needs=5)

    referee.undo(thrown)
    assert undone(toiled, ended, next_move) == [False] * 3
    referee.undo(toiled)
    assert undone(ended, next_move) == [True] * 2


def test_what_a_figure_did_in_view_goes_with_its_coming_into_view(referee, fight, bandit_type, knight, dice, did):
    [lurker] = add_figures(referee.member, fight, bandit_type, hidden=True)
    referee.post("figure", fight, lurker, step="show")
    dice(5)
    shown, seen, unrelated = last_entry(), did(lurker, "plain_throw", needs=5), did(knight, "toil")

    referee.undo(shown)

    assert undone(seen, unrelated) == [True, False]


def test_an_arrival_goes_with_the_side_that_it_joined(referee, fight, bandit_type, knight, did):
    side = add_side(referee.member, fight, "Latecomers")
    made = last_entry()
    add_figures(referee.member, fight, bandit_type, side=side)
    arrived, unrelated = last_entry(), did(knight, "toil")

    referee.undo(made)

    assert undone(arrived, unrelated) == [True, False]


def test_an_entry_that_can_no_longer_be_run_goes_too(referee, fight, will, knight, did):
    first, old = did(knight, "toil"), did(will, "toil")
    Entry.objects.filter(pk=old.pk).update(data=old.data | {"command": {"actor": 7}})

    referee.undo(first)

    assert undone(old) == [True]


def test_nothing_goes_that_the_preview_did_not_list(referee, fight, knight, did):
    toiled = did(knight, "toil")
    referee.end_move(fight)
    stored = everything_stored()

    asked = referee.post("undo", toiled, through=last_entry().uuid)

    assert (asked.status, "Move 1 ends" in asked, everything_stored()) == (409, True, stored)
    assert asked.button("/undo/").send().status == 204


def test_shots_go_with_the_gift_of_their_ammunition_only_if_they_needed_it(referee, fight, will, bandits, dice, did):
    referee.post("kit", will, item="Rope", count=1)
    rope = last_entry()
    will.items.filter(name="Quarrel").delete()
    referee.post("kit", will, item="Quarrel", count=1)
    dice(0)
    quarrel, shot = last_entry(), did(will, "shoot", target=bandits[0], inches=5)
    after = game_state()

    referee.undo(quarrel)
    assert undone(quarrel, shot) == [True, True]
    redo(referee, fight)
    assert game_state() == after
    referee.undo(rope)
    assert undone(rope, shot) == [True, False]


class TestOnABoard:
    @pytest.fixture
    def fight(self, referee, prepared, bandits, will, knight, miste):
        referee.post("board", prepared, width=30, height=18)
        self.doors = [draw(referee, prepared, "door", f"5 {y},5 {y + 2}") for y in (3, 11)]
        places = {will: "4.4 4", knight: "4.4 12", miste: "2 8", bandits[0]: "12 8", bandits[1]: "20 2"}
        for who, point in (places | {bandits[2]: "20 16"}).items():
            put(referee, prepared, who, point)
        start(referee.member, prepared)
        return prepared

    def opens(self, referee, fight, index):
        assert referee.post("door", fight, self.doors[index]).status == 204
        return last_entry(kind="door")

    def moves(self, referee, fight, who, to, **more):
        assert drag(referee, fight, who, to, **more).status == 204
        return last_entry(kind="step")

    def test_a_door_takes_those_who_went_through_it_and_leaves_other_doors(self, referee, fight, will, knight):
        before = game_state()
        first, second = self.opens(referee, fight, 0), self.opens(referee, fight, 1)
        through_first, through_second = (
            self.moves(referee, fight, will, "6 4"),
            self.moves(referee, fight, knight, "6 12"),
        )
        after = game_state()

        referee.undo(first)

        assert undone(second, through_first, through_second) == [False, True, False]
        assert [each.get("open", False) for each in drawings_of(fight)] == [False, True]
        assert place_of(fight, will) == [4.4, 4]
        redo(referee, fight)
        assert game_state() == after
        referee.undo(first)
        referee.undo(second)
        assert game_state() == before

    def test_a_shot_goes_with_the_move_that_brought_its_target(self, referee, fight, will, bandits, dice, did):
        came = self.moves(referee, fight, bandits[0], "3 1", gait="place")
        other = self.moves(referee, fight, bandits[1], "22 2", gait="place")
        dice(0)
        shot = did(will, "shoot", target=bandits[0])

        referee.undo(came)

        assert undone(other, shot) == [False, True]

    def test_paint_goes_without_a_move_that_it_hid(self, referee, fight, bandits):
        draw(referee, fight, "veil", "24 0,30 6")
        covered = last_entry()
        hid, unrelated = (
            self.moves(referee, fight, *each, gait="place") for each in [(bandits[1], "26 2"), (bandits[2], "22 16")]
        )

        referee.undo(covered)

        assert undone(hid, unrelated) == [False, False]
        assert not any(each.hidden for each in Table(fresh(fight)).scene.figures.values())

    def test_a_replay_shows_what_stands(self, referee, fight):
        first, _ = self.opens(referee, fight, 0), self.opens(referee, fight, 1)
        referee.undo(first)
        referee.post("encounter-step", fight, step="finish")

        stood = [table_after(fresh(fight), each).board.features for each in replay_steps(referee.member, fresh(fight))]

        assert [[door.open for door in doors] for doors in stood] == [[False, False], [False, True], [False, True]]


def test_an_overrule_asks_before_it_takes_what_depends_on_the_new_outcome(
    referee, fight, will, knight, bandits, dice, did
):
    dice(0)
    missed = did(will, "shoot", target=bandits[0], inches=5)
    thrown, unrelated = did(bandits[0], "toil"), did(knight, "toil")
    after, stored = game_state(), everything_stored()
    page = referee.get("overrule", missed)
    assert "later actions" not in page

    dice(9)  # for the strike, which is thrown once however often the referee is asked
    asked = page.form("through").send(face=9)
    assert "The new result is: Wide Will kills Bandit 1" in asked
    assert "and will be undone: Bandit 1 works hard Overrule" in asked
    assert everything_stored() == stored
    assert asked.form("thrown").send().status == 204

    assert undone(missed, thrown, unrelated) == [True, True, False]
    assert [face["value"] for face in last_entry().data["faces"]] == [9, 9]
    assert fresh(bandits[0]).status["harm"] == "dead"
    redo(referee, fight)
    assert (game_state(), undone(missed, thrown)) == (after, [False, False])
    assert "/redo/" not in referee.get("table", fight).html


def test_an_overruled_throw_is_made_as_things_then_stood(referee, fight, will, bandits, dice, did):
    dice(2)
    thrown = did(will, "plain_throw", needs=5)
    referee.end_move(fight)
    killed = did(will, "set_status", harm="dead")

    assert referee.get("overrule", thrown).form("through").send(face=7).status == 204
    assert referee.get("overrule", last_entry()).form("through").send(face=8).status == 204

    assert (last_entry().move, fresh(fight).move, undone(killed)) == (1, 2, [False])


def test_nothing_that_stands_rests_on_an_overruled_throw(referee, fight, will, bandits, dice, did):
    """Or undoing the new throw would leave a test of morale for losses that never were."""
    dice(9, 9, 9)
    shot = did(will, "shoot", target=bandits[0], inches=5)
    referee.get("table", fight).button("/due/").send()
    tested = last_entry(kind="morale")

    referee.get("overrule", shot).form("through").send(die=1, face=8)

    assert (fresh(bandits[0]).status["harm"], undone(tested)) == ("dead", [True])


def test_one_die_is_retyped_and_the_others_stand(referee, player, fight, will, bandits, dice, did):
    dice(9, 0)
    shot = did(will, "shoot", target=bandits[0], inches=5)
    after, form = game_state(), referee.get("overrule", shot).form("through")
    assert "counts as 0" in form.send(die=1, face=10)
    assert "what the die showed" in form.send(die=1, face=0)
    assert "not both" in form.send(die=1, face=9, verdict="0.0")

    assert form.send(die=1, face=" 9 ").status == 204

    assert [face["value"] for face in last_entry().data["faces"]] == [9, 9]
    assert fresh(bandits[0]).status["harm"] == "dead"
    assert "The referee changes a D10 from 0 to 9" in player.get("table", fight)
    redo(referee, fight)
    assert game_state() == after


def test_players_are_not_told_of_a_hidden_figures_retyped_die(referee, player, fight, bandit_type, dice, did):
    [lurker] = add_figures(referee.member, fight, bandit_type, hidden=True)
    dice(2)

    referee.get("overrule", did(lurker, "plain_throw", needs=5)).form("through").send(face=7)

    assert "changes a D10" in referee.get("table", fight)
    assert "changes a D10" not in player.get("table", fight)


class TestTimePassedElsewhere:
    def pass_an_hour(self, referee):
        asked = referee.post("pass-time", hours=1, clock=fresh(referee.campaign).hour)
        assert asked.form("agreed").send().status == 204
        return last_entry(kind="pass_hours")

    def test_it_says_what_it_would_do_to_the_fight_and_asks(self, referee, fight, knight, did):
        did(knight, "set_status", add="dazzled", clock="moves", time=3, fatigue=2)
        stored = everything_stored()

        asked = referee.post("pass-time", hours=1, clock=0)

        assert "The Ford is under way" in asked
        assert "Sir Hardasbras: no longer dazzled, Ft 2/" in asked
        assert "Wide Will" not in asked
        assert (fresh(referee.campaign).hour, everything_stored()["entries"]) == (0, stored["entries"])

    def test_so_does_the_action_between_fights(self, referee, fight, between_fights):
        form = referee.order(between_fights, None, "pass_hours")
        assert "The Ford is under way" in form.send(do="throw", hours=1)
        assert fresh(referee.campaign).hour == 0

        form.send(do="throw", hours=1, despite_fights=True)

        assert fresh(referee.campaign).hour == 1

    def test_undo_at_the_table_reaches_past_it(self, referee, fight, between_fights, knight, did):
        referee.get("table", between_fights)
        before = game_state()
        did(knight, "set_status", fatigue=2)
        self.pass_an_hour(referee)
        after, elsewhere = game_state(), referee.watch(between_fights)

        asked = referee.get("table", fight).button("/undo/").send()
        assert ("1 hour passes" in asked, game_state()) == (True, after)
        asked.button("/undo/").send()

        assert game_state() == before
        assert "Undone: 1 hour passes" in elsewhere.next()
        redo(referee, fight)
        assert game_state() == after

    def test_it_stands_if_it_changed_nothing_that_is_undone(self, referee, fight, knight, dice, did):
        dice(5)
        thrown, hour = did(knight, "plain_throw", needs=5), self.pass_an_hour(referee)

        assert referee.get("table", fight).button("/undo/").send().status == 204

        assert undone(thrown, hour) == [True, False]
