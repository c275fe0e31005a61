"""Which ground lies in rooms, so that a board with no picture can be drawn with floors. The rules never ask."""

from functools import lru_cache
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.board.barriers import Barriers
from rules.board.cells import Cells
from rules.board.geometry import Point, along
from rules.board.identity import cached_by_identity
from rules.board.joining import DOORWAY_DEPTH
from rules.board.state import Board
from rules.interface.board import BoardRules

ARCH_INCHES = 3.1  # two loose ends this near each other are an archway, and what lies behind it is still a room


@cached_by_identity(16)
def floors_of(board: Board, board_rules: BoardRules, rules: Any) -> Cells:
    """Return the ground that walls, doors and windows enclose."""
    kinds = board_rules.kinds_by_key(rules)
    built = frozenset([line.id for line in board.lines if kinds[line.kind].is_built])
    doorways = tuple([along(*line.segments[0], 0.5) for line in board.lines if kinds[line.kind].in_wall])
    return _enclosed(board_rules.barriers(board, rules), built, doorways)


@lru_cache(16)
def _enclosed(barriers: Barriers, built: frozenset[str], doorways: tuple[Point, ...]) -> Cells:
    """Return the rooms. A space that lies wholly among others and has no way in is a pillar, or solid rock."""
    ends = barriers.ends[[owner in built for owner in barriers.owners]]
    if not len(ends):
        return Cells()
    archways = _archways(ends)
    # Walls drawn over one another must count once, and an archway may cross a wall.
    lines = np.asarray(shapely.linestrings(np.concatenate([ends, archways])))
    network = np.atleast_1d(np.asarray(shapely.node(shapely.multilinestrings(lines))))
    spaces = shapely.get_parts(shapely.polygonize(network))
    if not len(spaces):
        return Cells()
    ways_in = shapely.points(np.concatenate([np.reshape(doorways, (-1, 2)), archways.mean(axis=1)]))
    tree = shapely.STRtree(spaces)
    entered = tree.query(ways_in, "dwithin", DOORWAY_DEPTH)[1]
    outermost = tree.query(shapely.coverage_union_all(spaces).boundary, "intersects")
    return Cells.of(shapely.MultiPolygon(list(spaces[np.union1d(entered, outermost)])))


def _archways(ends: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return a segment from each loose end to the nearest other, if that is near."""
    points, uses = np.unique(ends.reshape(-1, 2) @ np.array([1, 1j]), return_counts=True)
    loose = np.column_stack([points.real, points.imag])[uses == 1]
    tips = shapely.points(loose)
    pairs = shapely.STRtree(tips).query_nearest(tips, max_distance=ARCH_INCHES, exclusive=True)
    archways: NDArray[np.float64] = loose[pairs.T]
    return archways
