"""Who sees each figure and each place of a table, and what they know of its board.

None of it is stored but what was explored. It follows from the rows, so it is right after any change, and any undo.
"""

from collections.abc import Callable, Collection, Mapping
from copy import copy
from functools import cached_property, reduce
from operator import and_, or_
from uuid import UUID

import shapely
from msgspec import Struct
from msgspec.structs import replace

from campaigns.caching import Cache
from encounters.state.exploring import Memory, memories_of
from encounters.state.lookout import Eyes, Lookout, shows
from rules.board.cells import Cells
from rules.board.geometry import Point
from rules.board.identity import cached_on_first
from rules.board.known import plain_outline
from rules.board.shapes import Area, polygons_of
from rules.board.state import PAINT, Board
from rules.engine.scene import AnyScene
from rules.engine.secrecy import Audience, Reader
from rules.interface.board import BoardRules
from rules.interface.knowledge import Knowledge, LastSeen, open_cells, open_ground

Group = frozenset[str]  # the sides that one player has figures on. Most tables have one group, of one side


class Standing(Struct, frozen=True):
    """What decides who sees a figure, besides the scene."""

    side: str  # blank if it never arrived
    at: Point | None
    player: str  # the member who controls it, if any
    public: bool  # it is one of the players' company, so no paint hides it from them
    present: bool
    concealed: bool  # by the referee, or because it never arrived
    given_away: bool  # every player sees it, though it may be out of their sight


class Log(Struct, frozen=True):
    """Names the point in an encounter's log up to which its exploration counts."""

    encounter_id: UUID
    looks: int


