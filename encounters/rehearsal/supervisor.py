"""A thread for each active rehearsal: it waits its turn, starts a worker and keeps the row up to date."""

import logging
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import UUID

import msgspec
from django.db import connection, transaction

from encounters.rehearsal import queue
from encounters.rehearsal.job import Finished, Job, Progress
from encounters.rehearsal.models import Rehearsal

WORKER = (sys.executable, "-m", "encounters.rehearsal.worker")
PACKAGES = Path(__file__).resolve().parents[2]
BEAT = 0.4  # seconds
MOST_MINUTES = 10

TOO_LONG = f"The rehearsal was stopped after {MOST_MINUTES} minutes. Try it with fewer figures."
BROKE = "The rehearsal stopped unexpectedly. If that happens again, the server's log will say why."

LINES = msgspec.json.Decoder(Progress | Finished)

logger = logging.getLogger(__name__)


class Supervisor(threading.Thread):
    def __init__(self, rehearsal_id: UUID, job: Job) -> None:
        super().__init__(name="rehearsal", daemon=True)
        self.rehearsal_id, self.job = rehearsal_id, job
        self.process: subprocess.Popen[bytes] | None = None
        self.stopping = threading.Event()
        self._progress = Progress(0, job.fights)
        self._finished: Finished | None = None

    def run(self) -> None:
        try:
            problem = self._supervise()
        except Exception:
            logger.exception("A rehearsal could not be run")
            problem = BROKE
        finally:
            connection.close()
        if problem:
            self._note(state=Rehearsal.State.FAILED, problem=problem)

    def _supervise(self) -> str:
        """Returns what went wrong, if the row has yet to be told."""
        while not queue.has_its_turn(self.rehearsal_id):
            if not self._note() or self.stopping.wait(BEAT):
                return queue.INTERRUPTED
        began = time.monotonic()
        # A group of its own, so that Ctrl-C reaches only the server, which then stops it in good order.
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(WORKER, cwd=PACKAGES, process_group=0, **pipes) as self.process:
            talk = threading.Thread(target=self._talk, args=(self.process,), daemon=True)
            talk.start()
            try:
                while talk.is_alive():
                    if self.stopping.is_set() or not self._note(progress=msgspec.to_builtins(self._progress)):
                        return queue.INTERRUPTED
                    if time.monotonic() - began > MOST_MINUTES * 60:
                        return TOO_LONG
                    talk.join(BEAT)
            finally:
                self.process.kill()
                talk.join()
        if self._finished is None:
            logger.error("A rehearsal's worker ended with status %s", self.process.returncode)
            return BROKE
        self._store(self._finished)
        return ""

    def _talk(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin
        assert process.stdout
        # A worker that is killed breaks the pipe, or leaves half a line.
        with suppress(BrokenPipeError, msgspec.DecodeError):
            with process.stdin:
                process.stdin.write(msgspec.json.encode(self.job))
            for text in process.stdout:
                line = LINES.decode(text)
                if isinstance(line, Progress):
                    self._progress = line
                else:
                    self._finished = line

    def _note(self, **values: Any) -> bool:
        """The connection goes back to the pool each time, or those in line would use it up."""
        try:
            return queue.note(self.rehearsal_id, **values)
        finally:
            connection.close()

    @transaction.atomic
    def _store(self, line: Finished) -> None:
        """Only the newest result of each kind is kept."""
        if queue.note(self.rehearsal_id, state=Rehearsal.State.DONE, result=line.result, runs=line.runs):
            row = Rehearsal.objects.only("encounter_id", "kind", "created_at").get(pk=self.rehearsal_id)
            same = Rehearsal.objects.filter(encounter_id=row.encounter_id, kind=row.kind)
            same.filter(created_at__lt=row.created_at).delete()


def supervisors() -> list[Supervisor]:
    return [thread for thread in threading.enumerate() if isinstance(thread, Supervisor)]


def stop_all() -> None:
    """For a server that is shutting down: end its workers and say so on their rows."""
    running = supervisors()
    for each in running:
        each.stopping.set()
    for each in running:
        each.join(timeout=5)
