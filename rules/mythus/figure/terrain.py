"""What a board is to Mythus, apart from moving over it."""

from rules.interface.board import BoardRules, SightNumber
from rules.interface.lights import diameter_of
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.status import Figure, Scene


class Terrain(BoardRules):
    """The usual kinds of drawing, with Mythus's numbers for sight."""

    def light_of(self, scene: Scene, figure: Figure) -> float:
        return diameter_of(figure.status.light, figure, scene.rules)

    def dark_sight(self, scene: Scene, figure: Figure) -> float:
        return figure.card.dark_sight

    def sight_number(self, rules: Rulebook, row: SightNumber) -> float:
        return rules.number("sight", row)


TERRAIN = Terrain()
