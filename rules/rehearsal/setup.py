"""An encounter as it is to be rehearsed: who is in it, where they start, and whose risk is measured."""

from cmath import rect
from math import pi, sin

from msgspec import Struct

from rules.engine.scene import AnyScene
from rules.interface.tactics import Positions, Tactics
from rules.refusal import Refusal

ABREAST = 10


class Setup(Struct, frozen=True):
    """The scene that every fight of a series starts from."""

    scene: AnyScene
    party: str  # a side
    start: Positions | float  # everyone's place, or the distance between the sides

    def positions(self) -> Positions:
        return starting_positions(self.scene, self.start) if isinstance(self.start, float | int) else self.start

    def check(self, tactics: Tactics) -> None:
        """Refuse a setup in which there can be no fight, or a figure has no place."""
        scene = self.scene
        able = {figure.side for figure in scene.figures.values() if tactics.can_fight(scene, figure)}
        if self.party not in able:
            raise Refusal(f"Nobody on the side {scene.sides[self.party].name} can fight.", "party")
        if not any(scene.are_foes(self.party, side) for side in able):
            raise Refusal(f"{scene.sides[self.party].name} has nobody to fight. Add some foes first.")
        positions = self.positions()
        if unplaced := [figure.name for figure in scene.figures.values() if figure.id not in positions]:
            raise Refusal(f"{unplaced[0]} has no place on the board. Give it one, or type a distance.")


def starting_positions(scene: AnyScene, distance: float) -> Positions:
    """Return starting places for a scene that has no board.

    Allies stand together in ranks. Two camps face each other, and more stand in a ring, each `distance` from the next.
    """
    camps = _camps(scene)
    radius = distance / 2 / sin(pi / max(len(camps), 2))
    positions = {}
    for number, sides in enumerate(camps):
        outwards = rect(1, 2 * pi * number / len(camps))
        members = [figure.id for figure in scene.figures.values() if figure.side in sides]
        for index, figure_id in enumerate(members):
            rank, file = divmod(index, ABREAST)
            width = min(len(members) - rank * ABREAST, ABREAST)
            place = outwards * complex(radius + rank, file - (width - 1) / 2)
            positions[figure_id] = (round(place.real, 6), round(place.imag, 6))
    return positions


def _camps(scene: AnyScene) -> list[list[str]]:
    """Group the sides that have figures into camps of allies."""
    camps: list[list[str]] = []
    for side in filter(scene.members, scene.sides):
        camp = next((camp for camp in camps if all(scene.are_friendly(side, other) for other in camp)), None)
        if camp is None:
            camps.append([side])
        else:
            camp.append(side)
    return camps
