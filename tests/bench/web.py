"""The real server on loopback, against a bare view on the same stack. docs/performance.md describes the method."""

import asyncio
import os
import random
import resource
import statistics
import time
from typing import NamedTuple

from tests.bench.figures import Figure, at_most, ms, p95, times
from tests.bench.web_server import WORKERS, BenchServer, database, first_load, run

TABLES, IDLE_TABLES = 200, 12
ACTIONS_A_SECOND, SECONDS = 10, 30
THINKING = 1  # seconds from selecting a figure to pressing Throw
PAGE_RUNS = 15
SHORT_LOG, LONG_LOG = 1_000, 100_000


class Timing(NamedTuple):
    answer: float
    delivery: float  # to the last of the other five pages


def figures():
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(8192, most := resource.getrlimit(resource.RLIMIT_NOFILE)[1]), most))
    yield Figure("Load average at the start", f"{os.getloadavg()[0]:.1f}")
    with database():
        bench = Bench()
        with BenchServer(WORKERS) as bench.server:
            yield bench.first_load()
            for part in (bench.idle, bench.big_fight, bench.long_log, bench.under_load):
                yield from run(part())


class Bench:
    def __init__(self):
        from tests.bench import web_seed as seed  # which needs Django to be set up

        self.seed = seed
        seed.leave_room_for_the_past()
        self.small, self.big = seed.fight(20), seed.fight(200)
        self.short, self.long, *self.groups = seed.copies(self.small, 2 + IDLE_TABLES + 1 + TABLES)
        self.finished = {
            self.short.campaign: seed.with_a_past(self.short, SHORT_LOG, 0),
            self.long.campaign: seed.with_a_past(self.long, LONG_LOG, SHORT_LOG),
        }
        seed.settle()

    def browser(self, member):
        from tests.bench.web_pages import Browser

        return Browser(self.server.port, self.seed.cookie_of(member))

    def first_load(self):
        """The referee's, which is the largest."""
        size = first_load(self.server, self.seed.cookie_of(self.short.members[0]), self.short.at_table("table"))
        return Figure("First load of the table page", f"{size / 1000:.1f} kB", "under 200 kB", size < 200_000)

    async def seat(self, group):
        from tests.bench.web_pages import seat

        return await seat(self.server.port, group)

    async def melee(self, pages, pair, thinking=0):
        """Each player fights once for their character, and the referee for the rest."""
        actor = pages[pair + 1] if pair < len(pages) - 1 else pages[0]
        await actor.select(actor.group.pairs[pair][0])
        await asyncio.sleep(thinking)
        others = {page: len(page.entries) for page in pages if page is not actor}
        clicked, answer = await actor.throw()
        return Timing(answer, max([await page.arrival(index) for page, index in others.items()]) - clicked)

    async def idle(self):
        """One table at a time. The baseline and the action take turns, and each finds the server at rest."""
        baselines, timings, panels = [], [], []
        for group in self.groups[TABLES:]:
            pages = await self.seat(group)
            for pair in range(len(group.pairs)):
                baselines.append(await pages[0].baseline())
                timings.append(await self.melee(pages, pair, 0.02))
                heard = time.perf_counter()
                for page in pages:
                    await page.at_rest()
                panels.append(max(page.fresh_at for page in pages) - heard + timings[-1].delivery)
                await asyncio.sleep(0.02)
            for page in pages:
                page.close()
                assert not page.errors, page.errors
        warm = slice(len(group.pairs), None)  # the first table warms the server up
        base, answer = statistics.median(baselines[warm]), statistics.median(each.answer for each in timings[warm])
        self.idle_delivery = p95([each.delivery for each in timings[warm]])
        return [
            ms("Baseline, median", base),
            ms("A melee action with 20 figures, median", answer),
            times("  against the baseline", answer, base, 2.5),
            ms("Click until five other pages have the result, p95", self.idle_delivery),
            times("  against the baseline's median", self.idle_delivery, base, 8),
            ms("Click until all six panels are fresh, median", statistics.median(panels[warm])),
        ]

    async def compare(self, *pages):
        """The median time of each (browser, path). They take turns, after two rounds to warm up."""
        taken = [[] for _ in pages]
        for _ in range(2 + PAGE_RUNS):
            for each, (browser, path) in zip(taken, pages, strict=True):
                each.append((await browser.ask(path, htmx=False)).seconds)
        return [statistics.median(each[2:]) for each in taken]

    async def big_fight(self):
        groups = self.small, self.big
        small, big = await self.compare(*((self.browser(each.members[0]), each.at_table("table")) for each in groups))
        few, many = [await asyncio.to_thread(self.seed.queries_of_table, each) for each in groups]
        return [
            ms("The table page with 20 figures", small),
            ms("The table page with 200 figures", big),
            times("  against 20", big, small, 6),
            Figure("  queries", f"{few} and {many}", "the same", few == many),
        ]

    async def long_log(self):
        found, groups = [], (self.short, self.long)
        addresses = [self.seed.pages_of(group, self.finished[group.campaign]) for group in groups]
        for index, who in enumerate(("referee", "player", "newcomer")):
            browsers = [self.browser(group.members[index]) for group in groups]
            for name in ["home"] if who == "newcomer" else addresses[0]:
                short, long = await self.compare(*zip(browsers, (each[name] for each in addresses), strict=True))
                found.append((long / short, f"{name}, {who}: {short * 1000:.0f} and {long * 1000:.0f} ms"))
        found.sort(reverse=True)
        worst = [each for place, each in enumerate(found) if place < 3 or each[0] > 1.2]
        heading = Figure("Pages with 1,000 and 100,000 entries, the worst of", str(len(found)))
        return [heading, *(times(f"  {name}", ratio, 1, 1.2) for ratio, name in worst)]

    async def under_load(self):
        """Actions begin at random moments, whether or not earlier ones have been answered."""
        tables = [await self.seat(group) for group in self.groups[:TABLES]]
        pages = [page for table in tables for page in table]
        known = [len(self.seed.entries_of(table[0].group)) for table in tables]
        chance = random.Random(1)
        moments = sorted(chance.uniform(0, SECONDS) for _ in range(ACTIONS_A_SECOND * SECONDS))

        async def play(number, moment):
            await asyncio.sleep(moment)
            return await self.melee(tables[number % TABLES], number % 5 * 2 + number // TABLES, THINKING)

        before = self.server.cpu_seconds()
        results = await asyncio.gather(*(play(*each) for each in enumerate(moments)), return_exceptions=True)
        for page in pages:
            await page.at_rest()
        used = self.server.cpu_seconds() - before
        timings = [each for each in results if isinstance(each, Timing)]
        errors = [*(each for each in results if not isinstance(each, Timing)), *self.server.log]
        errors += [error for page in pages for error in page.errors]
        astray = 0
        for table, start in zip(tables, known, strict=True):
            logged = self.seed.entries_of(table[0].group)[start:]
            astray += sum([entry for entry, _ in page.entries] != logged for page in table)
        memory = self.server.peak_megabytes()
        for page in pages:
            page.close()
        deliveries = [each.delivery for each in timings]
        return [
            Figure(f"{TABLES} tables, {len(pages):,} pages: actions in {SECONDS} s", str(len(timings))),
            Figure(f"  errors {errors[0]!r:.300}" if errors else "  errors", str(len(errors)), "none", not errors),
            Figure("  pages with a gap or a duplicate", str(astray), "none", not astray),
            ms("  the server's CPU time for each action", used / len(moments)),
            ms("  delivery, median", statistics.median(deliveries)),
            ms("  delivery, p95", p95(deliveries)),
            times("  against the idle server's", p95(deliveries), self.idle_delivery, 3),
            at_most("  peak memory of the largest process", memory, 300, "MB"),
        ]
