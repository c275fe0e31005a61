"""The panel, the Due strip, End move and talk."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.models import Entry
from encounters.state.table import Table
from tests.factories import EncounterFactory, add_figures, start
from tests.state import everything_stored, fresh, last_entry


def harm(character):
    return fresh(character).status["harm"]


def test_a_players_throw_changes_the_state_and_reaches_every_open_page(
    referee, player, other_player, fight, will, bandits, dice
):
    streams = [each.watch(fight) for each in (referee, player, other_player)]

    dice(7, 3)
    player.act(fight, will, "fight", targets=bandits[0])

    assert harm(bandits[0]) == "dead"
    for stream in streams:
        assert stream.next().count("Wide Will kills Bandit 1") == 1
        assert stream.next() == ""


def test_the_panel_opens_on_a_players_own_figure_and_offers_nothing_for_anothers(player, fight, will, miste):
    assert player.get("table", fight).form("stamp").fields["actor"] == [str(will.pk)]
    assert player.get("panel", fight, actor=miste, action="cast").form("stamp").fields["action"] == [""]


def test_the_odds_come_before_the_throw_and_looking_changes_nothing(referee, fight, will, bandits):
    before = everything_stored()

    page = referee.look(fight, will, "fight", targets=bandits[0])

    chances = {each.text: each.exact for each in page.response.context["panel"].preview.outlook.chances}
    # Even scores: of 100 throws, 10 tie and 6 + 5 + 4 + 3 + 2 + 1 win by the 4 that kills.
    assert (chances["a tie"], chances["Bandit 1 is killed"]) == ("1/10", "21/100")
    assert "21%" in page
    assert everything_stored() == before


def test_what_is_impossible_says_so(referee, player, fight, will, bandits):
    assert "cannot succeed" in referee.look(fight, will, "shoot", target=bandits[0], inches=20, bonus=-9)
    assert "Out of range" in player.look(fight, will, "shoot", target=bandits[0], inches=21)
    assert "is not in melee" in player.look(fight, will, "break_off")


def test_a_free_modifier_needs_a_reason_and_is_shown_with_it(player, fight, will, bandits, dice):
    refused = player.order(fight, will, "fight", targets=bandits[0], bonus="+2").send(do="throw")
    assert (refused.status, list(refused.errors)) == (422, ["reason"])

    dice(5, 3)
    refused.form("stamp").send(reason="sun in his eyes", do="throw")

    assert harm(bandits[0]) == "dead"
    assert "+2 sun in his eyes" in player.get("table", fight)


def test_a_target_named_twice_is_named_once(referee, fight, will, bandits):
    referee.act(fight, will, "engage", targets=[bandits[0], bandits[0]])

    assert last_entry().data["command"]["targets"] == [str(bandits[0].pk)]


def test_a_player_cannot_answer_the_referees_questions_or_move_anothers_figure(player, fight, will, knight, bandits):
    player.act(fight, will, "engage", targets=bandits[0], their_aim="dodge", allies=knight, in_secret=True)

    scene = Table(fresh(fight)).scene
    assert (scene[str(bandits[0].pk)].stance.aim, scene[str(knight.pk)].stance.foes) == ("strike", ())
    assert last_entry().for_everyone


def test_two_tabs_that_throw_one_round_give_one_result(referee, player, fight, will, bandits, dice):
    his, hers = (each.order(fight, will, "fight", targets=bandits[0]) for each in (player, referee))
    dice(3, 2)
    his.send(do="throw")

    assert "already been thrown" in hers.send(do="throw")


def test_an_order_from_an_earlier_move_is_refused(referee, player, fight, will, bandits):
    order = player.order(fight, will, "fight", targets=bandits[0])
    referee.end_move(fight)

    assert "meant for another move" in order.send(do="throw")


def test_end_move_does_the_bookkeeping_once(referee, player, fight, will, bandits, dice):
    dice(3, 2)
    player.act(fight, will, "fight", targets=bandits[0])
    tabs = [referee.get("table", fight).button("/end-move/") for _ in range(2)]

    assert [tab.send().status for tab in tabs] == [204, 409]
    assert (fresh(fight).move, fresh(will).status["fatigue"]) == (2, 1)


@pytest.mark.parametrize("dead", [[0], [-1], range(6)], ids=["first", "last", "all"])
def test_the_dead_stall_nothing(referee, player, fight, dead):
    figures = list(fight.figures.all())
    for index in dead:
        referee.act(fight, figures[index].character, "set_status", harm="dead")

    referee.end_move(fight)

    assert "Move 2" in player.get("table", fight)


def test_a_round_is_due_to_those_in_it_and_is_settled_once(referee, player, other_player, fight, will, bandits, dice):
    player.act(fight, will, "engage", targets=bandits[0])
    his, hers = (each.get("table", fight).form("due") for each in (player, referee))
    assert "Round 1" not in other_player.get("table", fight)
    assert other_player.send(his.url, his.fields | {"choice": 0}).status == 409
    assert "21%" in referee.get("due-odds", fight, due=hers.fields["due"])

    dice(3, 2)
    assert [form.send(choice=0).status for form in (his, hers)] == [204, 409]
    assert "Round 2" in player.get("table", fight)


def test_settle_all_takes_what_falls_due_on_the_way(referee, player, fight, will, bandits, dice):
    player.act(fight, will, "engage", targets=bandits[0])
    first, second = (referee.get("table", fight).button("/due/") for _ in range(2))
    assert player.send(first.url, first.fields).status == 404

    dice(3, 2, 9, 0, 9)  # a harmless round, a kill, and the morale test that it brings
    assert (first.send().status, second.send().status) == (204, 409)

    assert [entry.kind for entry in Entry.objects.order_by("id")][-3:] == ["fight", "fight", "morale"]


def test_chat_is_text_and_a_roll_adds_up(referee, player, fight):
    player.post("chat", fight, text="<i>Hail</i> {who}")
    player.post("chat", fight, text="/ROLL 2d10 - 1 to hide")

    faces = [face["value"] for face in last_entry().story["lines"][1]["faces"]]
    page = referee.get("table", fight)
    assert "<i>Hail</i> {who}" in page
    assert len(faces) == 2
    assert last_entry().story["lines"][1]["faces"][0]["die"] == {"sides": 10, "low": 0}
    assert f"Pip rolls 2D10 − 1 to hide: {sum(faces) - 1}".replace("-", "−") in page


@pytest.mark.parametrize(("text", "cause"), [("/secret d6", "not a command"), ("/roll", "which dice"), (" ", "Type")])
def test_talk_that_makes_no_sense_says_why(player, fight, text, cause):
    page = player.post("chat", fight, text=text)

    assert (page.status, cause in page) == (422, True)


def test_between_fights_holds_whoever_is_in_no_encounter(referee, player, fight, will, between_fights):
    assert "Wide Will" not in player.get("table", between_fights)

    referee.post("figure", fight, will, step="remove")

    player.act(between_fights, will, "toil")
    assert last_entry().place == between_fights.pk


def test_hours_pass_for_the_whole_campaign_and_can_be_undone(referee, player, fight, will, bandits, between_fights):
    for each in (will, bandits[0]):
        referee.act(fight, each, "set_status", fatigue=3, add="blinded", clock="hours", time=25)
    referee.post("encounter-step", fight, step="pause")
    before = fresh(bandits[0]).status

    referee.act(between_fights, None, "pass_hours", hours=0, days=1, despite_fights=True)

    for each in (will, bandits[0]):
        assert (fresh(each).status["fatigue"], fresh(each).status["effects"][0]["left"]) == (0, 1)
    assert "Day 2 of moon 1, year 1, 08:00" in player.get("home")
    assert "Bandit" not in player.get("table", between_fights)
    referee.undo(last_entry())
    assert (fresh(bandits[0]).status, fresh(referee.campaign).hour) == (before, 0)


def test_a_big_fight_takes_no_more_queries_than_a_small_one(referee, player, will, party, bandit_type):
    def queries(size):
        counts = {}

        def count(what, do):
            with CaptureQueriesContext(connection) as made:
                result = do()
            counts[what] = len([each for each in made if not re.match("(RELEASE )?SAVEPOINT", each["sql"])])
            return result

        encounter = EncounterFactory(by=referee.member, party=party)
        [foe, *_] = count("add", lambda: add_figures(referee.member, encounter, bandit_type, size - 1))
        count("prepare", lambda: referee.get("prepare", encounter))
        count("start", lambda: start(referee.member, encounter))
        stream = player.watch(encounter)
        count("act", lambda: player.act(encounter, will, "engage", targets=foe))
        count("stream", stream.next)
        count("table", lambda: (referee.get("table", encounter), player.get("table", encounter)))
        for row in encounter.figures.select_related("character"):
            row.character.status["fatigue"], row.character.status["mpu_spent"] = 1, 1
            row.character.save()
        count("hours", lambda: referee.act(encounter, None, "pass_hours", hours=1))
        count("undo", lambda: referee.undo(last_entry()))
        count("end move", lambda: referee.end_move(encounter))
        count("copy", lambda: referee.post("encounter-step", encounter, step="copy"))
        count("finish", lambda: referee.post("encounter-step", encounter, step="finish"))
        return counts

    assert referee.client
    assert queries(2) == queries(40)


def test_figures_with_the_same_odds_of_morale_are_listed_once(referee, fight, bandits):
    side = fight.figures.get(character=bandits[0]).side

    page = referee.look(fight, "", "morale", side=side)

    chances = {each.text: each.exact for each in page.response.context["panel"].preview.outlook.chances}
    assert chances[f"each of Bandit 1 and {len(bandits) - 1} others is unaffected"] == "3/5"  # 4+ on a plain D10
    assert len(chances) == 5


def test_setting_a_status_does_not_open_with_a_complaint(referee, fight, will):
    assert "Nothing has changed" not in referee.look(fight, will, "set_status")
    assert "Nothing has changed" in referee.order(fight, will, "set_status").send(do="throw")
