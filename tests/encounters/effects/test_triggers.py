"""Triggers at the table: in the Due strip and by themselves, undone, retried, edited, and kept from players."""

from uuid import uuid4

import pytest

from encounters.models import Adventure, Encounter
from encounters.state.table import Table
from rules.adventure import effects as fx
from rules.adventure.checks import Check
from rules.adventure.tables import Band, Bonus, ThrowTable
from rules.adventure.triggers import When
from rules.engine.progress import Progress
from tests import factories
from tests.encounters.boards import drag, lay_without_sight, place_of, put
from tests.encounters.effects.preparing import add_room, add_table, add_trigger
from tests.state import fresh, last_entry

GIFT = fx.Goods(item="Iron key"), fx.Coins(amount=7)


@pytest.fixture
def room(referee, prepared, bandits, will):
    """A strip from 4″ to 5″ across, which Will stands 2″ short of."""
    lay_without_sight(referee, prepared, 30, 18)
    put(referee, prepared, will, "2 9")
    room = add_room(prepared, 4, 5)
    factories.start(referee.member, prepared)
    return room


def table_of(person, encounter):
    return Table.of(person.member, encounter.pk)


def press_undo(referee, encounter):
    assert referee.get("table", encounter).button("/undo/").send().status == 204


def test_a_move_stops_and_the_trigger_waits_for_the_referee_alone(referee, player, prepared, room, will):
    add_trigger(prepared, When("enters", room), fx.Show(text="Cold air"), *GIFT, name="Zzdraught")
    coins = will.coins

    drag(player, prepared, will, "7 9")
    page = referee.get("table", prepared)

    assert place_of(prepared, will) == [4.1, 9]
    assert "Zzdraught (Wide Will): show the party “Cold air”" in page
    assert "Cold air" not in player.get("table", prepared).everything
    fire = page.form("due")
    assert player.post("settle", prepared, due=fire.fields["due"], move=1, choice=0).status == 409
    fire.send(choice=0), fire.send(choice=0)
    assert "Cold air" in player.get("table", prepared)
    assert (fresh(will).read_kit()["Iron key"], fresh(will).coins) == (1, coins + 7)


def test_one_that_fires_by_itself_is_undone_and_redone_with_its_move(referee, player, prepared, room, will):
    add_trigger(prepared, When("enters", room), *GIFT, fx.SetFlag(flag="in"))
    referee.post("effects", prepared, triggers_fire=True)
    move = player.form("move-figure", prepared)
    for _ in range(2):
        move.send(figure=will, start="2 9", to="7 9", move=1)
    assert fresh(will).read_kit()["Iron key"] == 1

    press_undo(referee, prepared)
    assert (place_of(prepared, will), fresh(will).coins) == ([2, 9], will.coins)
    assert "Iron key" not in fresh(will).read_kit()
    assert table_of(referee, prepared).scene.progress == Progress()

    referee.get("table", prepared).button("/redo/").send()
    assert fresh(will).read_kit()["Iron key"] == 1
    assert table_of(referee, prepared).scene.progress.has_flag("in")


def test_undoing_the_cause_takes_the_firing_whatever_has_been_edited_since(referee, player, prepared, room, will, dice):
    table = add_table(prepared, ThrowTable("Ashes", bands=(Band(1, 3, "soot"), Band(4, 6, "a key", GIFT))))
    trigger = add_trigger(prepared, When("enters", room), fx.ThrowOn(table=str(table.pk)))
    drag(player, prepared, will, "7 9")
    step = last_entry()
    dice(2)
    referee.get("table", prepared).form("due").send(choice=0)
    thrown = last_entry()
    referee.post("delete-throw-table", prepared, table, step="delete")
    referee.post("delete-trigger", prepared, trigger, step="delete")

    assert referee.post("overrule", thrown, through=thrown.uuid, verdict="0.1").status == 204
    assert fresh(will).read_kit()["Iron key"] == 1
    referee.undo(step)

    assert "Iron key" not in fresh(will).read_kit()
    assert table_of(referee, prepared).scene.progress == Progress()


def test_no_response_to_a_player_holds_or_betrays_what_is_unread(
    referee, player, other_player, prepared, room, will, dice
):
    bands = Band(1, 5, "Zzholds"), Band(6, None, "Zzgives", (fx.Show(text="Zzcrash"),))
    bonus = Bonus("if", 1, "Zzbonus", check=Check("flag", "Zzwet"))
    table = add_table(prepared, ThrowTable("Zzfloor", bonuses=(bonus,), bands=bands, secret=True), place_id=room)
    quiet = fx.ThrowOn(table=str(table.pk)), fx.SetFlag(flag="Zzflag"), fx.Show(text="Zznote", whom=fx.Whom("referee"))
    add_trigger(prepared, When("enters", room), *quiet, name="Zztrigger", by_itself=True)
    add_trigger(prepared, When("flag", subject="Zzflag"), fx.Show(text="Zzlater"))
    stream = player.watch(prepared)
    dice(3)

    moved = drag(player, prepared, will, "7 9")
    event = stream.next()
    referee.post("flag", prepared, set="Zzwet")

    assert (place_of(prepared, will), moved.notice) == ([7, 9], "")
    assert not stream.next()
    assert "Zzholds" in referee.get("table", prepared)
    pages = [player.get(route, prepared) for route in ("table", "recap", "panel")] + [player.get("log"), moved]
    assert not any("Zz" in each for each in (event, *(page.everything for page in pages)))
    assert "Zzholds" not in player.get("search", q="holds Zzfloor").text.replace("Zzfloor", "")
    assert (
        "Wide Will"
        not in player.get("log", kind="tables-and-triggers").html.partition('id="log')[2].partition("<form")[0]
    )


