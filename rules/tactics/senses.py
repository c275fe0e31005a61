"""What a rule set says about noticing, and who sees whom."""

from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from math import dist
from operator import attrgetter
from typing import Any, Literal

from rules.board.geometry import Point
from rules.board.vectors import Flags, vectors
from rules.engine.actions import Action, Choice, Due, FigureAction
from rules.engine.gate import Gate
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.board import ARMS_LENGTH, BoardRules
from rules.interface.sight import sight_of

# The rows of a rule set's table "noticing".
Row = Literal["noise", "near", "guard", "pursuit", "search", "calm"]

MAX_REMEMBERED = 60_000  # lines of sight
_remembered: dict[Hashable, bool] = {}


class Senses:
    """How figures notice things in one rule set."""

    def __init__(self, board: BoardRules, gate: Gate, throw: type[FigureAction]) -> None:
        self.board, self.gate, self.throw = board, gate, throw

    def number(self, rules: Any, row: Row) -> int:
        """Return one of the house numbers for noticing."""
        return int(rules.number("noticing", row))

    def is_furtive(self, command: Action) -> bool:
        """Return whether a command is a furtive move."""
        return getattr(command, "gait", "") == "furtive"

    def is_conscious(self, figure: AnyFigure, rules: Any) -> bool:
        """Return whether a figure is in a state to notice anything, asleep or awake."""
        return not has_left(figure) and not self.gate.is_visibly_helpless(figure, rules)

    def is_threat(self, figure: AnyFigure, rules: Any) -> bool:
        """Return whether a foe is worth hunting, as the fallen and the routed are not."""
        return not has_left(figure) and not self.gate.is_visibly_out(figure, rules)

    def is_watchful(self, figure: AnyFigure, rules: Any) -> bool:
        """Return whether a figure keeps watch for its side. One that has yielded sees, but tells nobody."""
        if figure.asleep or self.gate.forbidden(figure, rules, "see"):
            return False
        return self.is_conscious(figure, rules)

    def owes_a_throw(self, scene: AnyScene, figure: AnyFigure) -> bool:
        return figure.mind.suspects in scene.figures and not self.throw.why_not(scene, figure)

    def dues(self, scene: AnyScene) -> Iterator[Due]:
        """Yield the throws to notice that are owed. They are the referee's, and hold nobody up."""
        for figure in scene.figures.values():
            if figure.mind.suspects and self.owes_a_throw(scene, figure):
                text = (
                    f"{figure.name} may {'wake and ' if figure.asleep else ''}notice {scene[figure.mind.suspects].name}"
                )
                choice = Choice("Throw", self.throw(actor=figure.id))
                yield Due(f"notice:{figure.id}", text, (figure.id, figure.mind.suspects), (choice,), order=9)

    def are_touching(self, one: AnyFigure, other: AnyFigure) -> bool:
        if not (one.at and other.at):
            return False
        return dist(one.at, other.at) <= self.board.radius(one) + self.board.radius(other) + ARMS_LENGTH

    def carries(self, scene: AnyScene, source: Point | None, hearer: Point | None) -> bool:
        """Return whether a noise is heard. Each wall or shut door halves how far it goes."""
        if not (scene.board and source and hearer):
            return True
        gap, reach = dist(source, hearer), self.number(scene.rules, "noise")
        if gap > reach:
            return False
        walls = {round(share, 3) for share, _ in self.board.blocking(scene, "missiles").hits((source, hearer))}
        return bool(gap <= reach / 2 ** len(walls))


def has_left(figure: AnyFigure) -> bool:
    """Return whether a figure has gone off the board's edge, and not been put back."""
    return figure.mind.left and figure.at is None


def players_sides(scene: AnyScene) -> frozenset[str]:
    """Return the sides that have a player's figure, and their allies."""
    played = set(map(attrgetter("side"), filter(attrgetter("played"), scene.figures.values())))
    return frozenset(side for side in scene.sides for each in played if scene.are_friendly(each, side))


def knows_the_place(scene: AnyScene, figure: AnyFigure) -> bool:
    """Return whether a figure is one of a garrison under orders, which knows its own traps, locks and secret doors."""
    return bool(figure.brief.duty) and not figure.brief.stranger and figure.side not in players_sides(scene)


class Eyes:
    """Lines of sight in one scene. Each is remembered, for every scene that has the same `optics`."""

    def __init__(self, rules: BoardRules, scene: AnyScene) -> None:
        self.rules, self.scene, board = rules, scene, scene.board
        self.optics: object = None  # None if nothing anywhere is in the way
        self._only_walls = True
        if board is None or not (board.features or board.dark or rules.smoke(scene)):
            return
        self._screen, haze = rules.blocking(scene, "sight"), rules.haze(scene)
        is_dark = board.has_darkness
        self._only_walls = haze.is_empty and not is_dark
        if not (self._only_walls and self._screen.is_empty):
            light = is_dark and (board.darkness, tuple(rules.lights(scene)), rules.sight_number(scene.rules, "dark"))
            self.optics = _token((self._screen, None if haze.is_empty else haze, light))

    def seen(self, viewers: Sequence[AnyFigure], targets: Sequence[AnyFigure]) -> list[Sequence[AnyFigure]]:
        """Return the targets that each viewer sees, given that it has the use of its eyes."""
        if self.optics is None or not targets:
            return [targets] * len(viewers)
        optics, places = self.optics, [self._key_of(each) for each in targets]
        eyes = [self._key_of(each) for each in viewers]
        rows = [[_remembered.get((optics, eye, place)) for place in places] for eye in eyes]
        if new := [index for index, row in enumerate(rows) if None in row]:
            columns = [column for column in range(len(targets)) if any(rows[row][column] is None for row in new)]
            found = self._work_out([viewers[row] for row in new], [targets[column] for column in columns])
            if len(_remembered) > MAX_REMEMBERED:
                _remembered.clear()
            for row, flags in zip(new, found.tolist(), strict=True):
                for column, flag in zip(columns, flags, strict=True):
                    rows[row][column] = _remembered[optics, eyes[row], places[column]] = flag
        return [[target for target, flag in zip(targets, row, strict=True) if flag] for row in rows]

    def _key_of(self, figure: AnyFigure) -> Hashable:
        if self._only_walls:
            return figure.at
        return figure.at, self.rules.radius(figure), self.rules.dark_sight(self.scene, figure)

    def _work_out(self, viewers: Sequence[AnyFigure], targets: Sequence[AnyFigure]) -> Flags:
        if not (self._only_walls and all(each.at for each in (*viewers, *targets))):
            return sight_of(self.rules, self.scene).who_sees(viewers, targets)
        if len(targets) < len(viewers):  # walls block both ways alike, and few starts are quicker than many
            return self._work_out(targets, viewers).T
        eyes, places = (vectors([each.at for each in group if each.at]) for group in (viewers, targets))
        ends = places[None].repeat(len(eyes), axis=0).ravel()
        return ~self._screen.crosses(eyes.repeat(len(places)), ends).reshape(len(eyes), len(places))


@lru_cache(256)
def _token(optics: Hashable) -> object:
    """Return the same object for equal optics, which is quicker to hash and compare than they are."""
    return object()
