"""Exits between boards, and the life of an adventure."""

from uuid import uuid4

import pytest

from campaigns.database.json_values import as_json
from campaigns.log.reading import reader_of
from campaigns.log.recording import record
from campaigns.log.undoing import redoable_undo
from characters.models import Character
from encounters.access import boards_of
from encounters.models import Adventure, PreparedTrigger
from encounters.play.exits import cross
from encounters.state.table import Table
from rules.adventure.effects import GoToBoard
from rules.adventure.triggers import Trigger, When
from tests import factories
from tests.encounters.adventuring import add_place, press_undo
from tests.encounters.boards import place_of, put
from tests.state import drawings_of, fresh, last_entry


@pytest.fixture
def rat(referee, mill, bandit_type):
    """Behind the cellar's wall."""
    [rat] = factories.add_figures(referee.member, mill.cellar, bandit_type)
    put(referee, mill.cellar, rat, "15 5")
    return rat


@pytest.fixture
def at_stairs(referee, rat, started, will, miste):
    put(referee, started.yard, will, "30 5")
    put(referee, started.yard, miste, "26 5")
    return started


def where(*characters):
    return [fresh(each).engaged_in for each in characters]


def test_the_party_takes_the_stairs_and_one_undo_brings_it_back(referee, player, will, miste, at_stairs):
    yard, cellar = at_stairs.yard, at_stairs.cellar
    stream, form = player.watch(yard), player.form("take-exit", yard, at_stairs.stairs)
    assert "Take the party" in stream.first
    assert form.send().status == form.send().status == 204

    assert where(will, miste) == [cellar.pk] * 2
    assert place_of(cellar, will) == [3, 5]
    assert f'href="{player.url("table", cellar)}" data-follow' in stream.next()
    assert player.get("adventure-table", at_stairs.adventure).location == player.url("table", cellar)
    assert "Bandit" not in player.get("table", cellar)

    assert press_undo(referee, cellar).status == 204
    assert where(will, miste) == [yard.pk] * 2
    assert player.get("table", cellar).status == 404
    assert referee.post("redo", redoable_undo(yard.pk)).status == 204
    assert where(will, miste) == [cellar.pk] * 2


def test_a_board_is_as_it_was_left_and_undoing_the_way_there_takes_all_that_followed(
    referee, player, will, rat, at_stairs
):
    yard, cellar = at_stairs.yard, at_stairs.cellar
    came_to_stairs = last_entry(chained=True)
    player.post("take-exit", yard, at_stairs.stairs)
    Character.objects.filter(pk=rat.pk).update(status={"harm": "wounded"})
    player.post("take-exit", cellar, at_stairs.foot)

    assert where(will) == [yard.pk]
    assert Table(fresh(yard)).sight().knowledge_of(reader_of(player.member)).explored.contains((3, 9))
    player.post("take-exit", yard, at_stairs.stairs)
    assert (fresh(rat).status, place_of(cellar, rat)) == ({"harm": "wounded"}, [15, 5])

    assert referee.undo(last_entry(kind="exit", place=yard.pk, id__lt=came_to_stairs.pk + 2)).status == 204
    assert (where(will, rat), fresh(cellar).state) == ([yard.pk, None], "preparing")


def test_a_split_party_runs_two_boards_on_one_clock(referee, player, other_player, will, miste, at_stairs):
    yard, cellar = at_stairs.yard, at_stairs.cellar
    assert "Move up to it first" in other_player.post("take-exit", yard, at_stairs.stairs, who=will)
    player.post("take-exit", yard, at_stairs.stairs, who=will)

    assert where(will, miste) == [cellar.pk, yard.pk]
    assert "data-follow" not in other_player.get("table", yard).html + referee.get("table", yard).html
    assert "Zzcellar: Wide Will" in referee.get("table", yard)
    Character.objects.filter(pk=will.pk).update(status={"fatigue": 2})
    Character.objects.filter(pk=miste.pk).update(status={"harm": "wounded", "wounds": 1})
    referee.act(yard, None, "pass_hours", days=7)
    assert (fresh(will).status["fatigue"], fresh(miste).status["harm"]) == (0, "unhurt")
    assert "7 days pass at Zzcellar" in player.get("table", cellar)

    referee.post("encounter-step", cellar, step="finish")
    assert where(will, miste) == [None, None]
    press_undo(referee, yard)
    assert where(will, miste) == [cellar.pk, yard.pk]


