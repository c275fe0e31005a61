"""Exploring through the real server, with six pages open. The baseline takes turns with what is timed."""

import asyncio
import json
import statistics
import time
from contextlib import asynccontextmanager
from itertools import pairwise
from math import ceil, dist
from urllib.parse import urlencode

from django.db import connection
from msgspec.structs import replace

from campaigns.log.reading import reader_of
from campaigns.models import Campaign
from encounters.board.drawing import svg_point
from encounters.board.map_files import board_from
from encounters.state.table import Table
from rules.board.geometry import along, rounded
from rules.board.uvtt import read_uvtt
from tests.bench import web_seed as seed
from tests.bench.figures import Figure, at_most, ms, p95, times
from tests.bench.web_pages import seat
from tests.bench.web_server import run
from tests.dungeons import PLOT, dungeon, room_centres
from tests.map_files import large_uvtt

MOVES, ROOMS, LINES, EDITS = 40, 14, 40, 5
WARMING = 3  # of each, which are not counted
STRIDE, LEAST_STRIDE = 5, 2  # inches. The referee takes the scout over a shorter leg, round a corner
LEVEL = 1  # of the tiles, at which a room of 6″ is about 400 pixels wide
PAUSE = 0.02


def figures(server):
    yield from run(rooms(server, on_a_map()))
    yield at_most("  peak memory of the largest web process", server.peak_megabytes(), 300, "MB")
    for segments, limit in ((450, 12), (5000, 25)):
        group = in_a_dungeon(segments)
        yield from run(moves(server, group, segments, limit))
        yield from run(edits(server, group, segments))
    yield from run(chat(server, in_a_dungeon(450), in_a_dungeon(450, bare=True)))
    yield at_most("The largest web process after all of that", server.peak_megabytes(), 300, "MB")


def in_a_dungeon(segments, *, bare=False):
    """It is dark, its doors are open, and a third of its rooms have a light. The foes are in the last room."""
    board = dungeon(segments=segments, dark=True, open_doors=1, lights=1 / 3)
    first, *_, last = room_centres(board)
    return seed.delve(replace(board, features=(), dark=False) if bare else board, first, last)


def on_a_map():
    campaign = Campaign(ruleset_key="morval")
    read, picture = read_uvtt(large_uvtt(), "rooms.uvtt")
    return seed.delve(board_from(read, campaign.ruleset.board, campaign.rules), (3, 3), (45, 21), picture)


class Party:
    """A group's six open pages. The first player's character is the scout."""

    def __init__(self, server, group, pages):
        self.server, self.group, self.pages, self.scout = server, group, pages, group.pairs[0][0]
        self.referee, *self.players = pages

    def table(self):
        return Table.of(self.group.members[0], self.group.encounter)

    def explored(self):
        return len(self.table().shown_sight.knowledge_of(reader_of(self.group.members[1])).explored)

    def drag(self, to, **more):
        table = self.table()
        start, move = svg_point(table.scene[self.scout].at), table.encounter.move
        return {"figure": self.scout, "start": start, "to": svg_point(to), "move": move, **more}

    async def place(self, point, then=None):
        """Have the referee put the scout on a point, unless it is there."""
        fields = self.drag(point, gait="place")
        if fields["start"] != fields["to"]:
            await self.post(self.referee, self.group.at_table("move-figure"), fields, then=then)

    async def post(self, page, url, fields, pages=None, then=None):
        """Return how long it is until the last of the players' pages has the entry, and has done what is to follow."""
        counts, began = {each: len(each.entries) for each in pages or self.players}, time.perf_counter()

        async def receive(each):
            arrived = await each.arrival(counts[each])
            if then is None:
                return arrived
            await then(each)
            return time.perf_counter()

        _, *ends = await asyncio.gather(page.ask(url, fields), *map(receive, counts))
        await asyncio.sleep(PAUSE)
        for each in self.pages:
            await each.at_rest()
        return max(ends) - began


@asynccontextmanager
async def seated(server, group):
    pages = await seat(server.port, group)
    yield Party(server, group, pages)
    for page in pages:
        page.close()
        assert not page.errors, page.errors


async def strides(party):
    """Return more than enough straight moves, each once, from the referee's routes to a far row of rooms."""
    board, found = party.table().board, {}
    for goal in reversed([each for each in room_centres(board)[:-1] if each[1] > board.height - 2 * PLOT]):
        query = urlencode(party.drag(goal))
        way = json.loads((await party.referee.ask(f"{party.group.at_table('move-figure')}?{query}")).text)
        for start, end in pairwise([*way["path"], *way["rest"][1:]]):
            if dist(start, end) >= LEAST_STRIDE:
                count = ceil(dist(start, end) / STRIDE)
                found |= dict.fromkeys(pairwise(rounded(along(start, end, n / count)) for n in range(count + 1)))
        if len(found) > 1.5 * MOVES:
            break
    return list(found)


