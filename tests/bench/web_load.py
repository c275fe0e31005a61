"""Many tables at once. Half fight at a ford, and half are in dark dungeons, where every other action is a move."""

import asyncio
import random
import statistics
import time
from typing import NamedTuple

from encounters.board.drawing import svg_point
from tests.bench import web_seed as seed
from tests.bench.figures import Figure, at_most, ms, p95, times
from tests.bench.web_pages import seat

TABLES, IDLE_TABLES, RUNS = 200, 8, 5
ACTIONS_A_SECOND, SECONDS = 10, 30
LIGHTER = 4  # actions a second, in a first run that has no target
HOPELESS = 2  # seconds. After a run with such a p95, the server has fallen behind and more would tell nothing
THINKING = 1  # seconds from choosing what to do until doing it
TURNS = (0, 5, 1, 6, 2, 7, 3, 8, 4, 9)  # the order in which a table's pairs act. The first five are the players'


class Timing(NamedTuple):
    answer: float
    delivery: float  # to the last of the other five pages


async def act(pages, pair, thinking=0):
    """Each player acts once for their character, and the referee for the rest."""
    actor = pages[pair + 1] if pair < len(pages) - 1 else pages[0]
    figure = actor.group.pairs[pair][0]
    if stride := actor.group.strides.get(pair):
        drag = {"figure": figure, "start": svg_point(stride[0]), "to": svg_point(stride[1]), "move": 1}
        await actor.measure(drag)
    else:
        await actor.select(figure)
    await asyncio.sleep(thinking)
    others = {page: len(page.entries) for page in pages if page is not actor}
    clicked = time.perf_counter()
    answer = await (actor.move(drag) if stride else actor.throw())
    return Timing(answer, max([await page.arrival(index) for page, index in others.items()]) - clicked)


def groups(fight, count):
    """Return so many tables, of the two kinds in turn. No two have the same walls."""
    fords, dungeons = seed.copies(fight, count // 2), seed.copies(seed.skirmish(), count // 2)
    return [each for both in zip(fords, dungeons, strict=True) for each in both]


async def at_rest(pages):
    for page in pages:
        await page.at_rest()


async def idle_delivery(server, few):
    """Return the p95 of the same actions, one at a time."""
    taken = []
    for group in few:
        pages = await seat(server.port, group)
        for pair in TURNS:
            taken.append((await act(pages, pair, 0.02)).delivery)
            await at_rest(pages)
        for page in pages:
            page.close()
    return p95(taken[2 * len(TURNS) :])  # the first of each kind warms the server up


async def under_load(server, many, idle):
    """Actions begin at random moments, whether or not earlier ones have been answered."""
    tables = [await seat(server.port, group) for group in many]
    pages = [page for table in tables for page in table]
    known = [len(seed.entries_of(group)) for group in many]
    chance, turns = random.Random(1), [asyncio.Lock() for _ in tables]  # a table has one action at a time

    async def play(number, moment):
        await asyncio.sleep(moment)
        turn, table = divmod(number, len(tables))
        async with turns[table]:
            return await act(tables[table], TURNS[(turn + table // 2) % len(TURNS)], THINKING)

    figures = [
        Figure(f"{len(tables)} tables, in runs of {SECONDS} s: pages", f"{len(pages):,}"),
        ms("  delivery of the same actions on an idle server, p95", idle),
    ]
    errors, played = [], 0
    for rate in (LIGHTER, *[ACTIONS_A_SECOND] * RUNS):
        moments, before = sorted(chance.uniform(0, SECONDS) for _ in range(rate * SECONDS)), server.cpu_seconds()
        actions = [play(number, moment) for number, moment in enumerate(moments, played)]
        results = await asyncio.gather(*actions, return_exceptions=True)
        await at_rest(pages)
        played += len(moments)
        deliveries = [each.delivery for each in results if isinstance(each, Timing)]
        errors += [each for each in results if not isinstance(each, Timing)]
        figures.append(ms(f"  {rate} actions a second: CPU for each", (server.cpu_seconds() - before) / len(moments)))
        figures.append(ms("    delivery, median", statistics.median(deliveries)))
        figures.append(ms("    delivery, p95", p95(deliveries)))
        if rate == ACTIONS_A_SECOND:
            figures.append(times("    against the idle server's", p95(deliveries), idle, 3))
        if p95(deliveries) > HOPELESS:
            break
    memory = server.peak_megabytes()
    errors += [*server.log, *(error for page in pages for error in page.errors)]
    astray = 0
    for table, start in zip(tables, known, strict=True):
        logged = seed.entries_of(table[0].group)[start:]
        astray += sum([entry for entry, _ in page.entries] != logged for page in table)
    for page in pages:
        page.close()
    return [
        *figures,
        Figure(f"  errors {errors[0]!r:.300}" if errors else "  errors", str(len(errors)), "none", not errors),
        Figure("  pages with a gap or a duplicate", str(astray), "none", not astray),
        at_most("  peak memory of the largest process", memory, 300, "MB"),
    ]
