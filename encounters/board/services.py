"""The referee's changes to a board. Like all arranging, they are private before the start and play after it."""

from collections.abc import Callable, Mapping, Sequence
from math import dist
from typing import Any
from uuid import UUID, uuid4

import msgspec
from msgspec.structs import replace

from campaigns.models import Entry, Member
from campaigns.not_found import NotFound
from encounters.board.limits import MAX_POINTS, check_limits
from encounters.state.arrangement import Arrangement, arrange
from encounters.state.table import Table
from rules.board.geometry import Point, area, box_of, corners, lies_along, nearest, rounded
from rules.board.state import Board, Feature, Shape
from rules.interface.feature_kinds import FeatureKind
from rules.refusal import Refusal

DOOR_SNAP_INCHES = 0.4  # a door that is drawn this near a wall is set in it
OWN_FIELDS = ("name", "name_shown", "hidden", "open", "locked", "key", "lock", "goods", "coins")


def change_board(
    by: Member,
    key: UUID,
    encounter_id: UUID,
    text: str,
    change: Callable[[Arrangement], Board],
    redrawn: str = "",
    renamed: str = "",
) -> list[Entry]:
    """Record the board that `change` returns, with the headline `text`, and update the rule set's ground to match.

    `redrawn` is the id of a feature whose answers have changed, and `renamed` of one whose name has.
    """

    def make(arrangement: Arrangement) -> None:
        table, draft = arrangement.table, arrangement.draft
        if table.between_fights:
            raise NotFound
        board = change(arrangement)
        check_limits(board, was=table.board)
        board = _with_walls_under_secret_doors(table, board)
        draft.set_board(table, board)
        ground = msgspec.convert(arrangement.encounter.ground, table.ruleset.stored.ground)
        ground = table.ruleset.board.ground_under(board, ground, table.campaign.rules, redrawn, renamed)
        draft.rewrite(arrangement.encounter, "ground", ground)
        arrangement.say(text, secret=True)

    return arrange(by, key, encounter_id, make)


def _with_walls_under_secret_doors(table: Table, board: Board) -> Board:
    """Put a piece of wall under each new secret door that lacks one, so that the rules find a wall there."""
    rules, board_rules = table.campaign.rules, table.ruleset.board
    kinds = board_rules.kinds_by_key(rules)
    secret = [each for kind in kinds.values() if kind.secret and kind.opens for each in board.of_kind(kind.key)]
    doors = {each.id for each in secret if each.hidden and each != table.board.find(each.id)}
    if not doors:
        return board
    barriers, added = board_rules.barriers(board, rules), []
    walls = [each for each in board.lines if kinds[each.kind].is_built and not kinds[each.kind].in_wall]
    for start, end in barriers.ends[[owner in doors for owner in barriers.owners]].tolist():
        touching = (each for each in walls if any(dist(point, start) < DOOR_SNAP_INCHES for point in each.points))
        like = next(touching, None)
        kind = kinds[like.kind if like else board_rules.wall]
        added.append(new_feature(board, kind, (start, end), like.values if like else None))
    *earlier, newest = board.features
    return replace(board, features=(*earlier, *added, newest)) if added else board


def laid_board(table: Table) -> Board:
    """Return the table's board, or refuse if it has none."""
    if not (board := table.board).laid:
        raise Refusal("This encounter has no board.")
    return board


def kind_of(table: Table, key: str) -> FeatureKind:
    """Return the rule set's kind of feature with this key, or refuse."""
    if (kind := table.ruleset.board.kinds_by_key(table.campaign.rules).get(key)) is None:
        raise Refusal("Choose what to draw.")
    return kind


def feature_of(table: Table, feature_id: UUID) -> Feature:
    """Return a feature of the board, or raise `NotFound`."""
    if (feature := table.board.find(str(feature_id))) is None:
        raise NotFound
    return feature


def put_away(by: Member, key: UUID, encounter_id: UUID) -> list[Entry]:
    """Go on without the board. It keeps what was drawn on it, for when it is laid again."""

    def change(arrangement: Arrangement) -> Board:
        table = arrangement.table
        sight = table.sight()
        for figure_id, row in table.figures.items():
            if not table.is_concealed(row):  # putting it away reveals nobody
                unseen = sight.is_out_of_sight(figure_id)
                arrangement.draft.set(row, hidden=unseen, veiled=unseen)
        return replace(table.board, laid=False)

    return change_board(by, key, encounter_id, "The board is put away", change)


def draw(
    by: Member,
    key: UUID,
    encounter_id: UUID,
    kind_key: str,
    points: Sequence[Point],
    name: str = "",
    *,
    name_shown: bool = False,
    **values: Any,
) -> list[Entry]:
    """Add a feature to the board. `values` answer its kind's questions."""

    def change(arrangement: Arrangement) -> Board:
        board, kind = laid_board(arrangement.table), kind_of(arrangement.table, kind_key)
        feature = replace(new_feature(board, kind, points, values), name=name, name_shown=name_shown)
        return _snap_doors_to_walls(arrangement.table, replace(board, features=(*board.features, feature)), feature)

    return change_board(by, key, encounter_id, "The referee draws on the board", change)


