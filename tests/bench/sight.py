"""Sight on large boards. docs/performance.md describes the method."""

import os

from tests.bench import sight_browser, sight_outline
from tests.bench.figures import Figure
from tests.bench.web_server import WORKERS, BenchServer, database


def figures():
    yield Figure("Load average at the start", f"{os.getloadavg()[0]:.1f}")
    yield from sight_outline.figures()
    with database(), BenchServer(WORKERS) as server:
        from tests.bench import sight_server  # which needs Django to be set up

        yield from sight_server.figures(server)
        yield from sight_browser.figures(server)
