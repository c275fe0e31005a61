"""Planning and playing a move of 30 foes, and of ten times as many, through the service. Times are of the clock."""

import statistics
import time
from collections.abc import Iterator
from math import dist
from unittest.mock import patch
from uuid import uuid4

from tests.bench.figures import Figure
from tests.bench.rehearsal import IN_A_ROOM
from tests.dungeons import dungeon, room_centres

SEED = 16  # of a board that no test uses
MOVES = 3
HEROES = ("Sir Hardasbras", "Wide Will", "Spearman", "Madame Miste")
FEW, MANY = 30, 296  # an encounter holds 300 figures


def rows() -> Iterator[Figure]:
    """These need a database."""
    few_fight = siege(FEW)
    baseline = baseline_ms(few_fight[0])
    few, many = move_ms(*few_fight), move_ms(*siege(MANY))
    yield Figure("The web baseline", f"{baseline:.1f} ms")
    yield Figure(f"Planning and playing a move of {FEW} foes, 450 segments", f"{few:.0f} ms")
    yield Figure("  times the baseline", f"{few / baseline:.0f} ×", "at most 40 ×", few <= 40 * baseline)
    yield Figure(f"  {MANY} foes", f"{many:.0f} ms")
    yield Figure(f"  times {FEW} foes", f"{many / few:.1f} ×", "at most 12 ×", many <= 12 * few)


def siege(count):
    """A party in the middle of a dungeon. Bandits and their archers advance on it from the nearest rooms."""
    from campaigns.models import Role
    from encounters.board.services import change_board
    from encounters.foes.briefing import give_orders
    from encounters.models import Figure as Row
    from tests import factories

    referee = factories.MemberFactory(role=Role.REFEREE)
    campaign, board = referee.campaign, dungeon(SEED, 450)
    party, player = campaign.parties.get(), factories.MemberFactory(campaign=campaign)
    for like in HEROES:
        factories.CharacterFactory(campaign=campaign, like=like, party=party, controller=player)
    encounter = factories.EncounterFactory(by=referee, party=party)
    change_board(referee, uuid4(), encounter.pk, "A dungeon", lambda arrangement: board)
    for like, share in (("Bandit", count - count // 4), ("Bandit archer", count // 4)):
        pattern = factories.TypeFactory(campaign=campaign, like=like)
        for done in range(0, share, 50):
            factories.add_figures(referee, encounter, pattern, min(50, share - done))
    rooms = room_centres(board)
    middle, *around = sorted(rooms, key=lambda each: dist(each, rooms[len(rooms) // 2]))
    places = [(x + dx, y + dy) for x, y in around for dx, dy in IN_A_ROOM[: max(5, -(-count // len(around)))]]
    places[:0] = [(middle[0] + dx, middle[1] + dy) for dx, dy in IN_A_ROOM[: len(HEROES)]]
    rows = list(encounter.figures.all())
    for row, place in zip(rows, places, strict=False):
        row.at = place
    Row.objects.bulk_update(rows, ["at"])
    foes = f"side:{encounter.sides.last().pk}"
    give_orders(referee, uuid4(), encounter.pk, foes, {"duty": "advance", "places": [middle]})
    factories.start(referee, encounter)
    return referee, encounter


def move_ms(referee, encounter, clock=time.perf_counter):
    """The mean of the first few moves, each previewed and then accepted. One preview first warms the routes."""
    from encounters.foes import services
    from encounters.foes.lineup import usual_parts
    from encounters.foes.plan import show_plan
    from encounters.state.table import Table
    from rules.dice.sources import RandomDice

    def plan():
        table = Table.of(referee, encounter.pk)
        parts = usual_parts(table)
        show_plan(referee, table, parts)
        return parts, services.plan_guard(table)

    plan()
    times, dice = [], RandomDice(SEED)
    with patch("encounters.play.services.server_dice", lambda: dice):
        for move in range(1, MOVES + 1):
            began = clock()
            parts, guard = plan()
            services.play(referee, uuid4(), encounter.pk, move, parts, guard=guard)
            times.append(clock() - began)
            services.end_move(referee, uuid4(), encounter.pk, move)
    return statistics.mean(times) * 1000


def baseline_ms(referee):
    """As `bench web` takes it: the median request to the bare view on a real server that is otherwise at rest."""
    import asyncio

    from django.urls import reverse

    from tests.bench.web_pages import Browser
    from tests.bench.web_seed import cookie_of
    from tests.bench.web_server import BenchServer

    async def ask(browser, url):
        times = []
        for _ in range(60):
            times.append((await browser.ask(url, {})).seconds)
            await asyncio.sleep(0.02)
        return times

    url, cookie = reverse("baseline", args=[referee.campaign_id, referee.pk]), cookie_of(referee)
    with BenchServer(1) as server:
        return statistics.median(asyncio.run(ask(Browser(server.port, cookie), url))) * 1000
