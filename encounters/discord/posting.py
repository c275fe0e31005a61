"""Posting a campaign's log to its hook, in order.

The log is itself the outbox: the hook keeps its place in it, and moves on only when Discord has taken a message.
"""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django_tasks import task

from campaigns.jobs.queue import enqueue_by
from campaigns.log.reading import entries_of
from campaigns.log.undoing import UNDO_AND_REDO_KEYS
from campaigns.models import Campaign, Entry
from campaigns.notices import discord
from campaigns.notices.failures import Gone, TryLater
from campaigns.notices.models import Channel, DiscordHook
from campaigns.notices.outbox import after_undo_wait
from campaigns.notices.sending import GIVE_UP_AFTER, attempt, logging_faults
from encounters.discord.telling import Teller

MAX_ENTRIES = 200  # looked at for one message
MAX_WITHDRAWN = 1000  # remembered, which is more than a redo can reach


def wake_hook(campaign: Campaign, entries: Sequence[Entry]) -> None:
    """See that a task will come for new entries. It costs one query for each request, and none without a hook."""
    if not campaign.posts_to_discord or wake_hook in campaign.under_lock:
        return
    campaign.under_lock[wake_hook] = True
    # The row stays locked, so `_next_or_rest` cannot miss entries that are about to be committed.
    hooks = DiscordHook.objects.filter(campaign=campaign)
    for destination_id, awake in hooks.select_for_update(no_key=True).values_list("destination", "awake"):
        if not awake:
            hooks.update(awake=True)
            post_next.using(run_after=after_undo_wait()).enqueue(str(destination_id))


def wake_all_hooks() -> None:
    """Queue again any task that was lost, as by a restore."""
    for destination_id in DiscordHook.objects.filter(awake=True).values_list("destination", flat=True):
        post_next.enqueue(str(destination_id))


@task(queue_name=Channel.DISCORD.value)
def post_next(destination_id: str) -> None:
    """Post the next message if one is due, and queue this again for the one after."""
    hook = DiscordHook.objects.select_related("destination", "campaign").filter(destination__id=destination_id).first()
    if hook is None or hook.destination.closed:
        return
    now, wait = timezone.now(), timedelta(seconds=settings.UNDO_WAIT_SECONDS)
    if (hook.destination.not_before or now) <= now:
        _post(hook)
    if hook.unfinished:
        due = now
    elif (oldest := _next_or_rest(hook)) is None:
        return
    elif oldest.at + wait <= now:
        due = now
    else:
        due = now + wait  # by which time all that is waiting now can go in one message
    enqueue_by(max(due, hook.destination.not_before or now), post_next, destination_id)


def _to_come(hook: DiscordHook) -> QuerySet[Entry]:
    may_matter = Q(for_everyone=True) | Q(kind__in=UNDO_AND_REDO_KEYS)
    return entries_of(hook.campaign_id).filter(may_matter, id__gt=hook.posted_until).order_by("id")


@transaction.atomic
def _next_or_rest(hook: DiscordHook) -> Entry | None:
    """Return the next entry. If there is none, leave it to the next request to wake the hook."""
    stored = _stored(hook).select_for_update(no_key=True).first()
    oldest = _to_come(stored).first() if stored else None
    if oldest is None:
        _stored(hook).update(awake=False)
    return oldest


def _post(hook: DiscordHook) -> None:
    """Post one message. Unless it is to be tried again, store how far that has brought the hook."""
    messages = hook.unfinished or _gather(hook)
    if messages and not hook.campaign.deleted_at:
        failure = attempt(hook.destination, partial(discord.send, hook.destination.address, messages[0]))
        if isinstance(failure, TryLater | Gone):
            return
    hook.unfinished = messages[1:]
    _stored(hook).update(
        posted_until=hook.posted_until, unfinished=hook.unfinished, withdrawn=hook.withdrawn[-MAX_WITHDRAWN:]
    )


def _stored(hook: DiscordHook) -> QuerySet[DiscordHook]:
    """Select the hook's row, unless the referee has since given another address."""
    return DiscordHook.objects.filter(destination=hook.destination)


def _gather(hook: DiscordHook) -> list[str]:
    """Return a message of as many whole entries as fit, or the several of one long entry. Move the hook past them."""
    now, teller = timezone.now(), Teller(hook)
    lines: list[str] = []
    heading = ""
    for entry in _to_come(hook)[:MAX_ENTRIES]:
        if entry.at > now - timedelta(seconds=settings.UNDO_WAIT_SECONDS):
            break
        withdrawn = set(hook.withdrawn)
        told: list[str] = []
        if entry.at > now - GIVE_UP_AFTER:
            with logging_faults("An entry could not be worded for Discord"):
                told = list(_told(hook, teller, entry, withdrawn))
        if told and teller.heading(entry) != heading:
            heading = teller.heading(entry)
            told.insert(0, heading)
        if lines and told and not discord.fits(lines + told):
            break
        lines += told
        hook.posted_until, hook.withdrawn = entry.pk, sorted(withdrawn)
    return discord.in_messages(lines)


def _told(hook: DiscordHook, teller: Teller, entry: Entry, withdrawn: set[int]) -> Iterator[str]:
    """Yield the lines that bring the channel up to date with an entry, and keep `withdrawn` up to date with those."""
    if entry.kind in UNDO_AND_REDO_KEYS:
        turned = entries_of(hook.campaign_id).filter(uuid__in=entry.data["turns"], id__gt=hook.began_after)
        for each in turned.exclude(kind__in=UNDO_AND_REDO_KEYS).order_by("id"):
            if each.undone and each.pk not in withdrawn:
                withdrawn.add(each.pk)
                yield from teller.retraction(each)
            elif not each.undone and each.pk in withdrawn:
                withdrawn.remove(each.pk)
                yield from teller.lines(each)
    elif entry.undone:
        withdrawn.add(entry.pk)
    else:
        yield from teller.lines(entry)