def test_a_move_at_the_searching_pace_is_a_search_where_it_ends(referee, player, prepared, room, will):
    add_trigger(prepared, When("searches", add_room(prepared, 3, 4)), name="Ashes")

    drag(player, prepared, will, "2.5 9", gait="searching")
    assert "Ashes" not in referee.get("table", prepared)
    drag(player, prepared, will, "3.5 9", gait="searching")

    assert "Ashes (Wide Will)" in referee.get("table", prepared)


def test_words_for_one_figure_reach_only_its_player(player, other_player, prepared, room, will):
    add_trigger(prepared, When("enters", room), fx.Show(text="A {chill}", whom=fx.ACTOR), by_itself=True)

    drag(player, prepared, will, "7 9")

    assert "A {chill}" in player.get("table", prepared)
    assert "chill" not in other_player.get("table", prepared).everything


def test_triggers_that_set_one_another_off_stop_and_name_the_loop(referee, player, prepared, room, will):
    far = add_room(prepared, 20, 24)
    add_trigger(prepared, When("enters", room), fx.MoveTo(place=far), name="Chute", repeats=True, by_itself=True)
    add_trigger(prepared, When("enters", far), fx.MoveTo(place=room), name="Spring", repeats=True, by_itself=True)

    drag(player, prepared, will, "7 9")
    page = referee.get("table", prepared)

    assert prepared.campaign.entries.filter(kind="happen").count() == 2
    assert "These triggers set one another off, and were stopped: Chute → Spring → Chute" in page
    page.form("due").send(choice=0)
    assert not table_of(referee, prepared).scene.progress.waiting


def test_loot_and_hours_set_triggers_off_though_their_services_know_nothing_of_them(referee, fight, bandits, will):
    add_trigger(fight, When("takes", subject="sword"), name="Cursed")
    add_trigger(fight, When("hour", number=10), fx.EndAdventure(won=False, text="Too late"), by_itself=True)
    referee.act(fight, bandits[0], "set_status", harm="dead")

    referee.post("loot", fight, to=will, take=f"{bandits[0].pk}/1/Sword")
    referee.act(fight, "", "pass_hours", hours=2, days=0)

    page = referee.get("table", fight)
    assert "This sets off a trigger: Cursed" in page
    assert fresh(fight).state == "finished"
    assert "The adventure is lost. Too late" in page


def test_an_adventures_boards_share_its_flags(referee, campaign, fight, bandit_type):
    adventure = Adventure.objects.create(campaign=campaign, name="The Eel House")
    cellar = factories.EncounterFactory(by=referee.member)
    for side in cellar.sides.all():
        factories.add_figures(referee.member, cellar, bandit_type, side=side)
    factories.start(referee.member, cellar)
    Encounter.objects.filter(pk__in=[fight.pk, cellar.pk]).update(adventure=adventure)
    add_trigger(cellar, When("flag", subject="alarm"), fx.SetFlag(flag="barred"), by_itself=True)

    flags = referee.post("flag", fight, set="Alarm")
    assert (flags.html.count('aria-pressed="true"'), "barred" in flags) == (2, True)

    referee.undo(last_entry(place=fight.pk))
    assert [table_of(referee, each).scene.progress for each in (fight, cellar)] == [Progress(), Progress()]


def test_the_start_sets_off_the_first_move_and_a_spent_trigger_can_be_armed_again(referee, prepared, bandits):
    trigger = add_trigger(prepared, When("move", number=1), fx.Show(text="Dusk"), by_itself=True)
    referee.post("encounter-step", prepared, step="start", key=uuid4())

    assert "Dusk" in referee.get("table", prepared)
    assert "spent" in referee.get("effects", prepared)
    referee.post("arm-trigger", prepared, trigger)
    assert "spent" not in referee.get("effects", prepared)


def test_a_trigger_whose_place_and_table_have_gone_says_so_and_can_still_be_fired(referee, fight):
    trigger = add_trigger(fight, When("enters", str(uuid4())), fx.ThrowOn(table=str(uuid4())), fx.Show(text="Drip"))

    referee.end_move(fight)
    listing, editor = referee.get("effects", fight), referee.get("edit-trigger", fight, trigger)
    referee.post("fire-trigger", fight, trigger, do="throw")

    assert "Its place is no longer there, so nothing will set it off." in listing
    assert editor.form("version").send(save="yes").status == 302
    assert fresh(trigger).read() == trigger.read()
    assert "An effect throws on a table that has been deleted" in referee.get("table", fight)


def test_an_action_makes_as_many_queries_with_many_triggers_as_with_two(
    player, prepared, room, will, django_assert_max_num_queries
):
    counts = []
    for index, more in enumerate((2, 30)):
        for number in range(more):
            add_trigger(prepared, When("enters", add_room(prepared, 20 + number / 10, 29)), fx.Show(text="Far"))
        with django_assert_max_num_queries(200) as queries:
            drag(player, prepared, will, f"2 {10 + index}")
        counts.append(len(queries))

    assert counts[1] <= counts[0]
