"""Walking out of danger, and the freedom that goes with it."""

import re
from math import dist
from uuid import uuid4

from campaigns.database.json_values import as_json
from characters.belongings.services import change_kit
from characters.models import Character
from encounters.adventures import services
from encounters.state.table import Table
from rules.adventure import effects as fx
from rules.adventure.triggers import When
from rules.engine.briefs import Brief, Mind
from tests import factories
from tests.encounters.adventuring import build_mill, press_undo, walk
from tests.encounters.boards import place_of, put
from tests.encounters.effects.preparing import add_trigger
from tests.state import drawings_of, fresh


def add_guard(referee, mill, pattern, point, **brief):
    [guard] = factories.add_figures(referee.member, mill.yard, pattern)
    put(referee, mill.yard, guard, point)
    mill.yard.figures.filter(character=guard).update(brief=as_json(Brief(**brief)))
    services.start(referee.member, uuid4(), mill.adventure.pk)
    return guard


def test_the_party_walks_through_a_door_in_file_while_a_patrol_goes_its_way(
    referee, player, will, miste, bandit_type, mill
):
    yard = mill.yard
    guard = add_guard(referee, mill, bandit_type, "14 1", duty="patrol", places=((39, 1), (14, 1)))
    before = [place_of(yard, each) for each in (will, miste, guard)]

    assert walk(player, yard, will, "30 5").status == 204
    assert place_of(yard, will) == [30, 5]
    assert 0.8 < dist(place_of(yard, will), place_of(yard, miste)) < 1.5
    assert drawings_of(yard)[-1]["open"]
    assert fresh(yard).move > 2
    assert place_of(yard, guard)[0] > 20
    assert "Bandit" not in player.get("table", yard).everything

    assert press_undo(referee, yard).status == 204
    assert ([place_of(yard, each) for each in (will, miste, guard)], fresh(yard).move) == (before, 1)


def test_poison_works_on_the_way_and_the_party_stops_for_it(player, will, started, dice):
    Character.objects.filter(pk=will.pk).update(status={"doses": [{"kind": "poison", "strength": 9}]})
    dice(0)

    assert walk(player, started.yard, will, "30 5").status == 204
    assert (fresh(started.yard).move, place_of(started.yard, will)[0] < 20) == (2, True)


def test_search_is_on_the_bar_only_out_of_danger(referee, player, will, bandit_type, mill):
    def bar():
        return player.get("panel", mill.yard, actor=will.pk).html.split('id="more-actions"')[0]

    add_guard(referee, mill, bandit_type, "38 5")
    assert 'id="action-search"' in bar()

    walk(player, mill.yard, will, "30 5")
    assert 'id="action-search"' not in bar()


def test_a_foe_who_is_noticed_stops_the_walk_and_moves_are_counted(referee, player, will, bandit_type, mill):
    add_guard(referee, mill, bandit_type, "38 5")

    assert "Moves are counted from here" in walk(player, mill.yard, will, "30 5")
    assert place_of(mill.yard, will)[0] < 12
    assert "Moves are being counted" in walk(player, mill.yard, will, "30 5")


def test_a_guard_in_the_dark_sees_the_partys_torch_and_so_ends_its_walk(referee, player, will, bandit_type, mill):
    change_kit(referee.member, uuid4(), will.pk, "Torch", 1)
    referee.post("board-light", mill.yard, dark="on")
    guard = add_guard(referee, mill, bandit_type, "26 5", duty="hold")
    assert Table(fresh(mill.yard)).at_ease

    assert "Moves are counted from here" in walk(player, mill.yard, will, "13 5")
    assert mill.yard.figures.get(character=guard).mind["awareness"] != "unaware"
    assert "Bandit" not in player.get("table", mill.yard)


def test_a_locked_door_is_tried_once_and_a_scout_can_go_alone(referee, player, party, will, miste):
    mill = build_mill(referee.member, party, locked=True)
    services.start(referee.member, uuid4(), mill.adventure.pk)
    stood = place_of(mill.yard, miste)

    assert "The door is locked" in walk(player, mill.yard, will, "14 5", together=False)
    assert referee.campaign.entries.filter(kind="door").count() == 1
    assert place_of(mill.yard, miste) == stood
    assert player.post("walk", mill.yard, figure=miste, to="5 5").status == 404


def test_characters_are_free_until_a_foe_is_aware_of_them(referee, player, will, bandit_type, mill):
    guard, yard = add_guard(referee, mill, bandit_type, "14 1", duty="guard"), mill.yard

    player.get("edit-card", will).form("tr").send(tr=will.card["tr"] - 1)
    assert fresh(will).card["tr"] == will.card["tr"] - 1
    player.post("party-step", yard, leave=will)
    assert fresh(will).engaged_in is None
    assert "Wide Will joins the party" in player.get("table", yard)
    player.post("party-step", yard, join=will)
    assert fresh(will).engaged_in == yard.pk

    yard.figures.filter(character=guard).update(mind=as_json(Mind(awareness="hunting", until=9)))
    assert not Table(fresh(yard)).at_ease
    assert "Nobody comes or goes" in player.post("party-step", yard, leave=will)
    player.get("edit-card", will).form("tr").send(tr=will.card["tr"] - 2)
    assert fresh(will).card["tr"] == will.card["tr"] - 1


def test_what_befalls_the_party_is_read_without_opening_the_walks_line(referee, player, will, started):
    enters = When("enters", str(started.stairs.pk))
    add_trigger(started.yard, enters, fx.Show(text="A bell rings"), by_itself=True)

    walk(player, started.yard, will, "30 5")

    news = re.findall('<span class="news">(.*?)</span>', player.get("table", started.yard).html)
    assert news == ["A bell rings"]


def test_the_party_is_told_of_a_torch_that_it_leaves_burning(referee, player, will, mill):
    change_kit(referee.member, uuid4(), will.pk, "Torch", 1)
    referee.post("board-light", mill.yard, dark="on")
    services.start(referee.member, uuid4(), mill.adventure.pk)
    player.act(mill.yard, will, "light", deed="set_down")

    assert "The torch is left burning" in walk(player, mill.yard, will, "9 5")
    assert "left burning" not in walk(player, mill.yard, will, "9 8")


def test_the_check_finds_a_party_with_no_light_for_a_dark_board(referee, will, mill):
    referee.post("board-light", mill.yard, dark="on")
    assert "none of them carries a torch" in referee.get("check-adventure", mill.adventure)

    change_kit(referee.member, uuid4(), will.pk, "Torch", 1)
    assert "Nothing was found" in referee.get("check-adventure", mill.adventure)