def test_in_danger_a_player_takes_only_their_own_and_a_secret_way_is_the_referees(
    referee, player, will, miste, at_stairs
):
    yard, stairs = at_stairs.yard, at_stairs.stairs
    referee.post("party-step", yard, count="on")
    assert "each must get there" in player.post("take-exit", yard, stairs)

    referee.get("edit-place", stairs).form("title").send(exit_name="")
    assert player.post("take-exit", yard, stairs, who=will).status == 404
    referee.post("take-exit", yard, stairs)
    assert where(will, miste) == [at_stairs.cellar.pk] * 2


def test_a_foe_who_flees_to_a_board_stays_a_foe_and_does_not_give_it_away(referee, player, bandit_type, at_stairs):
    [runner] = factories.add_figures(referee.member, at_stairs.yard, bandit_type)
    record(
        referee.member,
        uuid4(),
        lambda member: cross(member, Table.of(member, at_stairs.yard.pk), [str(runner.pk)], at_stairs.foot, "1"),
    )

    assert at_stairs.cellar.figures.get(character=runner).side.name == "Foes"
    assert "Zzcellar" not in player.get("log")
    assert player.get("table", at_stairs.cellar).status == 404
    press_undo(referee, at_stairs.yard)
    assert (where(runner), at_stairs.cellar.figures.get(character=runner).presence) == ([at_stairs.yard.pk], "absent")


def test_with_no_board_the_referee_says_where_the_party_is(referee, player, party, will):
    made = referee.get("encounters").form("name").send(name="The Moor", adventure="yes")
    assert "Lay the board" in referee.open(made.location)
    adventure = Adventure.objects.get()
    moor = adventure.boards.get()
    referee.post("adventure", adventure, add_board="yes", name="The Barrow")
    tomb = add_place(referee.member, adventure.boards.last(), "Tomb")
    stone = add_place(referee.member, moor, "Stone", leads_to=tomb.pk, exit_name="A hole")
    assert "The Moor" not in player.get("encounters")

    referee.post("adventure-step", adventure, step="start")
    assert "The Moor" in player.get("encounters")
    assert "A hole" not in player.get("table", moor)
    referee.post("place-step", stone, step="arrive")
    assert player.post("take-exit", moor, stone).status == 204
    assert (where(will), fresh(tomb.encounter).progress["here"]) == ([tomb.encounter_id], str(tomb.pk))


def test_a_reset_says_what_has_left_and_gives_the_adventure_as_prepared(
    referee, player, will, rat, bandit_type, at_stairs
):
    old, yard = at_stairs.adventure, at_stairs.yard
    trigger = Trigger(
        when=When("enters", place=str(at_stairs.gate.pk)), effects=(GoToBoard(place=str(at_stairs.foot.pk)),)
    )
    PreparedTrigger.objects.create(encounter=yard, definition=as_json(trigger))
    player.post("take-exit", yard, at_stairs.stairs)
    Character.objects.filter(pk=rat.pk).update(status={"harm": "dead"}, coins=7)
    put(referee, at_stairs.cellar, rat, "3 6")
    referee.get("loot", at_stairs.cellar).form("to").send(to=will)
    assert "is under way" in referee.post("adventure-step", old, step="delete")
    assert referee.campaign.ruleset.money(7) in referee.get("reset-adventure", old)

    referee.post("reset-adventure", old)
    new = Adventure.objects.get(deleted=False)
    new_yard, new_cellar = boards_of(new)
    gate, stairs = new_yard.places.all()
    assert (new.name, new_yard.state, new_cellar.state, where(will)) == ("The Mill", "preparing", "preparing", [None])
    assert stairs.leads_to == new_cellar.places.get()
    assert place_of(new_yard, will)[0] < 6
    assert drawings_of(new_yard) == drawings_of(yard)
    [new_rat] = new_cellar.figures.all()
    assert (new_rat.character.type, new_rat.at) == (bandit_type, [15, 5])
    assert new_rat.character.status["harm"] != "dead"
    copied = new_yard.triggers.get().read()
    assert (copied.when.place, copied.effects[0].place) == (str(gate.pk), str(stairs.leads_to_id))


def test_a_deleted_adventure_is_out_of_sight_until_it_is_brought_back(referee, mill):
    referee.post("adventure-step", mill.adventure, step="delete")
    assert "Zzgate" not in referee.get("search", q="zznote")
    assert "deleted" in referee.post("encounter-step", mill.yard, step="start", key=uuid4())

    referee.get("encounters").button("/step/").send()
    assert "Zzgate" in referee.get("search", q="zznote")
    assert "starts by itself" in referee.post("encounter-step", mill.cellar, step="start")
