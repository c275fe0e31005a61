"""200 tables at once, against the same actions on an idle server. `web_load.py` plays them."""

import os
import resource

from tests.bench.figures import Figure
from tests.bench.web_server import WORKERS, BenchServer, database, run


def figures():
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(8192, most_files), most_files))
    yield Figure("Load average at the start", f"{os.getloadavg()[0]:.1f}")
    with database():
        from tests.bench import web_load, web_seed  # which need Django to be set up

        groups = web_load.groups(web_seed.fight(20), web_load.IDLE_TABLES + web_load.TABLES)
        web_seed.settle()
        with BenchServer(WORKERS) as server:
            idle = run(web_load.idle_delivery(server, groups[: web_load.IDLE_TABLES]))
            yield from run(web_load.under_load(server, groups[web_load.IDLE_TABLES :], idle))
