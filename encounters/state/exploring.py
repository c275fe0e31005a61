"""What each side has explored, which is kept in the log.

An entry holds all that its own figures saw, and not just what was new, so entries can be undone in any order. A side's
memory is the sum of those that stand. Each also adds a random number to `Encounter.looks`, which therefore names the
entries that stand: a memory is cached under it, and a table that is wound back finds the memory that it had then.
"""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any
from uuid import UUID

import msgspec
from django.db.models import QuerySet
from msgspec import Struct
from shapely.affinity import scale

from campaigns.log.changes import Add
from campaigns.models import Entry
from encounters.models import Encounter
from encounters.state.draft import Draft
from rules.board.cells import CELLS_PER_INCH, Cells
from rules.interface.knowledge import LastSeen
from rules.recent import RecentCache

LOOK_KEY = "look"  # in an entry's data
MAX_NUMBER = 2**40
AT_ONCE = 25  # looks are unpacked and united so many at a time
RECENT = 40  # so many of the newest looks are tried on a cached memory, before the whole log is read


class Seen(Struct, frozen=True, omit_defaults=True):
    """What one side saw during one entry."""

    cells: bytes = b""
    # By id, the drawings that changed out of its sight, and None for those that it has now seen again.
    missed: dict[str, LastSeen | None] = {}


class Look(Struct, frozen=True, omit_defaults=True):
    """What an entry adds to the sides' memories."""

    number: int
    sides: dict[str, Seen] = {}
    stretch: float = 1  # first, what was explored is scaled by this; 0 forgets it

    def __post_init__(self) -> None:
        if not (0 < self.number <= MAX_NUMBER and 0 <= self.stretch <= 100):
            raise ValueError("A record of what was explored is damaged.")


class Memory(Struct, frozen=True):
    """The ground that a side has seen, and the drawings that have changed since it last saw them."""

    cells: Cells = msgspec.field(default_factory=Cells)
    missed: dict[str, LastSeen] = {}

    def after(self, sightings: Sequence[Seen]) -> "Memory":
        missed = dict(self.missed)
        for feature_id, state in (item for seen in sightings for item in seen.missed.items()):
            if state is None:
                missed.pop(feature_id, None)
            else:
                missed.setdefault(feature_id, state)
        return Memory(Cells.united([self.cells, *(Cells.from_bytes(seen.cells) for seen in sightings)]), missed)

    def stretched(self, factor: float) -> "Memory":
        if not factor:
            return Memory()
        ground = self.cells.area
        if factor > 1:  # what a cell takes in from behind a wall must not grow
            ground = ground.buffer(-0.5 / CELLS_PER_INCH, join_style="mitre")
        return Memory(Cells.of(scale(ground, factor, factor, origin=(0, 0))), self.missed)


Memories = Mapping[str, Memory]  # by side

MAX_CELLS_KEPT = 40_000_000  # eight to the byte

_memories = RecentCache(
    MAX_CELLS_KEPT, weigh=lambda sides: 20_000 + sum(each.cells.rows * each.cells.columns for each in sides.values())
)


def stretch_exploration(draft: Draft, factor: float) -> None:
    """Have the entry scale all that has been explored, along with the board. With 0, it is all forgotten."""
    draft.stretch *= factor


def record_look(draft: Draft, encounter: Encounter, sides: dict[str, Seen]) -> dict[str, Any]:
    """Add a look to an entry's changes, and return what its data must hold."""
    if not sides and (draft.stretch == 1 or not encounter.looks):
        return {}
    look = Look(1 + secrets.randbelow(MAX_NUMBER), sides, draft.stretch)
    draft.add(Add("encounter", str(encounter.pk), "looks", look.number))
    if (earlier := _cached(encounter.pk, encounter.looks)) is not None:  # or the next step of a batch must fetch it
        _memories.put((encounter.pk, encounter.looks + look.number), _after(earlier, [look]))
    return {LOOK_KEY: look}


def memories_of(encounter_id: UUID, looks: int) -> Memories:
    """Return each side's memory, as it is when the encounter's `looks` has this value."""
    if (memories := _cached(encounter_id, looks)) is not None:
        return memories
    recent: list[Look] = []
    before = looks
    for look in _parsed(_stored_looks(encounter_id).order_by("-id")[:RECENT]):
        recent.insert(0, look)
        before -= look.number
        if (earlier := _cached(encounter_id, before)) is not None:
            return _memories((encounter_id, looks), partial(_after, earlier, recent))
    standing = []
    before = looks
    for look in _parsed(_stored_looks(encounter_id).order_by("id")):
        if look.number > before:
            break
        standing.append(look)
        before -= look.number
    if before:  # something was undone since the encounter was loaded
        return _after({}, standing)
    return _memories((encounter_id, looks), partial(_after, {}, standing))


def _cached(encounter_id: UUID, looks: int) -> Memories | None:
    return _memories.get((encounter_id, looks)) if looks else {}


def _stored_looks(encounter_id: UUID) -> QuerySet[Entry, Any]:
    entries = Entry.objects.filter(place=encounter_id, undone=False, data__has_key=LOOK_KEY)
    return entries.values_list(f"data__{LOOK_KEY}", flat=True)


def _parsed(stored: Iterable[Any]) -> Iterable[Look]:
    return (msgspec.convert(each, Look) for each in stored)


def _after(before: Memories, looks: Sequence[Look]) -> Memories:
    memories = dict(before)
    starts = [index for index, look in enumerate(looks) if look.stretch != 1 or index % AT_ONCE == 0]
    for start, stop in pairwise([*starts, len(looks)]):
        run = looks[start:stop]
        if run[0].stretch != 1:
            memories = {side: memory.stretched(run[0].stretch) for side, memory in memories.items()}
        for side in {side for look in run for side in look.sides}:
            sightings = [look.sides[side] for look in run if side in look.sides]
            memories[side] = memories.get(side, Memory()).after(sightings)
    return memories
