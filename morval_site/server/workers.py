"""More processes that answer on the first one's socket. Starting, migrating and backing up stay with the first."""

import logging
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import connection

from morval_site.hosting.chores import repeating
from morval_site.hosting.loading import set_up_django
from morval_site.hosting.signals import interrupt_on_stop_signals, uninterrupted

STOP_SECONDS = 10  # for a worker to finish its requests

logger = logging.getLogger(__name__)


@contextmanager
def more_workers(listener: socket.socket, count: int) -> Iterator[None]:
    """Keep `count` more web processes running until the block ends."""
    workers: list[subprocess.Popen[bytes]] = []
    # Nothing is ever written. Workers read the end of it when this process dies, however it dies.
    lifeline, write_end = os.pipe()
    # The server closes its own socket as it stops, and a number that is closed may be given to another file.
    shared = listener.dup()

    def replace_dead_workers(_stopping: threading.Event) -> None:
        for worker in [each for each in workers if each.poll() is not None]:
            logger.warning("A worker ended with status %s. Starting another.", worker.returncode)
            workers.remove(worker)
        while len(workers) < count:
            workers.append(
                subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__, str(shared.fileno())],
                    stdin=lifeline,
                    pass_fds=[shared.fileno()],
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                    start_new_session=True,
                )
            )

    try:
        with shared, repeating(replace_dead_workers, seconds=1):
            yield
    finally:
        with uninterrupted():
            for worker in workers:
                worker.terminate()
            for worker in workers:
                with suppress(subprocess.TimeoutExpired):
                    worker.wait(STOP_SECONDS)
            os.close(write_end)
            os.close(lifeline)


def _die_with_the_first_process() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)  # at once, so that the port is free for the next start


def _serve_as_worker(descriptor: int) -> None:
    threading.Thread(target=_die_with_the_first_process, daemon=True).start()
    set_up_django()
    from morval_site.server.web_server import Server

    with suppress(KeyboardInterrupt):
        interrupt_on_stop_signals()
        Server().run([socket.socket(fileno=descriptor)])
    connection.close_pool()  # type: ignore[attr-defined]


if __name__ == "__main__":
    _serve_as_worker(int(sys.argv[1]))
