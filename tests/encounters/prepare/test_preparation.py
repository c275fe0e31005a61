"""Building an encounter, and the steps of its life."""

from uuid import uuid4

import pytest

from encounters.models import Encounter
from encounters.play import figures
from encounters.state.arrangement import MAX_FIGURES
from encounters.state.table import Table
from rules.refusal import Refusal
from tests import factories
from tests.encounters.post.posting import by_post
from tests.factories import EncounterFactory, add_figures, start
from tests.state import fresh, game_state, last_entry

PARTY = ["Sir Hardasbras", "Wide Will", "Madame Miste"]


def foes(encounter):
    return [each.name for each in Table(fresh(encounter)).scene.figures.values() if each.name not in PARTY]


def step(referee, encounter, what):
    return referee.post("encounter-step", encounter, step=what)


def copy(referee, encounter):
    step(referee, encounter, "copy")
    return Encounter.objects.latest("created_at")


def test_an_encounter_is_built_from_the_party_and_ready_made_types(referee, campaign, knight, will, miste):
    page = referee.open(referee.get("encounters").form("name").send(name="The Ford").location)
    ford, adding = Encounter.objects.get(), page.form("who")

    adding.send(who="ready:Wolf", count=2)
    adding.send(who="ready:Wolf", count=1)
    adding.send(who="ready:Bear", hidden=True)
    page.form("notes").send(notes="They come at dusk")

    assert all(name in page for name in PARTY)
    assert foes(ford) == ["Wolf 1", "Wolf 2", "Wolf 3", "Bear"]
    assert [each.name for each in campaign.characters.filter(role="type")] == ["Wolf", "Bear"]
    assert fresh(ford).notes == "They come at dusk"


def test_what_cannot_be_added_says_why(referee, prepared, will, bandit_type):
    form = referee.get("prepare", prepared).form("who")

    assert "already in this encounter" in form.send(who=f"character:{will.pk}").errors["who"]
    assert "added once" in form.send(who=f"character:{will.pk}", count=2).errors["count"]
    assert "no more than 300" in form.send(who=f"character:{bandit_type.pk}", count=MAX_FIGURES - 2).errors["count"]
    assert foes(prepared) == []


def test_sides_have_leaders_and_alliances_hold_both_ways(referee, prepared, bandits):
    ours, theirs = prepared.sides.all()
    referee.get("new-side", prepared).form("name").send(name="Wolves", allies=theirs)
    wolves = prepared.sides.last()
    referee.get("side", prepared, theirs).form("name").send(leader=bandits[1])
    assert (fresh(theirs).leader, fresh(theirs).allies) == (bandits[1], [str(wolves.pk)])

    referee.get("figure", prepared, bandits[1]).form("side").send(side=wolves)
    assert Table(prepared).scene.sides[str(theirs.pk)].leader is None
    assert "figures of Wolves first" in referee.post("side", prepared, wolves, step="remove_side")
    referee.post("figure", prepared, bandits[1], step="remove")
    referee.post("side", prepared, wolves, step="remove_side")
    assert {side.name: side.allies for side in Table(prepared).scene.sides.values()} == {ours.name: (), "Foes": ()}


def test_a_side_can_be_neutral(referee, prepared):
    ours, theirs = prepared.sides.all()
    assert Table(prepared).scene.are_foes(str(ours.pk), str(theirs.pk))

    referee.get("side", prepared, theirs).form("name").send(neutral=True)

    assert not Table(prepared).scene.are_foes(str(ours.pk), str(theirs.pk))
    assert "neutral" in referee.get("prepare", prepared)


def test_a_number_is_kept_through_leaving_and_rejoining_and_never_given_again(referee, fight, bandits, bandit_type):
    referee.post("figure", fight, bandits[2], step="remove")
    add_figures(referee.member, fight, bandit_type)
    assert foes(fight) == ["Bandit 1", "Bandit 2", "Bandit 4"]

    referee.post("figure", fight, bandits[2], step="rejoin")
    referee.get("figure", fight, bandits[0]).form("name").send(name="Black Bob")
    referee.get("figure", fight, bandits[1]).form("name").send()

    assert foes(fight) == ["Black Bob", "Bandit 2", "Bandit 3", "Bandit 4"]


def test_a_copy_is_the_encounter_as_it_was_prepared(referee, fight, bandits, bandit_type):
    def arranged(encounter):
        figures = encounter.figures.values_list("side__name", "hidden", "revealed", "number")
        return list(figures), list(encounter.sides.values_list("name", "leader"))

    as_prepared = arranged(fight)
    add_figures(referee.member, fight, bandit_type)
    for bandit, step in zip(bandits, ("lead", "reveal_card", "remove"), strict=True):
        referee.post("figure", fight, bandit, step=step)
    referee.get("figure", fight, bandits[1]).form("name").send(name="Black Bob", side=fight.sides.first().pk)

    again = copy(referee, fight)

    assert arranged(again) == as_prepared != arranged(fight)
    add_figures(referee.member, again, bandit_type)
    assert foes(again) == ["Bandit 1", "Bandit 2", "Bandit 3", "Bandit 4"]


