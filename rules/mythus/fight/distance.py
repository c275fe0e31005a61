"""What a board says about an attack."""

from math import dist

from msgspec.structs import replace

from rules.board.cells import Cells
from rules.board.geometry import inches
from rules.board.shapes import NOWHERE
from rules.engine.needs import Aim, Reach
from rules.interface.approach import approach, ways_along
from rules.interface.deeds import path_to_contact, step_into_reach
from rules.interface.sight import sight_of
from rules.interface.step import Step
from rules.interface.walker import Walker
from rules.mythus.fight.board import BOARD
from rules.mythus.figure.gate import BASES, GATE
from rules.mythus.state.status import Figure, Scene
from rules.mythus.turn.allowed import aimed_at
from rules.mythus.turn.hands import on_the_ground
from rules.mythus.turn.moves import BLOWS, Move

ARMS_LENGTH = 1  # for a weapon or technique with less reach, or none given


def inches_between(one: Figure, other: Figure | None) -> float | None:
    """Return the inches between two figures, or None unless both are on the board."""
    return inches(one.at, other.at) if other and one.at and other.at else None


def is_at_arms_length(one: Figure, other: Figure) -> bool:
    """Return whether two figures are near enough for any blow. Off the board, they always are."""
    return not (one.at and other.at) or dist(one.at, other.at) < BASES + ARMS_LENGTH + 0.045  # reach is in tenths


def left_off_the_board(one: Figure, other: Figure) -> Figure | None:
    """Return whichever of the two has no place while the other has one, so that no distance can be measured."""
    if (one.at is None) == (other.at is None):
        return None
    return one if one.at is None else other


def nearest_dropped(figure: Figure) -> int:
    """Return the index of the weapon to pick up: the nearest, or else the last that was dropped."""
    gaps = [inches(figure.at, at) if figure.at and at else 0 for _, at in on_the_ground(figure)]
    return min(reversed(range(len(gaps))), key=gaps.__getitem__)


def aim_of(scene: Scene, actor: Figure, move: Move, target_id: str) -> Aim | None:
    """Return what the move must reach, if anything."""
    if move.kind == "pick_up" and actor.stance.dropped:
        item, place = on_the_ground(actor)[nearest_dropped(actor)]
        return Aim("using", Reach(ARMS_LENGTH), point=place, name=item) if place else None
    target_id = aimed_at(actor, move, target_id)
    if target_id not in scene.figures:
        return None
    reach = Reach(move.ranges[-1], sight=True) if move.ranges else Reach(max(move.reach, ARMS_LENGTH))
    return Aim("target", reach, figure=target_id)


def enforced_aim(scene: Scene, actor: Figure, move: Move, target_id: str) -> Aim | None:
    """Return the aim that the gate checks. Where the house only warns, a missile's range still holds."""
    aim = aim_of(scene, actor, move, target_id)
    if aim is None or scene.rules.option("reach") == "refuse":
        return aim
    return replace(aim, reach=replace(aim.reach, through_walls=True)) if move.ranges else None


def out_of_reach(scene: Scene, actor: Figure, move: Move, target_id: str) -> str:
    """Return why a move is out of reach, in words that follow "It is", even if the house only warns."""
    aim = aim_of(scene, actor, move, target_id) if actor.at else None
    return GATE.measure(scene, actor, aim) if aim else ""


def is_in_reach(scene: Scene, actor: Figure, move: Move, target_id: str) -> bool:
    """Return whether a move reaches. On a bare board, a blow at arm's length needs no measuring."""
    board, target = scene.board, scene.figures.get(target_id)
    is_bare = not (board and (board.features or board.dark))
    if is_bare and target and move.kind in BLOWS and is_at_arms_length(actor, target):
        return True
    return not out_of_reach(scene, actor, move, target_id)


def is_refused_for_reach(scene: Scene, actor: Figure, move: Move, target_id: str) -> bool:
    """Return whether the gate would refuse the move as out of reach."""
    aim = enforced_aim(scene, actor, move, target_id) if actor.at else None
    return aim is not None and bool(GATE.measure(scene, actor, aim))


def step_up(walker: Walker, foe: Figure, move: Move) -> tuple[Step | None, str]:
    """Return the move into contact or, if that is too far or the attack is a missile, just into reach."""
    path, why_not = ((), "") if move.ranges else path_to_contact(walker, foe)
    if path and not (why_not := (way := ways_along(walker, path)[0]).why_not):
        return way.command, ""
    reach = move.ranges[-1] if move.ranges else max(move.reach, ARMS_LENGTH) + BASES
    return step_into_reach(
        walker, foe, reach, lambda moved: not out_of_reach(walker.scene, moved, move, foe.id)
    ), why_not


def close_in(scene: Scene, actor: Figure, target: Figure, move: Move) -> Step | None:
    """Return the stride that brings a move within reach or else, as far as any shut door, towards the foe."""
    board, here = scene.board, actor.at
    assert board
    assert here
    assert target.at
    explored = None
    # A player is offered this, so its route turns only on ground that the figure sees.
    if actor.played and board.sight:
        vision = sight_of(BOARD, scene)
        if not vision.sees(actor, target):
            return None
        explored = Cells.of(vision.view_from(actor))
    # Stepping round a figure that players cannot see would betray it.
    in_view = replace(
        scene, figures={key: each for key, each in scene.figures.items() if key == actor.id or actor.may_heed(each)}
    )
    off_limits = NOWHERE if board.is_unrevealed(here) else board.unrevealed
    traps = [circle for circle, _ in BOARD.dangers(scene)]
    walker = Walker(BOARD, in_view, actor, explored=explored, off_limits=off_limits, dangers=traps)
    walker.survey()
    if step := step_up(walker, target, move)[0]:
        return step
    found = approach(walker, target.at, touching=target)
    if found.why_not or found.ways[0].command.to == here:
        return None
    return found.ways[0].command
