"""A thread of the server that hands tasks to worker processes. Import it only after Django is set up.

The library's own worker polls, stays in memory, and leaves a task that was killed marked as running for good. Here a
worker exists only while there is work. Of the servers on one database, only the one that holds the lock has workers, so
a running task that none of them has was cut short. A task that only waits on the network gets a thread instead.
"""

import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from multiprocessing.connection import Pipe, wait
from threading import Event, Thread

import psycopg
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, InterfaceError, OperationalError, connection, connections, transaction
from django.db.models import Min
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from campaigns.jobs import queue
from campaigns.jobs.queue import TaskRow
from morval_site.hosting.chores import repeating

WORKER = (sys.executable, "-P", "-m", "morval_site.server.background.worker")
IDLE_SECONDS = 60.0  # for which a worker waits for another task
TICK_SECONDS = 0.25  # between looks at the clock, which cost no query
RECHECK_SECONDS = 60.0  # between looks at the queue when nothing has happened
FINISH_SECONDS = 15.0  # for which a stop waits for threads, or their messages would be sent again
DATABASE_AWAY = (OperationalError, InterfaceError, psycopg.OperationalError)


class Worker:
    """The dispatcher's handle on one worker process, with the task that it has, if any."""

    def __init__(self) -> None:
        self.pipe, theirs = Pipe()
        with theirs:
            # A session of its own, so that Ctrl-C reaches only the server, which then stops it in good order.
            environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
            self.process = subprocess.Popen(WORKER, stdin=theirs.fileno(), env=environment, start_new_session=True)
        self.task: TaskRow | None = None
        self.deadline = time.monotonic() + IDLE_SECONDS

    def give(self, task: TaskRow) -> None:
        self._hold(task)
        with suppress(OSError):  # it has just died, which `is_alive` will say
            self.pipe.send_bytes(str(task.pk).encode())

    def _hold(self, task: TaskRow) -> None:
        self.task, self.deadline = task, time.monotonic() + settings.QUEUES[task.queue_name]["minutes"] * 60

    def is_alive(self) -> bool:
        """Read the pipe, which says that the task has finished or, by closing, that the process has died."""
        try:
            if self.pipe.poll():
                self.pipe.recv_bytes()
                self.task, self.deadline = None, time.monotonic() + IDLE_SECONDS
        except (EOFError, OSError):
            return False
        return True

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        self.pipe.close()


class ThreadWorker(Worker):
    """A thread that runs one task, and then closes its pipe as a process does by dying."""

    def __init__(self) -> None:
        self.pipe, self.theirs = Pipe()
        self.thread = Thread(target=self._run, daemon=True)

    def give(self, task: TaskRow) -> None:
        self._hold(task)
        self.thread.start()

    def _run(self) -> None:
        assert self.task
        with self.theirs, closing(connection), suppress(*DATABASE_AWAY):
            queue.run(self.task)

    def kill(self) -> None:
        """A thread cannot be killed. Its task must set its own time limits."""
        self.pipe.close()