class Sight:
    """Who sees what at one moment. `scene` holds the figures only if the board has sight, and none is out of sight yet.

    With `as_side`, that side takes the place of all the players.
    """

    def __init__(
        self, board_rules: BoardRules, scene: AnyScene, figures: Mapping[str, Standing], log: Log, as_side: str = ""
    ) -> None:
        self.board_rules, self.scene, self.figures, self.log = board_rules, scene, figures, log
        self.board = scene.board or Board()
        self.groups = _groups_of(figures.values())  # by player, or under "" if there are no players
        if as_side:
            if as_side not in self.sides:
                self._lift_secrets_of(as_side)
            self.groups = {"": frozenset([as_side])}
        self.as_side = as_side
        self._cache = Cache()

    def _lift_secrets_of(self, side: str) -> None:
        """Take away what is kept only from the players: the paint, and the hiding of a side's own figures."""
        self.board = _unpainted(self.board)
        self.scene = replace(self.scene, board=self.scene.board and self.board)
        self.figures = {
            figure_id: replace(
                each,
                concealed=each.concealed and not (each.present and self.scene.are_friendly(side, each.side)),
                given_away=False,
            )
            for figure_id, each in self.figures.items()
        }

    def holds_for(self, scene: AnyScene, figures: Mapping[str, Standing]) -> bool:
        """Return whether all is surely seen the same at another moment, as it is after most blows and shots."""
        was = self.scene
        if self.as_side or was.board is not scene.board or was.rules is not scene.rules or figures != self.figures:
            return False
        if (was.sides, was.ground, was.move, was.hour) != (scene.sides, scene.ground, scene.move, scene.hour):
            return False
        if was.figures.keys() != scene.figures.keys():
            return False
        changed = [each for key, each in scene.figures.items() if each is not was.figures[key]]
        return all(self.lookout.vision.are_alike(was[each.id], each) for each in changed)

    def carried_to(self, scene: AnyScene, log: Log) -> "Sight":
        """Return this sight at a moment that it `holds_for`, with all that has been worked out so far."""
        later = copy(self)
        later.scene, later.log = scene, log
        vars(later).pop("basis_of_knowledge", None)
        return later

    @property
    def sides(self) -> frozenset[str]:
        """The sides that players look through. Only these remember what they explore."""
        return frozenset().union(*self.groups.values())

    @cached_property
    def lookout(self) -> Lookout:
        return Lookout.on(self.board_rules, self.scene)

    def eyes(self, sides: Collection[str]) -> Eyes:
        """Return the figures that share their sight with some sides. One that is kept from them would betray itself."""
        if not self.board.sight:
            return frozenset()
        return self._cache(("eyes", *sides), lambda: frozenset(filter(self._shares_sight, self._friends_of(sides))))

    def _shares_sight(self, figure_id: str) -> bool:
        figure = self.figures[figure_id]
        return bool(figure.at and figure.present and (figure.player or not figure.concealed))

    def _friends_of(self, sides: Collection[str]) -> list[str]:
        """Return the figures that are friendly to any of some sides, and not under paint."""
        all_sides = {*self.scene.sides, *sides}
        friendly = {other for other in all_sides if any(self.scene.are_friendly(side, other) for side in sides)}
        return [key for key, each in self.figures.items() if each.side in friendly and not self._is_covered(each)]

    def _is_covered(self, figure: Standing) -> bool:
        return not figure.public and figure.at is not None and self.board.is_unrevealed(figure.at)

    # Figures

    def of_figure(self, figure_id: str) -> Audience:
        """Return who can see a figure."""
        return self.audiences[figure_id]

    @cached_property
    def figures_in_view(self) -> set[str]:
        """The figures that any player sees."""
        return {figure_id for figure_id, audience in self.audiences.items() if audience != ()}

    def differences_from(self, other: "Sight") -> set[str]:
        """Return the figures that are not seen by the same players at another moment."""
        if self.audiences == other.audiences:
            return set()
        return {figure_id for figure_id, _ in self.audiences.items() ^ other.audiences.items()}

    @cached_property
    def audiences(self) -> dict[str, Audience]:
        """Who can see each figure."""
        if not self.board.sight:
            return {figure_id: self._audience_of(figure_id, each, {}) for figure_id, each in self.figures.items()}
        groups = set(self.groups.values())
        seen = {group: self.lookout.figures_seen(self.eyes(group)).union(self._friends_of(group)) for group in groups}
        by_all, by_any = reduce(and_, seen.values()), reduce(or_, seen.values())
        # Most figures are seen by all or by none, and a crowd of them must cost little.
        audiences: dict[str, Audience] = dict.fromkeys(self.figures, ()) | dict.fromkeys(by_all)
        for figure_id in by_any - by_all:
            audiences[figure_id] = self._audience_of(figure_id, self.figures[figure_id], seen)
        for figure_id, each in self.figures.items():
            if each.concealed or each.given_away or each.at is None:
                audiences[figure_id] = self._audience_of(figure_id, each, seen)
        return audiences

    def _audience_of(self, figure_id: str, figure: Standing, seen: Mapping[Group, Collection[str]]) -> Audience:
        if figure.concealed:
            if self.as_side and figure.player and figure.side == self.as_side:
                return None
            return (figure.player,) if figure.player else ()
        if figure.at is None or figure.given_away:
            return None
        if not self.board.sight:
            return () if self._is_covered(figure) else None
        return self.audience(lambda group: figure_id in seen[group])

    @cached_property
    def out_of_sight(self) -> frozenset[str]:
        """The figures that no player sees, though the referee has not hidden them."""
        unseen = self.figures.keys() - self.figures_in_view
        return frozenset(each for each in unseen if not self.figures[each].concealed)

    def is_out_of_sight(self, figure_id: str) -> bool:
        return figure_id in self.out_of_sight

    @cached_property
    def played(self) -> list[str]:
        """The figures that players control."""
        return [figure_id for figure_id, each in self.figures.items() if each.player]

    @cached_property
    def given_away(self) -> list[str]:
        """The figures that every player sees, though they may be out of sight."""
        return [figure_id for figure_id, each in self.figures.items() if each.given_away]

    def audience(self, sees: Callable[[Group], bool]) -> Audience:
        """Return the players whose group passes a test. If all do, so does anyone else who is watching."""
        passed = {group: sees(group) for group in set(self.groups.values())}
        if all(passed.values()):
            return None
        return tuple(sorted(player for player, group in self.groups.items() if passed[group]))

    # Places

    def of_place(self, point: Point, radius: float = 0) -> Audience:
        """Return who can see a point on the board, or any of something with this radius that lies on it."""
        if self.board.is_unrevealed(point):
            return ()
        if not self.board.sight:
            return None
        return self.audience(lambda group: self.lookout.sees_place(self.eyes(group), point, radius))

    def view_of(self, side: str) -> Area:
        """Return the ground that a side sees."""
        return self.lookout.view(self.eyes([side]))

    def has_same_view(self, side: str, other: "Sight") -> bool:
        """Return whether a side surely sees the same ground at another moment, without working out what it sees."""
        if self.board is not other.board:
            return False
        return self.lookout.viewpoint(self.eyes([side])) == other.lookout.viewpoint(other.eyes([side]))

    def cells_in_view(self, side: str) -> Cells:
        return self.lookout.cells(self.eyes([side]))

    def knows_drawing(self, reader: Reader, feature_id: str, *, as_broken: bool = False) -> bool:
        """Return whether the reader knows of a drawing, or with `as_broken`, that it is breached."""
        if self.board.find(feature_id) is None or (knowledge := self.knowledge_of(reader)) is None:
            return True
        return feature_id in knowledge.broken if as_broken else knowledge.knows(feature_id)

    # Knowledge

    def knowledge_of(self, reader: Reader) -> Knowledge | None:
        """Return what a reader knows of the board, or None if they see it all: they are a referee, or there is none.

        Somebody with no figure knows what every player knows.
        """
        if reader.is_referee or not self.board.laid:
            return None
        groups = frozenset([self.groups[reader.id]] if reader.id in self.groups else self.groups.values())
        key = "knowledge", self.log, frozenset((group, self.eyes(group)) for group in groups)
        return self.lookout.cache(key, lambda: self._shared_knowledge(groups))

    @cached_property
    def basis_of_knowledge(self) -> object:
        """Plain data that decides, with the rulebook, what each group knows of the board and how that is lit.

        It is far cheaper than that knowledge, and most actions leave it as it was.
        """
        lookout, seen = self.lookout, None
        if self.board.sight:
            groups = sorted(sorted(group) for group in set(self.groups.values()))
            views = [(group, sorted(eyes := self.eyes(group)), lookout.viewpoint(eyes)) for group in groups]
            lights = lookout.vision.lights if self.board.has_darkness else ()
            figures = sorted({*self.eyes(self.sides), *(each.bearer for each in lights if each.bearer)})
            seen = views, lights, [(each, self.of_figure(each)) for each in figures]
        return self.board.digest, self.log, sorted(lookout.broken), seen

    def memory_of(self, side: str) -> Memory:
        return memories_of(self.log.encounter_id, self.log.looks).get(side) or Memory()

    def _shared_knowledge(self, groups: Collection[Group]) -> Knowledge:
        if not self.board.sight:
            explored = open_cells(self.board)
            return Knowledge(explored, open_ground(self.board), self.lookout.chart(explored, {}))
        views = [self.lookout.view(self.eyes(group)) for group in groups]
        in_view = plain_outline(polygons_of(shapely.intersection_all(views))) if len(views) > 1 else views[0]
        explored = reduce(and_, map(self._explored_by, groups))
        missed = {key: state for group in groups for key, state in self._missed_by(group).items()}
        return Knowledge(explored, in_view, self.lookout.chart(explored, missed))

    def _explored_by(self, group: Group) -> Cells:
        remembered = (self.memory_of(side).cells for side in group)
        seen = reduce(or_, remembered, self.lookout.cells(self.eyes(group)) | _revealed_cells(self.board))
        return seen & open_cells(self.board)

    def _missed_by(self, group: Group) -> dict[str, LastSeen]:
        view = self.lookout.view(self.eyes(group))
        return {
            feature_id: state
            for side in sorted(group)
            for feature_id, state in self.memory_of(side).missed.items()
            if (feature := self.board.find(feature_id)) and not shows(view, feature)
        }


def _groups_of(figures: Collection[Standing]) -> dict[str, Group]:
    """Return each player's sides. If the referee plays every figure, those of the players' company stand in."""
    groups: dict[str, Group] = {}
    for each in figures:
        if each.player and each.side:
            groups[each.player] = groups.get(each.player, frozenset()) | {each.side}
    return groups or {"": frozenset(each.side for each in figures if each.public and each.side)}


@cached_on_first()
def _revealed_cells(board: Board) -> Cells:
    return Cells.of(board.revealed)


@cached_on_first()
def _unpainted(board: Board) -> Board:
    return replace(board, features=tuple(each for each in board.features if each.kind not in PAINT))
