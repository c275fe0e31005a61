"""The changes of an entry that has yet to be recorded."""

from typing import TYPE_CHECKING, Any

from django.db.models import Model
from msgspec import Struct
from msgspec.structs import replace

from campaigns.database.json_values import as_json
from campaigns.log.changes import Change, Set, column_changes, json_changes, write
from encounters.state.drawing_store import as_logged
from rules.board.state import Board

if TYPE_CHECKING:
    from encounters.state.table import Table


class Draft:
    """Collects an entry's changes, and makes them on the loaded rows too, so that later steps see the earlier ones."""

    def __init__(self) -> None:
        self._sets: dict[tuple[str, str, str], Set] = {}
        self._others: list[Change] = []
        self.touched: set[str] = set()  # the figures whose rows it may have changed
        self.stretch = 1.0  # by which the entry scales all that has been explored

    @property
    def changes(self) -> list[Change]:
        """The net changes: one for each field that ends up different, and then those that were added."""
        return [*(change for change in self._sets.values() if change.before != change.after), *self._others]

    def set(self, row: Model, **values: Any) -> None:
        """Set columns of a row."""
        for change in column_changes(row, **values):
            self._keep(row, change)
        for field, value in values.items():
            setattr(row, field, value)

    def rewrite(self, row: Model, column: str, struct: Struct) -> None:
        """Store a struct in a JSON column, with one change for each of its fields that differs."""
        for change in json_changes(row, column, struct):
            self._keep(row, change)
        setattr(row, column, as_json(struct))

    def set_board(self, table: "Table", board: Board) -> None:
        """Make this the table's board, with a change for each setting and each drawing that differs."""
        if board is not table.board:
            self.rewrite(table.encounter, "board", replace(board, features=()))
            self.change_drawings(table, table.drawings.changes_to(board.features, table.encounter.pk))

    def change_drawings(self, table: "Table", changes: list[Set]) -> None:
        """Make ready-made changes to the table's drawings."""
        if changes:
            table.drawings = table.drawings.after(changes)
            self.add(*as_logged(table.encounter, changes))

    def make(self, row: Model, change: Set) -> None:
        """Make a ready-made change to a row."""
        write(row, change)
        self._keep(row, change)

    def add(self, *changes: Change) -> None:
        """Include ready-made changes. These are not made on the loaded rows."""
        self._others += changes

    def _keep(self, row: Model, change: Set) -> None:
        """Merge a change with any earlier one to the same field."""
        self.touched.add(str(getattr(row, "character_id", row.pk)))
        place = change.store, change.subject, change.field
        self._sets[place] = replace(change, before=self._sets.get(place, change).before)
