"""Choosing notices: kinds and quiet hours, devices, trials, and stopping."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from campaigns.notices import push
from campaigns.notices.addresses import check_url
from campaigns.notices.kinds import TRIAL, Kind
from campaigns.notices.models import Channel, Destination, Notice, Preferences
from campaigns.notices.sending import wake
from rules.refusal import Refusal

MAX_DEVICES = 10
MAX_TRIALS, TRIALS_WITHIN = 5, timedelta(minutes=10)  # to one destination


def preferences_of(user_id: int) -> Preferences:
    """Return a person's choices. Until they make some, they have asked for nothing."""
    return Preferences.objects.filter(user=user_id).first() or Preferences(user_id=user_id)


def destinations_of(user_id: int) -> QuerySet[Destination]:
    return Destination.objects.filter(user=user_id).select_related("user__preferences").order_by("created_at")


@transaction.atomic
def save_preferences(user_id: int, **values: Any) -> None:
    """Store a person's choices, and look again at whatever the old quiet hours were holding back."""
    preferences, _ = Preferences.objects.update_or_create(user_id=user_id, defaults=values)
    if preferences.mail_kinds:  # the row then stays, so that the link in any earlier message still stops them
        Destination.objects.get_or_create(user_id=user_id, channel=Channel.MAIL, defaults={"label": "E-mail"})
    for destination in destinations_of(user_id).filter(notices__state=Notice.State.WAITING).distinct():
        wake(destination)


@transaction.atomic
def add_device(user_id: int, address: str, keys: dict[str, str], label: str, time_zone: str) -> Destination:
    """Store a browser's subscription. Someone who had chosen no kinds for push gets them all."""
    check_url(address)
    push.check_keys(keys)
    preferences, _ = Preferences.objects.select_for_update().get_or_create(user_id=user_id)
    preferences.push_kinds = preferences.push_kinds or Kind.values
    preferences.time_zone = preferences.time_zone or time_zone
    preferences.save()
    devices = Destination.objects.filter(channel=Channel.PUSH)
    retire(devices.filter(address=address).exclude(user=user_id))  # a browser is told one person's secrets at a time
    remove_devices(user_id, closed=True, label=label)
    if devices.filter(user=user_id, closed=False).exclude(address=address).count() >= MAX_DEVICES:
        raise Refusal(f"Notices can go to {MAX_DEVICES} devices. Remove one first.")
    values = {"keys": keys, "label": label, "closed": False}
    return devices.update_or_create(user_id=user_id, channel=Channel.PUSH, address=address, defaults=values)[0]


def remove_devices(user_id: int, **which: Any) -> None:
    retire(Destination.objects.filter(user=user_id, channel=Channel.PUSH, **which))


def retire(destinations: QuerySet[Destination]) -> None:
    """Forget destinations. Their empty rows go later, since a table may be writing a notice for one just now."""
    destinations.update(user=None, address="", keys={}, closed=True)


@transaction.atomic
def stop(destination: Destination, kind: str = "") -> None:
    """Stop one kind of notice by a destination's channel, or else everything to that destination."""
    preferences = Preferences.objects.select_for_update().get(user=destination.user)
    if kind or destination.channel == Channel.MAIL:
        field = f"{destination.channel}_kinds"
        setattr(preferences, field, [each for each in getattr(preferences, field) if kind and each != kind])
        preferences.save(update_fields=[field])
    else:
        retire(Destination.objects.filter(pk=destination.pk))


@transaction.atomic
def send_trial(destinations: Iterable[Destination]) -> None:
    """Send a trial notice to each destination, without waiting out an earlier failure."""
    for destination in destinations:
        trials = destination.notices.filter(kind=TRIAL)
        if trials.filter(due_at__gt=timezone.now() - TRIALS_WITHIN).count() >= MAX_TRIALS:
            raise Refusal(f"That is {MAX_TRIALS} trials in {TRIALS_WITHIN.seconds // 60} minutes. Try again later.")
        trials.filter(state=Notice.State.WAITING).update(state=Notice.State.WITHDRAWN)
        Destination.objects.filter(pk=destination.pk, failures__gt=0).update(not_before=None)
        destination.notices.create(kind=TRIAL, key=uuid4().hex, path=reverse("notices"))
        wake(destination)
