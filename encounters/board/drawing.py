"""Shapes as SVG paths. Numbers are made text here, where no locale can put a comma in them."""

from collections.abc import Iterable, Sequence

from rules.board.geometry import Box, Point, Polygon, edges, polygon_outside, segment_outside


def svg_number(value: float) -> str:
    """Write a number with at most two decimals, and never as "-0"."""
    return f"{round(value, 2) + 0.0:g}"


def svg_point(point: Point) -> str:
    return f"{svg_number(point[0])} {svg_number(point[1])}"


def path_of(lines: Iterable[Sequence[Point]], *, closed: bool = False) -> str:
    """Write lines through points as the `d` of an SVG path."""
    return "".join(f"M{'L'.join(map(svg_point, line))}{'Z' if closed else ''}" for line in lines if line)


def area_paths(outline: Polygon, unrevealed: Sequence[Box]) -> tuple[str, str]:
    """Return the paths of an area's filling and its edge, less whatever the unrevealed areas cover."""
    if not unrevealed:
        whole = path_of([outline], closed=True)
        return whole, whole
    edge = (piece for each in edges(outline) for piece in segment_outside(each, unrevealed))
    return path_of(polygon_outside(outline, unrevealed), closed=True), path_of(edge)
