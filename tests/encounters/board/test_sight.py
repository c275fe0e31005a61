"""Who comes into view, what is explored, and how both are undone.

A wall at 10″ has a door from 4 to 6. Two bandits stand behind it, and a third behind another wall at 17″. A short wall
at 10″ down hides the corner below it from the party.
"""

from io import BytesIO
from uuid import uuid4

import pytest
import shapely

from campaigns.log.reading import reader_of
from encounters import services
from encounters.state import exploring
from encounters.state.history import table_after
from encounters.state.table import Table
from morval_site.exchange import whole
from rules.board.cells import Cells
from rules.engine.secrecy import Reader
from rules.recent import RecentCache
from tests import factories
from tests.encounters.boards import drag, draw, put, tokens
from tests.state import fresh, game_state, last_entry

CORNER, ROOM = (1, 14), (14, 5)


@pytest.fixture
def door(referee, laid):
    referee.post("board-light", laid, sight="on")
    for points in ("10 0,10 20", "17 0,17 20", "0 10,7 10"):
        draw(referee, laid, "inner_wall", points)
    return draw(referee, laid, "door", "10 4,10 6")


@pytest.fixture
def dungeon(referee, laid, door):
    factories.start(referee.member, laid)
    return laid


def knowledge(encounter, person=None):
    return Table(fresh(encounter)).shown_sight.knowledge_of(reader_of(person.member) if person else Reader(""))


def names_seen(encounter, person):
    table, reader = Table(fresh(encounter)), reader_of(person.member)
    parts = (table.shown_cast[each] for each in table.figures)
    return sorted(each.name for each in parts if reader.is_among(each.seen_by) and each.name.startswith("Bandit"))


def place(referee, encounter, who, to):
    assert drag(referee, encounter, who, to, gait="place").status == 204
    return last_entry()


def swing(referee, encounter, door, is_open):
    referee.get("feature", encounter, door).form("open").send(open=is_open)
    return last_entry()


def test_figures_come_into_view_and_leave_it_and_are_numbered_as_they_are_seen(referee, player, dungeon, door, bandits):
    assert names_seen(dungeon, player) == []
    assert "Bandit" not in player.get("table", dungeon).html
    assert "Bandit C" in referee.get("table", dungeon)

    place(referee, dungeon, bandits[2], "8 2")
    assert "Bandit comes into view" in player.get("table", dungeon)
    before = game_state()
    opened = swing(referee, dungeon, door, True)
    assert names_seen(dungeon, player) == ["Bandit 1", "Bandit 2"]
    assert "Bandit 2 comes into view" in player.get("table", dungeon)
    referee.undo(opened)
    assert game_state() == before

    assert drag(referee, dungeon, bandits[2], "9 1").status == 204
    place(referee, dungeon, bandits[2], "2 15")
    page = player.get("table", dungeon)
    assert "Bandit goes out of sight" in page
    assert f"figure-{bandits[2].pk}" not in page.html
    assert str(bandits[2].pk) not in tokens(page)


def test_a_sighting_is_undone_alone_and_leaves_no_gap_in_the_numbers(
    referee, player, dungeon, door, bandits, will, miste
):
    swing(referee, dungeon, door, True)
    first = place(referee, dungeon, will, "11 9")
    second = place(referee, dungeon, bandits[2], "12 12")
    third = place(referee, dungeon, miste, "11 14")
    assert names_seen(dungeon, player) == ["Bandit 1", "Bandit 2", "Bandit 3"]

    referee.undo(first)

    assert [fresh(each).undone for each in (first, second, third)] == [True, False, False]
    assert names_seen(dungeon, player) == ["Bandit 1", "Bandit 2", "Bandit 3"]


def test_a_move_explores_along_its_way(referee, player, dungeon, door, will, knight, miste, bandits):
    for who, point in ((will, "9.4 2.2"), (knight, "9.4 19"), (miste, "9.4 17")):
        place(referee, dungeon, who, point)
    for index, who in enumerate(bandits):
        place(referee, dungeon, who, f"25 {2 + index}")
    swing(referee, dungeon, door, True)
    assert not knowledge(dungeon).explored.contains(ROOM)

    assert drag(player, dungeon, will, "9.4 8").status == 204

    assert knowledge(dungeon).explored.contains(ROOM)
    assert not knowledge(dungeon).in_view.intersects(shapely.Point(ROOM))


