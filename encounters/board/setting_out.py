"""Putting figures on the board: one, a side in ranks, or every side at once."""

from collections.abc import Sequence
from math import ceil, cos, dist, pi, sin, sqrt, tau
from uuid import UUID

import numpy as np

from campaigns.models import Entry, Member
from encounters.board.floors import floors_of
from encounters.board.services import change_board, laid_board
from encounters.models import Figure
from encounters.state.arrangement import Arrangement
from encounters.state.table import Table
from rules.board.cells import CELLS_PER_INCH
from rules.board.geometry import Point, rounded
from rules.board.state import Board
from rules.board.vectors import Flags, vectors
from rules.refusal import Refusal

ELBOW_ROOM = 0.5  # inches between bases
SPREAD = 0.3  # of the board's size, from its middle to each side
INDOORS = 0.2  # with this share of floor a board is a dungeon, and the rest of it may be solid rock
MOST_GROWTH = 16  # times its number: how many places are tried for a block that is hemmed in


def set_out(by: Member, key: UUID, encounter_id: UUID, who: str, centre: Point) -> list[Entry]:
    """Put one figure on a point, or a side in ranks around it, or with `who` as "rest" all who have no place yet."""

    def change(arrangement: Arrangement) -> Board:
        table = arrangement.table
        board, figures = laid_board(table), table.figures
        if who == "rest":
            rows = [row for row in figures.values() if not row.at]
        else:
            rows = [row for figure_id, row in figures.items() if who in (figure_id, str(row.side_id))]
        _form_up(arrangement, rows, centre)
        return board

    return change_board(by, key, encounter_id, "The referee sets figures out", change)


def set_sides_apart(by: Member, key: UUID, encounter_id: UUID) -> list[Entry]:
    """Put all who have no place yet with their side.

    Sides with nobody on the board are spaced round it, from the left. In a dungeon each gets the nearest room.
    """

    def change(arrangement: Arrangement) -> Board:
        board = laid_board(arrangement.table)
        place_with_their_sides(arrangement)
        return board

    return change_board(by, key, encounter_id, "The referee sets figures out", change)


def place_with_their_sides(arrangement: Arrangement) -> None:
    """Do as `set_sides_apart` does, on a board that is laid."""
    table, board = arrangement.table, arrangement.table.board
    sides: dict[UUID, list[Figure]] = {}
    for row in sorted(table.figures.values(), key=lambda each: table.sides[str(each.side_id)].position):
        sides.setdefault(row.side_id, []).append(row)
    for index, rows in enumerate(sides.values()):
        angle = pi + tau * index / len(sides)
        corner = board.width * (0.5 + SPREAD * cos(angle)), board.height * (0.5 + SPREAD * sin(angle))
        if unplaced := [row for row in rows if not row.at]:
            fellows = ((row.at[0], row.at[1]) for row in rows if row.at)
            _form_up(arrangement, unplaced, next(fellows, None) or _indoors(table, corner), clear_of_others=True)


def _indoors(table: Table, point: Point) -> Point:
    """Return the nearest place that is an inch inside a room, or the point itself if the board is mostly outdoors."""
    from scipy.ndimage import binary_erosion  # not at the top, since it is slow to load

    board = table.board
    floors = floors_of(board, table.ruleset.board, table.scene.rules)
    if floors.bits.sum() < INDOORS * board.width * board.height * CELLS_PER_INCH**2:
        return point
    rows, columns = np.nonzero(binary_erosion(floors.bits, iterations=CELLS_PER_INCH))
    places = (columns + floors.left + 0.5 + 1j * (rows + floors.top + 0.5)) / CELLS_PER_INCH
    if not len(places):
        return point
    nearest = places[abs(places - complex(*point)).argmin()]
    return float(nearest.real), float(nearest.imag)


