"""The editor's tools that change several walls or a part of one, and what the page is sent to paint."""

from base64 import b64decode
from io import BytesIO

import pytest
from PIL import Image

from tests import factories
from tests.encounters.boards import draw, put, scenery
from tests.state import drawings_of


@pytest.fixture
def bare(referee, prepared):
    referee.post("board", prepared, width=30, height=20)
    referee.post("board-light", prepared, sight="on")
    return prepared


def room(referee, encounter, points):
    return referee.post("draw", encounter, form="room", points=points)


def lines(encounter):
    return sorted(sorted(map(tuple, each["points"])) for each in drawings_of(encounter))


def has_floor(page, point):
    floors = scenery(page)["floors"]
    picture = Image.open(BytesIO(b64decode(floors["png"])))
    x, y = (int((point[axis] - floors["at"][axis]) * 8) for axis in (0, 1))
    return 0 <= x < picture.width and 0 <= y < picture.height and bool(picture.getpixel((x, y)))


def test_a_room_is_four_walls_less_any_that_stand_already_and_one_undo_takes_it_back(referee, bare):
    room(referee, bare, "2 2,6 6")
    first = lines(bare)
    room(referee, bare, "9 8,6 4")

    assert len(first) == 4
    assert [each for each in lines(bare) if each not in first] == [
        [(6, 4), (9, 4)],
        [(6, 6), (6, 8)],
        [(6, 8), (9, 8)],
        [(9, 4), (9, 8)],
    ]
    referee.post("board-undo", bare)
    assert lines(bare) == first
    assert "two opposite corners" in room(referee, bare, "2 2,2 9")


def test_the_walls_at_a_corner_follow_it_only_while_joined(referee, bare):
    wall = draw(referee, bare, "inner_wall", "2 2,6 2")
    draw(referee, bare, "inner_wall", "6 2,6 6")

    referee.post("feature", bare, wall, points="2 2,7 1", joined="yes")
    assert lines(bare) == [[(2, 2), (7, 1)], [(6, 6), (7, 1)]]
    referee.post("feature", bare, wall, points="2 2,5 2")
    assert lines(bare) == [[(2, 2), (5, 2)], [(6, 6), (7, 1)]]


def test_rubbing_out_a_stretch_leaves_the_rest_of_a_chain(referee, bare):
    chain = draw(referee, bare, "inner_wall", "1 1,4 1,4 4,8 4")

    assert "Pick it again" in referee.post("feature", bare, chain, rub_out="yes", stretch=3)
    referee.post("feature", bare, chain, rub_out="yes", stretch=1)
    assert lines(bare) == [[(1, 1), (4, 1)], [(4, 4), (8, 4)]]
    referee.post("feature", bare, chain, rub_out="yes", stretch=0)
    assert lines(bare) == [[(4, 4), (8, 4)]]


def test_gaps_are_shown_and_closed_singly_or_all_at_once(referee, bare):
    for points in ("1 1,4 1", "4.3 1,8 1", "8.2 1,12 1", "12.4 1,15 1"):
        draw(referee, bare, "inner_wall", points)
    page = referee.get("board", bare)
    assert "3 gaps in walls" in page

    gap = page.html.split('data-gap="')[1].split('"')[0]
    referee.post("close-gaps", bare, gap=gap)
    assert "2 gaps in walls" in referee.get("board", bare)
    assert "closed already" in referee.post("close-gaps", bare, gap=gap)
    referee.post("close-gaps", bare)
    assert "data-gap" not in referee.get("board", bare).html


def test_paint_may_be_a_box_or_any_outline(referee, bare):
    draw(referee, bare, "veil", "1 1,5 5")
    draw(referee, bare, "veil", "10 1,15 1,12 6")

    assert [each["shape"] for each in drawings_of(bare)] == ["box", "area"]


def test_what_walls_enclose_has_a_floor_even_behind_an_archway(referee, bare):
    draw(referee, bare, "inner_wall", "2 4,2 2,8 2,8 8,2 8,2 6")
    draw(referee, bare, "inner_wall", "12 2,20 2,20 8,12 8")
    draw(referee, bare, "hedge", "22 2,28 2,28 8,22 8,22 2")
    room(referee, bare, "6 4,7 6")
    page = referee.get("board", bare)

    assert [has_floor(page, (x, 5)) for x in (1, 5, 6.5, 16, 25)] == [False, True, False, False, False]
    draw(referee, bare, "door", "6 4,6 5")
    assert has_floor(referee.get("board", bare), (6.5, 5))


def test_a_player_gets_a_floor_in_a_room_that_they_half_know_and_none_outside(referee, player, bare, will, bandits):
    room(referee, bare, "2 2,12 8")
    draw(referee, bare, "inner_wall", "8 2,8 6")
    factories.start(referee.member, bare)
    for point in ("5 3", "20 5"):
        put(referee, bare, will, point)
    page = player.get("table", bare)

    assert [has_floor(page, point) for point in ((3, 7), (7.5, 3), (9, 3), (13, 5))] == [True, True, False, False]


def test_a_change_to_one_wall_changes_only_one_of_the_regions_of_walls(referee, bare):
    ids = [draw(referee, bare, "inner_wall", f"{x} 1,{x} 5") for x in (1, 14, 27)]
    before = scenery(referee.get("board", bare))
    referee.post("feature", bare, ids[1], points="14 1,14 7")
    after = scenery(referee.get("board", bare))

    [changed] = [after[name] for name in before if before[name] != after[name]]
    assert [each["points"] for each in changed["drawings"]] == [[[14, 1], [14, 7]]]


def test_a_name_cannot_end_the_element_that_it_is_sent_in(referee, bare):
    wall = draw(referee, bare, "inner_wall", "1 1,4 1")
    referee.get("feature", bare, wall).form("strength").send(name="'><b>&amp;")

    assert scenery(referee.get("board", bare))["walls-0"]["drawings"][0]["label"] == "'><b>&amp;"
