"""Chromium on each kind of live page: after 1,000 actions against a fresh load, and the bytes of a first load."""

from itertools import count
from uuid import uuid4

from django.db import transaction

from tests.bench.figures import Figure, times
from tests.bench.web_server import BenchServer, database, first_load
from tests.browser.browsers import LAPTOP, chromium

ACTIONS = 1000
AT_ONCE = 20  # actions reach the pages together, which keeps this short. More than a page of them would replace the log
TIMED = 10
QUIET = 300  # milliseconds in which a page takes an update and all that follows it
SCROLLED_UP = "the table, a player who has scrolled up"


def figures():
    with database(), BenchServer(1) as server:
        yield from figures_of(server)


def figures_of(server):
    """Django must be set up on the server's database, as `web_server.database` does."""
    from tests.bench.web_seed import cookie_of, fight

    group = fight(20)
    with chromium() as browser:
        found = list(after_an_evening(browser, server, group))
    yield from found
    size = first_load(server, cookie_of(group.members[0]), group.at_table("table"))
    yield Figure("First load of the referee's table page", f"{size / 1000:.1f} kB", "under 200 kB", size < 200_000)


def after_an_evening(browser, server, group):
    referee, player, other, *_ = group.members
    pages = {
        "the table, the referee": (referee, group.at_table("table")),
        SCROLLED_UP: (player, group.at_table("table")),
        "the shared screen": (referee, group.at_table("shared-screen")),
        "the board's editor": (referee, group.at_table("board")),
        "the campaign's home": (other, group.url("home")),
        "camp, which is drawn again whole": (other, group.url("camp")),
    }
    actions = evening(group)
    play(actions, 3 * AT_ONCE)  # so that there is a log to scroll
    old = {name: OpenPage(browser, server, *where) for name, where in pages.items()}
    old[SCROLLED_UP].page.evaluate("document.getElementById('log').scrollTop = 300")
    for _ in range(ACTIONS // AT_ONCE):
        play(actions, AT_ONCE)
        old[SCROLLED_UP].wait_for_newest(group)
    pairs = {name: (old[name], OpenPage(browser, server, *where)) for name, where in pages.items()}
    for timed in (2, TIMED):  # the first few warm the fresh pages up
        before = {each: each.cpu_seconds() for pair in pairs.values() for each in pair}
        for _ in range(timed):
            play(actions, 1)
            old[SCROLLED_UP].wait_for_newest(group)
            old[SCROLLED_UP].page.wait_for_timeout(QUIET)
    used = {each: (each.cpu_seconds() - began) / TIMED for each, began in before.items()}
    for name, (worn, fresh) in pairs.items():
        many, few = worn.nodes(), fresh.nodes()
        yield Figure(f"After {ACTIONS:,} actions: {name}", "")
        yield times(f"  {many:,} nodes, against {few:,}", many, few, 2)
        yield times(
            f"  {used[worn] * 1000:.1f} ms an update, against {used[fresh] * 1000:.1f}", used[worn], used[fresh], 2
        )


def play(actions, how_many):
    with transaction.atomic():
        for _ in range(how_many):
            next(actions)


def evening(group):
    """Do one action for each value taken: a round of melee, its undoing, a move, a roll and a word, again and again."""
    from campaigns.log import talk, undoing
    from encounters.board import dragging, moving
    from encounters.play.orders import Order
    from encounters.play.services import act
    from encounters.state.table import Table
    from rules.morval.melee.actions import Fight

    referee, player, *_ = group.members
    (*pairs, (_, walker)) = group.pairs
    here = Table.of(referee, group.encounter).scene[walker].at
    there = here[0] + 3, here[1]
    for number in count():
        one, other = pairs[number % len(pairs)]
        order = Order(Fight(actor=one, targets=(other,)))
        yield (thrown := act(referee, uuid4(), group.encounter, lambda *_, order=order: order))
        yield undoing.undo(referee, uuid4(), thrown[0].uuid, thrown[-1].uuid)
        yield moving.move(referee, uuid4(), group.encounter, dragging.Drag(walker, there, dragging.PLACE, here, move=1))
        here, there = there, here
        yield talk.say(player, uuid4(), group.encounter, "/roll 2d6+1")
        yield talk.say(player, uuid4(), group.encounter, f"That makes {number}.")


class OpenPage:
    """A live page in a browser of its own."""

    def __init__(self, browser, server, member, path):
        from tests.bench.web_seed import cookie_of

        self.member, self.page = member, browser.new_page(**LAPTOP, reduced_motion="reduce")
        session = {"name": f"morval-session-{server.port}", "value": cookie_of(member), "url": server.url}
        self.page.context.add_cookies([session])
        self.page.goto(server.url + path)
        self.page.locator("[data-connected]").wait_for(state="attached")
        self._tools = self.page.context.new_cdp_session(self.page)
        self._tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def wait_for_newest(self, group):
        from campaigns.log.reading import entries_for

        newest = entries_for(self.member).filter(place=group.encounter).latest("id")
        self.page.locator(f"#entry-{newest.uuid}").wait_for(state="attached")

    def _metric(self, name):
        return next(
            each["value"] for each in self._tools.send("Performance.getMetrics")["metrics"] if each["name"] == name
        )

    def cpu_seconds(self):
        """What its main thread has used so far."""
        return self._metric("TaskDuration")

    def nodes(self):
        """With any that have left the page but are still held."""
        self._tools.send("HeapProfiler.collectGarbage")
        return int(self._metric("Nodes"))
