"""Morval Earth's board, as the rest of the product sees it."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import ClassVar

from rules.board.geometry import Point, Polygon, circle
from rules.board.paths import Path
from rules.board.reach import Budget
from rules.board.routes import Circle
from rules.board.shapes import Area
from rules.board.state import Board
from rules.engine.actions import Action
from rules.engine.display import Sign
from rules.interface.board import Cloud, Way
from rules.morval.board.budgets import budget_at, ground_costs
from rules.morval.board.going import Door, Go, LeaveField
from rules.morval.figure.condition import conditions
from rules.morval.figure.gate import GATE
from rules.morval.hazards.jumps import FAILED_JUMP_MARK
from rules.morval.magic.active_spells import sign_of
from rules.morval.magic.command import CastCommand
from rules.morval.magic.later_throws import gas_clouds
from rules.morval.measuring.areas import outline
from rules.morval.measuring.terrain import Terrain, grounds_of
from rules.morval.movement.actions import GAITS, gait_taken
from rules.morval.movement.allowance import Gait, is_fleeing
from rules.morval.movement.pace import steed_of
from rules.morval.terms import Figure, Scene

JUMP_TOLL = 2.0  # inches
MOUNT_CLEARANCE = 0.79  # as for a horse's base


class MorvalBoard(Terrain):
    """The terrain, with the ways of moving over it and the outlines of spells."""

    gaits: ClassVar[dict[str, str]] = {gait: label for gait, (label, _) in GAITS.items()}
    step = Go
    work_door = Door
    leave = LeaveField

    def ways(self, scene: Scene, figure: Figure, to: Point, gait: str, via: Path = ()) -> Sequence[Way]:
        return [_way(scene, figure, Go(actor=figure.id, to=to, via=via, gait=each)) for each in _gaits(figure, gait)]

    def budgets(self, scene: Scene, figure: Figure, gait: str) -> Sequence[Budget]:
        assert figure.at
        stays = (Go(actor=figure.id, to=figure.at, gait=each) for each in _gaits(figure, gait))
        return [budget_at(scene, figure, go.gait) for go in stays if not go.hindrance(scene) or go.is_too_far(scene)]

    def clearance(self, scene: Scene, figure: Figure) -> float:
        if steed := steed_of(scene, figure):
            return super().clearance(scene, steed)
        return MOUNT_CLEARANCE if figure.status.mounted else super().clearance(scene, figure)

    def grounds(self, board: Board) -> Mapping[str, Area]:
        return grounds_of(board)

    def ground_costs(self, scene: Scene, figure: Figure) -> Mapping[str, float]:
        return ground_costs(scene, figure)

    def jump_toll(self, scene: Scene, figure: Figure) -> float:
        if "levitating" in conditions(figure):
            return 0
        return inf if FAILED_JUMP_MARK in figure.stance.move_marks else JUMP_TOLL

    def dangers(self, scene: Scene) -> Sequence[tuple[Circle, Sign | None]]:
        gas = [each.area for each in gas_clouds(scene) if each.area]
        clouds = [(Circle(each.at, each.across / 2 + 0.5), sign_of(scene, each)) for each in gas if each.at]
        return [*super().dangers(scene), *clouds]

    def is_present(self, scene: Scene, figure: Figure) -> bool:
        return figure.status.harm != "dead" and figure.stance.morale.state != "fled"

    def can_see(self, scene: Scene, figure: Figure) -> bool:
        return not GATE.forbidden(figure, scene.rules, "see")

    def clouds(self, scene: Scene) -> Sequence[Cloud]:
        areas = scene.ground.areas
        return [Cloud(each.label, circle(each.at, each.across), sign_of(scene, each)) for each in areas if each.at]

    def footprint(self, scene: Scene, command: Action) -> Polygon:
        """Return the ground that a command's spell would cover, if it covers any."""
        if not isinstance(command, CastCommand) or (aim := command.aim_point(scene)) is None:
            return ()
        spell = command.chosen_spell(scene)
        return outline(spell, scene[command.actor].at or aim, aim, spell.across or 1)


def gait_for(figure: Figure, gait: str) -> Gait:
    """Return the gait that is meant. Asking for a walk, which is the default, goes on as the move began."""
    if gait != "walk" and gait in GAITS:
        return gait
    return "run" if is_fleeing(figure) else gait_taken(figure) or "walk"


def _gaits(figure: Figure, gait: str) -> list[Gait]:
    """Return the gaits to offer for a drag: the one asked for, and a run."""
    asked = gait_for(figure, gait)
    return [asked, "run"] if asked != "run" else [asked]


def _way(scene: Scene, figure: Figure, go: Go) -> Way:
    runner = steed_of(scene, figure) or figure
    has_paid = figure.stance.mount.ran if runner.status.mounted else runner.stance.exerted
    tires = go.gait == "run" and not has_paid
    label = GAITS[go.gait][0] + (", for a fatigue point" if tires else "")
    return Way(go.gait, label, f"{go.length(scene):g}″ of {go.allowance(scene)}", go, go.hindrance(scene))
