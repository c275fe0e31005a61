"""Map files that are dropped on an encounter, and the tiles that each viewer can then fetch."""

import math
from io import BytesIO
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image, ImageChops

from campaigns.models import Picture, Tile
from campaigns.pictures.services import encode_picture, store_picture
from encounters.board import laying
from encounters.board.limits import MAX_POINTS, MAX_SEGMENTS
from encounters.board.map_files import board_from
from encounters.state.table import Table
from morval_site.exchange import packing, unpacking, whole
from rules.board.uvtt import read_uvtt
from rules.registry import RULE_SETS
from tests import factories
from tests.campaigns.jobs.running import finish_job
from tests.encounters.boards import a_map, draw, map_url, put, pyramid_of, shows_red, tile_urls, upload_map
from tests.map_files import light, portal, saved, two_rooms, uvtt
from tests.state import fresh, last_entry


def rooms():
    """Two rooms, of which the right one is red. 12″ over 600 pixels puts the wall inside a tile."""
    return two_rooms(a_map().read())


def drop(referee, encounter, content, name="keep.dd2vtt", **answers):
    return referee.client.post(
        referee.url("map-file", encounter), {"picture": SimpleUploadedFile(name, content), **answers}
    )


def lay_file(referee, encounter, content, name="keep.dd2vtt", **answers):
    return finish_job(referee, drop(referee, encounter, content, name, **answers))


def board_of(encounter):
    return Table(fresh(encounter)).board


def has_red(person, page):
    tiles = [Image.open(BytesIO(person.client.get(url).content)) for url in tile_urls(page)]
    assert tiles
    return any(ImageChops.subtract(*tile.split()[:2]).getextrema()[1] > 40 for tile in tiles)


@pytest.mark.parametrize("ruleset", RULE_SETS.values(), ids=list(RULE_SETS))
def test_a_file_makes_walls_doors_windows_and_lights(ruleset):
    parts = {"portals": [portal(6, 3, 6, 4), portal(0, 1, 0, 2, closed=False)], "lights": [light(2, 2, 4, "ff4dd569")]}

    board = board_from(read_uvtt(two_rooms(**parts), "a.dd2vtt")[0], ruleset.board, ruleset.rulebook({}))

    wall, _, door, window, lamp = board.features
    assert (board.width, board.height, board.sight, board.dark) == (12, 8, True, False)
    assert (wall.kind, door.kind, window.kind) == (ruleset.board.wall, ruleset.board.door, "window")
    assert (door.open, door.locked, lamp.values) == (False, False, {"across": 8, "colour": "green"})


def test_a_cave_with_too_many_segments_is_smoothed_to_fit():
    ruleset, turns = RULE_SETS["morval"], [2 * math.pi * n / 7000 for n in range(7001)]
    cave = [(50 + (40 + math.sin(90 * t)) * math.cos(t), 50 + (40 + math.sin(90 * t)) * math.sin(t)) for t in turns]

    board = board_from(read_uvtt(uvtt(100, 100, [cave]), "a.uvtt")[0], ruleset.board, ruleset.rulebook({}))

    assert MAX_POINTS < sum(len(each.segments) for each in board.lines) <= MAX_SEGMENTS
    assert max(len(each.points) for each in board.lines) == MAX_POINTS
    assert [each.points[-1] for each in board.lines] == [each.points[0] for each in (*board.lines[1:], board.lines[0])]


def test_a_player_gets_a_rooms_pixels_once_its_door_is_open_and_not_before(referee, player, prepared, bandits, will):
    factories.start(referee.member, prepared)
    lay_file(referee, prepared, rooms())
    put(referee, prepared, will.pk, "5.4 3.5")
    page, everything = player.get("table", prepared), tile_urls(referee.get("table", prepared))

    assert not has_red(player, page)
    assert not has_red(referee, referee.get("shared-screen", prepared))
    refused = [player.client.get(url) for url in everything if url not in tile_urls(page)]
    nowhere = player.client.get(everything[0].replace("tile=0-0-0", "tile=0-9-9"))
    assert {(each.status_code, len(each.content)) for each in refused} == {(404, len(nowhere.content))}

    [door] = [each for each in board_of(prepared).lines if each.kind == "door"]
    assert player.post("door", prepared, door.id, figure=will.pk).status == 204
    opened = player.get("table", prepared)
    assert has_red(player, opened)

    referee.undo(last_entry())
    assert player.client.get(map_url(opened)).status_code == 404
    assert not has_red(player, player.get("table", prepared))


