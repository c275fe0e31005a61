"""Laying a board, and changing its size, its scale and its map."""

from collections.abc import Sequence
from math import ceil, dist, floor
from uuid import UUID

import msgspec
from msgspec.structs import replace

from campaigns.models import Entry, Member
from encounters.board.limits import MAX_BOARD_INCHES, MIN_BOARD_INCHES
from encounters.board.services import change_board, laid_board
from encounters.state.arrangement import Arrangement
from encounters.state.exploring import stretch_exploration
from encounters.state.places import places_of
from encounters.state.table import Table
from rules.board.geometry import Point, box_of, rounded
from rules.board.state import UNREVEALED_AREA, Board, Feature
from rules.engine.briefs import Brief
from rules.refusal import Refusal

MIN_MEASURED_INCHES = 0.1  # a shorter drag is a slip of the hand


def lay(
    by: Member,
    key: UUID,
    encounter_id: UUID,
    width: float | None,
    height: float | None,
    picture_id: UUID | None = None,
    *,
    plain_ground: bool = False,
    clear: bool = False,
) -> list[Entry]:
    """Lay a board or change its size. A map covers it, and so sets its depth from its width.

    With no width it stays as wide as it is, or as near that as its map allows. `clear` rubs out all that is drawn.
    """

    def change(arrangement: Arrangement) -> Board:
        was, had_map = arrangement.table.board, bool(arrangement.encounter.map_id)
        if picture_id or plain_ground:
            arrangement.draft.set(arrangement.encounter, map_id=picture_id)
        kept = replace(was, features=()) if clear else was
        board = _resized(arrangement, kept, width, height, new_map=bool(picture_id))
        if not picture_id:
            return board
        if not board.features:
            stretch_exploration(arrangement.draft, 0)
        features = tuple(_refitted(each, was, board, had_map=had_map) for each in board.features)
        return replace(board, features=features, map_withheld=_would_be_seen_whole(arrangement, board))

    return change_board(by, key, encounter_id, "The board is laid", change)


def lay_from_file(
    by: Member, key: UUID, encounter_id: UUID, board: Board, picture_id: UUID | None, *, may_replace: bool
) -> list[Entry]:
    """Put a map file's board in place of the one that there is.

    Figures keep their places on a board of the same size, which is likely to be the same map again.
    """

    def change(arrangement: Arrangement) -> Board:
        was, draft = arrangement.table.board, arrangement.draft
        if not may_replace:
            refuse_to_replace(was)
        draft.set(arrangement.encounter, map_id=picture_id)
        stretch_exploration(draft, 0)
        if (was.width, was.height) != (board.width, board.height):
            for row in arrangement.table.rows.values():
                draft.set(row, at=None)
        return replace(board, map_withheld=bool(picture_id) and _would_be_seen_whole(arrangement, board))

    return change_board(by, key, encounter_id, "The board is laid from a map file", change)


def refuse_to_replace(board: Board) -> None:
    """Refuse a map file for a board that has drawings, when the referee has not said that they may go."""
    if board.features:
        raise Refusal("That file would replace what is drawn. Drop it on this page to choose what to keep.")


def _would_be_seen_whole(arrangement: Arrangement, board: Board) -> bool:
    """Return whether players would at once see all of a new map, before the referee could cover any of it."""
    kinds = arrangement.table.ruleset.board.kinds_by_key(arrangement.table.campaign.rules)
    sight_hides_it = board.sight and (board.dark or any(kinds[each.kind].stops_sight for each in board.lines))
    return not (arrangement.preparing or sight_hides_it)


def set_scale(by: Member, key: UUID, encounter_id: UUID, ends: Sequence[Point], inches: float) -> list[Entry]:
    """Resize a board and its map, so that these two points on it become so many inches apart."""

    def change(arrangement: Arrangement) -> Board:
        was = laid_board(arrangement.table)
        if not arrangement.encounter.map_id:
            raise Refusal("Only a map has a scale. Give plain ground its size under Map and size.")
        if len(ends) != 2 or dist(*ends) < MIN_MEASURED_INCHES:
            raise Refusal("Drag along something on the map whose length you know.")
        return _resized(arrangement, was, round(was.width * inches / dist(*ends), 2), None)

    return change_board(by, key, encounter_id, "The map's scale is set", change)


def show_map(by: Member, key: UUID, encounter_id: UUID) -> list[Entry]:
    """Let players have a map that was withheld. They explore it afresh, with the walls that it now has."""

    def change(arrangement: Arrangement) -> Board:
        if arrangement.table.board.map_withheld:
            stretch_exploration(arrangement.draft, 0)
        return replace(laid_board(arrangement.table), map_withheld=False)

    return change_board(by, key, encounter_id, "The referee shows the map", change)


