"""The real server on loopback, against a bare view on the same stack. docs/performance.md describes the method."""

import asyncio
import os
import statistics
import time

from tests.bench.figures import Figure, ms, p95, times
from tests.bench.web_server import WORKERS, BenchServer, database, run

IDLE_TABLES = 12
PAGE_RUNS = 15
SHORT_LOG, LONG_LOG = 1_000, 100_000


def figures():
    yield Figure("Load average at the start", f"{os.getloadavg()[0]:.1f}")
    with database():
        bench = Bench()
        with BenchServer(WORKERS) as bench.server:
            for part in (bench.idle, bench.big_fight, bench.long_log):
                yield from run(part())


class Bench:
    def __init__(self):
        from tests.bench import web_load as load  # these need Django to be set up
        from tests.bench import web_seed as seed

        self.seed, self.load = seed, load
        seed.leave_room_for_the_past()
        self.small, self.big = seed.fight(20), seed.fight(200)
        self.short, self.long, *self.groups = seed.copies(self.small, 2 + IDLE_TABLES + 1)
        self.finished = {
            self.short.campaign: seed.with_a_past(self.short, SHORT_LOG, 0),
            self.long.campaign: seed.with_a_past(self.long, LONG_LOG, SHORT_LOG),
        }
        seed.settle()

    def browser(self, member):
        from tests.bench.web_pages import Browser

        return Browser(self.server.port, self.seed.cookie_of(member))

    async def seat(self, group):
        from tests.bench.web_pages import seat

        return await seat(self.server.port, group)

    async def idle(self):
        """One table at a time. The baseline and the action take turns, and each finds the server at rest."""
        baselines, timings, panels, used = [], [], [], []
        for group in self.groups:
            pages = await self.seat(group)
            for pair in range(len(group.pairs)):
                baselines.append(await pages[0].baseline())
                before = self.server.cpu_seconds()
                timings.append(await self.load.act(pages, pair, 0.02))
                heard = time.perf_counter()
                await self.load.at_rest(pages)
                used.append(self.server.cpu_seconds() - before)
                panels.append(max(page.fresh_at for page in pages) - heard + timings[-1].delivery)
                await asyncio.sleep(0.02)
            for page in pages:
                page.close()
                assert not page.errors, page.errors
        warm = slice(len(group.pairs), None)  # the first table warms the server up
        base, answer = statistics.median(baselines[warm]), statistics.median(each.answer for each in timings[warm])
        delivery = p95([each.delivery for each in timings[warm]])
        return [
            ms("Baseline, median", base),
            ms("A melee action with 20 figures, median", answer),
            times("  against the baseline", answer, base, 2.5),
            ms("Click until five other pages have the result, p95", delivery),
            times("  against the baseline's median", delivery, base, 8),
            ms("Click until all six panels are fresh, median", statistics.median(panels[warm])),
            ms("The server's CPU time for an action and all that it sets off", statistics.mean(used[warm])),
            times("  against the baseline", statistics.mean(used[warm]), base, 8),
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
