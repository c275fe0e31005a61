"""Destinations as the settings show them. An address is never among what they get."""

from datetime import datetime
from hashlib import sha256
from uuid import UUID

from django.db.models import Count, Q, QuerySet
from msgspec import Struct

from campaigns.models import Campaign
from campaigns.notices.kinds import TRIAL
from campaigns.notices.models import Channel, Destination, Notice


class ShownDestination(Struct, frozen=True):
    """How sending to one destination has gone."""

    id: UUID
    label: str
    fingerprint: str  # of a device's address, by which its own page knows it
    closed: bool
    waiting: int
    trying: bool  # a trial is on its way
    sent_at: datetime | None
    failure: str
    failed_at: datetime | None
    recovered: bool  # something has got through since the failure
    retry_at: datetime | None


def show_destinations(destinations: QuerySet[Destination]) -> list[ShownDestination]:
    waits = Q(notices__state=Notice.State.WAITING)
    counted = destinations.annotate(
        waiting=Count("notices", filter=waits & Q(notices__kind=TRIAL, _negated=True)),
        trials=Count("notices", filter=waits & Q(notices__kind=TRIAL)),
    )
    return [_show(each, each.waiting, each.trials) for each in counted]


def show_hook(campaign: Campaign) -> ShownDestination | None:
    """Return how a campaign's posts to Discord have gone, if it has a hook."""
    return next(iter(show_destinations(Destination.objects.filter(hook__campaign=campaign))), None)


def _show(destination: Destination, waiting: int, trials: int) -> ShownDestination:
    sent_at, failed_at = destination.sent_at, destination.failed_at
    recovered = bool(sent_at and failed_at and sent_at > failed_at)
    retry_at = None if recovered or not failed_at else destination.not_before
    return ShownDestination(
        id=destination.pk,
        label=destination.label,
        fingerprint=sha256(destination.address.encode()).hexdigest() if destination.channel == Channel.PUSH else "",
        closed=destination.closed,
        waiting=waiting,
        trying=bool(trials) and not (retry_at or destination.closed),
        sent_at=sent_at,
        failure=destination.failure,
        failed_at=failed_at,
        recovered=recovered,
        retry_at=retry_at,
    )
