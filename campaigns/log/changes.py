"""Changes to stored state, each naming one field, so that any entry can be turned round."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol

import msgspec
from django.db import connection
from django.db.models import Model
from msgspec import Struct

from campaigns.compiled import Compiled
from rules.refusal import Refusal

DELETED = "Something that this changed has since been deleted."


class Set(Struct, frozen=True, tag="set"):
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
    field: str
    amount: int

    def inverse(self) -> "Add":
        return Add(self.store, self.subject, self.field, -self.amount)


Change = Set | Add


class Store(Protocol):
    def apply(self, changes: Sequence[Change]) -> None:
        """Make all the changes in order, or refuse, naming what stands in the way."""


_stores: dict[str, Store] = {}


def register_store(name: str, store: Store) -> None:
    _stores[name] = store


def apply(changes: Iterable[Change]) -> None:
    by_store = defaultdict(list)
    for change in changes:
        by_store[change.store].append(change)
    for name, its_changes in by_store.items():
        _stores[name].apply(its_changes)


def plain(value: Any) -> Any:
    """The value as it comes back from a JSON column."""
    return msgspec.json.decode(msgspec.json.encode(value))


def setting(row: Model, **values: Any) -> list[Set]:
    """The changes that give a row's columns these values."""
    store = str(row._meta.model_name)
    pairs = ((field, plain(getattr(row, field)), plain(after)) for field, after in values.items())
    return [Set(store, str(row.pk), field, before, after) for field, before, after in pairs if before != after]


def rewriting(row: Model, column: str, struct: Struct) -> Iterator[Set]:
    """The changes, key by key, that make a JSON column hold this struct."""
    before: Mapping[str, Any] = plain(msgspec.convert(getattr(row, column), type(struct)))
    for key, after in plain(struct).items():
        if before[key] != after:
            yield Set(str(row._meta.model_name), str(row.pk), f"{column}.{key}", before[key], after)


class Rows:
    """The store of one model's columns."""

    def __init__(self, model: type[Model]) -> None:
        self.rows = Compiled(
            lambda ids: model._default_manager.filter(pk__in=ids.among(model._meta.pk.db_type(connection))).order_by()
        )

    def apply(self, changes: Sequence[Change]) -> None:
        rows = {str(row.pk): row for row in self.rows(list({change.subject for change in changes}))}
        for change in changes:
            if change.subject not in rows:
                raise Refusal(DELETED)
            _change(rows[change.subject], change)
        columns = sorted({change.field.partition(".")[0] for change in changes})
        if len(rows) == 1:
            next(iter(rows.values())).save(update_fields=columns)
        else:
            _update(list(rows.values()), columns)


def _update(rows: Sequence[Model], columns: Sequence[str]) -> None:
    """One statement, as `bulk_update` would make, without its expression for every cell."""
    meta, quoted = rows[0]._meta, connection.ops.quote_name
    fields: list[Any] = [meta.pk, *map(meta.get_field, columns)]
    key, *names = (quoted(field.column) for field in fields)
    cells = ", ".join(f"%s::{field.db_type(connection).partition('(')[0]}" for field in fields)  # a length would cut
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {quoted(meta.db_table)} AS held SET {', '.join(f'{name} = given.{name}' for name in names)} "
            f"FROM (VALUES {', '.join([f'({cells})'] * len(rows))}) AS given ({key}, {', '.join(names)}) "
            f"WHERE held.{key} = given.{key}",
            [field.get_db_prep_save(getattr(row, field.attname), connection) for row in rows for field in fields],
        )


def _change(row: Model, change: Change) -> None:
    column, _, key = change.field.partition(".")
    held = getattr(row, column)
    if isinstance(change, Add):
        if held + change.amount < 0:
            raise Refusal(f"{row} does not have enough {column} for that.")
        setattr(row, column, held + change.amount)
        return
    # A key that a newer version added is missing from rows saved before it.
    now = (held or {}).get(key, change.before) if key else plain(held)
    if now != change.before or (key and held is None):
        what = (key or column).removesuffix("_id").replace("_", " ")
        raise Refusal(f"Something else has since changed “{what}” for {row}.")
    setattr(row, column, {**held, key: change.after} if key else change.after)