def test_a_figure_that_crosses_a_doorway_is_glimpsed(referee, player, dungeon, door, knight, miste, bandits):
    for who, point in ((knight, "1 12"), (miste, "1 14"), (bandits[0], "12 2.4"), (bandits[1], "12 18")):
        place(referee, dungeon, who, point)
    swing(referee, dungeon, door, True)
    dungeon.sides.filter(position=1).update(neutral=True)  # a foe would stop on seeing the party
    assert "Bandit" not in player.get("table", dungeon).html

    assert drag(referee, dungeon, bandits[0], "12 7").status == 204

    page = player.get("table", dungeon)
    assert "Bandit is glimpsed" in page
    assert ("Bandit moves" in page, names_seen(dungeon, player)) == (False, [])


def test_undoing_a_move_leaves_what_another_explored_too(referee, dungeon, will, knight):
    assert not knowledge(dungeon).explored.contains(CORNER)
    first = place(referee, dungeon, will, "8.5 13")
    place(referee, dungeon, knight, "8 9")
    assert drag(referee, dungeon, knight, "8.5 11").status == 204
    there = last_entry()
    assert drag(referee, dungeon, knight, "8 9").status == 204

    referee.undo(first)
    assert not fresh(there).undone
    assert knowledge(dungeon).explored.contains(CORNER)
    referee.undo(there)
    assert not knowledge(dungeon).explored.contains(CORNER)


def test_what_is_explored_outlasts_a_restart_and_is_replayed(referee, player, dungeon, will, monkeypatch):
    started = last_entry()
    place(referee, dungeon, will, "8.5 12")
    place(referee, dungeon, will, "5 5")
    explored = knowledge(dungeon, player).explored
    monkeypatch.setattr(exploring, "_memories", RecentCache(8))

    assert exploring.memories_of(dungeon.pk, fresh(dungeon).looks)[str(dungeon.sides.first().pk)].cells == explored
    assert explored.contains(CORNER)
    assert not table_after(fresh(dungeon), started).shown_sight.knowledge_of(Reader("")).explored.contains(CORNER)


def test_what_is_explored_is_exported_and_a_copy_starts_afresh(referee, dungeon, will):
    place(referee, dungeon, will, "8.5 12")
    place(referee, dungeon, will, "5 5")
    file = BytesIO()
    whole.export_campaign(referee.member, file)

    imported = whole.import_campaign(factories.UserFactory(), uuid4(), file, as_exporter=True).campaign

    assert knowledge(imported.encounters.get(name=dungeon.name)).explored == knowledge(dungeon).explored
    assert not knowledge(services.copy(referee.member, uuid4(), dungeon.pk)).explored.contains(CORNER)


def test_a_memory_is_stretched_with_its_board_or_forgotten():
    memory = exploring.Memory(Cells.of(shapely.box(1, 1, 3, 2)))

    assert memory.stretched(0.5).cells == Cells.of(shapely.box(0.5, 0.5, 1.5, 1))
    assert memory.stretched(2).cells == Cells.of(shapely.box(2.125, 2.125, 5.875, 3.875))
    assert not memory.stretched(0).cells


def test_a_door_out_of_sight_stays_as_it_was_last_seen(referee, player, dungeon, door, will, knight, miste, bandits):
    for index, who in enumerate((will, knight, miste)):
        place(referee, dungeon, who, f"1 {11 + index}")
    put(referee, dungeon, bandits[0], "10.6 5")
    watching = player.watch(dungeon)

    assert referee.post("door", dungeon, door, figure=bandits[0]).status == 204

    assert watching.next() == ""
    assert not knowledge(dungeon).board.find(door).open
    assert "Move up to the door first" in player.post("door", dungeon, door)
    place(referee, dungeon, will, "5 5")
    assert knowledge(dungeon).board.find(door).open
    place(referee, dungeon, will, "1 11")
    assert knowledge(dungeon).board.find(door).open


def test_a_secret_door_with_no_wall_under_it_is_offered_as_a_wall(referee, player, dungeon, will):
    draw(referee, dungeon, "secret_door", "7 10,10 10")
    place(referee, dungeon, will, "8.5 9.4")

    panel = player.look(dungeon, will, "breach")

    assert "Inner wall, strength 8, 0.1″" in panel
    assert "Secret" not in panel.html
    assert [each.points for each in knowledge(dungeon).board.lines if each.points[0][1] == 10] == [((0, 10), (10, 10))]


