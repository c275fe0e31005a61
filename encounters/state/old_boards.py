"""Converts boards as 0.1.0 and 0.2.0 stored them: one list of drawings in the encounter's row, which was logged whole.

A migration runs this, as does every import. So it works on plain JSON, with the models that it is given.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from uuid import uuid4

from django.db.models import QuerySet

OLD_FIELD = "board.features"

Json = dict[str, Any]


def adopt_drawings(encounters: QuerySet[Any], entries: QuerySet[Any], drawing_model: Any) -> None:
    """Move any old list of drawings into rows, rewrite the entries that changed it, and give each board a version."""
    old_entries = entries.filter(changes__contains=[{"field": OLD_FIELD}]).only("changes").order_by("id")
    layers: dict[str, dict[str, int]] = {}  # by encounter and drawing, in the order in which the log first has them
    for entry in old_entries.iterator(100):
        for change in filter(_is_old, entry.changes):
            _add_layers(layers.setdefault(change["subject"], {}), [*change["before"], *change["after"]])
    for encounter in encounters.only("board").iterator(100):
        if features := encounter.board.pop("features", None):
            its_layers = layers.setdefault(str(encounter.pk), {})
            _add_layers(its_layers, features)
            # An undo may have put one back in another place, and the board must look as it did.
            ids = [each["id"] for each in features]
            its_layers.update(zip(ids, sorted(its_layers[each] for each in ids), strict=True))
            drawing_model.objects.bulk_create(
                drawing_model(encounter_id=encounter.pk, key=each["id"], layer=its_layers[each["id"]], feature=each)
                for each in features
            )
        if features is not None:
            encounter.save(update_fields=["board"])
    for entry in old_entries.iterator(100):
        entry.changes = [single for change in entry.changes for single in _converted(change, layers)]
        entry.save(update_fields=["changes"])
    drawn_on = drawing_model.objects.filter(encounter__in=encounters).values("encounter")
    encounters.filter(pk__in=drawn_on).update(drawing_edits=[{"version": str(uuid4()), "ids": None}])


def _is_old(change: Json) -> bool:
    return (change["type"], change["store"], change["field"]) == ("set", "encounter", OLD_FIELD)


def _add_layers(layers: dict[str, int], features: Sequence[Json]) -> None:
    for feature in features:
        layers.setdefault(feature["id"], len(layers))


def _converted(change: Json, layers: Mapping[str, Mapping[str, int]]) -> Iterator[Json]:
    """Yield a change for each drawing that an old change added, altered or removed. Any other change stays as it is."""
    if not _is_old(change):
        yield change
        return
    before, after = (
        {each["id"]: {"layer": layers[change["subject"]][each["id"]], "feature": each} for each in change[when]}
        for when in ("before", "after")
    )
    for key in before | after:
        if before.get(key) != after.get(key):
            yield change | {"store": "drawing", "field": key, "before": before.get(key), "after": after.get(key)}
