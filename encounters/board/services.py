"""The referee's changes to a board. Like all arranging, they are private before the start and play after it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import ceil, dist, sqrt
from typing import Any
from uuid import UUID, uuid4

import msgspec
from django.http import Http404
from msgspec.structs import replace

from campaigns.models import Entry, Member
from campaigns.pictures import Checked, keep
from encounters.models import Figure
from encounters.prepare.arrangement import Arrangement, arrange
from encounters.table import Table
from rules.board.facet import Kind
from rules.board.geometry import Point, area, box_of, corners, rounded
from rules.board.state import VEIL, Board, Feature
from rules.refusal import Refusal

MOST_FEATURES = 200
MOST_VEILS = 30
MOST_POINTS = 150
SMALLEST, LARGEST = 4, 200  # inches of board
ELBOW_ROOM = 0.5


@contextmanager
def minding_veils(arrangement: Arrangement) -> Iterator[None]:
    """Hides the referee's figures that a change puts in an unrevealed area, and shows those that it brings out."""

    def veiled() -> set[str]:
        board = arrangement.table.board
        return {each for each, row in figures.items() if board.laid and row.at and board.veiled(row.at)}

    figures = arrangement.table.figures
    before = veiled()
    yield
    if not arrangement.table.board.laid:  # putting it away reveals nobody
        return
    after = veiled()
    for each, row in figures.items():
        if each in after - before and not row.hidden and not row.character.is_public:
            arrangement.hide(row)
            arrangement.draft.set(row, veiled=True)
        elif each not in after and row.veiled:
            arrangement.show(row)


def _change(
    by: Member, key: UUID, encounter_id: UUID, text: str, change: Callable[[Arrangement], Board], redrawn: str = ""
) -> list[Entry]:
    def make(arrangement: Arrangement) -> None:
        table, draft = arrangement.table, arrangement.draft
        if table.between_fights:
            raise Http404
        with minding_veils(arrangement):
            draft.rewrite(arrangement.encounter, "board", board := change(arrangement))
        ground = msgspec.convert(arrangement.encounter.ground, table.ruleset.ground)
        ground = table.ruleset.board.ground_under(board, ground, table.campaign.rules, redrawn)
        draft.rewrite(arrangement.encounter, "ground", ground)
        arrangement.say(text, secret=True)

    return arrange(by, key, encounter_id, make)


def laid_board(table: Table) -> Board:
    if not (board := table.board).laid:
        raise Refusal("This encounter has no board.")
    return board


def kind_of(table: Table, key: str) -> Kind:
    kind = next((each for each in table.ruleset.board.kinds(table.campaign.rules) if each.key == key), None)
    if kind is None:
        raise Refusal("Choose what to draw.")
    return kind


def feature_of(table: Table, feature_id: UUID) -> Feature:
    if (feature := table.board.find(str(feature_id))) is None:
        raise Http404
    return feature


def lay(
    by: Member,
    key: UUID,
    encounter_id: UUID,
    width: float,
    height: float | None,
    picture: Checked | None = None,
    *,
    plain_ground: bool = False,
) -> list[Entry]:
    """Lay a board or change its size. A map covers it, and so sets its depth from its width."""

    def change(arrangement: Arrangement) -> Board:
        encounter, draft = arrangement.encounter, arrangement.draft
        if picture:
            draft.set(encounter, map_id=keep(arrangement.table.campaign, picture).pk)
        elif plain_ground:
            draft.set(encounter, map_id=None)
        pictures = arrangement.table.campaign.pictures
        size = pictures.filter(pk=encounter.map_id).values_list("width", "height").first() if encounter.map_id else None
        depth = round(width * size[1] / size[0], 2) if size else height
        if depth is None:
            raise Refusal("Give the board's depth, or choose a map.", "height")
        if not SMALLEST <= depth <= LARGEST:
            raise Refusal(f"The map would be {depth:g}″ deep, and must be from {SMALLEST} to {LARGEST}.", "width")
        was = arrangement.table.board
        board = replace(was, laid=True, width=width, height=depth)
        # What was drawn on a map stays over the same part of it, or a new scale would uncover what is unrevealed.
        scale = width / was.width if size and not picture else 1

        def moved(point: Sequence[float]) -> Point:
            return rounded((point[0] * scale, point[1] * scale))

        for row in arrangement.table.rows.values():
            draft.set(row, at=row.at and board.holding(moved(row.at)))
        return replace(board, features=tuple(replace(f, points=tuple(map(moved, f.points))) for f in board.features))

    return _change(by, key, encounter_id, "The board is laid", change)


def put_away(by: Member, key: UUID, encounter_id: UUID) -> list[Entry]:
    return _change(by, key, encounter_id, "The board is put away", lambda it: replace(it.table.board, laid=False))


def draw(
    by: Member, key: UUID, encounter_id: UUID, kind_key: str, points: Sequence[Point], name: str = "", **values: Any
) -> list[Entry]:
    def change(arrangement: Arrangement) -> Board:
        board, kind = laid_board(arrangement.table), kind_of(arrangement.table, kind_key)
        if len(board.features) >= MOST_FEATURES or (kind.key == VEIL and len(board.veils) >= MOST_VEILS):
            raise Refusal(f"A board holds {MOST_FEATURES} drawings, of which {MOST_VEILS} may be unrevealed areas.")
        answers = {each.name: each.default for each in kind.questions} | values
        outline = _checked(kind, [rounded(board.holding(each)) for each in points])
        feature = Feature(str(uuid4()), kind.key, kind.shape, outline, name, answers, hidden=kind.secret)
        return replace(board, features=(*board.features, feature))

    return _change(by, key, encounter_id, "The referee draws on the board", change)


