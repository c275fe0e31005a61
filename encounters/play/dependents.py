"""Which later entries depend on some that are to be taken back.

The table is wound back twice, and the log is played forward on both copies: on one as it happened, and on the other
without what is taken. An entry stands if it would have gone the same way on both. No action has to say what it reads.
"""

from collections.abc import Collection, Iterable, Sequence
from uuid import UUID

from django.db.models import Q
from msgspec.structs import replace

from campaigns.log.changes import Change, Set
from campaigns.log.lists import changed_ids
from campaigns.log.undoing import MAX_AT_ONCE, TOO_MANY, changes_of
from campaigns.models import Campaign, Entry
from encounters.models import Encounter
from encounters.play.resolving_again import action_of, resolves_the_same
from encounters.state import drawings
from encounters.state.arrangement import ARRANGE_ENTRY
from encounters.state.drawing_store import single_changes
from encounters.state.following import scratch_table
from encounters.state.table import Table
from rules.interface.step import Step
from rules.refusal import Refusal

# The referee's say-so, which asks nothing of the state of those whom it concerns.
UNCONDITIONAL_KINDS = (ARRANGE_ENTRY.key, Step.key)
STATE = ("encounter", "state")
MAP_AND_SIZE = {("encounter", field) for field in ("map_id", "board.width", "board.height")}

Address = tuple[str, ...]  # a store, a subject, a field and, in a list, the id of one thing


def dependents(
    campaign: Campaign, targets: Sequence[Entry], instead: Sequence[Change] = (), since: Entry | None = None
) -> list[Entry]:
    """Return the later entries that must be taken back if the targets are.

    `instead` is what is to have happened in the place of `since`, which is the first target unless it is given.
    """
    first, ids = since or targets[0], {each.pk for each in targets}
    actions = campaign.entries.filter(chained=True, undone=False, id__gt=first.pk).exclude(pk__in=ids)
    campaign_wide = [key for key, action in campaign.ruleset.play.actions.items() if action.everyone]
    trials: dict[UUID, Trial] = {}
    for encounter in _encounters_affected(campaign, targets):
        might_depend = Q(place=encounter.pk)
        if encounter.under_way:
            might_depend |= Q(kind__in=campaign_wide)
        kinds = list(actions.filter(might_depend).values_list("kind", flat=True)[: MAX_AT_ONCE + 1])
        if len(kinds) > MAX_AT_ONCE:
            raise Refusal(TOO_MANY)
        if kinds:
            with_bystanders = any(kind in campaign_wide for kind in kinds)
            trials[encounter.pk] = Trial(encounter, first, instead, with_bystanders=with_bystanders)

    taken: dict[int, Entry] = {}
    written = _addresses_set(instead)
    any_under_way = any(trial.under_way for trial in trials.values())
    entries = {entry for trial in trials.values() for entry in trial.entries}
    for entry in sorted(entries, key=lambda each: each.pk):
        changes = _single_changes_of(entry)
        addresses = _addresses_set(changes)
        clashes = not written.isdisjoint(addresses)
        if entry.pk in ids or entry.pk in taken:
            goes = True
        elif entry.chained and entry.place in trials:
            goes = trials[entry.place].depends(entry, changes, clashes=clashes)
        else:
            # Time that was passed elsewhere goes back, with what followed it there. Anything else stands in the way.
            goes = clashes and any_under_way and entry.kind in campaign_wide
            if goes:
                taken |= {each.pk: each for each in actions.filter(place=entry.place, id__gt=entry.pk)}
        if goes:
            taken[entry.pk] = entry
            written |= addresses
        for trial in trials.values():
            trial.advance(entry, changes, taken=goes)
    return [entry for pk, entry in sorted(taken.items()) if pk not in ids]


def _single_changes_of(entry: Entry) -> list[Change]:
    """Return an entry's changes, with any batch of drawings opened."""
    changes = changes_of(entry)
    return [*(each for each in changes if each.store != drawings.STORE), *single_changes(changes)]


def _encounters_affected(campaign: Campaign, targets: Sequence[Entry]) -> Iterable[Encounter]:
    """Return the targets' own table, any whose triggers they set off, and any where someone they changed now is."""
    changed = {change.subject for entry in targets for change in changes_of(entry)}
    fights = campaign.characters.filter(pk__in=changed).values("engaged_in")
    tables = [*(each.place for each in targets if each.chained), *changed]
    return campaign.encounters.filter(Q(pk__in=tables) | Q(pk__in=fights))


