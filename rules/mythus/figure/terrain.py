"""What a board is to Mythus, apart from moving over it."""

from rules.interface.board import BoardRules


class Terrain(BoardRules):
    """The usual kinds of drawing, with Mythus's numbers for sight."""


TERRAIN = Terrain()
