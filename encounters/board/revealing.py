"""The referee's say over what is seen: the switches for sight and darkness, and prompts to reveal a room or a trap."""

from collections.abc import Iterator
from uuid import UUID, uuid4

import msgspec
import numpy as np
import shapely
from msgspec import Struct
from msgspec.structs import replace

from campaigns.models import Entry, Member
from encounters.board.limits import MAX_POINTS
from encounters.board.services import change_board, feature_of, laid_board
from encounters.state.alerts import ALERTS_KEY, THRESHOLD, Alert, leads_to_paint, middle_of
from encounters.state.arrangement import Arrangement
from encounters.state.table import Table
from rules.board.geometry import Point, rounded
from rules.board.state import REVEALED_AREA, TRAP, UNREVEALED_AREA, Board, Feature
from rules.refusal import Refusal

WALL = 0.03  # inches: half the thickness that a wall is given, to part one room from the next


class Prompt(Struct, frozen=True):
    """Something in the referee's Due strip. `button` reveals the feature, and is blank if that has been done."""

    feature: str
    text: str
    button: str


def switch(by: Member, key: UUID, encounter_id: UUID, **switches: bool) -> list[Entry]:
    """Turn the board's `sight` or its `dark` on or off. Darkness needs sight, so it turns that on too."""

    def change(arrangement: Arrangement) -> Board:
        board = replace(laid_board(arrangement.table), **switches)
        return replace(board, sight=True) if switches.get("dark") else board

    words = {"sight": "sight", "dark": "darkness"}
    text = " and ".join(f"{words[name]} {'on' if is_on else 'off'}" for name, is_on in switches.items())
    return change_board(by, key, encounter_id, f"The referee turns {text}", change)


def prompts_of(table: Table) -> list[Prompt]:
    """Return the traps that were stepped on in this move, and the doors opened in it to what is still unrevealed."""
    board, encounter = table.board, table.encounter
    if not (table.in_play and board.laid and (board.of_kind(TRAP) or board.of_kind(UNREVEALED_AREA))):
        return []
    actions = Entry.objects.filter(place=encounter.pk, chained=True, undone=False, move=encounter.move)
    stored = actions.filter(data__has_key=ALERTS_KEY).order_by("id").values_list(f"data__{ALERTS_KEY}", flat=True)
    alerts = dict.fromkeys(alert for each in stored for alert in msgspec.convert(each, list[Alert]))
    return [prompt for alert in alerts for prompt in _prompt(table, alert)]


def _prompt(table: Table, alert: Alert) -> Iterator[Prompt]:
    feature = table.board.find(alert.feature)
    if feature is None:
        return
    if alert.figure in table.scene.figures:
        text = f"{table.scene[alert.figure].name} steps on {feature.name or 'a trap'}"
        yield Prompt(feature.id, text, "Show the trap" if feature.hidden else "")
    elif (feature.open or table.ruleset.board.is_broken(table.scene, feature)) and leads_to_paint(table.board, feature):
        name = feature.name or f"A {table.ruleset.board.word_for(table.scene, feature)}"
        yield Prompt(feature.id, f"{name} is open to an unrevealed room", "Reveal the room")


def reveal(by: Member, key: UUID, encounter_id: UUID, feature_id: UUID) -> list[Entry]:
    """Show the players a trap, or the room behind a door as far as its walls."""

    def change(arrangement: Arrangement) -> Board:
        table = arrangement.table
        board, feature = laid_board(table), feature_of(table, feature_id)
        if feature.shape != "line":
            return board.with_feature(replace(feature, hidden=False))
        if not leads_to_paint(board, feature):
            raise Refusal("Nothing behind that is unrevealed.")
        return _with_room_revealed(table, board, feature)

    return change_board(by, key, encounter_id, "The referee reveals something on the board", change)


def _with_room_revealed(table: Table, board: Board, door: Feature) -> Board:
    """Lift the paint from the room behind a door. Paint that covers only that room is rubbed out."""
    doorstep = middle_of(door).buffer(THRESHOLD).intersection(board.unrevealed)
    paint = max(board.of_kind(UNREVEALED_AREA), key=lambda each: each.area.intersection(doorstep).area)
    covered = paint.area.intersection(board.unrevealed)
    barriers, drawn = table.ruleset.board.barriers(board, table.campaign.rules), {each.id for each in board.lines}
    ends = barriers.ends[
        np.array([owner in drawn for owner in barriers.owners], bool)
    ]  # not the edges of raised ground
    lines = np.asarray(shapely.linestrings(ends))
    nearby = shapely.MultiLineString(list(lines[shapely.intersects(lines, covered)]))
    walls = nearby.buffer(WALL, cap_style="square", join_style="mitre")
    rooms = shapely.get_parts(covered.difference(walls))
    room = max(rooms, key=lambda each: each.intersection(doorstep).area, default=covered).buffer(
        2 * WALL, join_style="mitre"
    )
    if len(rooms) <= 1:
        return replace(board, features=tuple(each for each in board.features if each is not paint))
    within = [shapely.Polygon(ring) for ring in room.interiors]
    painted = [(REVEALED_AREA, room), *((UNREVEALED_AREA, each) for each in within if each.area > THRESHOLD)]
    added = [Feature(str(uuid4()), kind, "area", _outline(board, area)) for kind, area in painted]
    return replace(board, features=(*board.features, *added))


def _outline(board: Board, area: shapely.Polygon) -> tuple[Point, ...]:
    """Return the corners of an area, as few as a drawing may have."""
    ring, tolerance = area.exterior, WALL / 2
    while len(corners := ring.simplify(tolerance).coords) > MAX_POINTS:
        tolerance *= 2
    return tuple(rounded(board.clamp((x, y))) for x, y in corners[:-1])
