import json

import pytest

from rules.board import uvtt as reader
from rules.board.uvtt import Portal, is_uvtt, read_uvtt
from rules.refusal import Refusal
from tests.map_files import light, point, portal, two_rooms, uvtt


def read(data, name="map.dd2vtt"):
    return read_uvtt(data, name)[0]


def test_everything_is_counted_from_the_pictures_corner_and_cut_off_at_its_edges():
    walls = [[(0, 13), (5, 13), (5, 13), (5, 30), (7, 30), (7, 20)], [(40, 13), (45, 13)], [(1.995, 14), (1.995, 16)]]
    data = uvtt(
        10,
        12,
        walls,
        b"picture",
        origin=(2, 12),
        objects_line_of_sight=[[point(8, 14), point(9, 14), point(8, 15), point(8, 14)]],
        portals=[portal(5, 14, 5, 15), portal(5, 15, 5, 14), portal(54, 17, 54, 16)],
        lights=[light(3, 14, 4.5, "80102030"), light(0, 0)],
    )

    found, picture = read_uvtt(data, "tower.dd2vtt")

    assert (found.width, found.height, picture) == (10, 12, b"picture")
    assert found.walls == [
        [(0, 1), (3, 1), (3, 12)],
        [(5, 12), (5, 8)],
        [(0, 2), (0, 4)],
        [(6, 2), (7, 2), (6, 3), (6, 2)],
    ]
    assert found.portals == [Portal(((3, 2), (3, 3)), open=False, is_window=False)]
    assert [(each.at, each.radius, each.colour) for each in found.lights] == [((1, 2), 4.5, (16, 32, 48))]


@pytest.mark.parametrize(("name", "is_window"), [("a.DD2VTT", True), ("a.uvtt", False), ("a.df2vtt", False)])
def test_a_portal_that_is_not_closed_is_a_window_only_from_dungeondraft(name, is_window):
    [found] = read(two_rooms(portals=[portal(6, 3, 6, 4, closed=False)]), name).portals

    assert (found.is_window, found.open) == (is_window, not is_window)


@pytest.mark.parametrize(
    ("ambient", "lights", "dark"),
    [("ff202030", 1, True), ("ff202030", 0, False), ("ffffffff", 1, False), ("", 1, False)],
)
def test_a_map_is_dark_only_if_its_file_says_so_and_it_has_a_light(ambient, lights, dark):
    assert read(two_rooms(environment={"ambient_light": ambient}, lights=[light(1, 1)] * lights)).dark == dark


def test_a_file_may_have_nothing_but_its_size():
    found, picture = read_uvtt(
        b'{"format": 0.2, "resolution": {"map_size": {"x": 5, "y": 6}}, "lights": null}', "a.uvtt"
    )

    assert (found.width, found.height, found.walls, found.lights, picture) == (5, 6, [], [], b"")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_reads_the_same(encoding):
    data = json.dumps(json.loads(two_rooms(b"\xff" * 9)), indent=2).replace("/", "\\/").encode(encoding)

    assert is_uvtt("map.json", data[:99])
    assert read_uvtt(data, "a.uvtt") == read_uvtt(two_rooms(b"\xff" * 9), "a.uvtt")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "it is empty"),
        (b"\x89PNG\r\n", "it is not text"),
        (b"<html>", "it is not JSON"),
        (two_rooms()[:-20], "truncated"),
        (b'{"walls": []}', "missing required field `resolution`"),
        (two_rooms(portals=[{"bounds": []}]), r"portals\[0\].bounds"),
        (uvtt(5, 5, [[(0, 0), (1e300, 0)]]), r"line_of_sight\[0\]\[1\].x"),
        (uvtt(0, 5), "0 × 5 squares"),
        (two_rooms(image="A"), "picture in that file is damaged"),
        (two_rooms(notes="x" * 1000), "of walls, doors and lights"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_refused_with_its_cause(data, cause, monkeypatch):
    monkeypatch.setattr(reader, "MAX_DRAWING_BYTES", 1000)

    with pytest.raises(Refusal, match=cause):
        read(data)
