"""A move that looks along its path, and stops where the figure would notice something."""

from collections.abc import Iterator
from functools import cache
from itertools import compress
from math import dist
from typing import ClassVar

import numpy as np
from msgspec import Struct

from rules.board.geometry import Point
from rules.board.identity import cached_weakly
from rules.board.paths import Path, inches_until_within, path_length, split, walks_along
from rules.board.routes import Circle
from rules.board.screen import Screen
from rules.board.vectors import vectors
from rules.engine.gate import Gate
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.board import BoardRules
from rules.interface.crowd import BRUSH, Crowd
from rules.interface.sight import Vision, sight_of
from rules.interface.step import Step
from rules.refusal import Refusal

LOOK_EVERY = 0.5  # inches
SLACK = 0.02  # a route may graze a foe by what rounding has moved it


class Halt(Struct, frozen=True):
    """Where a move stops short, and the sentence that says why. Its slots are `who`, and `other` if there is one."""

    path: Path  # as far as it goes
    why: str
    other: AnyFigure | None = None


class Walk(Step, frozen=True, kw_only=True):
    """The base of a rule set's move. Whatever stops the figure leaves it the rest of its allowance."""

    terrain: ClassVar[BoardRules]

    def hindrance(self, scene: AnyScene) -> str:
        """Return why the move cannot be made, or "" if it can."""
        raise NotImplementedError

    def hindrance_past_the_gate(self, scene: AnyScene) -> str:
        """Return the same for a move that has passed the gate. A rule set may override it, to save asking again."""
        return self.hindrance(scene)

    def halts(self, scene: AnyScene) -> Iterator[Halt]:
        """Yield each place where the figure would stop to take notice. Nothing that stays secret may be among them."""
        if halt := _first_sighting(self.terrain, self.gate, scene, scene[self.actor], self.path(scene)):
            yield halt

    def note_what_is_passed(self, play: AnyPlay) -> None:
        """Note whatever the path calls for, such as throws. The figure has yet to leave its start."""

    def resolve(self, play: AnyPlay) -> None:
        if reason := self.hindrance_past_the_gate(play.scene):
            raise Refusal(reason)
        actor, halt = play[self.actor], self._first_halt(play.scene)
        walked = self.along(halt.path) if halt else self
        walked.note_what_is_passed(play)
        walked.walk(play)
        if halt:
            play.say(halt.why, who=actor, **({"other": halt.other} if halt.other else {}))

    def _first_halt(self, scene: AnyScene) -> Halt | None:
        """Return where the figure stops short, if it does. It never stops on a friend."""
        actor, path = scene[self.actor], self.path(scene)
        halt = min(self.halts(scene), key=lambda each: path_length(each.path), default=None)
        if halt is None and not _brushes_anyone(self.terrain, scene, actor, path):
            return None
        crowd = Crowd(self.terrain, type(self), scene, actor)
        gaps = (inches_until_within(path, centre, radius - SLACK) for centre, radius in crowd.circles)
        if (gap := min((each for each in gaps if each is not None), default=None)) is not None:
            path = crowd.back_to_room(split(path, gap)[0])
            if halt is None or path_length(halt.path) > path_length(path):
                return Halt(path, "{who} finds someone in the way")
        return halt and Halt(crowd.on_to_room(path, halt.path), halt.why, halt.other)


def _brushes_anyone(rules: BoardRules, scene: AnyScene, figure: AnyFigure, path: Path) -> bool:
    """Return whether a path comes against the base of anyone of another side. Few do, and this is quick to find."""
    start, end, length, own = path[0], path[-1], path_length(path), rules.radius(figure) - BRUSH
    for other in scene.figures.values():
        if other.side != figure.side and (at := other.at):
            touch = own + rules.radius(other)
            if dist(start, at) + dist(end, at) < length + 2 * touch and Circle(at, touch).is_entered_by(path):
                return True
    return False


def _first_sighting(rules: BoardRules, gate: Gate, scene: AnyScene, figure: AnyFigure, path: Path) -> Halt | None:
    """Return where the figure first sees a foe that its side does not see now, if that is short of the path's end."""
    board = scene.board
    if not (board and board.sight) or gate.forbidden(figure, scene.rules, "see"):
        return None
    # The table marks as hidden whom the players do not see. Nothing does so for a stranger, as in a rehearsal.
    is_marked = figure.played and not figure.brief.stranger
    foes = [
        other
        for other in scene.figures.values()
        if other.at and scene.are_foes(figure.side, other.side) and not other.concealed
        if (other.hidden or not is_marked) and not board.is_unrevealed(other.at)
        if not gate.is_visibly_out(other, scene.rules) and (figure.played or not other.mind.furtive)
    ]
    if not foes:
        return None
    vision = sight_of(rules, scene)
    if not is_marked:
        foes = [each for each in foes if not vision.sees(figure, each)]
    # Walls alone rule out most places, and only the rest are looked at by the light that there would be.
    is_news = cache(lambda index: is_marked or not _is_seen_by_side(vision, gate, figure, foes[index]))
    for walked, indexes in _in_line(vision.screen, path, tuple([each.at for each in foes if each.at])):
        if in_line := [foes[each] for each in indexes if is_news(each)]:
            there, moved = next(vision.along(figure, [walked[-1]]))
            if seen := next(compress(in_line, there.who_sees([moved], in_line)[0]), None):
                return Halt(walked, "{who} stops at the sight of {other}", seen)
    return None


@cached_weakly(4096)
def _in_line(screen: Screen, path: Path, places: tuple[Point, ...]) -> list[tuple[Path, list[int]]]:
    """Return each beginning of a path from whose end some of the places are not walled off, with their indexes."""
    walks = list(walks_along(path, LOOK_EVERY))[1:-1] if places else []
    if not walks:
        return []
    eyes, ends = vectors([each[-1] for each in walks]), vectors(places)
    is_open = ~screen.crosses(eyes.repeat(len(ends)), np.tile(ends, len(eyes))).reshape(len(eyes), len(ends))
    rows = zip(walks, is_open.tolist(), strict=True)
    return [(walked, [index for index, flag in enumerate(row) if flag]) for walked, row in rows if any(row)]


def _is_seen_by_side(vision: Vision, gate: Gate, figure: AnyFigure, foe: AnyFigure) -> bool:
    """Return whether any of a figure's side sees a foe."""
    watchers = vision.watchers(figure.side)
    seeing = compress(watchers, vision.who_sees(watchers, [foe])[:, 0])
    return any(not gate.forbidden(each, vision.scene.rules, "see") for each in seeing)