async def moves(server, group, segments, limit):
    baselines, taken, used = [], [], []
    async with seated(server, group) as party:
        for start, end in await strides(party):
            await party.place(start)
            fields, explored, before = party.drag(end), party.explored(), server.cpu_seconds()
            seconds = await party.post(party.players[0], group.at_table("move-figure"), fields)
            cpu = server.cpu_seconds() - before
            if party.explored() > explored:
                baselines.append(await party.referee.baseline())
                taken.append(seconds)
                used.append(cpu)
            if len(taken) == WARMING + MOVES:
                break
            await party.post(party.referee, group.at_table("end-move"), {"move": fields["move"]})
    base, taken = statistics.median(baselines[WARMING:]), taken[WARMING:]
    return [
        Figure(f"{segments:,} segments: moves that uncover ground", str(len(taken))),
        ms("  baseline, median", base),
        ms("  the server's CPU time for each", statistics.mean(used[WARMING:])),
        ms("  until five players' pages have it, median", statistics.median(taken)),
        ms("  p95", p95(taken)),
        times("  against the baseline", p95(taken), base, limit),
    ]


async def edits(server, group, segments):
    """The referee drags one end of a wall."""
    taken, sizes = [], []
    async with seated(server, group) as party:
        for wall in party.table().board.lines[-EDITS:]:
            start, (x, y) = wall.points
            fields = {"points": f"{svg_point(start)},{svg_point((x + 0.1, y + 0.1))}"}
            url = group.url("feature", group.encounter, wall.id)
            taken.append(await party.post(party.referee, url, fields, [party.referee]))
            with connection.cursor() as cursor:
                query = "SELECT octet_length(to_json(entry)::text) FROM campaigns_entry entry WHERE uuid = %s"
                cursor.execute(query, [party.referee.entries[-1][0]])
                sizes.append(cursor.fetchone()[0])
    return [
        ms(f"{segments:,} segments: a changed wall, to the referee", statistics.median(taken)),
        at_most("  its log entry, as JSON", max(sizes) / 1000, 2, "kB"),
    ]


async def rooms(server, group):
    """The scout is put at one shut door after another, and opens it."""
    baselines, taken, used, tiles = [], [], [], []

    async def fetch(page):
        tiles.append(await page.fetch_tiles(LEVEL))

    async with seated(server, group) as party:
        doors = [each for each in party.table().board.of_kind("door") if each.points[0][0] == each.points[1][0]]
        for door in sorted(doors, key=lambda each: each.points[0][::-1])[: WARMING + ROOMS]:
            x, y = along(*door.points, 0.5)
            await party.place((x - 0.5, y), then=fetch)
            baselines.append(await party.referee.baseline())
            tiles.clear()
            url, before = group.url("door", group.encounter, door.id), server.cpu_seconds()
            taken.append((await party.post(party.players[0], url, {"figure": party.scout}, then=fetch), sum(tiles)))
            used.append(server.cpu_seconds() - before)
            assert all(tiles), "a player got nothing new"
    base, (seconds, counts) = statistics.median(baselines[WARMING:]), zip(*taken[WARMING:], strict=True)
    return [
        Figure("A 6,144 px map: rooms opened", str(len(seconds))),
        ms("  baseline, median", base),
        Figure("  tiles fetched for each, median", f"{statistics.median(counts):g}"),
        ms("  the server's CPU time for each", statistics.mean(used[WARMING:])),
        ms("  until five players have its tiles, median", statistics.median(seconds)),
        ms("  p95", p95(seconds)),
        times("  against the baseline", p95(seconds), base, 60),
    ]


async def chat(server, *groups):
    """The two tables take turns."""
    taken = [], []
    async with seated(server, groups[0]) as walled, seated(server, groups[1]) as bare:
        for _ in range(WARMING + LINES):
            for each, party in zip(taken, (walled, bare), strict=True):
                each.append(await party.post(party.players[0], party.group.at_table("chat"), {"text": "Hush!"}))
    with_walls, without = (statistics.median(each[WARMING:]) for each in taken)
    return [
        ms("A chat line to five pages, bare board, median", without),
        ms("  on a board with 450 walls", with_walls),
        times("  against the bare board", with_walls, without, 1.2),
    ]
