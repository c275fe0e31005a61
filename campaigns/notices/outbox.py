"""The outbox. A notice is a row written in the caller's transaction, so a rollback takes it away."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import F, Q
from django.utils import timezone

from campaigns.models import Entry
from campaigns.notices.kinds import Kind
from campaigns.notices.models import Channel, Destination, Notice


def notify(
    kind: Kind,
    member_ids: Collection[UUID | str],
    *,
    key: str,
    path: str,
    entry: Entry | None = None,
    about: dict[str, Any] | None = None,
    at_once: bool = False,
) -> None:
    """Tell those of these members who have asked for this kind of notice. If none has, it costs one query.

    A member is told once for each `key`. The notice leads to `path`, and is withdrawn if `entry` is undone before it
    has gone, for which it waits a little unless `at_once`. `about` is JSON for the kind's writer.
    """
    if not member_ids:
        return
    wants = Q(channel=Channel.PUSH, user__preferences__push_kinds__contains=[kind]) | Q(
        channel=Channel.MAIL, user__preferences__mail_kinds__contains=[kind]
    )
    destinations = Destination.objects.filter(wants, closed=False, user__memberships__in=member_ids)
    due_at = timezone.now() + timedelta(seconds=0 if at_once else settings.UNDO_WAIT_SECONDS)
    for destination in destinations.annotate(member_id=F("user__memberships")):
        same = {"destination": destination, "member_id": destination.member_id, "kind": kind, "key": key}
        rest = {"entry": entry, "path": path, "about": about or {}, "due_at": due_at, "state": Notice.State.WAITING}
        if not Notice.objects.filter(**same, state__in=[Notice.State.WITHDRAWN, Notice.State.WAITING]).update(**rest):
            Notice.objects.get_or_create(**same, defaults=rest)
