"""`morval serve` with the baseline mounted, on a throw-away database that writes through to disk."""

import asyncio
import os
import select
import socket
import socketserver
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import django
from django.core.management import call_command
from django.db import connection

from morval_site import cli
from morval_site.hosting.folder import new_secret, temporary_folder
from morval_site.hosting.installation import real_installation
from morval_site.server import serving
from tests.browser.browsers import chromium
from tests.processes import children, peak_megabytes
from tests.servers import Server

WORKERS = 2


@contextmanager
def _with_baseline():
    with real_installation():
        os.environ["DJANGO_SETTINGS_MODULE"] = "tests.bench.web_settings"
        yield


@contextmanager
def database():
    """Sets Django up in this process too, for seeding."""
    for name in [
        name for name in os.environ if name.startswith("MORVAL_") or name in ("DATABASE_URL", "ALLOWED_HOSTS")
    ]:
        del os.environ[name]
    with temporary_folder() as folder:
        os.environ.update(MORVAL_DATA_DIR=str(folder), SECRET_KEY=new_secret(), MORVAL_BACKUPS="off")
        os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"  # the pages' event loop reads the log between measurements
        with _with_baseline():
            django.setup()
            call_command("migrate", verbosity=0)
            try:
                yield
            finally:
                connection.close()
                connection.close_pool()


class BenchServer(Server):
    def __init__(self, workers):
        super().__init__(data_dir=os.environ["MORVAL_DATA_DIR"], database_url=os.environ["DATABASE_URL"])
        self._command = [sys.executable, "-m", __name__, "serve", "--workers", str(workers)]
        del self._env["DJANGO_ALLOW_ASYNC_UNSAFE"]

    @property
    def _processes(self):
        return {self.process.pid, *children(self.process.pid)}

    def cpu_seconds(self):
        """What all its processes have used so far. The database is not one of them."""
        stats = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in self._processes)
        return sum(int(each[11]) + int(each[12]) for each in stats) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self):
        """Of its largest process."""
        return max(map(peak_megabytes, self._processes)) * 2**20 / 1e6


def run(part):
    """Run a coroutine in an event loop of its own, and close the connection that it opened."""

    async def tidily():
        try:
            return await part
        finally:
            connection.close()

    return asyncio.run(tidily())


def first_load(server, session, path):
    """Every byte that Chromium, with an empty cache, is sent for the page, its first event and the panel after it."""
    sizes = []

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", server.port)) as upstream, suppress(OSError):
                other = {self.request: upstream, upstream: self.request}
                while data := (ready := select.select(list(other), [], [])[0][0]).recv(2**16):
                    sizes.append(len(data) if ready is upstream else 0)
                    other[ready].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay, chromium() as browser:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        page, url = browser.new_page(), f"http://127.0.0.1:{relay.server_address[1]}"
        page.context.add_cookies([{"name": f"morval-session-{server.port}", "value": session, "url": url}])
        with page.expect_response("**/panel/*"):
            page.goto(url + path)
        page.wait_for_timeout(1000)
        relay.shutdown()
    return sum(sizes)


if __name__ == "__main__":
    with patch.object(serving, "real_installation", _with_baseline):
        sys.exit(cli.main())
