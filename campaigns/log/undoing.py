"""Undo and redo.

Undo appends an entry with the inverse of earlier entries' changes, and redo appends the changes again. Neither throws a
die, and nothing is deleted. An entry that is `chained` is an action at a table, on which later ones may depend.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from enum import StrEnum
from itertools import takewhile
from uuid import UUID

import msgspec
from django.db.models import Q, QuerySet
from msgspec.structs import replace

from campaigns.access import require_referee
from campaigns.database.compiled import Compiled, Slot
from campaigns.log.changes import Change
from campaigns.log.imported import catching_bad_import, check_imported_changes
from campaigns.log.kinds import EntryKind, LogFilter, is_final
from campaigns.log.recording import Outcome, record
from campaigns.log.story import Story, quote_headline
from campaigns.models import Campaign, Entry, Member
from campaigns.not_found import get_or_not_found
from rules.engine.explain import Line, Throw
from rules.engine.secrecy import Part
from rules.refusal import Refusal

# `data["turns"]` lists the entries whose `undone` flag the undo or redo changed.
UNDO_ENTRY = EntryKind("undo", LogFilter.UNDOING, final=True, required_data=("turns",))
REDO_ENTRY = EntryKind("redo", LogFilter.UNDOING, final=True, required_data=("turns",))
UNDO_AND_REDO_KEYS = (UNDO_ENTRY.key, REDO_ENTRY.key)

MAX_AT_ONCE = 500
TOO_MANY = f"Undo reaches back no more than {MAX_AT_ONCE} actions. Undo a later one first."
OVERRULES = "overrules"  # in the data of a throw that was made again: the entry in which it was first made
BATCH_KEY = "lot"  # in the data of entries that one command made together: the id that they share
BATCH_TITLE = "title"  # beside it, if they read as one line: see `batches.py`
LINKED = "linked"  # in the data of one request's entries that stand or fall together, at whichever tables


class Scope(StrEnum):
    """How much an undo asks for along with an entry. The values are those that pages send."""

    ENTRY = "entry"  # nothing more
    BATCH = "lot"  # the earlier actions of its batch
    MOVE = "move"  # the rest of its move


# Given entries that are to be undone, oldest first, it finds the later ones that depend on them.
Finder = Callable[[Campaign, Sequence[Entry]], Sequence[Entry]]
# Given all that is about to be undone, it raises a `Refusal` if that must not be.
Check = Callable[[Campaign, Sequence[Entry]], None]
_finders: list[Finder] = []
_checks: list[Check] = []


def register_dependents(finder: Finder) -> None:
    """Add a finder of the entries that must be undone along with others. Call it from `AppConfig.ready`."""
    _finders.append(finder)


def register_undo_check(check: Check) -> None:
    """Add a check that may refuse an undo. Call it from `AppConfig.ready`."""
    _checks.append(check)


class UnlistedDependents(Refusal):
    """An undo would take entries that the referee has not been shown. `entries` is all that it would take."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        super().__init__("Later actions depend on that, so nothing was done.")
        self.entries = entries


def can_undo(entry: Entry) -> bool:
    return (
        not entry.undone and not is_final(entry.kind) and (entry.chained or bool(entry.changes) or LINKED in entry.data)
    )


def last_action(place: UUID) -> Entry | None:
    """Return the newest action at a table that has not been undone."""
    return _last_action.first(place)


@Compiled
def _last_action(place: Slot) -> QuerySet[Entry]:
    return _newest(place, Q(chained=True, undone=False))


def latest_action_id(entry: Entry) -> UUID:
    """Return the id of the latest action at an entry's table, or its own if it is not an action.

    A request to undo the entry names this id, to show that it is not stale.
    """
    last = last_action(entry.place) if entry.chained and entry.place else None
    return (last or entry).uuid


def first_of_move(place: UUID, move: int) -> Entry | None:
    """Return the first action of a move that has not been undone, other than the start of the encounter."""
    return _first_of_move.first(place, move)


@Compiled
def _first_of_move(place: Slot, move: Slot) -> QuerySet[Entry]:
    actions = Entry.objects.filter(place=place, chained=True, undone=False, move=move)
    return actions.exclude(kind="start").order_by("id")[:1]


def redoable_undo(place: UUID) -> Entry | None:
    """Return the latest undo, alone or as part of an overrule, if nothing has been done or prepared since."""
    latest = _latest_step.first(place)
    if latest and latest.data.get(OVERRULES) and not latest.undone:
        return _newest(place, Q(kind=UNDO_ENTRY.key, id__lt=latest.pk)).first()
    return latest if latest and latest.kind == UNDO_ENTRY.key else None


