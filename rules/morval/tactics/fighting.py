"""How Morval Earth's figures fight when they play themselves."""

from collections.abc import Iterator, Sequence

from rules.engine.actions import Action, Due
from rules.engine.briefs import Temper
from rules.engine.resolve import check
from rules.morval.board.board_rules import MorvalBoard
from rules.morval.chapters import dues
from rules.morval.measuring.distances import in_contact
from rules.morval.melee.actions import BreakOff, Engage
from rules.morval.rulebook import Rulebook
from rules.morval.senses import SENSES
from rules.morval.state.card import Card
from rules.morval.tactics.battlefield import footing
from rules.morval.terms import Figure, Scene
from rules.refusal import Refusal
from rules.tactics.fighting import Fighting, Footing, Option
from rules.tactics.view import View


class MorvalFighting(Fighting):
    """Closes with the nearest foe that it can reach."""

    def usual_temper(self, card: Card, rules: Rulebook) -> Temper:
        return card.usual_temper

    def footing(self, scene: Scene, figure: Figure) -> Footing:
        return footing(scene, figure)

    def is_hurt(self, figure: Figure, rules: Rulebook) -> bool:
        return figure.status.harm != "unhurt"

    def before_moving(self, scene: Scene, figure: Figure) -> Action | None:
        return BreakOff(actor=figure.id) if figure.stance.foes and not BreakOff.why_not(scene, figure) else None

    def dues(self, scene: Scene) -> Sequence[Due]:
        return dues(scene)

    def options(self, view: View, figure: Figure, foes: Sequence[Figure], *, may_move: bool) -> Iterator[Option]:
        if figure.stance.foes:
            return
        for rank, foe in enumerate(foes):
            engage, step, scene = Engage(actor=figure.id, targets=(foe.id,)), None, view.scene
            try:
                if scene.board and not in_contact(scene, figure, foe):
                    if not (may_move and (path := view.ways(figure).to_contact(foe, self.pace(scene, figure)))):
                        continue
                    step = self.step(scene, figure, path)
                    scene = step.foreseen(scene)
                check(engage, scene)
                engage.line_up(scene)
            except Refusal:
                continue
            yield Option("melee", -rank, f"closes with {foe.name}", engage, foe.id, step)
            return


FIGHTING = MorvalFighting(MorvalBoard(), SENSES)
