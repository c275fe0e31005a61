"""Reads Universal VTT files: JSON that holds a map's picture, with its walls, doors and lights.

A file counts in squares from before its picture was cropped. What is read is in inches from the picture's top left, a
square to the inch, and is cut off at the picture's edges.
"""

import binascii
import json
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Annotated, TypeAlias

import msgspec
from msgspec import Meta, Raw, Struct

from rules.board.geometry import Point, Segment
from rules.refusal import Refusal

ENDINGS = (".dd2vtt", ".uvtt", ".df2vtt")
MAX_BYTES = 100 * 2**20
MAX_DRAWING_BYTES = 16 * 2**20  # of all but the picture
EDGE = 0.01  # inches: what is no further than this outside the picture is on its edge
DECIMALS = 4

Colour: TypeAlias = tuple[int, int, int]
Squares: TypeAlias = Annotated[float, Meta(ge=-1e6, le=1e6)]


class Portal(Struct, frozen=True):
    """A door or a window."""

    ends: Segment
    open: bool
    is_window: bool


class MapLight(Struct, frozen=True):
    """A light, and how many inches it reaches."""

    at: Point
    radius: float
    colour: Colour | None


class MapFile(Struct, frozen=True):
    """All that a file holds but its picture."""

    width: float
    height: float
    walls: list[list[Point]]  # chains of segments, with the outlines of objects that block sight
    portals: list[Portal]
    lights: list[MapLight]
    dark: bool


class _Point(Struct, gc=False):
    x: Squares
    y: Squares


class _Resolution(Struct):
    map_size: _Point
    map_origin: _Point | None = None


class _Portal(Struct):
    bounds: Annotated[list[_Point], Meta(min_length=2)]
    closed: bool = True


class _Light(Struct):
    position: _Point
    range: Squares
    color: str | None = None


class _Environment(Struct):
    ambient_light: str | None = None


class _Drawing(Struct):
    """The file's own shape. Format 0.2 has fewer of these parts than 0.3."""

    resolution: _Resolution
    line_of_sight: list[list[_Point]] | None = None
    objects_line_of_sight: list[list[_Point]] | None = None
    portals: list[_Portal] | None = None
    lights: list[_Light] | None = None
    environment: _Environment | None = None


class _Envelope(Struct):
    image: Raw = Raw(b"null")


def is_uvtt(name: str, start: bytes) -> bool:
    """Return whether a file with this name and these first bytes is meant as a Universal VTT file."""
    return name.lower().endswith(ENDINGS) or start.decode(json.detect_encoding(start), "ignore").lstrip()[:1] == "{"


def read_uvtt(data: bytes, name: str) -> tuple[MapFile, bytes]:
    """Return what a file draws, and its picture, which is empty if it has none. Refuse a file that is damaged."""
    if len(data) > MAX_BYTES:
        raise Refusal(f"That file is larger than {MAX_BYTES // 2**20} MB.")
    try:
        text = data.decode(json.detect_encoding(data))
        del data
        if not re.match(r"\s*\{", text):
            raise ValueError("it is not JSON" if text else "it is empty")
        image = msgspec.json.decode(text, type=_Envelope).image
        if len(text) - len(image) > MAX_DRAWING_BYTES:
            raise Refusal(f"That file has more than {MAX_DRAWING_BYTES // 2**20} MB of walls, doors and lights.")
        drawing = msgspec.json.decode(text, type=_Drawing, strict=False)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        cause = "it is not text" if isinstance(error, UnicodeError) else str(error)[:200]
        raise Refusal(f"That is not a whole Universal VTT file: {cause}. Export or download it again.") from None
    # Dungeondraft writes a window as a portal that is not closed. To other programs that is an open door.
    return _map_file(drawing, open_is_window=name.lower().endswith(".dd2vtt")), _picture(image)


