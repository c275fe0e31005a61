"""Seeded dungeons of any size, for tests and benchmarks. They use only kinds that both rule sets can name."""

import random
from functools import cache
from math import ceil, sqrt
from uuid import UUID

from rules.board.state import LIGHT, Board, Feature

PLOT = 10  # inches; each room stands in a square of its own
SEGMENTS_A_ROOM = 12  # with its corridors and a little rubble
ANSWERS = {
    "inner_wall": {"strength": 8, "material": "stone"},
    "door": {"strength": 6, "material": "wood", "bolted": True},
}


def rooms_across(segments):
    return max(min(ceil(sqrt(segments / SEGMENTS_A_ROOM)), 20), 2)


def room_centres(board):
    """A point in each room of a dungeon, row by row. Nothing stands within an inch of one."""
    return [(x + 5.5, y + 5.5) for y in range(0, int(board.height), PLOT) for x in range(0, int(board.width), PLOT)]


@cache
def dungeon(seed=1, segments=450, *, wall="inner_wall", dark=False, open_doors=0.5, lights=0.0):
    """A board with sight, and exactly so many drawings of one segment each (at least 40).

    Its rooms are joined by corridors an inch wide, so that each can be reached from any other. `open_doors` is the
    share of doors that stand open, and `lights` the share of rooms with a light. For Mythus, pass `wall="wall"`.
    """
    chance = random.Random(seed)
    across = rooms_across(segments)
    down = max(segments // (across * SEGMENTS_A_ROOM), 1)
    lines, rooms = _rooms_and_corridors(chance, across, down, wall)
    while len(lines) < segments:  # pillars and rubble, in the rooms' corners
        left, top, right, bottom = chance.choice(rooms)
        x, y = chance.choice((left + 0.3, right - 0.9)), chance.choice((top + 0.3, bottom - 0.9))
        ends = [(round(x + chance.uniform(0, 0.6), 2), round(y + chance.uniform(0, 0.6), 2)) for _ in range(2)]
        if ends[0] != ends[1]:
            lines.append((wall, *ends))

    def new_id():
        return str(UUID(int=chance.getrandbits(128), version=4))

    features = []
    for kind, *ends in lines:
        answers = ANSWERS[kind] if wall in ANSWERS else {}
        state = {"open": chance.random() < open_doors, "locked": False} if kind == "door" else {}
        points = tuple((float(x), float(y)) for x, y in ends)
        features.append(Feature(new_id(), kind, "line", points, values=answers, **state))
    for left, top, *_ in rooms:
        if chance.random() < lights:
            answers = {"across": 8.0, "colour": "flame"}
            features.append(Feature(new_id(), LIGHT, "spot", ((left + 1.5, top + 1.5),), values=answers))
    size = {"width": float(across * PLOT), "height": float(down * PLOT)}
    return Board(laid=True, features=tuple(features), sight=True, dark=dark, **size)


def _rooms_and_corridors(chance, across, down, wall):
    """Return the lines, and each room's box. A corridor has a door at one end, and an open arch at the other."""
    rooms = {
        (column, row): (
            column * PLOT + chance.randint(1, 3),
            row * PLOT + chance.randint(1, 3),
            column * PLOT + chance.randint(7, 9),
            row * PLOT + chance.randint(7, 9),
        )
        for row in range(down)
        for column in range(across)
    }
    lines, openings = [], {}
    for (column, row), room in rooms.items():
        # Joining each room to the one on its left or the one above it joins them all.
        axes = [axis for axis in (0, 1) if (column, row)[axis]]
        for axis in chance.sample(axes, 2 if len(axes) == 2 and chance.random() < 0.25 else min(len(axes), 1)):
            before = (column - 1, row) if axis == 0 else (column, row - 1)
            at = (row, column)[axis] * PLOT + chance.randint(4, 5)
            openings[column, row, axis] = openings[*before, axis + 2] = at
            start, end = rooms[before][axis + 2], room[axis]
            lines += [(wall, _point(axis, start, side), _point(axis, end, side)) for side in (at, at + 1)]
            lines.append(("door", _point(axis, end, at), _point(axis, end, at + 1)))
    for place, room in rooms.items():
        for side, level in enumerate(room):
            axis, at = side % 2, openings.get((*place, side))
            first, last = room[1 - axis], room[3 - axis]
            spans = [(first, last)] if at is None else [(first, at), (at + 1, last)]
            lines += [(wall, _point(axis, level, start), _point(axis, level, end)) for start, end in spans]
    return lines, list(rooms.values())


def _point(axis, along, aside):
    return (along, aside) if axis == 0 else (aside, along)
