"""Traps, searching, locks, chests, lines and voices, through the pages of both rule sets."""

import json
from uuid import uuid4

import pytest

from campaigns.journal.models import JournalPage
from campaigns.models import Picture
from characters.models import Character
from encounters.adventures import services
from encounters.adventures.copying import copy_adventure
from encounters.state.table import Table
from tests import factories
from tests.encounters.adventuring import press_undo, walk
from tests.encounters.boards import drag, draw, place_of, put
from tests.encounters.things import deeds_on, do_first, fill, kit_of, spring, thing
from tests.state import fresh, game_state, last_entry


@pytest.fixture
def yard(referee, mill, will):
    put(referee, mill.yard, will, "9 2")
    return mill.yard


def start(referee, mill):
    services.start(referee.member, uuid4(), mill.adventure.pk)


def test_a_trap_stops_a_move_and_springs_once(referee, player, mill, yard, will, dice):
    trap = spring(referee, yard, "7 2")
    start(referee, mill)

    dice(1, 0)
    drag(player, yard, will, "5 2")
    assert 7.4 < place_of(yard, will)[0] < 7.7
    assert "Wide Will springs a trap" in player.get("table", yard)
    assert (thing(yard, trap).hidden, thing(yard, trap).open) == (False, True)
    press_undo(referee, yard)
    assert (place_of(yard, will), thing(yard, trap).hidden, thing(yard, trap).open) == ([9, 2], True, False)
    assert Table(fresh(yard)).scene.progress.fired == ()


def test_a_trap_that_is_spotted_in_time_can_be_fumbled_or_disarmed(referee, player, mill, yard, will, dice):
    trap = spring(referee, yard, "7 2", often="each")
    start(referee, mill)
    assert player.get("deeds", yard, figure=will.pk, door=trap).status == 404

    dice(6)
    player_sees = drag(player, yard, will, "5 2") and player.get("table", yard)
    assert "stops just in time" in player_sees
    dice(0, 0)
    do_first(player, yard, will, trap)
    assert "springs a trap" in player.get("table", yard)
    referee.end_move(yard)
    dice(9)
    do_first(player, yard, will, trap)
    assert thing(yard, trap).open


def test_a_search_that_fails_reads_as_an_empty_room(referee, player, mill, yard, will, dice):
    heap = draw(referee, yard, "goods", "9 0.5")
    fill(referee, yard, heap, goods="Zzring", hidden=True)
    behind_the_wall = draw(referee, yard, "trap", "12.2 2")
    put(referee, yard, will, "10.5 1.5")
    start(referee, mill)

    dice(1)
    player.act(yard, will, "search")
    page = player.get("table", yard)
    assert "Wide Will searches" in page
    assert all(each not in page.everything for each in ("Zzring", heap, "misses"))
    referee.end_move(yard)
    dice(6)
    player.act(yard, will, "search")
    assert "finds some goods" in player.get("table", yard)
    assert thing(yard, behind_the_wall).hidden


def test_the_searching_gait_throws_for_what_is_hidden(referee, player, mill, yard, will):
    fill(referee, yard, draw(referee, yard, "chest", "6.5 2"), hidden=True)
    start(referee, mill)

    drag(player, yard, will, "8 2", gait="searching")
    assert [each.text for each in Table(fresh(yard)).due] == ["Wide Will searches near a chest"]


def test_a_chest_keeps_its_secret_and_its_goods_are_conserved(referee, player, mill, yard, will):
    chest, heap = draw(referee, yard, "chest", "7 2"), draw(referee, yard, "goods", "10 2")
    fill(referee, yard, chest, goods="2 Zzgem\nRope", coins="3", locked=True, key="zzkey")
    fill(referee, yard, heap, goods="Zzkey")
    start(referee, mill)
    purse = fresh(will).coins

    do_first(player, yard, will, chest)
    assert "which is locked" in player.get("table", yard)
    offered = deeds_on(player, yard, will, chest)
    assert {"pick_lock", "open_chest"} <= {each["key"] for each in offered["deeds"]}
    assert "zzgem" not in (player.get("table", yard).everything + json.dumps(offered)).lower()
    for each in (heap, chest, chest):
        do_first(player, yard, will, each)
    assert (kit_of(will)["Zzgem"], fresh(will).coins, thing(yard, chest).goods) == (2, purse + 30, {})
    assert thing(yard, heap) is None

    before = game_state()
    assert "has only" in player.order(yard, will, "drop", item=":coins", amount="99999").send(do="throw")
    player.act(yard, will, "drop", item=":coins", amount="1")
    player.act(yard, will, "drop", item="Zzgem", count=2)
    [dropped] = Table(fresh(yard)).board.of_kind("goods")
    assert (dropped.goods, dropped.coins, fresh(will).coins) == ({"Zzgem": 2}, 10, purse + 20)
    press_undo(referee, yard)
    press_undo(referee, yard)
    assert game_state() == before

    copy, _ = copy_adventure(referee.member, fresh(mill.adventure), "Again")
    [restored] = Table(copy.boards.earliest("created_at")).board.of_kind("chest")
    assert (restored.goods, restored.locked, restored.tried) == ({"Zzgem": 2, "Rope": 1}, True, False)


