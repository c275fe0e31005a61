"""The facts by which the gate judges a Morval Earth figure."""

from rules.engine.gate import Gate
from rules.engine.needs import Ability, Aim, Needs
from rules.interface import reach
from rules.morval.figure.condition import (
    condition_for_refusal,
    conditions,
    conditions_in_force,
    inflicts_terror,
    is_immune,
)
from rules.morval.figure.effort import exert
from rules.morval.measuring.terrain import TERRAIN
from rules.morval.rulebook import Rulebook
from rules.morval.tables import Condition
from rules.morval.terms import Figure, Play, Scene

UNTESTED = Condition(
    label="due to test against terror",
    help="Has come near a terror, and must throw before going on.",
    forbids=("move", "attack", "shoot", "cast", "hands", "work", "parley", "threaten"),
)


class MorvalGate(Gate):
    """The engine's check of what a figure may do, with this game's conditions, reach and costs."""

    def conditions(self, figure: Figure, rules: Rulebook) -> list[Condition]:
        if not (keys := conditions(figure)):
            return []
        in_force = keys if len(keys) == 1 else conditions_in_force(figure, rules)
        return [condition_for_refusal(figure, rules, key) for key in in_force]

    def shared_conditions(self, scene: Scene, figure: Figure, abilities: tuple[Ability, ...]) -> list[Condition]:
        """A figure that has come near a terror waits for its test, for as long as that test can be made."""
        for throw in figure.stance.owed:
            source = scene.figures.get(throw.what)
            if throw.kind != "terror" or source is None or self.forbidden(figure, scene.rules, "see"):
                continue
            is_frightening = inflicts_terror(source, scene.rules) and not source.hidden
            if is_immune(figure, scene.rules, "terror"):
                return []
            if is_frightening and not scene.are_friendly(source.side, figure.side):
                return [UNTESTED]
        return []

    def unable_by_nature(self, figure: Figure, ability: Ability) -> str:
        if figure.card.nature not in ("beast", "steed"):
            return ""
        if ability == "hands":
            return f"{figure.name} has no hands."
        if ability == "parley" and not figure.card.speaks:
            return f"{figure.name} speaks no language."
        return ""

    def action_spent(self, figure: Figure) -> str:
        return figure.stance.acted

    def in_melee(self, figure: Figure) -> bool:
        return bool(figure.stance.foes)

    def measure(self, scene: Scene, figure: Figure, aim: Aim) -> str:
        """Those who are locked in melee are in contact, wherever the referee has put them."""
        if aim.figure in figure.stance.foes:
            return ""
        return reach.measure(TERRAIN, scene, figure, aim)

    def spend(self, play: Play, figure_id: str, needs: Needs) -> None:
        if needs.action:
            play.set_stance(figure_id, acted=needs.action)
        if needs.strenuous:
            exert(play, figure_id)


GATE = MorvalGate()
