"""The board that a Universal VTT file makes. It needs no database, so `morval map` uses it too."""

from collections.abc import Iterator
from math import dist
from typing import Any
from uuid import uuid4

import shapely

from encounters.board.limits import MAX_BOARD_INCHES, MAX_POINTS, MAX_SEGMENTS, check_limits
from rules.board.geometry import Point
from rules.board.state import LIGHT, LIGHT_COLOURS, Board, Feature
from rules.board.uvtt import Colour, MapFile
from rules.engine.explain import count, listed
from rules.interface.board import BoardRules
from rules.interface.feature_kinds import MAX_LIGHT_INCHES
from rules.refusal import Refusal

WINDOW = "window"
SMOOTHING_INCHES = (0.02, 0.05, 0.1)  # how far a curved wall may be moved, to fit a board: the least that will do


def board_from(read: MapFile, board_rules: BoardRules, rules: Any) -> Board:
    """Return a board with the file's size, walls, doors and lights, or refuse a file that no board could hold."""
    if max(read.width, read.height) > MAX_BOARD_INCHES:
        raise Refusal(
            f"That map is {read.width:g} × {read.height:g} squares, and a board is at most {MAX_BOARD_INCHES} a side."
        )
    kinds = board_rules.kinds_by_key(rules)

    def drawing(key: str, points: tuple[Point, ...], *, is_open: bool = False, **values: Any) -> Feature:
        kind = kinds[key]
        answers = {each.name: each.default for each in kind.questions} | values
        return Feature(str(uuid4()), key, kind.shape, points, values=answers, open=is_open, locked=not kind.opens)

    chains = _within_limit(read.walls, MAX_SEGMENTS - len(read.portals))
    features = [drawing(board_rules.wall, part) for chain in chains for part in _in_parts(chain)]
    for portal in read.portals:
        features.append(drawing(WINDOW if portal.is_window else board_rules.door, portal.ends, is_open=portal.open))
    for light in read.lights:
        across = min(max(round(2 * light.radius, 1), 0.5), MAX_LIGHT_INCHES)
        features.append(drawing(LIGHT, (light.at,), across=across, colour=_nearest_colour(light.colour)))
    board = Board(True, read.width, read.height, tuple(features), sight=True, dark=read.dark)
    check_limits(board)
    return board


def contents_of(read: MapFile) -> str:
    """Return words such as "168 pieces of wall, 5 doors and 2 lights"."""
    windows = sum(each.is_window for each in read.portals)
    walls = sum(len(chain) - 1 for chain in read.walls)
    others = {"door": len(read.portals) - windows, "window": windows, "light": len(read.lights)}
    return listed(
        [
            f"{count(walls, 'piece')} of wall" if walls else "no walls",
            *(count(n, word) for word, n in others.items() if n),
        ]
    )


def _within_limit(chains: list[list[Point]], limit: int) -> list[list[Point]]:
    """Smooth the walls if they have too many segments, as caves do. If that does not help, leave them as they are."""
    if sum(len(chain) - 1 for chain in chains) <= limit or len(chains) > limit:
        return chains
    lines = [shapely.LineString(chain) for chain in chains]
    for tolerance in SMOOTHING_INCHES:
        smoothed = shapely.simplify(lines, tolerance)
        if shapely.get_num_coordinates(smoothed).sum() - len(lines) <= limit:
            return [[(x, y) for x, y in line.coords] for line in smoothed]
    return chains


def _in_parts(chain: list[Point]) -> Iterator[tuple[Point, ...]]:
    """Split a chain into drawings that are not too long. Each begins where the last one ended."""
    for start in range(0, len(chain) - 1, MAX_POINTS - 1):
        yield tuple(chain[start : start + MAX_POINTS])


def _nearest_colour(colour: Colour | None) -> str:
    """Return the key of the light's colour that is most like this one, however bright it is."""
    if not (colour and max(colour)):
        return "flame"
    bright = [255 * each / max(colour) for each in colour]
    return min(LIGHT_COLOURS, key=lambda key: dist(bright, bytes.fromhex(LIGHT_COLOURS[key].removeprefix("#"))))