@Compiled
def _latest_step(place: Slot) -> QuerySet[Entry]:
    steps = Q(chained=True) | Q(kind="prepare") | Q(kind=UNDO_ENTRY.key, undone=False, move__isnull=False)
    return _newest(place, steps)


def _newest(place: Slot | UUID, condition: Q) -> QuerySet[Entry]:
    """Select the newest entry of a place that meets a condition.

    The place is given as a range so that only its own index has this order. PostgreSQL would otherwise walk the whole
    log.
    """
    return Entry.objects.filter(condition, place__gte=place, place__lte=place).order_by("-place", "-id")[:1]


def entries_in_scope(entry: Entry, scope: Scope) -> list[Entry]:
    """Return the entries that an undo of this entry with this scope asks for, oldest first."""
    return _with_linked(_at_its_table(entry, scope))


def linked(outcome: Outcome, link: str) -> Outcome:
    """Return an outcome that is only ever undone together with the others of its request that have this link."""
    return replace(outcome, data={**outcome.data, LINKED: link})


def _with_linked(entries: Collection[Entry]) -> list[Entry]:
    found = set(entries)
    for author_id, key, link in {(each.author_id, each.key, each.data.get(LINKED)) for each in entries}:
        if link:
            found.update(Entry.objects.filter(author=author_id, key=key, undone=False, **{f"data__{LINKED}": link}))
    return sorted(found, key=lambda each: each.pk)


def _at_its_table(entry: Entry, scope: Scope) -> list[Entry]:
    actions = Entry.objects.filter(place=entry.place, chained=True, undone=False)
    if scope == Scope.BATCH and (batch := entry.data.get(BATCH_KEY)):
        newest = actions.filter(id__lte=entry.pk).order_by("-id").values_list("id", f"data__{BATCH_KEY}")[:MAX_AT_ONCE]
        ids = [pk for pk, _ in takewhile(lambda row: row[1] == batch, newest)]
        return list(actions.filter(id__in=ids).order_by("id")) or [entry]
    if scope == Scope.MOVE and entry.chained:
        entries = list(actions.filter(id__gte=entry.pk, move__gte=entry.move or 0).order_by("id")[: MAX_AT_ONCE + 1])
        if len(entries) > MAX_AT_ONCE:
            raise Refusal(TOO_MANY)
        return entries or [entry]
    return [entry]


def with_dependents(campaign: Campaign, entries: Sequence[Entry]) -> list[Entry]:
    """Return the entries and all that depend on them, oldest first."""
    entries = _with_linked(entries)
    found = {*entries, *(each for finder in _finders for each in finder(campaign, entries))}
    whole = _with_linked(found)
    return whole if len(whole) == len(found) else with_dependents(campaign, whole)


def run_undo_checks(campaign: Campaign, entries: Sequence[Entry]) -> None:
    """Run the registered checks, which refuse if these entries must not be undone together."""
    if len(_with_linked(entries)) > len(entries):
        raise Refusal("Figures have since gone to another board. Undo that first.")
    for check in _checks:
        check(campaign, entries)


def would_undo(member: Member, entry: Entry, scope: Scope) -> Sequence[Entry]:
    """Return all that undoing an entry would take, or raise the refusal that it would meet."""
    check_undoable(entry)
    with catching_bad_import(member.campaign_id, entry.uuid):
        entries = with_dependents(member.campaign, entries_in_scope(entry, scope))
    run_undo_checks(member.campaign, entries)
    return entries


def undo(
    by: Member,
    key: UUID,
    entry_id: UUID,
    through: UUID,
    scope: Scope = Scope.ENTRY,
    shown: Collection[UUID] | None = None,
) -> list[Entry]:
    """Undo an entry and whatever depends on it.

    `through` is the latest action that the referee knew of. If `shown` is given, the undo is refused when it would take
    an entry that is neither in it nor asked for.
    """

    def decide(member: Member) -> Iterator[Outcome]:
        asked = entries_in_scope(access_undoable(member, entry_id, through), scope)
        entries = with_dependents(member.campaign, asked)
        if shown is not None and any(each.uuid not in shown for each in set(entries) - set(asked)):
            raise UnlistedDependents(entries)
        yield from undo_entries(member, entries)

    with catching_bad_import(by.campaign_id, entry_id):
        return record(by, key, decide)


def access_undoable(member: Member, entry_id: UUID, through: UUID) -> Entry:
    """Return an entry that the referee may undo now. Refuse if play has gone past `through`."""
    entry = access_entry(member, entry_id)
    check_undoable(entry)
    if latest_action_id(entry) != through:
        raise Refusal("More has happened since. Look at the log, then undo again.")
    return entry


