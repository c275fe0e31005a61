"""Copying a board with its encounter."""

from collections.abc import Mapping

from encounters.models import Encounter, Figure
from encounters.state.arrangement import ARRANGE_ENTRY
from encounters.state.drawing_store import copy_drawings
from encounters.state.following import scratch_table
from encounters.state.history import start_entry
from encounters.state.table import Table


def copy_board(prepared: Table, new: Encounter, figures: Mapping[str, Figure]) -> None:
    """Give `new` the prepared table's board, and its figures their places.

    A board that was laid only during play is copied as the referee made it, without what figures have done on it.
    """
    table = prepared
    if not prepared.board.laid and (start := start_entry(prepared.encounter)):
        follower = scratch_table(prepared.encounter)
        follower.wind_back(follower.entries_from(start.pk + 1).exclude(kind=ARRANGE_ENTRY.key).only("changes"))
        table = follower.table
    new.board, new.map_id = table.encounter.board, table.encounter.map_id
    new.save(update_fields=["board", "map"])
    copy_drawings(table.drawings, new)
    for old_id, figure in figures.items():
        old = table.rows[old_id]
        figure.at, figure.veiled = old.at, old.veiled and figure.hidden
    Figure.objects.bulk_update(figures.values(), ["at", "veiled"])