def test_a_copy_is_played_at_the_same_pace(referee, prepared):
    by_post(referee, prepared, wait=2, unit="hours", goes_on=True)

    again = copy(referee, prepared)

    assert (again.by_post, again.wait_minutes, again.goes_on) == (True, 120, True)


def test_removing_a_figure_before_the_start_leaves_no_gap(referee, prepared, bandits, bandit_type):
    referee.post("figure", prepared, bandits[0], step="remove")
    add_figures(referee.member, prepared, bandit_type)
    assert foes(prepared) == ["Bandit 1", "Bandit 2", "Bandit 3"]

    referee.post("side", prepared, prepared.sides.last(), step="hide")
    referee.post("figure", prepared, bandits[1], step="remove")
    assert foes(prepared) == ["Bandit A", "Bandit B"]


def test_a_hidden_figure_leaves_no_gap_and_takes_its_number_when_revealed(
    referee, player, prepared, bandits, bandit_type
):
    referee.post("figure", prepared, bandits[0], step="hide")
    [late] = add_figures(referee.member, prepared, bandit_type, hidden=True)
    start(referee.member, prepared)
    assert foes(prepared) == ["Bandit A", "Bandit 1", "Bandit 2", "Bandit B"]
    assert "Foes 2 of 2" in player.get("table", prepared)

    referee.post("figure", prepared, late, step="show")

    assert "Bandit 3 comes into view" in player.get("table", prepared)
    assert foes(copy(referee, prepared)) == ["Bandit A", "Bandit 1", "Bandit 2", "Bandit B"]


def test_one_in_view_is_not_numbered_for_the_sake_of_hidden_fellows(referee, prepared, bandit_type):
    add_figures(referee.member, prepared, bandit_type, 2, hidden=True)
    add_figures(referee.member, prepared, bandit_type)

    assert foes(prepared) == ["Bandit A", "Bandit B", "Bandit"]


def test_a_character_put_back_in_view_is_in_view_in_a_copy(referee, prepared, lurker):
    add_figures(referee.member, prepared, lurker, hidden=True)
    referee.post("figure", prepared, lurker, step="remove")
    add_figures(referee.member, prepared, lurker)

    assert not copy(referee, prepared).figures.get(character=lurker).hidden


def test_extras_follow_their_type_until_the_start_and_a_copy_stamps_them_afresh(
    referee, prepared, bandits, bandit_type
):
    def edit(**answers):
        referee.get("edit-card", bandit_type).form("name").send(**answers)

    def first_foe(encounter):
        figure = list(Table(fresh(encounter)).scene.figures.values())[3]
        return figure.name, figure.card.melee, figure.kit.get("Rope"), figure.status.harm

    edit(name="Thug", melee=2)
    referee.post("kit", bandit_type, item="Rope", count=1)
    step(referee, prepared, "start")
    edit(melee=4)
    referee.post("kit", bandit_type, item="Rope", count=1)
    referee.act(prepared, bandits[0], "set_status", harm="dead")

    assert first_foe(prepared) == ("Thug 1", 2, 1, "dead")
    assert first_foe(copy(referee, prepared)) == ("Thug 1", 4, 2, "unhurt")


def test_a_start_needs_two_sides(referee, prepared):
    assert "at least two sides" in step(referee, prepared, "start")


def test_a_character_is_in_one_running_or_paused_encounter(referee, fight, will, party, bandit_type):
    second = EncounterFactory(by=referee.member, party=party)
    add_figures(referee.member, second, bandit_type)
    step(referee, fight, "pause")
    before = game_state()
    assert "still in The Ford" in step(referee, second, "start")
    assert game_state() == before

    step(referee, fight, "finish")
    finish = last_entry()
    assert step(referee, second, "start").status == 302
    assert referee.undo(finish).status == 409
    assert fresh(will).engaged_in == second.pk


def test_nothing_is_thrown_while_play_is_paused_or_finished(referee, player, fight, will, bandits):
    order = player.order(fight, will, "fight", targets=bandits[0])

    for what, state in (("pause", "paused"), ("resume", None), ("finish", "finished")):
        step(referee, fight, what)
        assert state is None or f"is {state}, so nothing was done" in order.send(do="throw")
        assert referee.post("end-move", fight, move=1).status == (409 if state else 204)
    assert "is finished" in referee.post("figure", fight, bandits[0], step="hide")


