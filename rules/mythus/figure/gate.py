"""The facts by which the gate judges a Mythus figure."""

from functools import lru_cache

from msgspec.structs import replace

from rules.board.geometry import inches
from rules.engine.conditions import UNNAMED
from rules.engine.gate import Gate
from rules.engine.needs import Ability, Aim
from rules.interface import reach
from rules.mythus.figure.condition import GRIP_CONDITIONS, conditions, grip_conditions
from rules.mythus.figure.terrain import TERRAIN
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.status import Figure, Scene
from rules.mythus.tables import Condition

BASES = 1  # inches between the middles of two figures that touch


class MythusGate(Gate):
    def conditions(self, figure: Figure, rules: Rulebook) -> list[Condition]:
        keys = conditions(figure)
        return [_as_refusals_name_it(rules.conditions[key], figure) for key in keys] if keys else []

    def shared_conditions(self, scene: Scene, figure: Figure, abilities: tuple[Ability, ...]) -> list[Condition]:
        if not _grips_may_prevent(abilities, scene.rules):
            return []
        keys = grip_conditions(scene, figure)
        return [scene.rules.conditions[key] for key in keys] if keys else []

    def measure(self, scene: Scene, figure: Figure, aim: Aim) -> str:
        """Return why the aim is out of reach. Reach is between bases, and those who grapple are always in it."""
        if not (scene.board and figure.at):
            return ""
        target = scene[aim.figure] if aim.figure else None
        if target and (_grapples(figure, target) or _grapples(target, figure)):
            return ""
        place = target.at if target else aim.point
        if place is None or aim.reach.sight or not aim.reach.inches:
            return reach.measure(TERRAIN, scene, figure, aim)
        if scene.board.features or scene.board.dark:
            unseen = reach.is_unseen_aim(figure, target)
            if reason := reach.out_of_aim(TERRAIN, scene, figure, target or place, "blows", unseen=unseen):
                return reason
        gap = round(inches(figure.at, place) - BASES, 1)
        return f"{gap:g}″ away, out of reach" if gap > aim.reach.inches else ""


@lru_cache(256)
def _grips_may_prevent(abilities: tuple[Ability, ...], rules: Rulebook) -> bool:
    """Return whether it is worth looking through the whole scene for a figure's grips."""
    return any(rules.conditions[key].prevents(ability) for key in GRIP_CONDITIONS for ability in abilities)


def _as_refusals_name_it(condition: Condition, figure: Figure) -> Condition:
    """Any player may meet a refusal, so it names no unseen state of the referee's figures."""
    return replace(condition, label=UNNAMED) if condition.unseen and not figure.played else condition


def _grapples(one: Figure, other: Figure) -> bool:
    return one.stance.sticking == other.id or (one.stance.held is not None and one.stance.held.by == other.id)


GATE = MythusGate()


def once_recovered(figure: Figure) -> Figure:
    """Return the figure as it will be when its stun is served, which is when its planned actions fall."""
    return replace(figure, stance=replace(figure.stance, delay=0)) if figure.stance.delay else figure


def sits_out(figure: Figure, rules: Rulebook) -> bool:
    """Return whether something other than segments of stun keeps the figure from acting in this CT."""
    return bool(GATE.forbidden(once_recovered(figure), rules, "act"))
