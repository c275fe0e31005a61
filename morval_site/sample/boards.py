"""Two boards of The Reeve's Silver, and how any sample's board is drawn."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import uuid4

from msgspec.structs import replace

from campaigns.models import Member
from encounters.board import laying, services
from encounters.board.setting_out import set_out
from encounters.models import Encounter
from encounters.state.arrangement import Arrangement
from encounters.state.table import Table
from rules.board.geometry import Point, along, edges
from rules.board.state import Board, Feature

Drawing = tuple[str, str, str, dict[str, Any]]  # kind, points as "x y,x y", name and values
# The values that are not answers to a kind's questions.
STATE = ("open", "locked", "hidden", "key", "lock", "goods", "coins")

# fmt: off
FORD: list[Drawing] = [
    ("slope", "0 0,5 0,8 0,7.5 2.5,4 4.2,0 4.8,0 2", "", {}),
    ("bad", "19 0.4,24 0.2,29.6 0.6,29.6 4,25 5.6,21 5.4,18.4 3.6", "The willows", {}),
    ("bad", "0.6 12.5,4 11.6,7.5 13,7 15.6,1 15.6", "", {}),
    ("marsh", "14 11.6,19 11.2,24.5 12.2,25.5 16,25 16,13 16,12.5 16", "The reeds", {}),
    ("deep", "12 0,11.5 0,12.2 3,12.8 6,12.6 10,11.4 13,11.8 16,12.4 16,15.6 16,16 16,15.4 13,16.4 10,16.6 6,15.6 3,15.6 0,15 0", "The river", {}),  # noqa: E501
    ("paved", "0 7.6,0 7.6,6 7.2,13 6.9,13 6.9,13 9.1,13 9.1,6 9.4,0 9.8,0 9.8", "The Marlwick road", {}),
    ("paved", "16 6.9,16 6.9,23 7.2,30 8.2,30 8.2,30 10.4,30 10.4,23 9.4,16 9.1,16 9.1", "The Marlwick road", {}),
    ("ford", "12.4 5.4,14.6 5,16.8 5.4,16.9 8,16.6 10.6,14.4 11,12.2 10.6,12.4 8", "The ford", {}),
    ("raised", "0 0,0 0,3 0,5 0,4.6 1.6,2.6 2.6,0 2.8,0 1.5", "The knoll", {}),
    ("woods", "23.5 0,23.5 0,30 0,30 0,30 5.5,30 5.5,26.5 5.2,24 3.2", "Marl Wood", {}),
    ("high", "1 6.5,5 6.2,9 6", "Hedge", {"inches": 0.8}),
    ("trap", "20.5 10.4", "a snare", {}),
]
FORD_PLACES = {
    "Sir Hardasbras": (10.6, 8), "Wide Will": (9.4, 9.2), "Madame Miste": (8.2, 7.9), "Bandit chief": (19.8, 7.9),
    "Bandit 1": (18.4, 9.2), "Bandit 2": (18.2, 6.6), "Bandit 3": (19.6, 5.4), "Bandit 4": (21.4, 8.8),
    "Bandit archer": (21.6, 4.4), "Old Reedstalker": (19.5, 13.6),
}
GAOL: list[Drawing] = [
    ("paved", "2 2,26 2,26 14,2 14", "", {}),
    ("ford", "9 2,26 2,26 14,9 14", "Flood water", {}),
    ("slope", "7 6.5,9 6.5,9 9.5,7 9.5", "Steps", {}),
    ("paved", "9 2,17 2,17 6.5,9 6.5", "The dry floor", {}),
    ("deep", "12 11,15 10.6,16.2 12.2,15.4 14,11.6 14", "The sump", {}),
    ("outer_wall", "2 7,2 2,26 2,26 14,2 14,2 9", "", {}),
    ("inner_wall", "9 2,9 7", "", {}),
    ("inner_wall", "9 9,9 14", "", {}),
    ("strong_door", "9 7,9 9", "Gaol door", {"open": True}),
    ("inner_wall", "19 2,19 4", "", {}),
    ("door", "19 4,19 5.6", "First cell", {"locked": True}),
    ("inner_wall", "19 5.6,19 10.4", "", {}),
    ("door", "19 10.4,19 12", "Last cell", {"locked": True}),
    ("inner_wall", "19 12,19 14", "", {}),
    ("inner_wall", "19 8,26 8", "", {}),
    ("trap", "13 8", "a missing flagstone", {"concealment": "well"}),
]
GAOL_PLACES = {
    "Sir Hardasbras": (6, 8), "Wide Will": (4.4, 7), "Madame Miste": (4.2, 9), "Gaoler": (12, 4.6),
    "Hedge wizard": (15.4, 3.2), "Bandit": (11, 9.6), "Giant rat 1": (22, 4), "Giant rat 2": (23, 10),
}
# fmt: on


def lay_ford(member: Member, ford: Encounter) -> None:
    lay_out(member, ford, (30, 16), FORD, FORD_PLACES, natural=True)


def lay_gaol(member: Member, gaol: Encounter) -> None:
    lay_out(member, gaol, (28, 16), GAOL, GAOL_PLACES, natural=False)


def lay_out(
    member: Member,
    encounter: Encounter,
    size: Point,
    drawings: Sequence[Drawing],
    places: Mapping[str, Point],
    *,
    natural: bool,
    dark: bool = False,
) -> None:
    """Lay a board, draw on it and place the figures by name. `natural` rounds the outlines of areas."""
    laying.lay(member, uuid4(), encounter.pk, *size)

    def draw_all(arrangement: Arrangement) -> Board:
        table = arrangement.table
        features = tuple(_feature(table, drawing, natural=natural) for drawing in drawings)
        return replace(table.board, features=features, sight=True, dark=dark)

    services.change_board(member, uuid4(), encounter.pk, "The referee draws the board", draw_all)
    for figure in Table.of(member, encounter.pk).scene.figures.values():
        set_out(member, uuid4(), encounter.pk, figure.id, places[figure.name])


def _feature(table: Table, drawing: Drawing, *, natural: bool) -> Feature:
    kind, text, name, values = drawing
    points = [(float(x), float(y)) for x, y in map(str.split, text.split(","))]
    drawn = services.kind_of(table, kind)
    outline = _smoothed(_smoothed(points)) if natural and drawn.shape == "area" else points
    state = {key: values[key] for key in STATE if key in values}
    answers = {key: value for key, value in values.items() if key not in STATE}
    feature = services.new_feature(table.board, drawn, outline, answers)
    return replace(feature, name=name, name_shown=bool(name), **state)


def _smoothed(outline: Sequence[Point]) -> list[Point]:
    """Return the outline with every corner cut, except one that is given twice."""
    return [along(*edge, share) for edge in edges(outline) for share in (0.25, 0.75)]
