"""The one check of whether a figure may do something.

Actions pass it in `rules.engine.resolve`, whoever commands them. Doors, loot and deals ask it directly.
"""

from collections.abc import Iterable
from typing import Any, final

from rules.engine.conditions import Condition
from rules.engine.needs import ABILITIES, Ability, Aim, Needs
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure, AnyScene
from rules.refusal import Refusal


class Gate:
    """Checks an action's needs against a figure.

    A rule set subclasses it, and overrides the methods under "Facts". This base stops nobody. A method that returns a
    reason returns "" when there is none.
    """

    # Facts

    def conditions(self, figure: AnyFigure, rules: Any) -> Iterable[Condition]:
        """Return the conditions that the figure is in."""
        return ()

    def shared_conditions(
        self, scene: AnyScene, figure: AnyFigure, abilities: tuple[Ability, ...]
    ) -> Iterable[Condition]:
        """Return the conditions that the figure alone does not show, as when its grip is noted on the victim.

        Any that prevent none of these abilities may be left out.
        """
        return ()

    def unable_by_nature(self, figure: AnyFigure, ability: Ability) -> str:
        """Return why the figure could never do this, as a horse has no hands."""
        return ""

    def action_spent(self, figure: AnyFigure) -> str:
        """Return how the figure has spent this move's action, if it has."""
        return ""

    def in_melee(self, figure: AnyFigure) -> bool:
        return False

    def measure(self, scene: AnyScene, figure: AnyFigure, aim: Aim) -> str:
        """Return why the board puts something out of the figure's reach, in words that follow "It is"."""
        return ""

    def spend(self, play: AnyPlay, figure_id: str, needs: Needs) -> None:
        """Take what an action costs: the move's action, and fatigue."""

    # Checks

    @final
    def forbidden(self, figure: AnyFigure, rules: Any, *abilities: Ability) -> str:
        """Return why the figure's conditions or nature deny it one of these abilities."""
        if (found := self.conditions(figure, rules)) and (reason := _why_prevented(figure, found, abilities)):
            return reason
        for ability in abilities:
            if reason := self.unable_by_nature(figure, ability):
                return reason
        return ""

    @final
    def why_not(self, needs: Needs, scene: AnyScene, figure: AnyFigure) -> str:
        """Return why the figure cannot do something with these needs now, whatever it is aimed at."""
        if abilities := needs.abilities:
            if reason := self.forbidden(figure, scene.rules, *abilities):
                return reason
            found = self.shared_conditions(scene, figure, abilities)
            if found and (reason := _why_prevented(figure, found, abilities)):
                return reason
        if needs.action and scene.in_encounter and (spent := self.action_spent(figure)):
            return f"{figure.name} has already {spent} this move."
        if needs.out_of_melee and self.in_melee(figure):
            return f"{figure.name} is in melee, and must break off first."
        return ""

    @final
    def check_aim(self, scene: AnyScene, figure: AnyFigure, aim: Aim, *, on_board: bool = True) -> None:
        """Refuse an aim that is out of the figure's reach or sight."""
        needs_eyes = aim.reach.sight and aim.reach.inches != 0 and aim.figure != figure.id
        if needs_eyes and (reason := self.forbidden(figure, scene.rules, "see")):
            raise Refusal(reason, aim.field)
        if not on_board or not (reason := self.measure(scene, figure, aim)):
            return
        if aim.figure:
            what = scene[aim.figure].name
        elif aim.name:
            what = aim.name
        else:
            what = "That" if aim.feature else "That place"
        advice = f" {figure.name} must first move into contact." if aim.reach.inches == 0 else ""
        raise Refusal(f"{what} is {reason}.{advice}", aim.field)

    @final
    def is_visibly_helpless(self, figure: AnyFigure, rules: Any) -> bool:
        """Return whether anyone can see that the figure cannot defend itself."""
        return any(each.helpless and not each.unseen for each in self.conditions(figure, rules))

    @final
    def is_visibly_out(self, figure: AnyFigure, rules: Any) -> bool:
        """Return whether anyone can see that the figure is out of the fight, by being helpless or by having fled."""
        found = self.conditions(figure, rules)
        return bool(found) and any((each.helpless or each.gone) and not each.unseen for each in found)


def _why_prevented(figure: AnyFigure, conditions: Iterable[Condition], abilities: tuple[Ability, ...]) -> str:
    """Return the reason given by the first of the conditions that prevents one of the abilities."""
    for condition in conditions:
        for ability in abilities:
            if condition.prevents(ability):
                limit = "" if condition.helpless else f", and cannot {ABILITIES[ability]}"
                return f"{figure.name} is {condition.label}{limit}."
    return ""
