"""The queue: tasks of django-tasks, kept as rows by django-tasks-db, and what Morval adds to those.

`some_task.enqueue(...)` writes its row in the caller's transaction, so it runs only if that commits. A task that is cut
short is run again from its start, so running one twice must do no harm.
"""

import logging
from datetime import datetime, timedelta
from typing import Any, TypeAlias

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import Count, Min, Q, QuerySet, Value
from django.db.models.functions import Greatest, NullIf
from django.utils import timezone
from django_tasks import TaskContext
from django_tasks import TaskResultStatus as Status
from django_tasks.base import Task
from django_tasks_db.models import DBTaskResult, get_date_max

TaskRow: TypeAlias = "DBTaskResult[Any, Any]"

CHANNEL = "morval_queue"
MAX_ATTEMPTS = 3
KEPT_FOR = timedelta(days=1)  # after it has finished
STUCK_AFTER = timedelta(minutes=2)

DISPATCHER_LOCK = (3, 0)  # an advisory lock, held by the one server that runs the queue

logger = logging.getLogger(__name__)


class KeptDying(Exception):
    """The task's process ended before the task did, at every attempt."""


class TookTooLong(Exception):
    """The task ran past its queue's time limit."""


def wake_dispatcher(**_: Any) -> None:
    """Tell the dispatcher of a new task. PostgreSQL holds the notice back until the transaction commits."""
    with connection.cursor() as cursor:
        cursor.execute(f"NOTIFY {CHANNEL}")


def unfinished_tasks() -> QuerySet[TaskRow]:
    return DBTaskResult.objects.filter(status__in=[Status.READY, Status.RUNNING])


@transaction.atomic
def enqueue_once(task: "Task[..., Any]", *args: Any) -> TaskRow:
    """Queue a task, unless it is waiting, running or has lately succeeded with the same arguments."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(4, hashtext(%s))", [repr(args)])
    alike = DBTaskResult.objects.filter(task_path=task.module_path, args_kwargs__args=list(args))
    return alike.exclude(status=Status.FAILED).first() or DBTaskResult.objects.get(pk=task.enqueue(*args).id)


def enqueue_by(at: datetime, task: "Task[..., Any]", *args: Any) -> None:
    """Queue a task for a time, unless one with the same arguments is waiting to run by then.

    Call it only once what the task is to find has been committed, since the other may start at any moment.
    """
    alike = DBTaskResult.objects.filter(status=Status.READY, task_path=task.module_path, args_kwargs__args=list(args))
    if not alike.filter(Q(run_after__lte=at) | Q(run_after=get_date_max())).exists():
        task.using(run_after=at).enqueue(*args)


def is_stuck() -> bool:
    """Return whether a task is long overdue though its queue has room, or is running long past its time limit."""
    is_running = Q(status=Status.RUNNING)
    queues = (
        unfinished_tasks()
        .order_by()
        .values_list("queue_name")
        .annotate(
            running=Count("pk", filter=is_running),
            started=Min("started_at", filter=is_running),
            due=Min(Greatest("enqueued_at", NullIf("run_after", Value(get_date_max()))), filter=~is_running),
        )
    )
    long_ago = timezone.now() - STUCK_AFTER
    for name, running, started, due in queues:
        limits = settings.QUEUES[name]
        is_moving = started and started > long_ago
        if due and due < long_ago and running < limits["at_once"] and not is_moving:
            return True
        if started and started < long_ago - timedelta(minutes=limits["minutes"]):
            return True
    return False


def run(row: TaskRow) -> None:
    """Call a task and record how it ended. A failure of the database is raised, so that the task is tried again."""
    args, kwargs = row.args_kwargs["args"], row.args_kwargs["kwargs"]
    try:
        if row.task.takes_context:
            args = [TaskContext(task_result=row.task_result), *args]  # type: ignore[arg-type]  # it is a subclass
        value = row.task.call(*args, **kwargs)
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        logger.exception("The task %s failed", row.task_path)
        row.set_failed(error)
    else:
        row.set_successful(value)


def retry_or_fail(row: TaskRow) -> None:
    """Put back a task whose process died, unless that was its last attempt."""
    if len(row.worker_ids) < MAX_ATTEMPTS:
        DBTaskResult.objects.filter(pk=row.pk).update(status=Status.READY)
    else:
        logger.error("The task %s was cut short %s times, and is given up", row.task_path, MAX_ATTEMPTS)
        row.set_failed(KeptDying())


def put_back(row: TaskRow) -> None:
    """Put back a task that was stopped through no fault of its own. The attempt does not count."""
    DBTaskResult.objects.filter(pk=row.pk).update(status=Status.READY, worker_ids=row.worker_ids[:-1])


def why_it_failed(row: TaskRow) -> str:
    """Return what to tell whoever was waiting for a failed task."""
    cause = row.exception_class_path.rpartition(".")[2]
    if cause == TookTooLong.__name__:
        return f"It was stopped after {settings.QUEUES[row.queue_name]['minutes']} minutes."
    if cause == KeptDying.__name__:
        return f"It was cut short {MAX_ATTEMPTS} times. The server may have too little memory for it."
    if cause == MemoryError.__name__:
        return "The server has too little memory for it."
    return "It stopped unexpectedly. If that happens again, the server's log will say why."


def forget_finished() -> None:
    """Delete the tasks that finished long enough ago, with their jobs and files."""
    DBTaskResult.objects.finished().filter(finished_at__lt=timezone.now() - KEPT_FOR).delete()