def test_a_locked_door_is_picked_and_a_chest_sawn_open(referee, player, mill, yard, will, dice):
    door, chest = Table(fresh(yard)).board.of_kind("door")[0].id, draw(referee, yard, "chest", "10 5")
    heap = draw(referee, yard, "goods", "11 5")
    fill(referee, yard, heap, goods="Lock picks\nBolt saw")
    fill(referee, yard, door, locked=True, lock="easy")
    fill(referee, yard, chest, locked=True, lock="none", bolted=True)
    put(referee, yard, will, "11.3 5")
    start(referee, mill)

    for each in (heap, chest, door):
        do_first(player, yard, will, each)
    dice(6)
    do_first(player, yard, will, door)
    assert not thing(yard, door).locked
    dice(6, 6)
    for _ in range(2):
        referee.end_move(yard)
        do_first(player, yard, will, chest)
    assert thing(yard, chest).open
    assert walk(player, yard, will, "14 5", together=False).status == 204


def test_a_figure_gives_its_lines_in_turn_and_can_be_talked_round(referee, player, mill, yard, will, miste, dice):
    Character.objects.filter(pk=miste.pk).update(controller=None)
    for kind, line, often in (("talked", "Halt.", "once"), ("talked", "Zzagain", "each"), ("charmed", "Pass.", "once")):
        answers = {"when-kind": kind, f"when-{kind}-subject": miste.pk, "line-line": line, "trigger-often": often}
        url = referee.url("new-trigger", yard) + "?talked"
        assert referee.open(url).form("when-kind").send(save="yes", **answers).status == 302
    start(referee, mill)

    player.act(yard, will, "talk", target=miste.pk)
    page = player.get("table", yard)
    assert ("“Halt.”" in page, "Zzagain" in page.everything) == (True, False)
    player.act(yard, will, "talk", target=miste.pk)
    assert "Zzagain" in player.get("table", yard)
    dice(0)
    player.act(yard, will, "charm", victim=miste.pk)
    assert "“Pass.”" in player.get("table", yard)


def test_a_tap_on_a_bystander_offers_to_talk(referee, player, mill, yard, will, bandit_type):
    [miller] = factories.add_figures(referee.member, yard, bandit_type)
    yard.sides.filter(figures__character=miller).update(neutral=True)
    put(referee, yard, miller, "5 2")
    start(referee, mill)

    [deed] = deeds_on(player, yard, will, "")["deeds"]
    assert deed["words"].startswith("Talk to Bandit")


def test_voices_and_links_betray_nothing(referee, player, mill, yard, will, miste):
    picture = Picture.objects.create(campaign=referee.campaign, width=1, height=1)
    Character.objects.filter(pk=miste.pk).update(controller=None, party=None, portrait=picture, name="Perrin Zzhid")
    yard.figures.filter(character=miste).update(hidden=True)
    known = JournalPage.objects.create(campaign=referee.campaign, title="Mill")
    start(referee, mill)

    referee.post("chat", yard, text="/as Perrin See [[Mill]] and [[Zzgate|the gate]]")
    theirs, ours = player.get("table", yard), referee.get("table", yard)
    assert "Perrin See Mill and the gate" in theirs
    assert f'<a href="{known.get_absolute_url()}">Mill</a>' in theirs.html
    assert all(each not in theirs.everything for each in ("Zzhid", str(miste.pk), str(mill.gate.pk)))
    assert 'class="speaker"' in ours.html

    assert "only as your own figures: Wide Will" in player.post("chat", yard, text="/as Perrin Hello")
    player.post("chat", yard, text="/me <b>bows")
    assert "Wide Will <b>bows" in player.get("table", yard)
    referee.post("chat", yard, text="/as Old Tom: /me coughs")
    assert last_entry().story["voice"] == {"name": "Old Tom", "acts": True}
