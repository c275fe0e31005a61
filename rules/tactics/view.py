"""The scene as one side knows it. Choosing is given nothing else."""

from collections.abc import Iterator, Sequence
from itertools import compress
from math import dist, floor
from operator import is_not
from typing import NamedTuple

from msgspec.structs import replace

from rules.board.geometry import Point
from rules.board.identity import cached_by_weight
from rules.board.state import Board
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.autopilot import Known
from rules.tactics.fighting import IN_THE_FIGHT, Fighting, Footing
from rules.tactics.senses import Eyes, has_left, players_sides
from rules.tactics.ways import Ways

CELL = 8  # inches. Figures are filed by place, so that finding the near ones costs the same in any crowd
MAX_TOLD_OF = 8  # foes that a figure learns of from the calls of its comrades, and comrades that it heeds
FEW = 24  # figures, among which it is quicker to look at all
MAX_RADIUS = 1.0  # of any base


class Base(NamedTuple):
    """The ground that a figure on its feet takes up."""

    id: str
    at: Point
    radius: float
    is_friend: bool


class View:
    """What one side knows. It follows the scene from step to step, and works out again only what has changed.

    With `known`, it is one player's, and holds whatever they see.
    """

    def __init__(self, fighting: Fighting, scene: AnyScene, side: str, known: Known | None = None) -> None:
        self.fighting, self.side, self.known, self.rules = fighting, side, known, scene.rules
        self.of_players = known is not None or side in players_sides(scene)
        self._friendly = {each for each in scene.sides if scene.are_friendly(side, each)}
        self._hostile = {each for each in scene.sides if scene.are_foes(side, each)}
        self._facts: dict[str, tuple[AnyFigure, Footing]] = {}
        self._bases: dict[str, tuple[AnyFigure, Base | None]] = {}
        self._start_afresh(scene)

    def _start_afresh(self, scene: AnyScene) -> None:
        self._whole, self._figures = scene, scene.figures
        self._friends = [each.id for each in scene.figures.values() if each.side in self._friendly]
        self._others = [each.id for each in scene.figures.values() if each.side not in self._friendly]
        self._eyes = Eyes(self.fighting.board, scene)
        self._spotters: dict[str, str] = {}  # for each other figure that has been looked for, who sees it, or ""
        self._cells: dict[tuple[int, int], dict[str, None]] | None = None
        self._squads: dict[str, list[str]] | None = None
        self._scene: AnyScene | None = None
        self._all_bases: list[Base] | None = None
        self._all_foes: list[AnyFigure] | None = None
        self._ways: dict[str, Ways] = {}

    def follow(self, scene: AnyScene) -> None:
        """Bring the view up to date with a later scene."""
        if scene is self._whole:
            return
        was, now = self._figures, scene.figures
        if was.keys() != now.keys():
            self._start_afresh(scene)
            return
        optics, self._all_bases, self._all_foes = self._eyes.optics, None, None
        if scene.board is not self._whole.board or scene.ground is not self._whole.ground or optics is not None:
            self._eyes = Eyes(self.fighting.board, scene)
        self._whole, self._figures, self._scene, self._ways = scene, now, None, {}
        if optics is not self._eyes.optics:
            self._spotters = {}
        if self._cells is not None or self._spotters:
            for figure in compress(now.values(), map(is_not, now.values(), was.values())):
                if figure != was[figure.id]:
                    self._take_in(was[figure.id], figure)

    def _take_in(self, was: AnyFigure, figure: AnyFigure) -> None:
        if self._cells is not None and was.at != figure.at:
            if was.at:
                del self._cells[_cell_of(was.at)][figure.id]
            if figure.at:
                self._cells.setdefault(_cell_of(figure.at), {})[figure.id] = None
        if figure.side not in self._friendly:
            self._spotters.pop(figure.id, None)
        elif self._spotters:
            unseen = [self._figures[each] for each, spotter in self._spotters.items() if not spotter]
            self._spotters = {each: spotter for each, spotter in self._spotters.items() if spotter != figure.id}
            if unseen and self.fighting.senses.is_watchful(figure, self.rules):
                self._spotters |= {each.id: figure.id for each in self._eyes.seen([figure], unseen)[0]}

    # Figures

    @property
    def scene(self) -> AnyScene:
        """The scene without the figures that the side does not see."""
        if self._scene is None:
            others = [self._figures[each] for each in self._others]
            seen = self._seen_by_side(others)
            self._scene = self._whole
            if len(seen) < len(others):
                figures = self._figures.copy()
                for unseen in set(self._others).difference(each.id for each in seen):
                    del figures[unseen]
                self._scene = replace(self._whole, figures=figures)
        return self._scene

    def _seen_by_side(self, others: Sequence[AnyFigure]) -> list[AnyFigure]:
        if self.known:
            return list(others)
        if self.of_players:
            others = [each for each in others if not each.hidden]
        else:
            others = [each for each in others if not (each.concealed or each.mind.furtive)]
        if self._eyes.optics is None:
            return others
        if new := [each for each in others if each.id not in self._spotters]:
            is_watchful = self.fighting.senses.is_watchful
            watchers = [each for each in self.friends() if is_watchful(each, self.rules)]
            self._spotters |= {each.id: "" for each in new}
            for watcher, seen in zip(watchers, self._eyes.seen(watchers, new), strict=True):
                self._spotters |= {each.id: watcher.id for each in seen}
        return [each for each in others if self._spotters[each.id]]

    def footing(self, figure: AnyFigure) -> Footing:
        """Return how far a figure is still in the fight."""
        last = self._facts.get(figure.id)
        if last is None or last[0] is not figure:
            how = "down" if has_left(figure) else self.fighting.footing(self._whole, figure)
            last = self._facts[figure.id] = figure, how
        return last[1]

    def friends(self) -> list[AnyFigure]:
        """Return the figures of the side and its allies, fallen or not."""
        return [self._figures[each] for each in self._friends]

    def is_friend(self, figure: AnyFigure) -> bool:
        return figure.side in self._friendly

    def foes(self, figure: AnyFigure) -> list[AnyFigure]:
        """Return the foes still in the fight that a figure knows of, nearest first.

        It knows those that it sees. Once it is alerted, it also knows those that a comrade sees, if either of
        them is within earshot.
        The players' figures, strangers and those with no orders know all that their side sees.
        """
        scene, here = self.scene, figure.at
        if figure.asleep:
            return []
        if self._all_foes is None:
            seen = filter(None, map(scene.figures.get, self._others))
            self._all_foes = [
                each for each in seen if each.side in self._hostile and self.footing(each) in IN_THE_FIGHT
            ]
        if not (scene.board and here):
            return self._all_foes.copy()
        foes = sorted([each for each in self._all_foes if each.at], key=lambda each: dist(here, each.at or here))
        if self._eyes.optics is None or self.of_players or figure.brief.stranger or not figure.brief.duty:
            return foes
        senses = self.fighting.senses
        earshot = -1 if figure.mind.awareness == "unaware" else senses.number(self.rules, "noise")
        near = [each for each in foes if dist(here, each.at or here) <= earshot]
        if not senses.is_watchful(figure, self.rules):
            return near
        far = foes[len(near) :]
        known = {each.id for each in self._eyes.seen([figure], far)[0]}
        if unseen := [each for each in far[: max(MAX_TOLD_OF - len(near), 0)] if each.id not in known]:
            comrades = [each for each in self.friends() if each.at and dist(here, each.at) <= earshot]
            watchers = [each for each in comrades[:MAX_TOLD_OF] if senses.is_watchful(each, self.rules)]
            known.update(each.id for seen in self._eyes.seen(watchers, unseen) for each in seen)
        return [*near, *(each for each in far if each.id in known)]

    def sees(self, figure: AnyFigure, other: AnyFigure, place: Point | None = None) -> bool:
        """Return whether a figure sees another, from where it stands or from some other place."""
        return bool(self._eyes.seen([replace(figure, at=place) if place else figure], [other])[0])

    def near(self, point: Point, inches: float) -> Iterator[AnyFigure]:
        """Yield the known figures, of any side and in any state, whose middles are so near a point."""
        if self._cells is None:
            self._cells = {}
            for each in self._figures.values():
                if each.at:
                    self._cells.setdefault(_cell_of(each.at), {})[each.id] = None
        figures, (x, y) = self.scene.figures, point
        (left, top), (right, bottom) = _cell_of((x - inches, y - inches)), _cell_of((x + inches, y + inches))
        for column in range(left, right + 1):
            for row in range(top, bottom + 1):
                for figure_id in self._cells.get((column, row), ()):
                    if (other := figures.get(figure_id)) and other.at and dist(other.at, point) <= inches:
                        yield other

    def bases_near(self, point: Point, inches: float) -> list[Base]:
        """Return the bases of the known figures on their feet that may come so near a point."""
        if len(self._figures) > FEW:
            return list(filter(None, map(self._base_of, self.near(point, inches + MAX_RADIUS))))
        if self._all_bases is None:
            self._all_bases = list(filter(None, map(self._base_of, self.scene.figures.values())))
        return [each for each in self._all_bases if dist(each.at, point) <= inches + each.radius]

    def _base_of(self, figure: AnyFigure) -> Base | None:
        last = self._bases.get(figure.id)
        if last is None or last[0] is not figure:
            base = None
            if figure.at and (
                self.footing(figure) == "able" or not self.fighting.gate.is_visibly_out(figure, self.rules)
            ):
                base = Base(figure.id, figure.at, self.fighting.board.radius(figure), self.is_friend(figure))
            last = self._bases[figure.id] = figure, base
        return last[1]

    def squad(self, figure: AnyFigure) -> Iterator[AnyFigure]:
        """Yield the members of a figure's squad, fallen or not, in the order in which they take the lead."""
        if self._squads is None:
            self._squads = {}
            for each in sorted(self.friends(), key=lambda each: not each.brief.leads):
                if each.brief.squad and each.side == self.side:
                    self._squads.setdefault(each.brief.squad, []).append(each.id)
        return (self._figures[each] for each in self._squads.get(figure.brief.squad, ()))

    # The ground

    def is_at_home(self, figure: AnyFigure) -> bool:
        """Return whether a figure knows the traps, locks and secret doors here."""
        return not (self.of_players or figure.brief.stranger)

    def board_for(self, figure: AnyFigure) -> Board:
        """Return the board with whatever secrets the figure knows laid open."""
        board = self._whole.board
        assert board
        return _with_no_secrets(board) if board.features and self.is_at_home(figure) else board

    def ways(self, figure: AnyFigure) -> Ways:
        """Return the finder of a figure's routes. The figure must be on the board."""
        if figure.id not in self._ways:
            self._ways[figure.id] = Ways(self, figure)
        return self._ways[figure.id]


def _cell_of(point: Point) -> tuple[int, int]:
    return floor(point[0] / CELL), floor(point[1] / CELL)


@cached_by_weight(20_000, weigh=lambda board: board.weight)
def _with_no_secrets(board: Board) -> Board:
    if not any(each.hidden for each in board.features):
        return board
    features = tuple(replace(each, hidden=False) if each.hidden else each for each in board.features)
    return replace(board, features=features)