def _picture(image: Raw) -> bytes:
    try:
        encoded = msgspec.json.decode(image, type=str | None) or ""
        return binascii.a2b_base64(encoded.partition(",")[2] if encoded.startswith("data:") else encoded)
    except (ValueError, msgspec.DecodeError):
        raise Refusal("The picture in that file is damaged: it is not Base64. Export or download it again.") from None


def _map_file(drawing: _Drawing, *, open_is_window: bool) -> MapFile:
    size, origin = drawing.resolution.map_size, drawing.resolution.map_origin or _Point(0, 0)
    if min(size.x, size.y) < 1:
        raise Refusal(f"That file gives its map a size of {size.x:g} × {size.y:g} squares.")
    frame = _Frame(origin, size.x, size.y)
    lines = [*(drawing.line_of_sight or ()), *(drawing.objects_line_of_sight or ())]
    portals: dict[frozenset[Point], Portal] = {}  # one that is there twice would have to be opened twice
    for portal in drawing.portals or ():
        if ends := frame.clip(portal.bounds[0], portal.bounds[-1]):
            is_window = open_is_window and not portal.closed
            portals.setdefault(frozenset(ends), Portal(ends, not portal.closed and not is_window, is_window))
    lights = [
        MapLight(at, light.range, _colour(light.color))
        for light in drawing.lights or ()
        if light.range > 0 and (at := frame.place(light.position))
    ]
    ambient = _colour(drawing.environment.ambient_light) if drawing.environment else None
    dark = bool(lights) and ambient is not None and sum(ambient) / 3 < 128
    walls = [chain for line in lines for chain in frame.chains(line)]
    return MapFile(size.x, size.y, walls, list(portals.values()), lights, dark)


def _colour(text: str | None) -> Colour | None:
    """Read AARRGGBB, or RRGGBB."""
    if match := re.fullmatch(r"#?(?:[0-9a-f]{2})?([0-9a-f]{6})", (text or "").lower()):
        red, green, blue = bytes.fromhex(match[1])
        return red, green, blue
    return None


class _Frame(Struct, frozen=True):
    """The part of the file's grid that its picture shows."""

    origin: _Point
    width: float
    height: float

    def place(self, point: _Point) -> Point | None:
        """Return where a point is in the picture, or None if it is outside."""
        x, y = self._shifted(point)
        return self._rounded(x, y) if 0 <= x <= self.width and 0 <= y <= self.height else None

    def clip(self, start: _Point, end: _Point) -> Segment | None:
        """Return the part of a segment that is in the picture, if it has any length."""
        (x1, y1), (x2, y2) = self._shifted(start), self._shifted(end)
        enters, leaves = 0.0, 1.0  # as shares of its length
        for first, last, size in ((x1, x2, self.width), (y1, y2, self.height)):
            if max(first, last) < 0 or min(first, last) > size:
                return None
            if first != last:
                low, high = sorted((-first / (last - first), (size - first) / (last - first)))
                enters, leaves = max(enters, low), min(leaves, high)
        a, b = (self._rounded(x1 + share * (x2 - x1), y1 + share * (y2 - y1)) for share in (enters, leaves))
        return (a, b) if enters < leaves and a != b else None

    def chains(self, line: list[_Point]) -> Iterator[list[Point]]:
        """Yield each stretch of a line that is in the picture."""
        chain: list[Point] = []
        for start, end in filter(None, (self.clip(*each) for each in pairwise(line))):
            if chain and chain[-1] != start:
                yield chain
                chain = []
            chain += [end] if chain else [start, end]
        if chain:
            yield chain

    def _shifted(self, point: _Point) -> Point:
        return _onto_edge(point.x - self.origin.x, self.width), _onto_edge(point.y - self.origin.y, self.height)

    def _rounded(self, x: float, y: float) -> Point:
        return round(x, DECIMALS) + 0.0, round(y, DECIMALS) + 0.0  # never -0


def _onto_edge(value: float, size: float) -> float:
    return min(max(value, 0.0), size) if -EDGE <= value <= size + EDGE else value
