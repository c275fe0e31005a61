"""Changes to stored state. Each names one field and can be inverted, so that any entry can be undone."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol

import msgspec
from django.db import connection
from django.db.models import Model
from msgspec import Struct

from campaigns.database.compiled import Compiled
from campaigns.database.json_values import as_json
from campaigns.log.lists import can_patch, patch
from campaigns.log.values import NotKept, field_of, read
from rules.interface.ruleset import RuleSet
from rules.refusal import Refusal

DELETED = "Something that this changed has since been deleted."


class Set(Struct, frozen=True, tag="set"):
    """A field's change from one value to another. It applies only while the field still holds `before`."""

    store: str
    subject: str
    field: str  # a column, or `column.key` within a JSON column
    before: Any
    after: Any

    def inverse(self) -> "Set":
        return Set(self.store, self.subject, self.field, self.after, self.before)


class Add(Struct, frozen=True, tag="add"):
    """A difference in coins or a count, which can be undone whatever else was added since."""

    store: str
    subject: str
    field: str  # a column, or `column.key` within a JSON column
    amount: int

    def inverse(self) -> "Add":
        return Add(self.store, self.subject, self.field, -self.amount)


Change = Set | Add


class Store(Protocol):
    """Applies the changes to one sort of stored thing. A change names its store."""

    def apply(self, changes: Sequence[Change], ruleset: RuleSet) -> None:
        """Make all the changes in order, or refuse, naming what stands in the way."""


_stores: dict[str, Store] = {}


def register_store(name: str, store: Store) -> None:
    """Make a store receive the changes that bear this name. Call it from `AppConfig.ready`."""
    _stores[name] = store


def apply(changes: Iterable[Change], ruleset: RuleSet) -> None:
    """Hand each change to its store, in order. Raise a `Refusal` if one no longer fits."""
    by_store = defaultdict(list)
    for change in changes:
        by_store[change.store].append(change)
    for name, its_changes in by_store.items():
        _stores[name].apply(its_changes, ruleset)


def column_changes(row: Model, **values: Any) -> list[Set]:
    """Return the changes that give a row's columns these values."""
    store = str(row._meta.model_name)
    pairs = ((field, as_json(getattr(row, field)), as_json(after)) for field, after in values.items())
    return [Set(store, str(row.pk), field, before, after) for field, before, after in pairs if before != after]


def json_changes(row: Model, column: str, struct: Struct) -> Iterator[Set]:
    """Yield the changes, key by key, that make a JSON column hold this struct."""
    before: Mapping[str, Any] = as_json(msgspec.convert(getattr(row, column), type(struct)))
    for key, after in as_json(struct).items():
        if before[key] != after:
            yield Set(str(row._meta.model_name), str(row.pk), f"{column}.{key}", before[key], after)


class RowStore:
    """The store of one model's columns. `structs` gives, for each JSON column that holds one, a rule set's struct."""

    def __init__(self, model: type[Model], **structs: Callable[[RuleSet], type[Struct]]) -> None:
        self.structs = structs
        self.rows = Compiled(
            lambda ids: model._default_manager.filter(pk__in=ids.among(model._meta.pk.db_type(connection))).order_by()
        )

    def apply(self, changes: Sequence[Change], ruleset: RuleSet) -> None:
        """Load the rows that the changes name, change them, and save the changed columns."""
        rows = {str(row.pk): row for row in self.rows(list({change.subject for change in changes}))}
        for change in changes:
            if change.subject not in rows:
                raise Refusal(DELETED)
            self.change(rows[change.subject], change, ruleset)
        columns = sorted({change.field.partition(".")[0] for change in changes})
        if len(rows) == 1:
            next(iter(rows.values())).save(update_fields=columns)
        else:
            _bulk_save(list(rows.values()), columns)

    def change(self, row: Model, change: Change, ruleset: RuleSet) -> None:
        """Make one change on a loaded row, without saving it."""
        column = change.field.partition(".")[0]
        try:
            if not hasattr(row, column):
                raise NotKept(column)
            struct = self.structs[column](ruleset) if column in self.structs else None
            if isinstance(change, Add):
                _add(row, change, struct)
            else:
                _set(row, change, struct)
        except NotKept as lost:
            what = _in_words(str(lost))
            raise Refusal(f"That changed “{what}” for {row} in a form that Morval no longer keeps.") from None


def _bulk_save(rows: Sequence[Model], columns: Sequence[str]) -> None:
    """Save several rows in one statement. `bulk_update` would build an expression for every cell, which is slow."""
    meta, quoted = rows[0]._meta, connection.ops.quote_name
    fields: list[Any] = [meta.pk, *map(meta.get_field, columns)]
    key, *names = (quoted(field.column) for field in fields)
    # The casts leave out any length, which would silently cut a value short.
    cells = ", ".join(f"%s::{field.db_type(connection).partition('(')[0]}" for field in fields)
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {quoted(meta.db_table)} AS held SET {', '.join(f'{name} = given.{name}' for name in names)} "
            f"FROM (VALUES {', '.join([f'({cells})'] * len(rows))}) AS given ({key}, {', '.join(names)}) "
            f"WHERE held.{key} = given.{key}",
            [field.get_db_prep_save(getattr(row, field.attname), connection) for row in rows for field in fields],
        )


def _add(row: Model, change: Add, struct: type[Struct] | None) -> None:
    column, _, key = change.field.partition(".")
    if key and (struct is None or field_of(struct, key).default != 0):
        raise NotKept(key)
    if add_to(row, change) < 0:
        raise Refusal(f"{row} does not have enough {key or column} for that.")


def add_to(row: Model, change: Add) -> int:
    """Add to a loaded row's count, and return its total. A count that is missing from a JSON column is 0."""
    column, _, key = change.field.partition(".")
    held = getattr(row, column)
    total: int = (held.get(key, 0) if key else held) + change.amount
    setattr(row, column, {**held, key: total} if key else total)
    return total


def _set(row: Model, change: Set, struct: type[Struct] | None) -> None:
    column, _, key = change.field.partition(".")
    if not _holds_before(getattr(row, column), change, struct):
        raise Refusal(f"Something else has since changed “{_in_words(key or column)}” for {row}.")
    write(row, change)


def write(row: Model, change: Set) -> None:
    """Give a loaded row a change's new value, whatever it holds."""
    column, _, key = change.field.partition(".")
    if key:
        stored = getattr(row, column) or {}
        setattr(row, column, {**stored, key: patch(stored.get(key), change.before, change.after)})
    else:
        setattr(row, column, change.after)


def _holds_before(held: Any, change: Set, struct: type[Struct] | None) -> bool:
    """Return whether a column holds what the change expects.

    Raise `NotKept` unless the struct reads all of the change.
    """
    column, _, key = change.field.partition(".")
    if struct is None:
        if key:
            raise NotKept(key)
        return bool(as_json(held) == change.before)
    if not key:
        before, _ = (read(each, struct | None, column) for each in (change.before, change.after))
        return bool(msgspec.convert(held, struct | None) == before)
    field = field_of(struct, key)
    before, after = (read(each, field.type, key) for each in (change.before, change.after))
    if held is None:
        return False
    now = getattr(msgspec.convert(held, struct), field.name)
    return now == before or can_patch(as_json(now), as_json(before), as_json(after))


def _in_words(name: str) -> str:
    return name.removesuffix("_id").replace("_", " ")