def test_a_tile_loads_no_table(referee, prepared, bandits, django_assert_max_num_queries):
    upload_map(referee, prepared)
    factories.start(referee.member, prepared)
    first, second, *_ = tile_urls(referee.get("table", prepared))
    referee.client.get(first)

    with django_assert_max_num_queries(5):
        assert "immutable" in referee.client.get(second)["Cache-Control"]


def test_a_second_file_asks_first_and_can_be_undone(referee, prepared, bandits, will):
    factories.start(referee.member, prepared)
    lay_file(referee, prepared, rooms())
    put(referee, prepared, will.pk, "2 2")
    was, first_map = board_of(prepared), fresh(prepared).map_id
    second = uvtt(20, 10, [[(1, 1), (9, 1)]], saved(Image.new("RGB", (40, 20))))

    assert "The board has 3 drawings" in referee.get("map-file", prepared)
    assert drop(referee, prepared, second).status_code == 422
    lay_file(referee, prepared, second, drawings="replace")
    assert (board_of(prepared).width, len(board_of(prepared).features)) == (20, 1)
    assert prepared.figures.get(character=will).at is None

    assert referee.undo(last_entry()).status == 204
    assert (board_of(prepared), fresh(prepared).map_id) == (was, first_map)
    lay_file(referee, prepared, two_rooms(saved(Image.new("RGB", (60, 40)))), drawings="keep")
    assert (board_of(prepared), fresh(prepared).map_id == first_map) == (was, False)


def test_a_file_with_no_walls_is_withheld_in_play(referee, player, prepared, bandits):
    factories.start(referee.member, prepared)

    lay_file(referee, prepared, uvtt(12, 8, picture=a_map().read()))

    assert pyramid_of(player.get("table", prepared)) is None
    assert "Show the map to the players" in referee.get("table", prepared)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (two_rooms()[:-9], "not a whole Universal VTT file"),
        (two_rooms(a_map().read()[:200]), "not a whole JPEG"),
        (uvtt(300, 20), "300 × 20 squares"),
        (uvtt(99, 99, [[(n / 99, 0), (n / 99, 1)] for n in range(6001)]), "would have 6,001"),
    ],
    ids=["cut short", "its picture cut short", "too wide", "too many walls"],
)
def test_a_bad_file_names_its_cause_and_leaves_the_board_alone(referee, laid, content, cause):
    was = board_of(laid)

    assert cause in lay_file(referee, laid, content, drawings="replace")
    assert (board_of(laid), Picture.objects.count()) == (was, 0)


def test_drawings_follow_a_width_that_comes_with_a_picture_and_a_length_that_is_dragged(referee, laid):
    door, width = draw(referee, laid, "door", "3 3,6 3"), board_of(laid).width
    assert referee.post("board-scale", laid, points="3 3,6 3", inches=4).status == 409

    upload_map(referee, laid, 2 * width)
    assert board_of(laid).find(door).points == ((6, 6), (12, 6))

    assert referee.post("board-scale", laid, points="6 6,12 6", inches=2).status == 204
    assert board_of(laid).find(door).points == ((2, 2), (4, 2))
    for points, inches in (("2 2,2 2", 1), ("2 2,4 2", "far"), ("2 2,4 2", 300)):
        assert referee.post("board-scale", laid, points=points, inches=inches).status == 409


def test_a_map_that_was_stored_whole_is_cut_when_it_is_first_wanted(referee, prepared):
    picture = store_picture(referee.campaign, encode_picture(a_map(), 4096))
    laying.lay(referee.member, uuid4(), prepared.pk, 30, None, picture.pk)

    assert shows_red(referee, map_url(referee.get("board", prepared)))
    assert (picture.tiles.count(), bytes(fresh(picture).content)) == (9, picture.content)


def test_tiles_travel_unchanged_in_a_shared_encounter_and_a_whole_export(referee, prepared):
    lay_file(referee, prepared, rooms())
    shared, exported = BytesIO(), BytesIO()
    packing.export_encounter(referee.member, prepared.pk, shared)
    unpacking.import_part(referee.member, uuid4(), shared)
    whole.export_campaign(referee.member, exported)

    copy = whole.import_campaign(factories.UserFactory(), uuid4(), exported, as_exporter=True).campaign

    def tiles(picture_id):
        found = Tile.objects.filter(picture=picture_id).values_list("level", "row", "column", "content", "separable")
        return list(found.order_by("level", "row", "column"))

    maps = copy.encounters.exclude(map=None).values_list("map", flat=True)
    assert [tiles(each) for each in maps] == [tiles(fresh(prepared).map_id)] * 2
