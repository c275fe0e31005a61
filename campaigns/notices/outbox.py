"""The outbox. A notice is a row written in the caller's transaction, so a rollback takes it away."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from campaigns.models import Entry
from campaigns.notices.kinds import Kind
from campaigns.notices.models import Channel, Destination, Notice
from campaigns.notices.sending import State, wake

KEPT_FOR = timedelta(days=180)  # for which a key counts once


def after_undo_wait() -> datetime:
    """Return when something that is done now has stood for long enough to be told."""
    return timezone.now() + timedelta(seconds=settings.UNDO_WAIT_SECONDS)


def notify(
    kind: Kind,
    member_ids: Collection[UUID],
    *,
    key: str,
    path: str,
    entry: Entry | None = None,
    about: dict[str, Any] | None = None,
    at_once: bool = False,
) -> None:
    """Tell those of these members who have asked for this kind of notice. If none has, it costs one query.

    A member is told once for each `key`. The notice leads to `path`, and is withdrawn if `entry` is undone before it
    has gone, for which it waits a little unless `at_once`. `about` is JSON for the kind's writer. Another call with the
    same key brings back a notice that was withdrawn.
    """
    if not member_ids:
        return
    if not (readers := list(_destinations_for(kind, member_ids).values_list("pk", "channel", "user__memberships"))):
        return
    due_at = timezone.now() if at_once else after_undo_wait()
    content = {"entry": entry, "path": path, "about": about or {}}
    with transaction.atomic(savepoint=False):
        earlier = Notice.objects.filter(member__in=member_ids, kind=kind, key=key)
        states = dict(earlier.select_for_update().values_list("destination", "state"))
        if {State.WAITING, State.WITHDRAWN} & set(states.values()):
            earlier.filter(state__in=[State.WAITING, State.WITHDRAWN]).update(**content)
        if State.WITHDRAWN in states.values():
            bring_back(earlier)
        new = [
            Notice(
                destination=Destination(pk=pk, channel=channel),
                member_id=member_id,
                kind=kind,
                key=key,
                due_at=due_at,
                **content,
            )
            for pk, channel, member_id in readers
            if pk not in states
        ]
        for notice in Notice.objects.bulk_create(new, ignore_conflicts=True):
            wake(notice.destination, due_at)


def asking_for(kind: Kind, member_ids: Collection[UUID]) -> set[UUID]:
    """Return those of these members who would be told. With many notices to give, it saves a query for each."""
    return set(_destinations_for(kind, member_ids).values_list("user__memberships", flat=True))


def _destinations_for(kind: Kind, member_ids: Collection[UUID]) -> QuerySet[Destination]:
    by_push = Q(channel=Channel.PUSH, user__preferences__push_kinds__contains=[kind])
    by_mail = Q(channel=Channel.MAIL, user__preferences__mail_kinds__contains=[kind])
    return Destination.objects.filter(by_push | by_mail, closed=False, user__memberships__in=member_ids)


def bring_back(notices: QuerySet[Notice]) -> None:
    """Have those of these notices that were withdrawn wait again. Call it in a transaction."""
    due_at = after_undo_wait()
    locked = notices.select_for_update(of=["self"]).select_related("destination")
    if withdrawn := [notice for notice in locked if notice.state == State.WITHDRAWN]:
        Notice.objects.filter(pk__in=[notice.pk for notice in withdrawn]).update(state=State.WAITING, due_at=due_at)
        for destination in {notice.destination for notice in withdrawn}:
            wake(destination, due_at)


def tidy() -> None:
    """Delete old notices and destinations that are nobody's, and queue again any task that was lost."""
    Notice.objects.filter(due_at__lt=timezone.now() - KEPT_FOR).delete()
    Destination.objects.filter(user=None, hook=None).delete()
    for destination in Destination.objects.filter(notices__state=State.WAITING).distinct():
        wake(destination)
