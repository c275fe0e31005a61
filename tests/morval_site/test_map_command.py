"""`morval map`."""

import json
import math
import subprocess
import sys
from itertools import pairwise

import pytest
import shapely

from morval_site.cli import main
from tests.map_files import light, portal, two_rooms
from tests.servers import CHECKOUT


@pytest.fixture
def morval_map(tmp_path, capsys):
    def run(content, options="", name="keep.dd2vtt"):
        (tmp_path / name).write_bytes(content)
        try:
            status = main(["map", str(tmp_path / name), *options.split()])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def test_it_needs_no_django(tmp_path):
    (path := tmp_path / "keep.uvtt").write_bytes(two_rooms(lights=[light(2, 2)]))
    script = "import sys; from morval_site.cli import main; main(sys.argv[1:]); assert 'django' not in sys.modules"

    done = subprocess.run(
        [sys.executable, "-c", script, "map", path, "--json"], cwd=CHECKOUT, capture_output=True, check=True
    )

    assert json.loads(done.stdout) == {
        "width": 12,
        "height": 8,
        "walls": [[6, 0, 6, 3], [6, 4, 6, 8]],
        "doors": [[6, 3, 6, 4]],
        "lights": [{"x": 2, "y": 2, "radius": 3, "colour": "#ffad58"}],
    }


@pytest.mark.parametrize(
    ("closed", "name", "area", "passes"),
    [(True, "a.dd2vtt", 48, True), (False, "a.uvtt", 60, True), (False, "a.dd2vtt", 60, False)],
    ids=["a shut door", "an open door", "a window"],
)
def test_what_is_seen_and_the_way_through(morval_map, closed, name, area, passes):
    file = two_rooms(portals=[portal(6, 3, 6, 4, closed=closed)])

    found = json.loads(morval_map(file, "--from 3,3.5 --to 9,7 --json", name)[1])

    assert shapely.Polygon(found["seen"]).area == pytest.approx(area, abs=0.01)
    if passes:
        assert (found["route"][0], found["route"][-1]) == ([3, 3.5], [9, 7])
        assert 7.28 < sum(math.dist(*leg) for leg in pairwise(found["route"])) < 8
    else:
        assert found["route"] is None


def test_the_plain_report(morval_map):
    status, out, _ = morval_map(two_rooms(), "--from 1,1 --to 4,5")

    assert status == 0
    assert "12″ × 8″, in daylight, with 2 pieces of wall and 1 door." in out
    assert "Route, 5.0″: 1,1 4,5" in out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--to 1,1", "needs --from"),
        ("--from 13,1", "not on the map"),
        ("--from 1", "not a place"),
        ("--from nan,1", "not a place"),
    ],
)
def test_a_bad_point_is_refused(morval_map, options, cause):
    status, out, err = morval_map(two_rooms(), options)

    assert (status, out, cause in err) == (2, "", True)
