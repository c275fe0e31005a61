"""A move made on the board: as far as the move's allowance covers, over the ground that it crosses."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import dist
from typing import ClassVar

from rules.board.geometry import Point, Segment, crossing, lies_along, rounded, towards
from rules.board.paths import Path
from rules.board.state import Board
from rules.engine.gate import Gate
from rules.engine.needs import Needs
from rules.engine.resolve import check
from rules.interface.board import BoardRules
from rules.interface.doors import WorkDoor
from rules.interface.leaving import Leave
from rules.interface.walk import Halt, Walk
from rules.morval.board.passing import approaches_a_foe, note_what_is_passed, terrors_met
from rules.morval.figure.condition import conditions
from rules.morval.figure.gate import GATE
from rules.morval.figure.mount import why_mount_cannot_move
from rules.morval.hazards.jumps import FAILED_JUMP_MARK, RUN_UP
from rules.morval.measuring.terrain import TERRAIN, ground_covered
from rules.morval.movement.actions import GAITS, MOVING, gait_taken, take_gait, travel, why_not_gait
from rules.morval.movement.allowance import Allowance, Gait, inches_thrown, is_fleeing, moving_spells
from rules.morval.movement.pace import allowance_over, bring_along, length_of, steed_of
from rules.morval.senses import SENSES
from rules.morval.state.nerve import Morale
from rules.morval.terms import Figure, Play, Scene
from rules.refusal import Refusal
from rules.tactics.noticing import notice

ADVANCING = Needs(("advance",))
STRAIGHT = 0.1  # inches by which two legs may bend and still be one line


class Go(Walk, frozen=True, kw_only=True):
    """Move a figure along a path on the board. A move can be made of several."""

    rule: ClassVar[str] = "movement"
    gate: ClassVar[Gate] = GATE
    requires: ClassVar[Needs] = MOVING
    terrain: ClassVar[BoardRules] = TERRAIN

    gait: Gait = "walk"

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        return why_mount_cannot_move(actor, scene.rules)

    def also_requires(self, scene: Scene) -> Needs | None:
        actor = scene[self.actor]
        is_held_back = GATE.forbidden(actor, scene.rules, *ADVANCING.abilities)
        return ADVANCING if is_held_back and approaches_a_foe(scene, actor, self.path(scene)) else None

    def covered(self, scene: Scene) -> Mapping[str, int]:
        """Measure the ground under this path and the move's earlier ones."""
        path = self.path(scene)
        assert scene.board
        now, before = ground_covered(scene.board, path), scene[self.actor].stance.covered
        return Counter(now) + Counter(dict(before)) if before else now

    def is_too_far(self, scene: Scene) -> bool:
        covered = self.covered(scene)
        return length_of(covered) > round(allowance_over(scene, scene[self.actor], self.gait, covered).inches, 1)

    def length(self, scene: Scene) -> float:
        return length_of(self.covered(scene))

    def allowance(self, scene: Scene) -> Allowance:
        return allowance_over(scene, scene[self.actor], self.gait, self.covered(scene))

    def hindrance(self, scene: Scene) -> str:
        """Say why this move cannot be made, if it cannot."""
        try:
            check(self, scene)
        except Refusal as refusal:
            return refusal.message
        return self.hindrance_past_the_gate(scene)

    def hindrance_past_the_gate(self, scene: Scene) -> str:
        actor = scene[self.actor]
        if reason := why_not_gait(actor, self.gait):
            return reason
        if actor.status.effects and (spells := moving_spells(actor, scene.rules)) and inches_thrown(actor) is None:
            return f"{actor.name} is {spells[0].label}, and must first throw for distance."
        taken = gait_taken(actor)
        if taken not in (None, self.gait) and (taken, self.gait) != ("walk", "run") and not is_fleeing(actor):
            return f"{actor.name} already {GAITS[taken or 'walk'][1]} in this move."
        if reason := TERRAIN.obstruction(scene, self.path(scene)):
            return reason
        if scene.board and actor.stance.crossings and any(scene.board.find(each) for each, _ in actor.stance.crossings):
            return f"{actor.name} must first throw for the obstacle."
        if FAILED_JUMP_MARK in actor.stance.move_marks and _until_obstacle(scene, self.path(scene)):
            return f"{actor.name} has failed at an obstacle, and may try again next move."
        return f"Too far: {actor.name} may go {self.allowance(scene)}." if self.is_too_far(scene) else ""

    @classmethod
    def companions(cls, scene: Scene, figure: Figure) -> Sequence[str]:
        steed = steed_of(scene, figure)
        return [steed.id] if steed else []

    def halts(self, scene: Scene) -> Iterator[Halt]:
        """Also stop where the figure first comes near a terror, and at the end of a leg that crosses an obstacle."""
        actor, path = scene[self.actor], self.path(scene)
        for terror, walked in terrors_met(scene, actor, path):
            if len(walked) > 1:
                yield Halt(walked, "{who} stops at the sight of {other}", terror)
        yield from super().halts(scene)
        if "levitating" not in conditions(actor) and _until_obstacle(scene, path) not in ((), path):
            yield Halt(_until_obstacle(scene, path), "{who} stops, to throw for the obstacle")

    def note_what_is_passed(self, play: Play) -> None:
        actor, path = play[self.actor], self.path(play.scene)
        for mover in filter(None, (actor, steed_of(play.scene, actor))):
            take_gait(play, mover.id, self.gait)  # which is the care that it takes at a trap
            note_what_is_passed(play, mover.id, path)

    def follow_up(self, play: Play) -> None:
        notice(SENSES, play, self)

    def walk(self, play: Play) -> None:
        """Move the figure and its steed."""
        scene, actor, path = play.scene, play[self.actor], self.path(play.scene)
        steed, board = steed_of(scene, actor), scene.board
        assert board
        covered = self.covered(scene)
        length, allowed = length_of(covered), allowance_over(scene, actor, self.gait, covered)
        for mover in filter(None, (actor, steed)):
            take_gait(play, mover.id, self.gait)
            play.set_stance(mover.id, covered=tuple(sorted(covered.items())))
        travel(play, actor, steed, running=self.gait == "run")
        must_jump = _has_obstacles(board) and "levitating" not in conditions(actor)
        crossings = _crossings(board, path) if must_jump else ()
        straight = _straight_run(actor, path) if self.gait == "run" else None
        play.set_stance(actor.id, crossings=crossings, straight_run=straight)
        self.arrive(play, GAITS[self.gait][1].removesuffix(", searching"), length_of(ground_covered(board, path)))
        bring_along(play, steed, path)
        cards = [actor.id, steed.id] if steed else [actor.id]
        play.say("{who} has gone {gone}″ of {inches}", who=actor, gone=f"{length:g}", inches=allowed, gives_away=cards)


