"""Routes, played moves, rehearsals and playtests, and how well the tactics play. Times are of the CPU."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import shapely
from msgspec.structs import replace

from rules.board import routes
from rules.board.geometry import Point
from rules.board.layout import MAN_CLEARANCE, Layout
from rules.board.paths import path_length
from rules.board.routes import Going, find_route
from rules.board.shapes import NOWHERE
from rules.board.state import Board
from rules.interface.walker import Walker, layout_of
from rules.morval.ruleset import MORVAL
from tests.bench import foes, mirror, playtest, rehearsal
from tests.bench.figures import Figure
from tests.dungeons import dungeon, room_centres
from tests.rules.morval.cast import RULES, WILL, bandit, stage
from tests.rules.tactics.random_dungeons import faults_in

SEED = 16  # of boards that no test uses
FIRST_DUNGEON = 1_616_000
RIVAL = "extremitypathfinder==2.7.2"
# It needs NumPy 1, so it runs in a process of its own.
RIVAL_SCRIPT = """
import json, sys, time
from extremitypathfinder import PolygonEnvironment
boundary, holes, trips = json.load(sys.stdin)
began, place = time.process_time(), PolygonEnvironment()
place.store(boundary, holes, validate=False)
lengths = [place.find_shortest_path(tuple(start), tuple(goal))[1] for start, goal in trips]
print(json.dumps([time.process_time() - began, lengths]))
"""

Trips = list[tuple[Point, Point]]


def figures() -> Iterator[Figure]:
    yield from _beside_the_rival()
    board = dungeon(SEED, 5000)
    rooms = room_centres(board)
    middle = len(rooms) // 2 + 10
    for name, trip in (("to the next room", rooms[middle : middle + 2]), ("across the board", (rooms[0], rooms[-1]))):
        layout = _layout(board)
        first, again = (_cpu_ms(lambda: find_route(layout, *trip, Going())) for _ in range(2))  # noqa: B023
        yield Figure(f"5,000 segments: a first route {name}", f"{first:.0f} ms")
        yield Figure("  the next", f"{again:.1f} ms")
    yield from _in_a_crowd()
    from tests.bench.web_server import database

    with database():
        yield from foes.rows()
        sample = playtest.sample()
    open_ground = yield from rehearsal.rows()
    yield from playtest.rows(sample, open_ground)
    yield from mirror.figures()
    yield from random_dungeons()


def random_dungeons(count: int = 1000) -> Iterator[Figure]:
    """Yield how many of some seeded dungeons, in each rule set by turns, had a fault, and then the first few faults."""
    seeds = range(FIRST_DUNGEON, FIRST_DUNGEON + count)
    faults = {seed: found for seed in seeds if (found := faults_in(seed, ("morval", "mythus")[seed % 2]))}
    yield Figure(f"Of {count:,} random dungeons, those with a fault", f"{len(faults)}", "none", not faults)
    for seed, found in list(faults.items())[:10]:
        yield Figure(f"  seed {seed}, {found[0]}", "")


def _cpu_ms(work: Callable[[], object]) -> float:
    """Time work that finds no search of its own already made."""
    for each in routes.searches.values():
        each.distances.clear()
    began = time.process_time()
    work()
    return (time.process_time() - began) * 1000


def _layout(board: Board) -> Layout:
    screen = MORVAL.board.barriers(board, RULES).screen("movement")
    return layout_of(board, MORVAL.board, RULES, screen, NOWHERE)[0]


def _beside_the_rival() -> Iterator[Figure]:
    board, chance = dungeon(SEED, 450), random.Random(SEED)
    rooms = room_centres(board)
    trips = [(start, goal) for start, goal in (chance.sample(rooms, 2) for _ in range(100))]
    found: list[routes.Route | None] = []

    def set_up_and_route() -> None:
        layout = _layout(board)
        found.extend(find_route(layout, start, goal, Going()) for start, goal in trips)

    routes.searches.clear()
    ours = _cpu_ms(set_up_and_route)
    yield Figure("Set-up and 100 routes on 450 segments", f"{ours:.0f} ms")
    seconds, lengths = _run_rival(board, trips)
    ratio = seconds * 1000 / ours
    excess = max(
        path_length(route.path) / least - 1 if route else 1 for route, least in zip(found, lengths, strict=True)
    )
    yield Figure("  extremitypathfinder", f"{seconds * 1000:.0f} ms")
    yield Figure("  times as fast", f"{ratio:.0f} ×", "at least 10 ×", ratio >= 10)
    yield Figure("  the most that a route is longer than its", f"{excess:.2%}", "at most 1%", excess <= 0.01)


def _run_rival(board: Board, trips: Trips) -> tuple[float, list[float]]:
    """Return its seconds and its routes' lengths, on the same free ground with every door open."""
    free = shapely.get_parts(board.surface.difference(_layout(board).solid(MAN_CLEARANCE)).simplify(1e-6))
    rooms = shapely.orient_polygons(next(each for each in free if each.contains(shapely.Point(trips[0][0]))))
    given = rooms.exterior.coords[:-1], [each.coords[:-1] for each in rooms.interiors], trips
    folder = Path(tempfile.gettempdir(), f"morval-bench-{RIVAL.replace('==', '-')}")
    if not folder.exists():
        subprocess.run(
            [sys.executable, "-m", "pip", "install", "--quiet", "--no-warn-conflicts", "--target", folder, RIVAL],
            check=True,
        )
    command, environment = [sys.executable, "-c", RIVAL_SCRIPT], os.environ | {"PYTHONPATH": str(folder)}
    done = subprocess.run(
        command, input=json.dumps(given), text=True, stdout=subprocess.PIPE, env=environment, check=True
    )
    seconds, lengths = json.loads(done.stdout)
    return seconds, lengths


def _in_a_crowd() -> Iterator[Figure]:
    """An archer faces 100 foes who are scattered over 30″ by 18″."""
    chance = random.Random(SEED)
    places = chance.sample([(x * 1.25, y * 1.25) for x in range(4, 24) for y in range(1, 14)], 100)
    foes = [replace(bandit(number), at=place) for number, place in enumerate(places)]
    scene = stage(replace(WILL, at=(3.0, 9.0)), *foes, board=Board(laid=True))

    def walker() -> Walker:
        return Walker(MORVAL.board, scene, scene[WILL.id])

    yield Figure("100 foes: reach", f"{_cpu_ms(lambda: walker().reach()):.0f} ms")
    yield Figure("  deeds, less their odds", f"{_cpu_ms(lambda: list(MORVAL.play.deeds(walker(), foes))):.0f} ms")
