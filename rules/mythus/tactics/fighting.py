"""How Mythus's figures fight when they play themselves."""

from collections.abc import Iterable, Iterator, Sequence

from rules.engine.briefs import Temper
from rules.interface.autopilot import Decision
from rules.mythus.fight.acting import Release
from rules.mythus.fight.board import BOARD
from rules.mythus.fight.distance import is_at_arms_length
from rules.mythus.figure.condition import is_fleeing, out_of_fight
from rules.mythus.rulebook import Rulebook
from rules.mythus.senses import SENSES
from rules.mythus.state.card import Card
from rules.mythus.state.status import Figure, Scene
from rules.mythus.tactics.attacks import Attacks
from rules.mythus.tactics.nerve import is_badly_hurt, is_dazed, loss_of_nerve
from rules.mythus.tactics.turns import Turns
from rules.tactics.fighting import Fighting, Footing, Option
from rules.tactics.playing import Move
from rules.tactics.view import View


class MythusFighting(Fighting):
    """Plans each CT by the odds, and moves and acts in its segments."""

    moves_and_attacks = True

    def usual_temper(self, card: Card, rules: Rulebook) -> Temper:
        return card.usual_temper

    def footing(self, scene: Scene, figure: Figure) -> Footing:
        if out_of_fight(figure, scene.rules):
            return "down"
        return "routed" if is_fleeing(figure) else "able"

    def is_hurt(self, figure: Figure, rules: Rulebook) -> bool:
        return is_badly_hurt(figure)

    def is_engaged(self, scene: Scene, figure: Figure) -> bool:
        """Return whether a figure is in a grip, or within reach of one who is attacking it."""
        if figure.stance.held:
            return True
        for other in scene.figures.values():
            stance = other.stance
            if stance.held and stance.held.by == figure.id:
                return True
            if stance.foe == figure.id and is_at_arms_length(figure, other) and self.footing(scene, other) == "able":
                return True
        return False

    def options(self, view: View, figure: Figure, foes: Sequence[Figure], *, may_move: bool) -> Iterable[Option]:
        temper = self.temper(figure, view.rules)
        has_cause = figure.stance.start is None or is_dazed(figure)
        if has_cause and (giving_up := loss_of_nerve(view, figure, foes, temper)):
            return [giving_up]
        return Attacks(view, figure, foes, temper, may_move=may_move).options()

    def before_moving(self, scene: Scene, figure: Figure) -> Release | None:
        return Release(actor=figure.id) if Release.is_offered(scene, figure) else None

    def play(self, move: Move) -> Iterator[Decision]:
        return Turns(move).play()


FIGHTING = MythusFighting(BOARD, SENSES)
