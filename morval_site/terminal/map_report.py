"""`morval map`: how a Universal VTT file is read, and what is seen and how one walks on the board that it makes."""

import argparse
import json
import sys
from collections.abc import Iterable, Sequence
from itertools import pairwise

import shapely

from encounters.board.map_files import board_from, contents_of
from morval_site.terminal.reports import REFUSED, format_table, print_answer, read_bytes
from rules.board import uvtt
from rules.board.geometry import Point
from rules.board.paths import path_length
from rules.board.state import Board
from rules.interface.walker import way_of_a_man
from rules.refusal import Refusal
from rules.registry import DEFAULT, RULE_SETS

BOARD_RULES, RULES = RULE_SETS[DEFAULT].board, RULE_SETS[DEFAULT].rulebook({})


def run(args: argparse.Namespace) -> int:
    """Read the file, print the report, and return the exit status."""
    try:
        if args.goal and not args.start:
            raise Refusal("--to needs --from, where the way starts.")
        read, _ = uvtt.read_uvtt(read_bytes(args.file, uvtt.MAX_BYTES + 1), args.file)
        board = board_from(read, BOARD_RULES, RULES)
        for option, point in (("--from", args.start), ("--to", args.goal)):
            if point and board.clamp(point) != point:
                size = f"{board.width:g}″ × {board.height:g}″"
                raise Refusal(f"{option} {_written([point])} is not on the map, which is {size}.")
    except Refusal as refusal:
        print(f"morval: {args.file}: {refusal.message}", file=sys.stderr)
        return REFUSED
    found: dict[str, Sequence[Point] | None] = {}
    if args.start:
        found["seen"] = _seen_from(board, args.start)
    if args.goal:
        found["route"] = _route(board, args.start, args.goal)
    print_answer(json.dumps(_as_json(read) | found) if args.json else _as_text(read, found))
    return 0


def _seen_from(board: Board, point: Point) -> list[Point]:
    """Return the outline of what is visible by day, with the doors as they are."""
    open_doors = frozenset(each.id for each in board.lines if each.open)
    field = BOARD_RULES.barriers(board, RULES).screen("sight", open_doors).field(point)
    largest = max(shapely.get_parts(field.intersection(board.surface)), key=lambda part: part.area, default=None)
    if not isinstance(largest, shapely.Polygon):
        return []
    return _rounded(largest.exterior.coords[:-1])


def _route(board: Board, start: Point, goal: Point) -> list[Point] | None:
    """Return a man's shortest way, through any door."""
    route = way_of_a_man(BOARD_RULES, board, RULES, start, goal)
    return _rounded(route) if route else None


def _rounded(points: Iterable[Sequence[float]]) -> list[Point]:
    return [(round(x, uvtt.DECIMALS) + 0.0, round(y, uvtt.DECIMALS) + 0.0) for x, y in points]


def _as_json(read: uvtt.MapFile) -> dict[str, object]:
    return {
        "width": read.width,
        "height": read.height,
        "walls": [[*start, *end] for chain in read.walls for start, end in pairwise(chain)],
        "doors": [[*each.ends[0], *each.ends[1]] for each in read.portals],
        "lights": [
            {"x": each.at[0], "y": each.at[1], "radius": each.radius, "colour": _hex(each.colour)}
            for each in read.lights
        ],
    }


def _as_text(read: uvtt.MapFile, found: dict[str, Sequence[Point] | None]) -> str:
    parts = [f"{read.width:g}″ × {read.height:g}″, {'dark' if read.dark else 'in daylight'}, with {contents_of(read)}."]
    rows = []
    for each in read.portals:
        door = "Door, open" if each.open else "Door, shut"
        rows.append(("Window" if each.is_window else door, _written(each.ends[:1]), f"to {_written(each.ends[1:])}"))
    for light in read.lights:
        rows.append(("Light", _written([light.at]), f"reaching {light.radius:g}″ {_hex(light.colour) or ''}"))
    if rows:
        parts.append(format_table(rows, "<<<"))
    if "seen" in found:
        seen = found["seen"] or ()
        parts.append(f"Seen by day, {shapely.Polygon(seen).area:.1f} square inches: {_written(seen)}")
    if route := found.get("route"):
        parts.append(f"Route, {path_length(tuple(route)):.1f}″: {_written(route)}")
    elif "route" in found:
        parts.append("There is no route.")
    return "\n\n".join(parts)


def _written(points: Iterable[Point]) -> str:
    """Write points as the options take them."""
    return " ".join(f"{round(x, 2):g},{round(y, 2):g}" for x, y in points)


def _hex(colour: uvtt.Colour | None) -> str | None:
    return f"#{bytes(colour).hex()}" if colour else None
