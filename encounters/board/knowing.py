"""The scene as one viewer knows it. Routes, reach and deeds are worked out from this alone, so they betray nothing."""

from collections.abc import Collection

from msgspec.structs import replace

from campaigns.log.reading import reader_of
from campaigns.models import Member
from campaigns.not_found import NotFound
from encounters.board.services import laid_board
from encounters.state.table import Table
from rules.board.identity import cached_on_first
from rules.board.shapes import NOWHERE
from rules.board.state import DARKNESS, PAINT, Board
from rules.engine.briefs import NEW_MIND, NO_BRIEF, Brief
from rules.engine.scene import AnyFigure, AnyScene
from rules.engine.secrecy import label_for, sees
from rules.interface.autopilot import Known
from rules.interface.walker import Walker
from rules.tactics.senses import players_sides


def own_figure(viewer: Member, table: Table, figure_id: str) -> AnyFigure:
    """Return a figure of the viewer's that is on the board, or raise `NotFound`."""
    laid_board(table)
    if figure_id not in table.controlled_by(viewer) or table.scene[figure_id].at is None:
        raise NotFound
    return table.scene[figure_id]


def known_scene(viewer: Member, table: Table) -> AnyScene:
    """Return the scene with only the figures that the viewer sees, and the board as they remember it."""
    reader, scene = reader_of(viewer), table.scene
    knowledge = table.shown_sight.knowledge_of(reader)
    if knowledge is None:
        return scene
    board = _for_routes(knowledge.board, table.board)
    if unseen := table.ruleset.board.broken(scene) - knowledge.broken:
        # Under another id, a wall that was breached out of sight is whole.
        features = (replace(each, id=f"{each.id}?") if each.id in unseen else each for each in board.features)
        board = replace(board, features=tuple(features))
    seen = (figure for key, figure in scene.figures.items() if sees(reader, table.shown_cast, key))
    ours = players_sides(scene)
    figures = {figure.id: figure if figure.side in ours else _outwardly(figure) for figure in seen}
    return replace(scene, figures=figures, board=board)


def _outwardly(figure: AnyFigure) -> AnyFigure:
    """Return a figure with nothing of its orders or its awareness, unless it is asleep."""
    return replace(figure, brief=Brief(duty="sleep") if figure.asleep else NO_BRIEF, mind=NEW_MIND)


@cached_on_first()
def _for_routes(known: Board, whole: Board) -> Board:
    """Return a known board with no darkness, since whoever is seen may be lit by a light that is not.

    Without sight, the outline of the unrevealed paint is plain to all, so it is put back.
    """
    paint = [] if whole.sight else [each for each in whole.areas if each.kind in PAINT]
    return replace(known, dark=False, features=(*(each for each in known.features if each.kind != DARKNESS), *paint))


def known_ground(viewer: Member, table: Table, scene: AnyScene) -> Known:
    """Return a `known_scene` with where the viewer's routes may go, and the dangers that they know of."""
    reader, rules, sight = reader_of(viewer), table.ruleset.board, table.shown_sight
    knowledge, board = sight.knowledge_of(reader), scene.board
    assert board
    dangers = [each for each, sign in rules.dangers(scene) if label_for(reader, table.shown_cast, sight, "?", sign)]
    explored = knowledge.explored if knowledge and board.sight else None
    return Known(scene, explored, board.unrevealed if knowledge else NOWHERE, dangers)


def walker_for(viewer: Member, table: Table, scene: AnyScene, figure_id: str, leaving: Collection[str] = ()) -> Walker:
    """Return the finder of a figure's routes in a `known_scene`."""
    known = known_ground(viewer, table, scene)
    return Walker(
        table.ruleset.board,
        scene,
        scene[figure_id],
        explored=known.explored,
        off_limits=known.off_limits,
        dangers=known.dangers,
        leaving=leaving,
    )
