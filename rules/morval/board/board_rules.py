"""Morval Earth's board, as the rest of the product sees it."""

from collections.abc import Sequence
from typing import ClassVar

from rules.board.geometry import Point, Polygon, circle
from rules.engine.actions import Action
from rules.interface.board import Cloud, Way
from rules.morval.board.going import Go
from rules.morval.figure.gate import GATE
from rules.morval.magic.active_spells import sign_of
from rules.morval.magic.command import CastCommand
from rules.morval.measuring.areas import outline
from rules.morval.measuring.terrain import Terrain
from rules.morval.movement.actions import GAITS, gait_taken
from rules.morval.movement.allowance import Gait, is_fleeing
from rules.morval.movement.pace import steed_of
from rules.morval.terms import Figure, Scene


class MorvalBoard(Terrain):
    """The terrain, with the ways of moving over it and the outlines of spells."""

    gaits: ClassVar[dict[str, str]] = {gait: label for gait, (label, _) in GAITS.items()}
    step = Go

    def ways(self, scene: Scene, figure: Figure, to: Point, gait: str) -> Sequence[Way]:
        """Return the moves to offer for a drag: at the gait asked for, and at a run.

        Asking for a walk, which is the default, goes on at whatever gait the move began in.
        """
        asked: Gait = next((each for each in GAITS if each == gait), "walk")
        if asked == "walk":
            asked = "run" if is_fleeing(figure) else gait_taken(figure) or "walk"
        gaits: list[Gait] = [asked, "run"] if asked != "run" else [asked]
        return [_way(scene, figure, Go(actor=figure.id, to=to, gait=each)) for each in gaits]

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


def _way(scene: Scene, figure: Figure, go: Go) -> Way:
    runner = steed_of(scene, figure) or figure
    has_paid = figure.stance.mount.ran if runner.status.mounted else runner.stance.exerted
    tires = go.gait == "run" and not has_paid
    label = GAITS[go.gait][0] + (", for a fatigue point" if tires else "")
    return Way(go.gait, label, f"{go.length(scene):g}″ of {go.allowance(scene)}", go, go.hindrance(scene))