class Dispatcher:
    """Starts and ends workers, and gives each task that is ready to one of them."""

    def __init__(self) -> None:
        self.workers: list[Worker] = []

    def run(self, stopping: Event) -> None:
        database = connection.connection
        database.execute(f"LISTEN {queue.CHANNEL}")
        # These died with their server, which says nothing about them, however often it happens.
        for task in DBTaskResult.objects.running().filter(queue_name__in=_threaded_queues()):
            queue.put_back(task)
        next_look = 0.0
        try:
            while not stopping.is_set():
                notices = list(database.notifies(timeout=0))
                if notices or time.monotonic() >= next_look:
                    next_look = time.monotonic() + self._seconds_to_next_task()
                    self._end_workers()
                    self._recover_tasks()
                    self._hand_out_tasks()
                    continue  # for the notices that came meanwhile
                readable = wait([database.fileno(), *(worker.pipe for worker in self.workers)], TICK_SECONDS)
                if any(worker.pipe in readable or time.monotonic() >= worker.deadline for worker in self.workers):
                    next_look = 0.0
        finally:
            self._stop_workers()
        for task in DBTaskResult.objects.running():
            queue.put_back(task)

    def _stop_workers(self) -> None:
        deadline = time.monotonic() + FINISH_SECONDS
        for worker in self.workers:
            worker.kill()
        for worker in self.workers:
            if isinstance(worker, ThreadWorker):
                worker.thread.join(max(0, deadline - time.monotonic()))

    def _end_workers(self) -> None:
        """End those that have died, have been idle for long, or have spent too long on one task."""
        for worker in list(self.workers):
            alive = worker.is_alive()
            if alive and time.monotonic() < worker.deadline:
                continue
            worker.kill()
            self.workers.remove(worker)
            if alive and worker.task and (task := DBTaskResult.objects.running().filter(pk=worker.task.pk).first()):
                task.set_failed(queue.TookTooLong())

    def _recover_tasks(self) -> None:
        """Retry or fail the tasks that are marked as running but that no worker has."""
        in_hand = [worker.task.pk for worker in self.workers if worker.task]
        for task in DBTaskResult.objects.running().exclude(pk__in=in_hand):
            queue.retry_or_fail(task)

    def _hand_out_tasks(self) -> None:
        while True:
            busy = [worker.task for worker in self.workers if worker.task]
            running = Counter(task.queue_name for task in busy)
            with_room = [name for name, limits in settings.QUEUES.items() if running[name] < limits["at_once"]]
            threaded = _threaded_queues()
            in_threads = [task.args_kwargs for task in busy if task.queue_name in threaded]
            ready = DBTaskResult.objects.ready().filter(queue_name__in=with_room)
            with transaction.atomic():
                task = ready.exclude(queue_name__in=threaded, args_kwargs__in=in_threads).get_locked()
                if task is None:
                    return
                process = None if task.queue_name in threaded else self._idle_worker()
                task.claim(str(process.process.pid if process else os.getpid()))
            if process:
                process.give(task)
            else:
                self.workers.append(ThreadWorker())
                self.workers[-1].give(task)

    def _idle_worker(self) -> Worker:
        """Return a worker with no task, starting one if all are busy."""
        if all(worker.task for worker in self.workers):
            self.workers.append(Worker())
        return next(worker for worker in self.workers if not worker.task)

    def _seconds_to_next_task(self) -> float:
        """Return how long it is until a postponed task falls due, or until the next routine look."""
        now = timezone.now()
        due = queue.unfinished_tasks().filter(run_after__gt=now).aggregate(due=Min("run_after"))["due"]
        return min((due - now).total_seconds(), RECHECK_SECONDS) if due else RECHECK_SECONDS


def _threaded_queues() -> list[str]:
    return [name for name, limits in settings.QUEUES.items() if limits.get("threads")]


@contextmanager
def running_the_queue() -> Iterator[None]:
    """Run the queue for as long as this lasts, or stand by while another server on the database does."""
    tried = Event()

    def dispatch(stopping: Event) -> None:
        try:
            with suppress(*DATABASE_AWAY), _own_connection():  # the web server reports an outage
                while not _take_lock():
                    tried.set()
                    if stopping.wait(1):
                        return
                tried.set()
                Dispatcher().run(stopping)
        finally:
            tried.set()

    with repeating(dispatch, seconds=0.5):
        tried.wait()  # so that the health check passes from the first request
        yield


@contextmanager
def _own_connection() -> Iterator[None]:
    """Give this thread a connection outside the pool, since it listens and holds a lock on it."""
    own = connections.create_connection(DEFAULT_DB_ALIAS).copy()
    own.settings_dict["OPTIONS"].pop("pool", None)
    connections[DEFAULT_DB_ALIAS] = own
    try:
        yield
    finally:
        own.close()


def _take_lock() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s, %s)", queue.DISPATCHER_LOCK)
        return bool(cursor.fetchone()[0])