def check_undoable(entry: Entry) -> None:
    if entry.undone:
        raise Refusal("That has already been undone.")
    if not can_undo(entry):
        raise Refusal("That entry cannot be undone.")


def undo_single(member: Member, entry: Entry) -> Iterator[Outcome]:
    """Undo one entry that is no action at a table, and nothing else. The caller checks that the member may."""
    check_undoable(entry)
    assert not entry.chained
    yield from undo_entries(member, [entry])


def undo_entries(member: Member, entries: Sequence[Entry]) -> Iterator[Outcome]:
    """Undo exactly these entries, which are given oldest first."""
    run_undo_checks(member.campaign, entries)
    changes = inverse_of(entries)
    yield from _mark_and_report(UNDO_ENTRY, changes, undone=entries)
    check_imported_changes(entries[0], changes)


def redo(by: Member, key: UUID, undo_id: UUID) -> list[Entry]:
    """Put back all that an undo took. If it was part of an overrule, the referee's outcome goes."""

    with catching_bad_import(by.campaign_id, undo_id):
        return record(by, key, lambda member: redo_entries(member, access_entry(member, undo_id)))


def redo_entries(member: Member, undo_entry: Entry) -> Iterator[Outcome]:
    """Redo the entries that an undo took, unless play has gone on."""
    if undo_entry.place is None or redoable_undo(undo_entry.place) != undo_entry:
        raise Refusal("That can no longer be redone, because play has gone on.")
    entries = list(member.campaign.entries.filter(uuid__in=undo_entry.data["turns"]).order_by("id"))
    last = last_action(undo_entry.place)
    overrule = [last] if last and last.pk > undo_entry.pk else []
    run_undo_checks(member.campaign, overrule)
    changes = [*inverse_of(overrule), *(change for each in entries for change in changes_of(each))]
    Entry.objects.filter(pk=undo_entry.pk).update(undone=True)
    main, *notes = _mark_and_report(REDO_ENTRY, changes, redone=entries, undone=overrule)
    main.data["turns"].append(undo_entry.uuid)
    yield from (main, *notes)
    check_imported_changes(undo_entry, changes)


def access_entry(member: Member, entry_id: UUID) -> Entry:
    """Return one of the campaign's entries, to a referee only."""
    require_referee(member)
    return get_or_not_found(Entry.objects.select_related("author__user"), campaign=member.campaign, uuid=entry_id)


def changes_of(entry: Entry) -> list[Change]:
    return msgspec.convert(entry.changes, list[Change])


def inverse_of(entries: Sequence[Entry]) -> list[Change]:
    """Return the changes that reverse these entries, which are given oldest first."""
    return [change.inverse() for each in reversed(entries) for change in reversed(changes_of(each))]


def _mark_and_report(
    kind: EntryKind, changes: Sequence[Change], *, undone: Sequence[Entry], redone: Sequence[Entry] = ()
) -> list[Outcome]:
    """Mark entries as undone or redone, and return an outcome for each of their tables.

    The first holds all the changes.
    """
    Entry.objects.filter(pk__in=[entry.pk for entry in undone]).update(undone=True)
    Entry.objects.filter(pk__in=[entry.pk for entry in redone]).update(undone=False)
    entries = [*redone, *undone]
    first = next((each for each in entries if each.chained), entries[0])
    by_place: dict[UUID | None, list[Entry]] = {first.place: []}
    for entry in entries:
        by_place.setdefault(entry.place or first.place, []).append(entry)
    story = _quoting_story(by_place.pop(first.place), redone)
    move = first.move if first.chained else None
    outcomes = [Outcome(kind, story, changes, first.place, move, data={"turns": [entry.uuid for entry in entries]})]
    for place, entries_there in by_place.items():
        data = {"turns": [entry.uuid for entry in entries_there]}
        outcomes.append(Outcome(kind, _quoting_story(entries_there, redone), place=place, data=data))
    return outcomes


def _quoting_story(entries: Sequence[Entry], redone: Collection[Entry]) -> Story:
    """Return a story that quotes each entry's headline, for exactly those who could read it then."""
    lines: list[Line | Throw] = []
    cast: dict[str, Part] = {}
    for index, entry in enumerate(entries):
        word = "Redone: " if entry in redone else "Undone: "
        line, known_then = quote_headline(msgspec.convert(entry.story, Story), word, index)
        lines.append(line)
        cast |= known_then
    return Story(tuple(lines), cast)