def _checked(kind: Kind, points: list[Point]) -> tuple[Point, ...]:
    if len(points) > MOST_POINTS:
        raise Refusal(f"A drawing has no more than {MOST_POINTS} points.")
    if kind.shape == "spot" and len(points) == 1:
        return tuple(points)
    if kind.shape == "line" and len(set(points)) > 1:
        return tuple(points)
    if kind.shape == "box" and len(points) == 2 and area(corners(box_of(points))) > 0:
        return tuple(points)
    if kind.shape == "area" and area(points) > 0:
        return tuple(points)
    needs = {"spot": "one point", "line": "two ends", "box": "two opposite corners", "area": "three corners or more"}
    raise Refusal(f"{kind.label} needs {needs[kind.shape]} on the board.")


def alter(by: Member, key: UUID, encounter_id: UUID, feature_id: UUID, answers: Mapping[str, Any]) -> list[Entry]:
    """Set any of `name`, `hidden`, `open` and the answers to its kind's questions."""
    own = {name: answers[name] for name in ("name", "hidden", "open") if name in answers}
    values = {name: value for name, value in answers.items() if name not in own}

    def change(arrangement: Arrangement) -> Board:
        board, was = laid_board(arrangement.table), feature_of(arrangement.table, feature_id)
        now = replace(was, values=was.values | values, **own)
        return replace(board, features=tuple(now if each.id == was.id else each for each in board.features))

    redrawn = str(feature_id) if values or "name" in own else ""
    return _change(by, key, encounter_id, "The referee changes something on the board", change, redrawn)


def rub_out(by: Member, key: UUID, encounter_id: UUID, feature_id: UUID) -> list[Entry]:
    def change(arrangement: Arrangement) -> Board:
        board, gone = laid_board(arrangement.table), feature_of(arrangement.table, feature_id)
        return replace(board, features=tuple(each for each in board.features if each.id != gone.id))

    return _change(by, key, encounter_id, "The referee takes something off the board", change)


def set_out(by: Member, key: UUID, encounter_id: UUID, who: str, centre: Point) -> list[Entry]:
    """Put one figure on a point, or a side in ranks around it, or with `who` as "rest" all who have no place yet."""

    def change(arrangement: Arrangement) -> Board:
        table = arrangement.table
        board, figures = laid_board(table), table.figures
        rows = [
            row for each, row in figures.items() if who in (each, str(row.side_id)) or (who == "rest" and not row.at)
        ]
        if not rows:
            raise Refusal("There is nobody of those to set out.")
        widest = max(table.ruleset.board.radius(table.scene[str(row.character_id)]) for row in rows)
        taken = [row.at for row in figures.values() if row.at and row not in rows] if len(rows) > 1 else []
        for row, point in zip(rows, _free_ranks(board, centre, len(rows), 2 * widest + ELBOW_ROOM, taken), strict=True):
            arrangement.draft.set(row, at=point)
        return board

    return _change(by, key, encounter_id, "The referee sets figures out", change)


def _crowded(place: Point, spacing: float, taken: Sequence[Sequence[float]]) -> bool:
    return any(dist(place, each) < spacing - ELBOW_ROOM for each in taken)


def _free_ranks(
    board: Board, centre: Point, number: int, spacing: float, taken: Sequence[Sequence[float]]
) -> list[Point]:
    """The block grows round those who already stand there."""
    places = ranks(board, centre, number, spacing)
    if blocked := sum(_crowded(each, spacing, taken) for each in places):
        places = ranks(board, centre, number + 4 * blocked, spacing)
    return sorted(places, key=lambda each: _crowded(each, spacing, taken))[:number]


def place_beside(arrangement: Arrangement, newcomers: Sequence[Figure], fellow: Figure) -> None:
    """On the free places nearest to one who is already on the board, and in the same room while it has any."""
    table, board = arrangement.table, arrangement.table.board
    if not (board.laid and fellow.at):
        return
    home = fellow.at[0], fellow.at[1]
    taken = [row.at for row in table.figures.values() if row.at]
    spacing = 2 * table.ruleset.board.radius(table.scene[str(fellow.character_id)]) + ELBOW_ROOM

    def drawbacks(place: Point) -> tuple[bool, ...]:
        return (
            _crowded(place, spacing, taken),
            board.veiled(place) != board.veiled(home),
            table.ruleset.board.barrier_between(table.scene, (home, place), unseen_too=True) is not None,
        )

    places = sorted(ranks(board, home, 4 * len(table.figures), spacing), key=drawbacks)
    with minding_veils(arrangement):
        for row, place in zip(newcomers, places, strict=False):
            arrangement.draft.set(row, at=place, veiled=fellow.veiled and board.veiled(place))


def ranks(board: Board, centre: Point, number: int, spacing: float) -> list[Point]:
    """A block that is moved in from the edge, and closes up, as far as it must to fit on the board."""
    files = ceil(sqrt(number))
    rows = ceil(number / files)
    spacing = min(spacing, board.width / files, board.height / rows)
    half = files * spacing / 2, rows * spacing / 2
    left = min(max(centre[0], half[0]), board.width - half[0]) - half[0]
    top = min(max(centre[1], half[1]), board.height - half[1]) - half[1]
    places = [(left + (x + 0.5) * spacing, top + (y + 0.5) * spacing) for y in range(rows) for x in range(files)]
    return [rounded(each) for each in sorted(places, key=lambda each: round(dist(each, centre), 2))[:number]]
