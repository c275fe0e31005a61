"""Recording: the one way in which a campaign changes.

A service calls `record` with a function that checks the request and decides what happens. `record` takes the campaign's
lock, applies each outcome's changes and appends its entry, all in one transaction.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db import OperationalError, connection, transaction
from django.db.models import QuerySet
from msgspec import Struct
from psycopg.errors import LockNotAvailable

from campaigns.database.compiled import Compiled, Slot
from campaigns.database.json_values import as_json
from campaigns.giving_way import giving_way
from campaigns.log.changes import Change, apply
from campaigns.log.kinds import EntryKind, check_registered
from campaigns.log.story import Story
from campaigns.models import Campaign, Entry, Member
from campaigns.not_found import NotFound
from rules.refusal import Refusal

CHANNEL = "morval"
LOCK_TIMEOUT = "10s"


class Outcome(Struct, frozen=True):
    """What a service has decided. Recording applies its changes and stores it as an `Entry`."""

    kind: EntryKind
    story: Story
    changes: Sequence[Change] = ()
    place: UUID | None = None  # the encounter in whose turn log it shows
    move: int | None = None
    chained: bool = False  # an action at that table, on which its later actions may depend
    data: dict[str, Any] = {}  # what its kind needs besides; never shown to players
    observed: dict[str, Any] = {}  # what was seen of it at its table, such as ground explored; stored with `data`
    author: Member | None = None  # in place of whoever made the request
    followed: bool = False  # its service keeps up with it in memory, so saving it can wait for the next query
    added: list[Change] = []  # recording puts here what the hooks add to `changes`, for the service to follow too


# Adds to an outcome whatever follows from it elsewhere, as wages follow from the passing of days.
Hook = Callable[[Campaign, Outcome], Outcome]
_hooks: list[Hook] = []


def register_hook(hook: Hook) -> None:
    """Add a hook that may extend any outcome before it is recorded. Call it from `AppConfig.ready`."""
    _hooks.append(hook)


# Is given a request's member, key and new entries, under the lock, and records whatever was waiting for them.
Sequel = Callable[[Member, UUID, Sequence[Entry]], None]
_sequels: list[Sequel] = []


def register_sequel(sequel: Sequel) -> None:
    """Add something to be run after every request that made an entry. Call it from `AppConfig.ready`."""
    _sequels.append(sequel)


# Is given entries as soon as they are stored, by whatever path, under the lock. It records nothing itself.
Listener = Callable[[Campaign, Sequence[Entry]], None]
_listeners: list[Listener] = []


def register_listener(listener: Listener) -> None:
    """Add something that hears of every new entry, to send notices. Call it from `AppConfig.ready`."""
    _listeners.append(listener)


@contextmanager
def locked(campaign_id: UUID) -> Iterator[Campaign]:
    """Hold the campaign's lock in a transaction, and wake its open pages if that commits."""
    with transaction.atomic():
        with connection.cursor() as cursor:
            # PostgreSQL sends a notice only at the commit, so a rollback announces nothing.
            cursor.execute(
                "SELECT set_config('lock_timeout', %s, true), pg_notify(%s, %s)",
                [LOCK_TIMEOUT, CHANNEL, str(campaign_id)],
            )
        try:
            campaign = _lock(campaign_id)
        except OperationalError as error:
            if isinstance(error.__cause__, LockNotAvailable):
                raise Refusal("The campaign is busy and nothing was changed. Try again.") from error
            raise
        yield campaign


def wake_pages(campaign_id: UUID) -> None:
    """Wake the campaign's open pages for something that is no part of the game."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_notify(%s, %s)", [CHANNEL, str(campaign_id)])


def _lock(campaign_id: UUID) -> Campaign:
    if campaign := _campaign_for_update.first(campaign_id):
        return campaign
    raise NotFound


@Compiled
def _campaign_for_update(campaign_id: Slot) -> QuerySet[Campaign]:
    return Campaign.objects.select_for_update(no_key=True).filter(pk=campaign_id)


@Compiled
def _current_member(member_id: Slot) -> QuerySet[Member]:
    return Member.objects.filter(pk=member_id, removed_at=None)


@Compiled
def _entries_with_key(author_id: Slot, key: Slot) -> QuerySet[Entry]:
    """Select the entries that a request with this key has already made."""
    return Entry.objects.filter(author=author_id, key=key).order_by("id")


def record(by: Member, key: UUID, decide: Callable[[Member], Iterable[Outcome]]) -> list[Entry]:
    """Run `decide` under the lock, once for each key, and log what it decides.

    It is given the member as they stand under the lock. Each outcome is applied before the next is asked for, and a
    refusal at any point leaves nothing changed.
    """
    with locked(by.campaign_id) as campaign:
        member = _current_member.first(by.pk)
        if member is None:
            raise NotFound
        member.campaign, member.user = campaign, by.user
        if earlier := _entries_with_key(member.pk, key):
            return earlier
        return append_with_sequels(member, key, decide(member))


def append_with_sequels(author: Member, key: UUID, outcomes: Iterable[Outcome]) -> list[Entry]:
    """Append the outcomes of one request, and then whatever was waiting for them. The caller holds the lock."""
    if entries := append_all(author, key, outcomes):
        for sequel in _sequels:
            sequel(author, key, entries)
    return entries


def append(author: Member, key: UUID, outcome: Outcome) -> Entry:
    """Apply an outcome's changes and add its entry to the log. The caller holds the lock."""
    return append_all(author, key, [outcome])[0]


def append_all(author: Member, key: UUID, outcomes: Iterable[Outcome]) -> list[Entry]:
    """Append outcomes in turn. A run of followed ones is saved in one go, but always before any other query."""
    entries: list[Entry] = []
    unsaved: list[Outcome] = []

    def save() -> None:
        run = unsaved.copy()
        unsaved.clear()
        if run:
            apply((change for outcome in run for change in outcome.changes), author.campaign.ruleset)
            stored = Entry.objects.bulk_create(_entry_for(author, key, outcome) for outcome in run)
            entries.extend(stored)
            for listener in _listeners:
                listener(author.campaign, stored)

    def save_first(execute: Callable[..., Any], *query: Any) -> Any:
        save()
        return execute(*query)

    with connection.execute_wrapper(save_first):
        for outcome in giving_way(outcomes):
            hooked = _with_hooks(author.campaign, outcome)
            outcome.added[:] = hooked.changes[len(outcome.changes) :]
            unsaved.append(hooked)
            if not outcome.followed:
                save()
        save()
    return entries


def _with_hooks(campaign: Campaign, outcome: Outcome) -> Outcome:
    if "turns" not in outcome.data:  # an undo or redo already holds all that its entries did
        for hook in _hooks:
            outcome = hook(campaign, outcome)
    check_registered(outcome.kind, campaign.ruleset)
    return outcome


def _entry_for(author: Member, key: UUID, outcome: Outcome) -> Entry:
    audience = outcome.story.audience()
    subjects = {*outcome.story.cast, *(change.subject for change in outcome.changes)}
    return Entry(
        campaign_id=author.campaign_id,
        author=outcome.author or author,
        key=key,
        kind=outcome.kind.key,
        place=outcome.place,
        move=outcome.move,
        chained=outcome.chained,
        subjects=sorted({subject.partition("/")[0] for subject in subjects}),
        for_everyone=audience is None,
        for_members=list(audience or ()),
        story=as_json(outcome.story),
        changes=as_json(outcome.changes),
        data=as_json(outcome.data | outcome.observed),
    )
