"""Starts the real `morval` command, for tests that need a real server."""

import os
import queue
import re
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

from morval_site.hosting.folder import temporary_folder

CHECKOUT = Path(__file__).resolve().parents[1]
PATIENCE = 120  # seconds; only a hang should reach it
READY = "Press Ctrl-C to stop."


class Server:
    """`with Server("demo") as server:` then `server.url`, `server.links["Referee"]`.

    `serve` gets a temporary data folder, kept across `restart()`, and with `database_url` uses that database.
    `lines` is what the latest start printed, and `log` what every start wrote to stderr.
    """

    def __init__(self, command="serve", *args, database_url=None, data_dir=None, env=None):
        self._cleanup = ExitStack()
        self._command = [sys.executable, "-m", "morval_site", command, *args]
        self.data_dir = data_dir or self._cleanup.enter_context(temporary_folder())
        self._env = (
            os.environ | {"MORVAL_DATA_DIR": str(self.data_dir), "DATABASE_URL": database_url or ""} | (env or {})
        )
        self.port = 0
        self.process = None
        self.log = []

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *_):
        self.close()

    @property
    def url(self):
        """Without a final slash."""
        return f"http://127.0.0.1:{self.port}"

    @property
    def links(self):
        """The printed `Label: URL` lines, by label."""
        return dict(match.groups() for line in self.lines if (match := re.fullmatch(r"(.+): (http\S+)", line)))

    @property
    def first_account_link(self):
        return self.links["Create the first account"]

    def launch(self):
        """Start the process without waiting for it to serve."""
        self.process = subprocess.Popen(
            [*self._command, "--port", str(self.port)],
            cwd=CHECKOUT,
            env=self._env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.lines = []
        self._printed = queue.SimpleQueue()
        self._readers = [
            threading.Thread(target=self._read, args=(self.process.stdout, self._printed.put), daemon=True),
            threading.Thread(target=self._read, args=(self.process.stderr, self._keep_in_log), daemon=True),
        ]
        for reader in self._readers:
            reader.start()

    def wait_until_serving(self):
        while READY not in self.lines:
            line = self._printed.get(timeout=PATIENCE)
            if line is None:
                raise RuntimeError(f"morval ended with status {self.wait()}:\n" + "\n".join(self.log))
            self.lines.append(line)
        self.port = self.port or urlsplit(self.lines[0].split()[-1]).port

    def start(self):
        self.launch()
        self.wait_until_serving()
        return self

    def wait(self):
        """The exit status, once the process has ended and its output is read."""
        try:
            status = self.process.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            self.process.kill()
            raise
        for reader in self._readers:
            reader.join(PATIENCE)
        return status

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.wait()

    def restart(self):
        """On the same port, so that open pages can reconnect."""
        self.stop()
        return self.start()

    def close(self):
        """Stop, and delete the temporary data folder."""
        with self._cleanup:
            if self.process:
                self.stop()

    def _keep_in_log(self, line):
        if line is not None:
            self.log.append(line)
            print(line, file=sys.stderr)  # pytest shows it beside a failure

    @staticmethod
    def _read(stream, deliver):
        with stream:
            for line in stream:
                deliver(line.rstrip("\n"))
        deliver(None)
