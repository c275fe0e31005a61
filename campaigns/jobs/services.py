"""Defining, starting and running jobs.

    @job("pictures")
    def prepare_portrait(work: Work, character_id: str) -> Result: ...

    start(prepare_portrait, str(character.pk), by=member, key=key, page=path, title="Preparing it", upload=file)

Arguments are JSON. A job that is cut short runs again, so it makes its changes under `work.key`.
"""

import errno
import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from tempfile import TemporaryFile
from typing import IO, Any, TypeAlias
from uuid import UUID, uuid5

import msgspec
from django.db import IntegrityError, transaction
from django.db.models import Count, QuerySet, Sum
from django.utils.text import Truncator
from django_tasks import TaskContext, TaskResultStatus, task
from django_tasks.base import Task
from django_tasks_db.models import DBTaskResult
from msgspec import Struct

from campaigns.jobs import files, queue
from campaigns.jobs.access import jobs_for, permitted_jobs
from campaigns.jobs.models import Job
from campaigns.jobs.progress import reporting_to
from campaigns.models import Member
from campaigns.not_found import NotFound
from rules.refusal import Refusal

JobTask: TypeAlias = "Task[..., None]"

MAX_WAITING = 50  # jobs for each person
MAX_WAITING_BYTES = 2000 * 2**20
GONE = "What it was for has been deleted, or is no longer yours to change."


class Result(Struct, frozen=True):
    """How a job ended, which is what its page does next."""

    problem: str = ""  # it failed
    url: str = ""  # the page goes there, and shows the message
    message: str = ""
    insert: str = ""  # for the text that is being edited
    filename: str = ""  # it has a file to download
    size: int = 0
    warning: str = ""  # about the file


class Work:
    """What a job's function is given: who started it, its key, and its file."""

    def __init__(self, job: Job) -> None:
        self.job, self.key, self.user = job, job.key, job.user

    @property
    def member(self) -> Member:
        assert self.job.member
        return self.job.member

    @contextmanager
    def upload(self) -> Iterator[IO[bytes]]:
        """Open the file that the job was started with."""
        with TemporaryFile() as file:
            file.writelines(files.chunks(self.job.pk))
            file.seek(0)
            yield file

    def download(self, file: IO[bytes], filename: str, warning: str = "") -> Result:
        """Store a file, and return the result that offers it."""
        files.store(self.job.pk, file)
        return Result(filename=filename, size=file.tell(), warning=warning)


def job(queue_name: str) -> Callable[[Callable[..., Result]], JobTask]:
    """Make a task of a function that takes a `Work` and returns a `Result`. A refusal is shown on the job's page."""

    def decorate(function: Callable[..., Result]) -> JobTask:
        @wraps(function)
        def run(context: TaskContext, *args: Any) -> None:
            # One that has a result was cut short only after its work was done.
            if found := permitted_jobs().filter(pk=UUID(context.task_result.id), result__isnull=True).first():
                _run_and_save_result(found, function, args)

        del run.__wrapped__  # the library reads the signature, for `context`
        return task(queue_name=queue_name, takes_context=True)(run)

    return decorate


def _run_and_save_result(job: Job, function: Callable[..., Result], args: tuple[Any, ...]) -> None:
    try:
        with reporting_to(job):
            result = function(Work(job), *args)
    except Refusal as refusal:
        result = Result(problem=refusal.message)
    except NotFound:
        result = Result(problem=GONE)
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        result = Result(problem=files.NO_ROOM)
    with transaction.atomic():
        Job.objects.filter(pk=job.pk).update(result=msgspec.to_builtins(result))
        if job.upload_size:
            files.delete(job.pk)


def start(work: JobTask, *args: Any, by: Any, key: UUID, page: str, title: str, upload: IO[bytes] | None = None) -> Job:
    """Queue a job for a member or, outside a campaign, for a user. A repeat of the request gives the same job."""
    member = by if isinstance(by, Member) else None
    user: Any = member.user if member else by
    digest = hashlib.file_digest(upload, "sha256").hexdigest() if upload else ""  # type: ignore[call-overload]
    size = upload.seek(0, os.SEEK_END) if upload else 0
    key = uuid5(key, f"{user.pk} {digest}")
    on_page = jobs_for(user).filter(page=page)
    earlier = on_page.filter(key=key).first()
    if not (earlier or upload):  # it would only make the same file as one that is under way
        earlier = on_page.filter(task__in=queue.unfinished_tasks(), task__args_kwargs__args=list(args)).first()
    if earlier and not result_of(earlier).problem:
        Job.objects.filter(pk=earlier.pk).update(seen=False)  # so that the page is told again
        return earlier
    _check_room(user, size)
    if upload:  # an earlier one's result may not have reached its page yet
        forget(on_page.filter(seen=True) | on_page.filter(key=key))
    else:  # an earlier download gives way to the new one
        forget(on_page)
    try:
        with transaction.atomic():
            started = Job.objects.create(
                task_id=UUID(work.enqueue(*args).id),
                key=key,
                user=user,
                member=member,
                as_referee=bool(member and member.is_referee),
                page=page,
                title=Truncator(title).chars(120),
                upload_size=size,
            )
            if upload:
                files.store(started.pk, upload)
    except IntegrityError:  # the other click of a double click
        return Job.objects.get(key=key)
    return started


def _check_room(user: Any, size: int) -> None:
    """Refuse a job if the user has too many waiting, or too many bytes."""
    waiting = Job.objects.filter(user=user, task__in=queue.unfinished_tasks())
    used = waiting.aggregate(jobs=Count("pk"), size=Sum("upload_size", default=0))
    if used["jobs"] >= MAX_WAITING or used["size"] + size > MAX_WAITING_BYTES:
        raise Refusal("Too many of your files are still waiting their turn. Try again when they are done.")


def forget(jobs: QuerySet[Job]) -> None:
    """Delete those of the jobs that have finished, with their files."""
    DBTaskResult.objects.finished().filter(pk__in=jobs.values("pk")).delete()


def is_finished(job: Job) -> bool:
    return job.task.finished_at is not None


def result_of(job: Job) -> Result:
    """Return how the job ended. The result is empty until it has."""
    if not is_finished(job):
        return Result()
    if job.result is not None:
        return msgspec.convert(job.result, Result)
    return Result(problem=queue.why_it_failed(job.task) if job.task.status == TaskResultStatus.FAILED else GONE)
