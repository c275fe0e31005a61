"""Drawings in the database, and each process's cache of them.

`Encounter.drawing_edits` lists the latest edits, each with a random version. A version is never used again, so what a
transaction cached before it was rolled back is never asked for. A process that holds a recent version fetches only the
drawings that have changed since.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any
from uuid import UUID, uuid4

import msgspec
from django.db import connection
from django.db.models import TextField
from django.db.models.functions import Cast
from msgspec.structs import replace

from campaigns.log.changes import DELETED, Change, Set
from encounters.models import Drawing, DrawingBatch, Encounter
from encounters.state.drawings import BATCH, NO_DRAWINGS, STORE, Drawings, Layered, drawing_id
from rules.board.state import Feature
from rules.interface.ruleset import RuleSet
from rules.recent import RecentCache
from rules.refusal import Refusal

MAX_SINGLE_CHANGES = 20  # more are logged as a batch, and fetched with all the rest
EDITS_LISTED = 8
VERSIONS_CACHED = 3  # of each board
DRAWINGS_CACHED = 28_000  # of all boards. Each takes about 1.5 kB, with what is derived from it
BARE_BOARD = 100  # what a board weighs besides, in drawings

# Newest first. Each has its `version`, and the `ids` of the drawings that it changed, or None if there were many.
Edits = Sequence[Mapping[str, Any]]

# By encounter, its latest `Drawings` by version. They share the drawings that are alike.
_cache = RecentCache(
    DRAWINGS_CACHED, weigh=lambda versions: BARE_BOARD + max(len(each.by_id) for each in versions.values())
)
_decode_feature = msgspec.json.Decoder(Feature).decode


def drawings_of(encounter: Encounter) -> Drawings:
    """Return an encounter's drawings, with no query unless they have changed since this process last had them."""
    return _load(encounter.pk, encounter.drawing_edits)


def _cached_versions(encounter_id: UUID | str) -> Mapping[str, Drawings]:
    versions: Mapping[str, Drawings] = _cache.get(str(encounter_id), {})
    return versions


def _keep(encounter_id: UUID | str, version: str, drawings: Drawings) -> None:
    versions = [*_cached_versions(encounter_id).items(), (version, drawings)]
    _cache.put(str(encounter_id), dict(versions[-VERSIONS_CACHED:]))


def _load(encounter_id: UUID | str, edits: Edits | None) -> Drawings:
    while edits:
        version, cached = edits[0]["version"], _cached_versions(encounter_id)
        if version in cached:
            return cached[version]
        drawings = _fetch(encounter_id, edits, cached)
        edits = _stored_edits(encounter_id)
        if edits and edits[0]["version"] == version:  # or else another edit was saved while they were being read
            _keep(encounter_id, version, drawings)
            return drawings
    return NO_DRAWINGS


def _stored_edits(encounter_id: UUID | str) -> Edits | None:
    return Encounter.objects.filter(pk=encounter_id).values_list("drawing_edits", flat=True).first()


def _fetch(encounter_id: UUID | str, edits: Edits, cached: Mapping[str, Drawings]) -> Drawings:
    """Read the drawings that have changed since a cached version, or all of them if none is recent enough."""
    rows, unchanged = Drawing.objects.filter(encounter__pk=encounter_id), {}
    changed: set[str] = set()
    for edit in edits:
        if base := cached.get(edit["version"]):
            rows = rows.filter(key__in=changed)
            unchanged = {key: each for key, each in base.by_id.items() if key not in changed}
            break
        if edit["ids"] is None:
            break
        changed.update(edit["ids"])
    found = rows.values_list("key", "layer", Cast("feature", TextField()))
    alike: dict[bytes, Any] = {}
    fetched = {key: Layered(layer, _sharing(_decode_feature(text), alike)) for key, layer, text in found}
    return Drawings.in_order(unchanged | fetched)


def _sharing(feature: Feature, alike: dict[bytes, Any]) -> Feature:
    """Return a feature whose answers are the same objects as those of its like. That saves memory."""
    parts = feature.kind, feature.values, feature.goods
    kind, values, goods = alike.setdefault(msgspec.msgpack.encode(parts), parts)
    return replace(feature, kind=kind, values=values, goods=goods)


def as_logged(encounter: Encounter, changes: Sequence[Set]) -> Sequence[Set]:
    """Return the changes as an entry is to hold them. Many are saved as a batch, and the entry only names that."""
    if len(changes) <= MAX_SINGLE_CHANGES:
        return changes
    batch = DrawingBatch.objects.create(encounter=encounter, changes=msgspec.to_builtins(changes))
    return [Set(STORE, str(encounter.pk), BATCH, None, str(batch.pk))]


def single_changes(changes: Iterable[Change]) -> list[Set]:
    """Return those of the changes that are to drawings, with each batch replaced by what it holds."""
    singles: list[Set] = []
    for change in changes:
        if change.store != STORE or not isinstance(change, Set):
            continue
        if change.field != BATCH:
            singles.append(change)
            continue
        batches = DrawingBatch.objects.filter(encounter__pk=change.subject, pk=change.after or change.before)
        if (text := batches.values_list(Cast("changes", TextField()), flat=True).first()) is None:
            raise Refusal(DELETED)
        batch = msgspec.json.decode(text, type=list[Set])
        singles += batch if change.after else [each.inverse() for each in reversed(batch)]
    return singles


class DrawingStore:
    """The store of boards' drawings."""

    def apply(self, changes: Sequence[Change], ruleset: RuleSet) -> None:
        by_encounter = defaultdict(list)
        for change in changes:
            by_encounter[change.subject].append(change)
        for encounter_id, its_changes in by_encounter.items():
            singles, edits = single_changes(its_changes), _stored_edits(encounter_id)
            drawings = _load(encounter_id, edits).after(singles)
            _save(encounter_id, drawings, {drawing_id(each) for each in singles}, edits or ())


def copy_drawings(drawings: Drawings, encounter: Encounter) -> None:
    """Give the drawings to an encounter that has none."""
    if drawings.by_id:
        _save(encounter.pk, drawings, drawings.by_id.keys(), ())


def _save(encounter_id: UUID | str, drawings: Drawings, ids: Collection[str], edits: Edits) -> None:
    """Write the drawings that have these ids, delete those of them that are gone, and begin a new version."""
    edit = {"version": str(uuid4()), "ids": sorted(ids) if len(ids) <= MAX_SINGLE_CHANGES else None}
    if not Encounter.objects.filter(pk=encounter_id).update(drawing_edits=[edit, *edits][:EDITS_LISTED]):
        raise Refusal(DELETED)
    if gone := [each for each in ids if each not in drawings.by_id]:
        Drawing.objects.filter(encounter__pk=encounter_id, key__in=gone).delete()
    if written := {each: drawings.by_id[each] for each in ids if each in drawings.by_id}:
        with connection.cursor() as cursor:  # `bulk_create` would build a model for each of a map's thousands
            cursor.execute(
                f"INSERT INTO {Drawing._meta.db_table} (encounter_id, key, layer, feature) "
                "SELECT %s, key, (value->>'layer')::bigint, value->'feature' FROM jsonb_each(%s::jsonb) "
                "ON CONFLICT (encounter_id, key) DO UPDATE SET layer = excluded.layer, feature = excluded.feature",
                [encounter_id, msgspec.json.encode(written).decode()],
            )
    _keep(encounter_id, str(edit["version"]), drawings)