class Door(WorkDoor, frozen=True, kw_only=True):
    """Open or shut a door."""

    gate: ClassVar[Gate] = GATE
    terrain: ClassVar[BoardRules] = TERRAIN

    def follow_up(self, play: Play) -> None:
        notice(SENSES, play, self)


class LeaveField(Leave, frozen=True, kw_only=True):
    """Go off the board's edge."""

    gate: ClassVar[Gate] = GATE

    def resolve(self, play: Play) -> None:
        if steed := steed_of(play.scene, play[self.actor]):
            play.take_off(steed.id)
            play.set_mind(steed.id, left=True)
        super().resolve(play)
        play.set_stance(self.actor, morale=Morale("fled"))


def _straight_run(figure: Figure, path: Path) -> Segment | None:
    """Return the path's last leg, joined to all the legs run before it that make one straight line with it."""
    straight = figure.stance.straight_run
    for leg in pairwise(path):
        goes_on = straight and straight[1] == leg[0] and lies_along(leg, (straight[0], leg[1]), STRAIGHT)
        straight = (straight[0], leg[1]) if straight and goes_on else leg
    return straight


def _until_obstacle(scene: Scene, path: Path) -> Path:
    """Return the path to the end of the first leg that crosses an obstacle, or () if none does."""
    assert scene.board
    if not _has_obstacles(scene.board):
        return ()
    return next((path[:end] for end in range(2, len(path) + 1) if _crossings(scene.board, path[end - 2 : end])), ())


def _has_obstacles(board: Board) -> bool:
    return any(map(board.of_kind, TERRAIN.jumps))


def _crossings(board: Board, path: Path) -> tuple[tuple[str, Point], ...]:
    """Return the obstacles on the way, nearest first, each with the place from which it is tried."""
    found = []
    for leg in pairwise(path):
        gaps = [
            (share * dist(*leg), feature.id)
            for kind in TERRAIN.jumps
            for feature in board.of_kind(kind)
            for segment in board.known(feature)
            if (share := crossing(leg, segment))
        ]
        found += [(feature_id, rounded(towards(*leg, max(gap - RUN_UP, 0)))) for gap, feature_id in sorted(gaps)]
    return tuple(found)
