"""A board's drawings in memory, and the changes in which the log tells of them.

A change's subject is the encounter. Its field is a drawing's id, for one that is added or removed, or `id.name` for one
of its attributes. Each drawing has a layer, so that one which an undo brings back lies where it lay.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from time import time
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from campaigns.database.json_values import as_json
from campaigns.log.changes import Set
from rules.board.state import Board, Feature
from rules.recent import RecentCache
from rules.refusal import Refusal

STORE = "drawing"
LAYER = "layer"
BATCH = "batch"  # the field of a change that stands for all those in a `DrawingBatch`


class Layered(Struct, frozen=True):
    """A drawing with its layer. Higher layers lie on top."""

    layer: int
    feature: Feature


class Drawings:
    """All of one board's drawings, by id. It never changes, so requests and threads can share it."""

    def __init__(self, by_id: Mapping[str, Layered]) -> None:
        """`by_id` must be in the order of the layers."""
        self.by_id = by_id
        self.features = tuple([each.feature for each in by_id.values()])
        self._boards = RecentCache(8)
        self._latest_result: tuple[Sequence[Set], Drawings] | None = None

    @classmethod
    def in_order(cls, by_id: Mapping[str, Layered]) -> "Drawings":
        return cls(dict(sorted(by_id.items(), key=lambda item: (item[1].layer, item[0]))))

    def board(self, stored: Mapping[str, Any]) -> Board:
        """Return the board with these drawings and the `stored` size and settings. It is the same object each time."""
        bare = msgspec.convert(stored, Board)
        return self._boards(msgspec.json.encode(bare), lambda: replace(bare, features=self.features))

    def changes_to(self, features: Sequence[Feature], encounter_id: object) -> list[Set]:
        """Return the changes that leave exactly these features, in this order."""
        if features is self.features:
            return []
        return [Set(STORE, str(encounter_id), *difference) for difference in self._differences(features)]

    def _differences(self, features: Sequence[Feature]) -> Iterator[tuple[str, Any, Any]]:
        """Yield each change's field, with its value before and after."""
        kept = {feature.id for feature in features}
        assert len(kept) == len(features), "two drawings share an id"
        for feature_id, was in self.by_id.items():
            if feature_id not in kept:
                yield feature_id, as_json(was), None
        # New layers follow the clock, so that they are also above those of drawings that an undo may bring back.
        top = max(int(time() * 1000), next(reversed([each.layer for each in self.by_id.values()]), 0))
        beneath = -1
        for feature in features:
            held = self.by_id.get(feature.id)
            if held and held.layer >= beneath:
                beneath = held.layer
            else:
                beneath = top = top + 1
            if held is None:
                yield feature.id, None, as_json(Layered(beneath, feature))
                continue
            if held.layer != beneath:
                yield f"{feature.id}.{LAYER}", held.layer, beneath
            if held.feature is not feature:
                for name in Feature.__struct_fields__:
                    before, after = getattr(held.feature, name), getattr(feature, name)
                    if before != after:
                        yield f"{feature.id}.{name}", as_json(before), as_json(after)

    def after(self, changes: Sequence[Set], *, strict: bool = True) -> "Drawings":
        """Return the drawings as the changes leave them. If `strict`, refuse one that does not find its `before`.

        A draft and then the store make the same changes. They get one result, and so share what is derived from it.
        """
        if (latest := self._latest_result) and latest[0] == changes:
            return latest[1]
        by_id, reordered = dict(self.by_id), False
        for change in changes:
            feature_id, _, name = change.field.partition(".")
            held, shape = by_id.get(feature_id), shape_of_value(name)
            if strict and not _holds(held, name, msgspec.convert(change.before, shape)):
                raise Refusal("Something else has since changed that drawing on the board.")
            if result := _with_value(held, name, msgspec.convert(change.after, shape)):
                by_id[feature_id] = result
                reordered = reordered or held is None or held.layer != result.layer
            else:
                by_id.pop(feature_id, None)
        drawings = Drawings.in_order(by_id) if reordered else Drawings(by_id)
        if strict and self.by_id:  # every bare board shares one `Drawings`, which would keep the result for good
            self._latest_result = changes, drawings
        return drawings


NO_DRAWINGS = Drawings({})


@cache
def shape_of_value(name: str) -> Any:
    """Return the type of a change's values, by the attribute that it names, or raise ValueError if there is none."""
    shapes = {field.name: field.type for field in msgspec.structs.fields(Feature) if field.name != "id"}
    shapes |= {"": Layered | None, LAYER: int}
    if name not in shapes:
        raise ValueError(f"a drawing has no “{name}” that could change.")
    return shapes[name]


def _holds(held: Layered | None, name: str, value: Any) -> bool:
    if not name:
        return bool(held == value)
    return held is not None and getattr(held if name == LAYER else held.feature, name) == value


def _with_value(held: Layered | None, name: str, value: Any) -> Any:
    if not name:
        return value
    if held is None:
        return None
    if name == LAYER:
        return replace(held, layer=value)
    return replace(held, feature=replace(held.feature, **{name: value}))


def drawing_id(change: Set) -> str:
    """Return the id of the drawing that a change concerns."""
    return change.field.partition(".")[0]


def is_of_board(store: str, field: str) -> bool:
    """Return whether a change with this store and field is to a board's drawings, settings or map."""
    return store == STORE or (store == "encounter" and field.startswith(("board.", "map")))
