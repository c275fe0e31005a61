"""Every page, action, import, export and API call, at a usual size and at ten times that, the worst first.

`world.py` generates the campaigns, `situations.py` plays them on, `rows/` says what is asked in each situation, and
`timing.py` measures it.
"""

import gc

from tests.bench.web_server import database


def figures(seed=1, only=""):
    with database():
        from tests.bench.wide import report, timing, world  # these need Django to be set up
        from tests.bench.wide.rows import all_rows

        rows = all_rows(only)
        worlds = world.generate_all(seed, {row.rules for row in rows})
        gc.freeze()  # as the server does
        gc.set_threshold(20_000, 20, 20)
        yield from report.figures(*timing.time_rows(rows, worlds))
