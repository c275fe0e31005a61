"""`morval serve` with the baseline mounted, on a throw-away database that writes through to disk."""

import os
import sys
from contextlib import contextmanager
from unittest.mock import patch

import django
from django.core.management import call_command
from django.db import connection

from morval_site import cli
from morval_site.hosting import serving
from morval_site.hosting.folder import new_secret, temporary_folder
from morval_site.hosting.installation import lasting_installation
from tests.browser.browsers import chromium
from tests.servers import Server


@contextmanager
def _with_baseline():
    with lasting_installation():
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


def first_load(server, session, path):
    """Bytes that Chromium with an empty cache receives, with headers, the first event and the panel after it."""
    sizes, streamed = [], []
    with chromium() as browser:
        page = browser.new_page()
        page.context.add_cookies([{"name": f"morval-session-{server.port}", "value": session, "url": server.url}])
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
        network.on("Network.eventSourceMessageReceived", lambda event: streamed.append(event["data"]))
        with page.expect_response("**/panel/*"):
            page.goto(server.url + path)
        page.wait_for_timeout(1000)
    assert streamed
    return sum(sizes) + sum(len(line.encode()) + len("data: \n") for each in streamed for line in each.split("\n"))


if __name__ == "__main__":
    with patch.object(serving, "lasting_installation", _with_baseline):
        sys.exit(cli.main())
