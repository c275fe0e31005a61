"""Play the foes, in Morval Earth."""

from math import dist
from uuid import uuid4

from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.log.reading import entries_for
from campaigns.models import Campaign, Entry
from characters.models import Character
from characters.standing_orders import leave_orders
from encounters.foes import services
from encounters.foes.knowing import known_to_player_of
from encounters.foes.lineup import Lineup
from encounters.models import UnfinishedMove, UnfinishedThrow
from encounters.state.table import Table
from tests import factories
from tests.encounters.boards import draw, place_of, put
from tests.encounters.foes.playing import folded_lines, order, plan_of, play_foes
from tests.state import fresh, game_state, last_entry


def test_a_move_is_previewed_played_once_read_as_a_line_and_undone_at_once(referee, player, field, bandits):
    before, page = game_state(), referee.get("plan", field)
    assert page.html.count('class="goes"') == 3
    assert game_state() == before

    form = page.form("guard")
    assert form.send(do="play").status == 204
    played = game_state()
    assert form.send(do="play").status == 204
    assert game_state() == played != before
    assert folded_lines(referee, field) == folded_lines(player, field) == ["The foes act"]
    assert "Why: " in referee.get("table", field)
    assert "Why: " not in player.get("table", field)
    asked = referee.get("undo", last_entry(), scope="lot")
    assert asked.html.count("<summary>The foes act<") == asked.html.count("<details") == 1
    assert "<article" in asked.html.partition("<details")[2]
    assert "<article" not in asked.html.partition("<details")[0] + asked.html.partition("</details>")[2]
    assert "depend" not in asked

    referee.get("table", field).button("/undo/").send()
    assert game_state() == before


def test_any_part_can_be_changed_for_this_move_only(referee, field, bandits, knight):
    changes = dict(
        zip((f"part-{each.pk}" for each in bandits), ("out", f"target:{knight.pk}", "place:22 12"), strict=True)
    )
    changed = plan_of(referee, field).send(**changes)
    assert changed.text.count("is left out") == 1

    assert changed.form("guard").send(do="play").status == 204
    assert (place_of(field, bandits[0]), place_of(field, bandits[2])) == ([14, 5], [22, 12])
    assert dist(place_of(field, bandits[1]), (5, 8)) < 4
    assert not any(row.brief for row in field.figures.all())


def test_a_stale_plan_is_refused(referee, field, bandits, will):
    form = plan_of(referee, field)
    put(referee, field, will, "2 18")
    before = game_state()

    assert "Things have changed" in form.send(do="play")
    assert game_state() == before


def test_a_player_is_not_even_told_how_many_acted_unseen(referee, player, field, bandits):
    draw(referee, field, "veil", "19 0,30 0,30 20,19 20")
    order(referee, field, bandits[2:], "withdraw", places="28 8")
    stream, newest = player.watch(field), last_entry().pk
    play_foes(referee, field)
    seen = entries_for(player.member).filter(pk__gt=newest)

    assert place_of(field, bandits[2]) != [20, 8]
    assert stream.next().count("<article") == seen.count() < Entry.objects.filter(pk__gt=newest).count()
    assert folded_lines(player, field) == ["The foes act"]
    assert "Bandit 3" not in player.get("table", field).html.split("The foes act")[1]


def test_a_figure_that_cannot_obey_says_why(referee, player, field, bandits):
    draw(referee, field, "inner_wall", "18 6,22 6,22 10,18 10,18 6")
    order(referee, field, bandits[2:], "guard", places="28 18")

    assert "cannot obey" in referee.get("plan", field)
    assert play_foes(referee, field).notice.startswith("Bandit 3 holds: ")
    assert "Bandit 3 holds" in referee.get("table", field)
    assert "Bandit 3 holds" not in player.get("table", field)


def test_the_switch_plays_them_at_end_move_and_it_waits_for_a_players_dice(referee, player, field, bandits, will):
    Campaign.objects.update(players_type_dice=True)
    put(referee, field, bandits[0], "6 5")
    referee.post("foes-switch", field, switch="plays_at_end_move", on=True)
    before, end_move = game_state(), referee.get("table", field).button("/end-move/")

    assert [end_move.send().status for _ in range(2)] == [204, 204]
    assert (UnfinishedThrow.objects.count(), fresh(field).move) == (1, 1)
    assert "goes on by itself" in referee.get("table", field)
    assert "still waiting" in plan_of(referee, field).send(do="play")
    while throw := UnfinishedThrow.objects.first():
        assert throw.die["by"] not in [str(each.pk) for each in bandits]
        answerer = player if throw.die["by"] == str(will.pk) else referee
        assert answerer.get("table", field).form("step").send(answer="5").status == 204

    assert (fresh(field).move, UnfinishedMove.objects.count()) == (2, 0)
    assert place_of(field, bandits[2]) != [20, 8]
    assert last_entry().author == referee.member
    assert len(folded_lines(referee, field)) == 1
    referee.get("table", field).button("/undo/").send()
    assert game_state() == before


def test_an_absent_players_figure_is_played_by_its_standing_orders(referee, player, field, will, knight):
    leave_orders(player.member, uuid4(), will.pk, {"duty": "follow", "whom": str(knight.pk)})
    put(referee, field, knight, "5 15")
    assert plan_of(referee, field).fields[f"part-{will.pk}"] == ["play"]
    player.watch(field)
    assert plan_of(referee, field).fields[f"part-{will.pk}"] == ["out"]

    assert plan_of(referee, field, actor=will).send(do="play").status == 204
    assert dist(place_of(field, will), (5, 15)) < 6


def test_a_player_has_only_their_own_figures_played(player, field, will, miste, bandits):
    assert "Leave standing orders" in player.post("play-own", field, actor=will, move=1)
    assert "nobody to play" in player.post("play-own", field, actor=f"{miste.pk},{bandits[0].pk},{uuid4()}", move=1)
    leave_orders(player.member, uuid4(), will.pk, {"duty": "withdraw"})

    assert player.post("play-own", field, actor=will, move=1).status == 204
    assert place_of(field, will)[0] < 5


def test_a_players_figure_goes_by_nothing_that_is_face_down(referee, field, will, bandits):
    def known():
        return known_to_player_of(Table(fresh(field)), Lineup((str(will.pk),)), str(will.pk)).scene.figures

    before = known()
    Character.objects.filter(pk=bandits[0].pk).update(card=fresh(bandits[0]).card | {"melee": 7, "dead": 9})
    order(referee, field, bandits, "guard", places="20 20")
    assert [known()[str(each.pk)] for each in bandits] == [before[str(each.pk)] for each in bandits]


def test_with_no_board_it_says_why_it_is_not_offered(referee, fight):
    page = referee.get("table", fight)
    assert ('id="play-foes"' in page.html, "only on a board" in page) == (False, True)
    assert "only on a board" in referee.post("play-own", fight, move=1)


def test_many_figures_take_no_more_queries_and_stay_one_line(referee, field, bandit_type):
    def queries():
        with CaptureQueriesContext(connection) as made:
            services.play(referee.member, uuid4(), field.pk, 1)
        return len(made)

    put(referee, field, f"{field.sides.last().pk}", "24 12")
    few = queries()
    referee.get("table", field).button("/undo/").send()
    factories.add_figures(referee.member, field, bandit_type, 55)
    put(referee, field, "rest", "25 12")
    stream, newest = referee.watch(field), last_entry().pk

    assert queries() <= few + 6
    assert Entry.objects.filter(pk__gt=newest).count() > 50
    assert stream.next().count('class="batch"') == 1
    assert folded_lines(referee, field)[-1] == "The foes act"
