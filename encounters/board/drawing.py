"""Shapes as SVG paths and as JSON. Numbers are made text here, where no locale can put a comma in them."""

from collections.abc import Iterable, Sequence

import msgspec
import shapely
from django.utils.safestring import SafeString

from rules.board.geometry import Point
from rules.board.shapes import Area, polygons_of

Rings = list[list[Point]]  # outlines, which may be holes in one another


def svg_number(value: float) -> str:
    """Write a number with at most two decimals, and never as "-0"."""
    return f"{round(value, 2) + 0.0:g}"


def svg_point(point: Point) -> str:
    return f"{svg_number(point[0])} {svg_number(point[1])}"


def path_of(lines: Iterable[Sequence[Point]], *, closed: bool = False) -> str:
    """Write lines through points as the `d` of an SVG path."""
    return "".join(f"M{'L'.join(map(svg_point, line))}{'Z' if closed else ''}" for line in lines if line)


def rings_of(area: Area) -> Rings:
    """Return the outlines of an area and of its holes, to a hundredth of an inch."""
    rings = shapely.get_rings(shapely.get_parts(polygons_of(area)))
    return [(shapely.get_coordinates(ring)[:-1].round(2) + 0.0).tolist() for ring in rings]


def json_element(value: object) -> SafeString:
    """Write a value as JSON in an element, for the page's scripts. JSON's own escapes are far shorter than HTML's."""
    text = msgspec.json.encode(value).decode()
    for sign in "<>&'":
        text = text.replace(sign, f"\\u{ord(sign):04x}")
    return SafeString(f"<data value='{text}'></data>")
