"""Sight on large boards."""

from tests.bench import sight_browser, sight_outline
from tests.bench.web_server import BenchServer, database


def figures():
    yield from sight_outline.figures()
    with database(), BenchServer(1) as server:
        yield from sight_browser.figures(server)