def new_feature(
    board: Board, kind: FeatureKind, points: Sequence[Point], values: Mapping[str, Any] | None = None
) -> Feature:
    """Return a feature as it is when first drawn, or refuse points that do not make one."""
    answers = {each.name: each.default for each in kind.questions} | dict(values or {})
    shape, outline = _checked_outline(board, kind, points)
    feature = Feature(str(uuid4()), kind.key, shape, outline, values=answers, hidden=kind.secret)
    return replace(feature, locked=kind.locked) if kind.opens or kind.holds else feature


def reshape(
    by: Member, key: UUID, encounter_id: UUID, feature_id: UUID, points: Sequence[Point], *, joined: bool = False
) -> list[Entry]:
    """Give a feature new points. With `joined`, the walls that meet a wall at a corner stay joined to it there."""

    def change(arrangement: Arrangement) -> Board:
        table = arrangement.table
        board, was = laid_board(table), feature_of(table, feature_id)
        shape, outline = _checked_outline(board, kind_of(table, was.kind), points)
        now = replace(was, shape=shape, points=outline)
        if joined and len(outline) == len(was.points):
            board = _with_corners_moved(table, was, dict(zip(was.points, outline, strict=True)))
        return _snap_doors_to_walls(table, board.with_feature(now), now)

    return change_board(by, key, encounter_id, "The referee moves something on the board", change)


def _with_corners_moved(table: Table, wall: Feature, moves: Mapping[Point, Point]) -> Board:
    """Move the corners that other walls share with one. A wall that would shrink to a point is left alone."""
    kinds = table.ruleset.board.kinds_by_key(table.campaign.rules)

    def is_wall(feature: Feature) -> bool:
        return feature.shape == "line" and not kinds[feature.kind].in_wall

    def moved(feature: Feature) -> Feature:
        if moves.keys().isdisjoint(feature.points) or not is_wall(feature):
            return feature
        points = tuple(moves.get(each, each) for each in feature.points)
        return replace(feature, points=points) if len(set(points)) > 1 else feature

    return replace(table.board, features=tuple(map(moved, table.board.features))) if is_wall(wall) else table.board


def _snap_doors_to_walls(table: Table, board: Board, drawn: Feature) -> Board:
    """Set a door or window that lies roughly along a wall exactly in it, if either is the one just `drawn`."""
    kinds = table.ruleset.board.kinds_by_key(table.campaign.rules)
    lines = board.lines if kinds[drawn.kind].in_wall else (drawn,)
    walls = [each for each in lines if kinds[each.kind].stops_movement and not kinds[each.kind].in_wall]
    segments = [segment for wall in walls for segment in wall.segments]
    lines = (drawn,) if kinds[drawn.kind].in_wall else board.lines
    doors = [each for each in lines if kinds[each.kind].in_wall and len(each.points) == 2]
    for door in doors:
        wall = next((each for each in segments if lies_along(door.segments[0], each, DOOR_SNAP_INCHES)), None)
        if wall and not lies_along(door.segments[0], wall):
            ends = tuple(rounded(nearest(wall, end)) for end in door.points)
            if dist(*ends) > dist(*door.points) / 2:
                board = board.with_feature(replace(door, points=ends))
    return board


def _checked_outline(board: Board, kind: FeatureKind, drawn: Sequence[Point]) -> tuple[Shape, tuple[Point, ...]]:
    """Return the shape that the points make, and the points moved onto the board. Refuse if the kind has none."""
    points = tuple(rounded(board.clamp(point)) for point in drawn)
    if len(points) > MAX_POINTS:
        raise Refusal(f"A drawing has no more than {MAX_POINTS} points.")
    makes = {
        "spot": len(points) == 1,
        "line": len(set(points)) > 1,
        "box": len(points) == 2 and area(corners(box_of(points))) > 0,
        "area": area(points) > 0,
    }
    for shape in kind.shapes:
        if makes[shape]:
            return shape, points
    needs = {"spot": "one point", "line": "two ends", "box": "two opposite corners", "area": "three corners or more"}
    raise Refusal(f"{kind.label} needs {', or '.join(needs[each] for each in kind.shapes)} on the board.")


def alter(by: Member, key: UUID, encounter_id: UUID, feature_id: UUID, answers: Mapping[str, Any]) -> list[Entry]:
    """Set any of a feature's `OWN_FIELDS`, and the answers to its kind's questions."""
    own = {name: answers[name] for name in OWN_FIELDS if name in answers}
    values = {name: value for name, value in answers.items() if name not in own}

    def change(arrangement: Arrangement) -> Board:
        board, was = laid_board(arrangement.table), feature_of(arrangement.table, feature_id)
        return board.with_feature(replace(was, values=was.values | values, **own))

    redrawn = str(feature_id) if values else ""
    renamed = str(feature_id) if "name" in own or "name_shown" in own else ""
    return change_board(by, key, encounter_id, "The referee changes something on the board", change, redrawn, renamed)


def rub_out(by: Member, key: UUID, encounter_id: UUID, feature_id: UUID) -> list[Entry]:
    """Remove a feature. Removing an unrevealed area reveals what it covered."""

    def change(arrangement: Arrangement) -> Board:
        board, gone = laid_board(arrangement.table), feature_of(arrangement.table, feature_id)
        return replace(board, features=tuple(each for each in board.features if each.id != gone.id))

    return change_board(by, key, encounter_id, "The referee takes something off the board", change)