class Trial:
    """One encounter from just before an entry, both as it was and as it would be without what is taken."""

    def __init__(self, encounter: Encounter, first: Entry, instead: Sequence[Change], *, with_bystanders: bool) -> None:
        self.place, self.under_way = encounter.pk, encounter.under_way
        self._was, self._would_be = (scratch_table(encounter, with_bystanders=with_bystanders) for _ in range(2))
        self.entries = list(self._was.entries_from(first.pk))
        for follower in (self._was, self._would_be):
            follower.wind_back(self.entries)
        self._would_be.follow(instead)
        self._taken_here: set[Address] | None = None  # what this table's own taken entries changed

    def advance(self, entry: Entry, changes: Sequence[Change], *, taken: bool) -> None:
        """Play an entry on the table as it was, and on the other too unless it is taken back."""
        self._was.follow(changes)
        if not taken:
            self._would_be.follow(changes)
        elif entry.place == self.place and entry.chained:
            self._taken_here = (self._taken_here or set()) | _addresses_set(changes)

    def depends(self, entry: Entry, changes: Sequence[Change], *, clashes: bool) -> bool:
        """Return whether one of this table's entries must go.

        It `clashes` if it set something that a taken entry did.
        """
        was, would_be, addresses = self._was.table, self._would_be.table, _addresses_set(changes)
        if STATE in _fields(addresses):  # a start or a finish goes with its own fight's actions, and with nothing else
            return self._taken_here is not None
        if clashes or _rests_on_setup(self._taken_here or (), addresses):
            return True
        if was.encounter.move != would_be.encounter.move != entry.move and not _is_board_edit(entry, changes):
            return True
        named = _figures_concerned(entry, changes, was)
        if any(_presence_and_hiding(was, each) != _presence_and_hiding(would_be, each) for each in named):
            return True
        unseen = (each for each in named if _is_unseen(would_be, each) and not _is_unseen(was, each))
        if entry.kind not in UNCONDITIONAL_KINDS and any(unseen):
            return True
        if action := action_of(entry, was.ruleset):
            return not resolves_the_same(entry, action, was, would_be)
        if "command" in entry.data:  # of an action that this version no longer has
            return True
        if entry.kind in UNCONDITIONAL_KINDS:
            return False
        return any(_figure_but_for_name(was, each) != _figure_but_for_name(would_be, each) for each in named)


def _figures_concerned(entry: Entry, changes: Sequence[Change], table: Table) -> list[str]:
    """Return the figures that an entry names or changes. Merely catching sight of one does not count."""
    subjects = {*entry.story.get("cast", ()), *(each.subject for each in changes if each.field != "number")}
    return [figure_id for figure_id, row in table.rows.items() if figure_id in subjects or str(row.pk) in subjects]


def _addresses_set(changes: Iterable[Change]) -> set[Address]:
    """Return what the changes set. A count that is added to is left out, since sums can be taken back in any order."""
    addresses: set[Address] = set()
    for change in changes:
        if isinstance(change, Set) and change.store == drawings.STORE:
            addresses.add((change.store, change.subject, drawings.drawing_id(change)))
        elif isinstance(change, Set):
            field = change.store, change.subject, change.field
            within_list = [(*field, item_id) for item_id in changed_ids(change.before, change.after)]
            addresses.update(within_list or [field])
    return addresses


def _fields(addresses: Collection[Address]) -> set[tuple[str, str]]:
    return {(store, field) for store, _, field, *_ in addresses}


def _rests_on_setup(taken: Collection[Address], addresses: Collection[Address]) -> bool:
    """Return whether an entry rests on a part of the encounter's setup that is taken back.

    A start or a finish takes all that follows it. Making or removing a side goes with whoever comes or goes. A board's
    map or size takes whatever was placed on it since, or an unrevealed area would cover another part of it.
    """
    before, now = _fields(taken), _fields(addresses)
    if STATE in before or (before & MAP_AND_SIZE and _moves_anything(addresses)):
        return True
    membership = {
        ("side", "removed"),
        ("side", "allies"),
        ("side", "neutral"),
        ("figure", "side_id"),
        ("figure", "presence"),
    }
    if ("side", "removed") in before and now & membership:
        return True
    return ("side", "removed") in now and bool(before & membership)


def _moves_anything(addresses: Collection[Address]) -> bool:
    """Return whether a figure's place, or anything of the board, is among the addresses."""
    return any(field == "at" or drawings.is_of_board(store, field) for store, field in _fields(addresses))


def _is_board_edit(entry: Entry, changes: Sequence[Change]) -> bool:
    """Return whether an entry is the referee's drawing or laying of the board, which belongs to no one move."""
    return entry.kind == ARRANGE_ENTRY.key and any(drawings.is_of_board(each.store, each.field) for each in changes)


def _presence_and_hiding(table: Table, figure_id: str) -> tuple[str, bool]:
    row = table.rows[figure_id]
    return row.presence, table.is_concealed(row)


def _is_unseen(table: Table, figure_id: str) -> bool:
    return table.shown_sight.is_out_of_sight(figure_id)


def _figure_but_for_name(table: Table, figure_id: str) -> object:
    figure = table.scene.figures.get(figure_id)
    return replace(figure, name="", hidden=figure.concealed, out_of_sight=False) if figure else None