def _form_up(arrangement: Arrangement, rows: Sequence[Figure], centre: Point, *, clear_of_others: bool = False) -> None:
    """Put figures in ranks around a point. A single one goes on the point itself, unless `clear_of_others`."""
    table = arrangement.table
    if not rows:
        raise Refusal("There is nobody of those to set out.")
    widest = max(table.ruleset.board.radius(table.scene[str(row.character_id)]) for row in rows)
    if clear_of_others or len(rows) > 1:
        taken = [row.at for row in table.figures.values() if row.at and row not in rows]
        places = _free_places(table, centre, len(rows), widest, taken)
    else:
        places = _places_in_ranks(table.board, centre, 1, 2 * widest + ELBOW_ROOM)
    for row, point in zip(rows, places, strict=True):
        arrangement.draft.set(row, at=point)


def _is_crowded(place: Point, spacing: float, taken: Sequence[Sequence[float]]) -> bool:
    return any(dist(place, each) < spacing - ELBOW_ROOM for each in taken)


def _free_places(
    table: Table, centre: Point, number: int, radius: float, taken: Sequence[Sequence[float]]
) -> list[Point]:
    """Return places in ranks around a point. The block grows round whoever is there, and keeps within walls."""
    spacing, tried = 2 * radius + ELBOW_ROOM, number
    most = min(MOST_GROWTH * number, int(min(table.board.width, table.board.height) / (2 * radius)) ** 2)
    while True:
        places = _places_in_ranks(table.board, centre, tried, spacing)
        crowded = [_is_crowded(each, spacing, taken) for each in places]
        faults = list(zip(crowded, *_walled(table, centre, places, radius), strict=True))
        lacking = number - sum(not any(each) for each in faults)
        grown = min(tried + 4 * lacking, most)
        if grown <= tried:
            return [places[index] for index in sorted(range(len(places)), key=faults.__getitem__)[:number]]
        tried = grown


def _walled(table: Table, centre: Point, places: Sequence[Point], radius: float) -> tuple[Flags, Flags]:
    """Return which places are cut off from the centre by a barrier, and on which a base would lie across one."""
    screen, middles = table.ruleset.board.blocking(table.scene, "movement"), vectors(places)
    across, down = (screen.crosses(middles - reach, middles + reach) for reach in (0.9 * radius, 0.9j * radius))
    return screen.crosses(vectors([centre] * len(places)), middles), across | down


def place_beside(arrangement: Arrangement, newcomers: Sequence[Figure], fellow: Figure) -> None:
    """Put newcomers on the free places nearest to one who is on the board, in the same room while it has any."""
    table, board = arrangement.table, arrangement.table.board
    if not (board.laid and fellow.at):
        return
    home = fellow.at[0], fellow.at[1]
    taken = [row.at for row in table.figures.values() if row.at]
    spacing = 2 * table.ruleset.board.radius(table.scene[str(fellow.character_id)]) + ELBOW_ROOM

    def drawbacks(place: Point) -> tuple[bool, ...]:
        return (
            _is_crowded(place, spacing, taken),
            board.is_unrevealed(place) != board.is_unrevealed(home),
            table.ruleset.board.barrier_between(table.scene, (home, place)) is not None,
        )

    places = sorted(_places_in_ranks(board, home, 4 * len(table.figures), spacing), key=drawbacks)
    for row, place in zip(newcomers, places, strict=False):
        arrangement.draft.set(row, at=place)


def _places_in_ranks(board: Board, centre: Point, number: int, spacing: float) -> list[Point]:
    """Return the places in a square block, nearest to the centre first.

    The block is moved in from the edge, and closes up, as far as it must to fit on the board.
    """
    files = ceil(sqrt(number))
    rows = ceil(number / files)
    spacing = min(spacing, board.width / files, board.height / rows)
    half = files * spacing / 2, rows * spacing / 2
    left = min(max(centre[0], half[0]), board.width - half[0]) - half[0]
    top = min(max(centre[1], half[1]), board.height - half[1]) - half[1]
    places = [(left + (x + 0.5) * spacing, top + (y + 0.5) * spacing) for y in range(rows) for x in range(files)]
    return [rounded(each) for each in sorted(places, key=lambda each: round(dist(each, centre), 2))[:number]]