def test_wounds_outlast_the_fight_and_engagements_do_not(referee, player, fight, will, bandits, dice):
    dice(0, 3)
    player.act(fight, will, "fight", targets=bandits[0])
    step(referee, fight, "finish")

    between = player.open(player.get("between-fights").location)

    assert (fresh(will).status["harm"], fresh(will).status["fatigue"]) == ("wounded", 1)
    assert "wounded" in between
    assert "fighting" not in between


def test_an_arrival_changes_neither_the_move_nor_who_has_acted(
    referee, player, fight, will, bandits, bandit_type, dice
):
    dice(3, 2)
    player.act(fight, will, "fight", targets=bandits[0])
    before = Table(fresh(fight))

    [late] = add_figures(referee.member, fight, bandit_type)

    after = Table(fresh(fight))
    assert (after.scene.move, after.due) == (1, before.due)
    assert after.scene.figures == before.scene.figures | {str(late.pk): after.scene[str(late.pk)]}
    assert "Bandit 4 arrives" in player.get("table", fight)


@pytest.mark.parametrize("how", ["remove", "hide"])
def test_a_figure_that_leaves_or_hides_frees_its_foe(referee, player, fight, will, bandits, how):
    player.act(fight, will, "engage", targets=bandits[0])

    referee.post("figure", fight, bandits[0], step=how)

    assert "fighting" not in player.get("table", fight)
    assert Table(fresh(fight)).due == []


def test_removing_a_character_type_or_member_breaks_no_encounter(
    referee, player, other_player, fight, will, bandit_type, party
):
    second, third = copy(referee, fight), copy(referee, fight)
    step(referee, fight, "finish")
    step(referee, second, "start")

    referee.post("archive", will)
    referee.post("archive", bandit_type)
    referee.post("change-member", player.member, change="remove")
    referee.post("party", party, disband="yes")

    for encounter in (fight, second, third):
        assert "Wide Will" in referee.get("prepare", encounter)
        assert foes(encounter) == ["Bandit 1", "Bandit 2", "Bandit 3"]
    assert "Wide Will" in other_player.get("table", second)
    referee.act(second, will, "toil")
    referee.end_move(second)
    assert (step(referee, second, "finish").status, step(referee, third, "start").status) == (204, 302)


def test_only_an_encounter_in_preparation_is_deleted(referee, fight):
    assert step(referee, fight, "delete").status == 409
    assert step(referee, fight, "bring-back").status == 404


def test_a_deleted_encounter_shows_nowhere_until_it_is_brought_back_whole(referee, player, prepared, bandits):
    referee.post("board", prepared, width=30, height=18)
    Encounter.objects.update(name="Zzford", notes="Zzford floods")
    before = game_state()

    step(referee, prepared, "delete")

    for route in ("home", "share", "log", "characters"):
        assert "Zzford" not in referee.get(route).everything
    for route in ("search", "jump"):
        assert str(prepared.pk) not in referee.get(route, q="Zzford").everything
    for route in ("prepare", "table", "board", "rehearsal", "export-encounter"):
        assert referee.get(route, prepared).status == 404
    assert [step(referee, prepared, each).status for each in ("start", "copy")] == [404, 404]
    assert "Zzford" not in player.get("encounters").everything
    assert step(player, prepared, "bring-back").status == 404

    assert referee.get("encounters").button("/step/").send().location == prepared.get_absolute_url()
    assert game_state() == before
    assert "Deleted encounters" not in referee.get("encounters")


def test_one_who_retires_after_the_preparing_takes_no_part(referee, player, prepared, bandits, will):
    player.post("archive", will)
    assert str(will.pk) not in referee.get("prepare", prepared).html

    referee.post("encounter-step", prepared, step="start")
    assert (fresh(prepared).state, fresh(will).engaged_in) == ("running", None)
    assert "Wide Will" not in referee.get("table", prepared)


def test_the_dead_take_no_part_and_so_shake_nobodys_morale(referee, party, prepared, bandits, between_fights, will):
    referee.act(between_fights, will, "set_status", harm="dead")
    later = factories.EncounterFactory(by=referee.member, party=party)

    assert "Wide Will is of this party" not in referee.get("prepare", later)
    assert not later.figures.filter(character=will).exists()
    with pytest.raises(Refusal, match="only once the encounter has started"):
        figures.add_figures(referee.member, uuid4(), later.pk, later.sides.first().pk, f"character:{will.pk}")
    referee.post("encounter-step", prepared, step="start")
    table = Table.of(referee.member, prepared.pk)
    assert str(will.pk) not in table.figures
    assert list(table.due) == []


def test_one_who_joins_the_party_after_the_preparing_is_offered(referee, campaign, party, prepared, knight):
    factories.CharacterFactory(campaign=campaign, party=party, name="Hob")
    referee.post("figure", prepared, knight, step="remove")
    page = referee.get("prepare", prepared)

    assert "Hob is of this party, but not in the encounter" in page
    assert "Sir Hardasbras is of this party" not in page
