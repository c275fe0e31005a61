"""What is done to hundreds of figures at once, through the real server, with the referee's and a player's page open."""

import asyncio
import statistics
import time
from collections import defaultdict

from tests.bench.figures import Figure, ms, p95, times
from tests.bench.web_server import BenchServer, database, run

FEW, MANY = 30, 300
SETTLE_ALL = "Settle all"
PAUSE = 0.1  # between lines of chat


def figures():
    with database():
        from tests.bench import crowd_presses, foes, web_seed  # these need Django to be set up

        chatting = web_seed.fight(20)
        kinds = [(ruleset, ground) for ruleset in crowd_presses.TROOPS for ground in crowd_presses.GROUNDS]
        battles = {kind: [crowd_presses.Battle(*kind, size) for size in (FEW, MANY)] for kind in kinds}
        warming_up = crowd_presses.Battle("morval", crowd_presses.DUNGEON, FEW)
        with BenchServer(1) as server:  # one process, so that the chat cannot go to another
            bench = Bench(server, chatting)
            run(bench.fight(warming_up))
            baseline, idle_chat = run(bench.idle())
            yield ms("Baseline, median", baseline)
            yield ms("A line of chat on the idle server, median", idle_chat)
            for (ruleset, ground), pair in battles.items():
                (few, _), (many, chat) = (run(bench.fight(battle)) for battle in pair)
                yield Figure(f"{ruleset.title()}, {ground}: {FEW} and {MANY} figures", "")
                for name, seconds in many.items():
                    yield times(f"  {name}: {few[name] * 1000:.0f} and {seconds * 1000:.0f} ms", seconds, few[name], 12)
                yield times(f"  {SETTLE_ALL} against the baseline", many[SETTLE_ALL], baseline, 150)
                yield times("  Another campaign's chat meanwhile, median", statistics.median(chat), idle_chat, 3)
                yield ms("    p95", p95(chat))
        yield from foes.rows()


class Bench:
    def __init__(self, server, chatting):
        self.server, self.chatting = server, chatting

    def browser(self, member):
        from tests.bench.web_pages import Browser
        from tests.bench.web_seed import cookie_of

        return Browser(self.server.port, cookie_of(member))

    async def say(self, browser):
        """How long a line of the other campaign's chat takes."""
        await asyncio.sleep(PAUSE)
        return (await browser.ask(self.chatting.at_table("chat"), {"text": "Hold the ford!"})).seconds

    async def idle(self):
        """The medians of the baseline and of a line of chat, which take turns."""
        group, baselines, lines = self.chatting, [], []
        browser = self.browser(group.members[0])
        for _ in range(25):
            lines.append(await self.say(browser))
            await asyncio.sleep(0.02)
            baselines.append((await browser.ask(group.url("baseline", group.members[0].pk), {})).seconds)
        return statistics.median(baselines), statistics.median(lines)

    async def fight(self, battle):
        """The seconds of each named press, and of each line that the other campaign says during Settle all."""
        from tests.bench.web_pages import seat

        taken, chat = defaultdict(float), []
        referee, talker = self.browser(battle.referee), self.browser(self.chatting.members[0])

        async def talk():
            while True:
                chat.append(await self.say(talker))

        async def press_all(presses, pages):
            text = None
            while press := _next(presses, text):
                talking = asyncio.create_task(talk()) if press.name == SETTLE_ALL else None
                answer = await referee.ask(press.path, press.fields)
                answered, text = time.perf_counter(), answer.text
                if pages and press.changes_the_table:
                    await _updated(pages, answered - answer.seconds)
                if press.name:
                    taken[press.name] = answer.seconds
                if talking:
                    taken[f"{SETTLE_ALL}, until both pages show it"] = answer.seconds + time.perf_counter() - answered
                    talking.cancel()

        await press_all(battle.before_the_start(), [])
        pages = await seat(self.server.port, battle.group._replace(members=battle.group.members[:2]))
        await press_all(battle.in_play(), pages)
        for page in pages:
            page.close()
            assert not page.errors, page.errors
        return taken, chat


def _next(presses, text):
    try:
        return presses.send(text)
    except StopIteration:
        return None


async def _updated(pages, since):
    """Wait until the referee's page has heard of a change, and both pages are at rest."""
    from tests.bench.web_pages import PATIENCE

    async with asyncio.timeout(PATIENCE):
        while pages[0].fresh_at < since:
            await asyncio.sleep(0.005)
    for page in pages:
        await page.at_rest()
