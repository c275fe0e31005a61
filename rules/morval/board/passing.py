"""What a figure meets along the path that it moves, and not only where it stops."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from math import dist

from rules.board.geometry import Point, inches, nearest
from rules.board.paths import Path, walks_along
from rules.interface.sight import sight_of
from rules.morval.figure.condition import is_helpless
from rules.morval.figure.effort import mark_move
from rules.morval.figure.engagement import is_out_of_the_fight
from rules.morval.figure.owed_throws import owe_throw, owed_throw
from rules.morval.hazards.traps import care_taken
from rules.morval.magic.later_throws import gas_clouds
from rules.morval.measuring.distances import sees, walled_off
from rules.morval.measuring.terrain import TERRAIN
from rules.morval.nerve.monsters import has_yet_to_face, sources_of_terror
from rules.morval.state.status import OwedThrow
from rules.morval.terms import Figure, Play, Scene
from rules.tactics.senses import knows_the_place

STEP = 0.1  # inches between the places on a path that are looked at, as a ruler is read
SLACK = 0.05  # what a ruler cannot tell


def comes_within(scene: Scene, path: Path, point: Point, limit: float) -> bool:
    """Whether the path comes so near the point, with no wall between."""
    return any(_walks_within(scene, path, point, limit))


def _walks_within(scene: Scene, path: Path, point: Point, limit: float) -> Iterator[Path]:
    """Yield each beginning of the path that ends so near the point, with no wall between."""
    if all(inches(nearest(leg, point), point) > limit for leg in pairwise(path)):
        return
    for walked in walks_along(path, STEP):
        if inches(walked[-1], point) <= limit and not walled_off(scene, walked[-1], point):
            yield walked


def _until_seeing(scene: Scene, mover: Figure, path: Path, other: Figure, limit: float) -> Path | None:
    """Return the mover's path as far as the first place so near another figure, from which it sees that figure."""
    assert other.at
    for walked in _walks_within(scene, path, other.at, limit):
        vision, moved = next(sight_of(TERRAIN, scene).along(mover, [walked[-1]]))
        if vision.sees(moved, other):
            return walked
    return None


def _is_seen_passing(scene: Scene, mover: Figure, path: Path, watcher: Figure, limit: float) -> bool:
    """Whether a watcher sees the mover at some place on its path that is so near."""
    assert watcher.at
    steps = sight_of(TERRAIN, scene).along(mover, (each[-1] for each in _walks_within(scene, path, watcher.at, limit)))
    return any(vision.sees(watcher, moved) for vision, moved in steps)


def approaches_a_foe(scene: Scene, figure: Figure, path: Path) -> bool:
    """Whether the path takes the figure nearer to a foe in view than the nearest one is now."""
    foes = [
        other.at
        for other in scene.figures.values()
        if other.at
        and scene.are_foes(figure.side, other.side)
        and not (other.hidden or is_out_of_the_fight(scene, other))
        and (figure.played or not other.mind.furtive)  # or a refusal would tell of one that has not been noticed
        and (not (scene.board and scene.board.sight) or sees(scene, figure, other))
    ]
    passed = [(nearest(leg, each), each) for leg in pairwise(path) for each in foes]
    # A wall in an unrevealed area does not count for a player, whose refusal would tell of it.
    is_walled_off = partial(walled_off, scene, purpose="movement", only_known=figure.played)
    foes.sort(key=partial(dist, path[0]))
    closest = next((each for each in foes if not is_walled_off(path[0], each)), foes[0] if foes else path[0])
    present = dist(path[0], closest) - SLACK
    return any(dist(place, foe) < present and not is_walled_off(place, foe) for place, foe in passed)


def note_what_is_passed(play: Play, figure_id: str, path: Path) -> None:
    """Note the throws that the path calls for, of the figure and of those that it comes near."""
    scene, figure = play.scene, play[figure_id]
    for source, _ in terrors_met(scene, figure, path):
        owe_throw(play, figure_id, OwedThrow("terror", source.id))
    if figure.card.terror > 0 and not figure.hidden:
        _frighten(play, figure, path)
    _note_traps(play, figure, path)
    for cloud in gas_clouds(scene):
        assert cloud.area
        if cloud.area.at and f"gas:{cloud.key}" not in figure.stance.move_marks:
            edge = cloud.area.across / 2 + TERRAIN.radius(figure) - SLACK
            if comes_within(scene, path, cloud.area.at, edge):
                owe_throw(play, figure_id, OwedThrow("gas", cloud.key))
    for beast in scene.figures.values():
        is_wild = beast.card.neuserk > 0 and scene.are_foes(beast.side, figure.side)
        if is_wild and _rouses(scene, figure, path, beast):
            mark_move(play, figure_id, f"neuserk:{beast.id}")


def _rouses(scene: Scene, figure: Figure, path: Path, beast: Figure) -> bool:
    """Whether a path comes within a beast's Neuserk. On a board with sight, the beast must see it too."""
    if not (scene.board and beast.at):
        return False
    if scene.board.sight:
        return _is_seen_passing(scene, figure, path, beast, beast.card.neuserk)
    return comes_within(scene, path, beast.at, beast.card.neuserk)


def circumstances_at_trap(scene: Scene, figure: Figure, trap_id: str) -> tuple[str, ...]:
    """Return how the figure comes to a trap: its care, and whether a companion has been there first."""
    companions = (each for each in scene.figures.values() if each.id != figure.id)
    follows = any(has_met_trap(each, trap_id) for each in companions if scene.are_friendly(figure.side, each.side))
    return (care_taken(figure), "not_first") if follows else (care_taken(figure),)


def has_met_trap(figure: Figure, trap_id: str) -> bool:
    """Whether the figure has thrown for this trap, or owes the throw.

    A "passed" mark is how a fight that was saved by 0.2.0 holds a throw that is owed.
    """
    marks = figure.stance.marks
    return f"trap:{trap_id}" in marks or f"passed:{trap_id}" in marks or bool(owed_throw(figure, "trap", trap_id))


def terrors_met(scene: Scene, figure: Figure, path: Path) -> list[tuple[Figure, Path]]:
    """Return each unfaced source of terror that the path comes near, with the path as far as it first does."""
    limit = scene.rules.number("fear", "inches")
    met = []
    for source in sources_of_terror(scene):
        if not source.at or source.hidden or not has_yet_to_face(scene, figure, source):
            continue
        if walked := _until_seeing(scene, figure, path, source, limit):
            met.append((source, walked))
    return met


def _frighten(play: Play, source: Figure, path: Path) -> None:
    """Note a test as owed by everyone whom a source of terror passes near."""
    scene, limit = play.scene, play.rules.number("fear", "inches")
    for figure in list(scene.figures.values()):
        if (
            figure.at
            and has_yet_to_face(scene, figure, source)
            and _is_seen_passing(scene, source, path, figure, limit)
        ):
            owe_throw(play, figure.id, OwedThrow("terror", source.id))


def _note_traps(play: Play, figure: Figure, path: Path) -> None:
    """Note a throw as owed for each hidden trap that the path comes near for the first time."""
    scene, limit = play.scene, play.rules.number("board", "traps")
    assert scene.board
    for trap in scene.board.of_kind("trap"):
        is_new = trap.hidden and not has_met_trap(figure, trap.id) and not knows_the_place(scene, figure)
        if is_new and not is_helpless(figure, play.rules) and comes_within(scene, path, trap.points[0], limit):
            owe_throw(play, figure.id, OwedThrow("trap", trap.id, circumstances_at_trap(scene, figure, trap.id)))
