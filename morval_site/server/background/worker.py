"""A process that runs the tasks that the dispatcher sends it, one at a time."""

import logging
import os
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue

from django.db import InterfaceError, OperationalError, connection

from morval_site.hosting.loading import set_up_django

NICENESS = 5  # live tables come first, but a busy machine must not starve the queue

logger = logging.getLogger(__name__)


def main() -> None:
    """Run each task whose id comes down the pipe, and send the id back when it has finished."""
    pipe = Connection(sys.stdin.fileno())
    task_ids: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, task_ids), daemon=True).start()
    _give_way_to_the_web_server()
    set_up_django()
    from django_tasks_db.models import DBTaskResult

    from campaigns.jobs import queue

    del connection.settings_dict["OPTIONS"]["pool"]
    while True:
        task_id = task_ids.get()
        try:
            queue.run(DBTaskResult.objects.get(pk=task_id.decode()))
        except (OperationalError, InterfaceError) as error:
            logger.warning("A task was cut short by the database: %s", str(error).partition("\n")[0])
            os._exit(1)
        connection.close()
        pipe.send_bytes(task_id)


def _listen(pipe: Connection, task_ids: SimpleQueue[bytes]) -> None:
    """Queue the ids from the pipe. It closes when the server dies, however it dies, and then this process ends."""
    with suppress(EOFError, OSError):
        while True:
            task_ids.put(pipe.recv_bytes())
    os._exit(0)


def _give_way_to_the_web_server() -> None:
    os.nice(NICENESS)
    with suppress(OSError):  # Linux only: when memory runs out, this is the process to be killed
        Path("/proc/self/oom_score_adj").write_text("1000")


if __name__ == "__main__":
    main()