def test_opposed_players_each_have_their_own_view_and_an_ally_gets_no_past(
    referee, player, other_player, dungeon, miste, bandits
):
    rivals = factories.add_side(referee.member, dungeon, "Rivals")
    put(referee, dungeon, miste, "22 5")
    referee.get("figure", dungeon, miste).form("side").send(side=rivals.pk)
    put(referee, dungeon, miste, "12 2")

    assert (names_seen(dungeon, player), len(names_seen(dungeon, other_player))) == ([], 2)
    assert str(miste.pk) not in tokens(player.get("table", dungeon))
    assert tokens(referee.get("shared-screen", dungeon)) == {}
    assert not knowledge(dungeon, other_player).explored.contains((5, 5))
    assert not knowledge(dungeon, player).explored.contains(ROOM)

    put(referee, dungeon, miste, "22 5")
    referee.get("side", dungeon, rivals).form("allies").send(allies=[dungeon.sides.first().pk])
    assert str(miste.pk) in tokens(player.get("table", dungeon))
    assert not knowledge(dungeon, player).explored.contains(ROOM)


def test_two_foes_go_on_fighting_out_of_sight(referee, player, dungeon, bandits):
    others = factories.add_side(referee.member, dungeon, "Others")
    referee.get("figure", dungeon, bandits[1]).form("side").send(side=others.pk)
    put(referee, dungeon, bandits[1], "15 5")
    watching = player.watch(dungeon)

    referee.act(dungeon, bandits[0], "engage", targets=bandits[1])

    figure = Table(fresh(dungeon)).scene[str(bandits[0].pk)]
    assert (figure.stance.foes, figure.out_of_sight) == ((str(bandits[1].pk),), True)
    assert watching.next() == ""


def test_the_referee_hides_a_figure_in_plain_view_and_shows_one_out_of_sight(referee, player, dungeon, bandits):
    referee.post("figure", dungeon, bandits[0], step="hide")
    place(referee, dungeon, bandits[0], "7 2")
    referee.post("figure", dungeon, bandits[2], step="show")
    assert [str(each.pk) in tokens(player.get("table", dungeon)) for each in bandits] == [False, False, True]

    place(referee, dungeon, bandits[2], "22 8")
    referee.post("figure", dungeon, bandits[0], step="show")
    assert [str(each.pk) in tokens(player.get("table", dungeon)) for each in bandits] == [True, False, False]


def test_the_switches_and_the_paint(referee, player, dungeon, bandits):
    referee.post("board-light", dungeon, sight="off")
    assert len(names_seen(dungeon, player)) == 3
    referee.post("board-light", dungeon, dark="on")
    place(referee, dungeon, bandits[0], "9 1")
    assert names_seen(dungeon, player) == []
    draw(referee, dungeon, "light", "8 1")
    assert names_seen(dungeon, player) == ["Bandit 1"]
    draw(referee, dungeon, "veil", "8.5 0,9.9 3")
    draw(referee, dungeon, "revealed", "18 1,25 1,25 12,18 12")

    assert names_seen(dungeon, player) == []
    assert [knowledge(dungeon).explored.contains(each) for each in ((9, 1), (20, 8), ROOM)] == [False, True, False]
    assert "Say whether" in referee.post("board-light", dungeon, sight="perhaps")


def test_the_referee_sees_the_board_as_the_foes_do(referee, player, laid, door, bandits):
    foes = laid.sides.last()

    assert set(tokens(referee.get("shared-screen", laid, side=foes))) == {str(each.pk) for each in bandits}
    factories.start(referee.member, laid)
    assert player.get("shared-screen", laid, side=foes).status == 404


def test_the_referee_is_prompted_at_a_trap_and_at_the_door_of_an_unrevealed_room(referee, player, dungeon, door, will):
    draw(referee, dungeon, "veil", "9.96 0,30 20")
    trap = draw(referee, dungeon, "trap", "7 5.2")
    drag(player, dungeon, will, "9.4 5")
    assert player.post("door", dungeon, door).status == 204
    page = referee.get("table", dungeon)
    assert "Wide Will steps on a trap" in page
    assert "A door is open to an unrevealed room" in page
    assert names_seen(dungeon, player) == []

    for feature in (door, trap):
        assert referee.post("reveal", dungeon, feature).status == 204

    assert names_seen(dungeon, player) == ["Bandit 1", "Bandit 2"]
    assert Table(fresh(dungeon)).board.is_unrevealed((20, 8))
    assert knowledge(dungeon).board.find(trap)
    assert "unrevealed room" not in referee.get("table", dungeon)