def map_size(table: Table) -> tuple[int, int] | None:
    """Return the width and height in pixels of the table's map, if it has one."""
    if not table.encounter.map_id:
        return None
    return table.campaign.pictures.filter(pk=table.encounter.map_id).values_list("width", "height").first()


def _resized(
    arrangement: Arrangement, was: Board, width: float | None, height: float | None, *, new_map: bool = False
) -> Board:
    """Return the board at a new size. On a map, the drawings, the figures and what is explored stretch with it."""
    pixels, scale = map_size(arrangement.table), 1.0
    if pixels:
        proportion = pixels[1] / pixels[0]
        if not new_map and abs(was.height - was.width * proportion) > 0.02:  # its file's grid is not square
            proportion = was.height / was.width
        width, height = _map_inches(proportion, width, was)
        scale = width / was.width
    elif height is None:
        raise Refusal("Give the board's depth, or choose a map.", "height")
    is_new = not (was.laid or was.features or any(row.at for row in arrangement.table.rows.values()))
    board = replace(
        was,
        laid=True,
        width=width or was.width,
        height=height,
        sight=was.sight or is_new,
        map_withheld=was.map_withheld and bool(pixels),
    )
    for row in arrangement.table.rows.values():
        if row.at:
            arrangement.draft.set(row, at=board.clamp(rounded((row.at[0] * scale, row.at[1] * scale))))
        if places := row.brief.get("places"):
            moved = tuple(board.clamp(rounded((x * scale, y * scale))) for x, y in places)
            arrangement.draft.rewrite(row, "brief", replace(msgspec.convert(row.brief, Brief), places=moved))
    _scale_places(arrangement, board, scale)
    if scale == 1:
        return board
    stretch_exploration(arrangement.draft, scale)
    return replace(board, features=tuple(_scaled(each, scale) for each in board.features))


def _scale_places(arrangement: Arrangement, board: Board, scale: float) -> None:
    """Stretch the pins and outlines with a map, and keep them on the board."""

    def scaled(point: Sequence[float]) -> Point:
        return board.clamp(rounded((point[0] * scale, point[1] * scale)))

    for place in places_of(arrangement.table):
        arrangement.draft.set(place, pin=place.pin and scaled(place.pin), outline=list(map(scaled, place.outline)))


def _map_inches(proportion: float, width: float | None, was: Board) -> tuple[float, float]:
    """Return the size of a board under a map that is `proportion` times as deep as it is wide, or refuse it."""
    if width is None:
        width = round(min(max(was.width, MIN_BOARD_INCHES / proportion), MAX_BOARD_INCHES / max(proportion, 1)), 2)
    depth = round(width * proportion, 2)
    for inches, word in ((width, "wide"), (depth, "deep")):
        if not MIN_BOARD_INCHES <= round(inches, 1) <= MAX_BOARD_INCHES:
            limits = f"from {MIN_BOARD_INCHES} to {MAX_BOARD_INCHES}"
            raise Refusal(f"The map would be {inches:g}″ {word}, and must be {limits}.", "width")
    return width, depth


def _scaled(feature: Feature, scale: float) -> Feature:
    points = [(x * scale, y * scale) for x, y in feature.points]
    if feature.kind == UNREVEALED_AREA and feature.shape == "box":
        return replace(feature, points=_box_around(points))
    return replace(feature, points=tuple((round(x, 4), round(y, 4)) for x, y in points))


def _refitted(feature: Feature, was: Board, board: Board, *, had_map: bool) -> Feature:
    """Grow a scaled unrevealed box for a new map, which may have another shape, to cover its share of the depth too.

    One that was drawn on plain ground may have been meant for this map, so it also covers the inches that it did.
    """
    if feature.kind != UNREVEALED_AREA or feature.shape != "box":
        return feature
    stretch = (board.height / was.height) / (board.width / was.width)
    covered = [*feature.points, *((x, y * stretch) for x, y in feature.points)]
    if not had_map and (drawn := was.find(feature.id)):
        covered += drawn.points
    return replace(feature, points=tuple(map(board.clamp, _box_around(covered))))


def _box_around(points: Sequence[Point]) -> tuple[Point, Point]:
    """Return two corners of a box, rounded outwards so that an unrevealed area never covers less."""
    left, top, right, bottom = (round(100 * edge, 6) for edge in box_of(points))
    return (floor(left) / 100, floor(top) / 100), (ceil(right) / 100, ceil(bottom) / 100)
