"""How Mythus's figures fight when they play themselves."""

from collections.abc import Iterator, Sequence

from rules.engine.actions import Due
from rules.engine.briefs import Temper
from rules.mythus.dues import dues
from rules.mythus.fight.board import BOARD
from rules.mythus.rulebook import Rulebook
from rules.mythus.senses import SENSES
from rules.mythus.state.card import Card
from rules.mythus.state.status import Figure, Scene
from rules.tactics.fighting import Fighting, Option
from rules.tactics.view import View


class MythusFighting(Fighting):
    """Closes with the nearest foe that it can reach, and leaves its blows to what falls due."""

    def usual_temper(self, card: Card, rules: Rulebook) -> Temper:
        return card.usual_temper

    def is_hurt(self, figure: Figure, rules: Rulebook) -> bool:
        return figure.status.damage * 2 >= figure.card.wl

    def dues(self, scene: Scene) -> Sequence[Due]:
        return dues(scene)

    def options(self, view: View, figure: Figure, foes: Sequence[Figure], *, may_move: bool) -> Iterator[Option]:
        if not view.scene.board or self.senses.are_touching(figure, foes[0]):
            yield Option("stand", 0, f"fights {foes[0].name}", target=foes[0].id)


FIGHTING = MythusFighting(BOARD, SENSES)
