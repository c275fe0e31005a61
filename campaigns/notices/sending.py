"""Sending what waits in the outbox.

A task sends one message to one destination, and then queues itself for the next. The queue never runs two of these
for one destination at once, so its messages keep their order, and a slow one takes up a single thread. A notice is
marked as sent only after the service has taken it, so a crash in between repeats it and no crash loses it.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import Case, QuerySet, When
from django.utils import timezone
from django_tasks import task

from campaigns.jobs.queue import enqueue_by
from campaigns.notices import discord, mail, push
from campaigns.notices.failures import Gone, NotSent, Rejected, TryLater
from campaigns.notices.kinds import TRIAL, Message, message_for
from campaigns.notices.models import Channel, Destination, Notice
from campaigns.notices.quiet import end_of_quiet

State = Notice.State

RETRY_SECONDS = (5, 30, 120, 600, 1800, 3600)  # after each failure in a row. The last is repeated
MIN_WAIT_SECONDS, MAX_WAIT_SECONDS = 0.2, 24 * 60 * 60  # whatever a service asks for
GIVE_UP_AFTER = timedelta(days=5)

logger = logging.getLogger(__name__)


def wake(destination: Destination, at: datetime | None = None) -> None:
    """Queue the task that sends to a destination, in the caller's transaction."""
    send_next.using(queue_name=destination.channel, run_after=at).enqueue(str(destination.pk))


@task(queue_name=Channel.PUSH.value)
def send_next(destination_id: str) -> None:
    """Send a destination's oldest notice that may go now, and queue this again for when the next one may."""
    destination = Destination.objects.select_related("user__preferences").filter(pk=destination_id).first()
    if destination is None:
        return
    if destination.closed:
        _waiting(destination).update(state=State.FAILED)
        return
    notice, at = _next_notice(destination)
    if notice and at <= timezone.now():
        _send(destination, notice)
        notice, at = _next_notice(destination)
    if notice:
        enqueue_by(at, send_next.using(queue_name=destination.channel), destination_id)


def _waiting(destination: Destination) -> QuerySet[Notice]:
    return destination.notices.filter(state=State.WAITING)


def _next_notice(destination: Destination) -> tuple[Notice | None, datetime]:
    """Return the notice that goes next, and when it may. A trial goes first, and takes no account of quiet hours."""
    notice = _waiting(destination).order_by(Case(When(kind=TRIAL, then=0), default=1), "due_at").first()
    now = timezone.now()
    if notice is None:
        return None, now
    at = max(now, notice.due_at, destination.not_before or now)
    if destination.user and notice.kind != TRIAL:
        at = end_of_quiet(destination.user.preferences, at) or at
    return notice, at


@contextmanager
def logging_faults(what: str) -> Iterator[None]:
    """Log a fault in Morval and carry on, so that one bad message does not hold up all that wait behind it."""
    try:
        yield
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        logger.exception(what)


def _send(destination: Destination, notice: Notice) -> None:
    our_fault = Rejected("A notice could not be sent. The server's log says why.")
    failure: NotSent | None = our_fault
    with logging_faults("A notice could not be sent"):
        notice, message = _worded(destination, notice)
        if message is None:
            return
        failure = attempt(destination, _sender(destination, notice, message))
    if failure is our_fault:
        _record_failure(destination, our_fault)
    if not isinstance(failure, TryLater) or timezone.now() - notice.due_at > GIVE_UP_AFTER:
        Notice.objects.filter(pk=notice.pk).update(state=State.FAILED if failure else State.SENT)


@transaction.atomic
def _worded(destination: Destination, notice: Notice) -> tuple[Notice, Message | None]:
    """Return a notice as it now stands, with its words. Withdraw it if it has none, or is no longer wanted.

    The row is locked meanwhile, so that a request which makes it hold again is either seen or finds it withdrawn.
    """
    current = _waiting(destination).select_for_update().filter(pk=notice.pk).first()
    message = message_for(current) if current and _is_wanted(destination, current.kind) else None
    if message is None:
        Notice.objects.filter(pk=notice.pk).update(state=State.WITHDRAWN)
    return current or notice, message


def _is_wanted(destination: Destination, kind: str) -> bool:
    if kind == TRIAL or destination.user is None:
        return True
    return kind in getattr(destination.user.preferences, f"{destination.channel}_kinds")


def _sender(destination: Destination, notice: Notice, message: Message) -> Callable[[], float | None]:
    """Return what sends the message, which needs nothing more from the database."""
    if destination.channel == Channel.PUSH:
        return partial(push.send, notice, message, push.signing_key())
    if destination.channel == Channel.MAIL:
        return partial(mail.send, notice, message, destination.user.email if destination.user else "")
    return partial(discord.send, destination.address, "\n".join(discord.escaped_lines(message.title)))


def attempt(destination: Destination, send: Callable[[], float | None]) -> NotSent | None:
    """Call `send`, record on the destination how it went, and return its failure if it had one.

    `send` may return the seconds for which its service wants nothing more.
    """
    if not connection.in_atomic_block:
        connection.close()  # a slow service must not keep a connection from the tables
    try:
        pause = send()
    except NotSent as failure:
        _record_failure(destination, failure)
        return failure
    _update(destination, sent_at=timezone.now(), failures=0, not_before=_after(pause) if pause else None)
    return None


def _record_failure(destination: Destination, failure: NotSent) -> None:
    failures, not_before = 0, None
    if isinstance(failure, TryLater) and failure.seconds:
        not_before = _after(failure.seconds)
    elif isinstance(failure, TryLater):
        failures = destination.failures + 1
        not_before = _after(RETRY_SECONDS[min(failures, len(RETRY_SECONDS)) - 1])
    values = {"failure": str(failure), "failed_at": timezone.now(), "failures": failures, "not_before": not_before}
    _update(destination, **values, **({"closed": True} if isinstance(failure, Gone) else {}))


def _after(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=min(max(seconds, MIN_WAIT_SECONDS), MAX_WAIT_SECONDS))


def _update(destination: Destination, **values: object) -> None:
    """Change a destination and its row, which its owner may have deleted meanwhile."""
    for name, value in values.items():
        setattr(destination, name, value)
    Destination.objects.filter(pk=destination.pk).update(**values)
