"""From a place that a figure wants to be, to its next step: a move, a door opened or a door broken."""

from math import dist

from msgspec.structs import replace

from rules.board.geometry import Point
from rules.board.paths import Path, path_length
from rules.board.state import Feature
from rules.engine.resolve import check
from rules.engine.scene import AnyFigure
from rules.interface.autopilot import Decision
from rules.refusal import Refusal
from rules.tactics.fighting import Gait
from rules.tactics.view import View

LEAST_MOVE = 0.3  # inches. A shorter one is only a shuffle


def hold(figure: AnyFigure, why: str) -> Decision:
    """Return the decision to do nothing. `why` follows "holds:"."""
    return Decision(figure.id, f"holds: {why}")


def give_up(figure: AnyFigure, why: str) -> Decision:
    """Return the decision of a figure that has no way to obey."""
    return Decision(figure.id, f"holds: {why}", cannot_obey=True)


def go_to(view: View, figure: AnyFigure, goal: Point, reason: str, gait: Gait = "", most: float = 0) -> Decision | None:
    """Return the next step towards a place, or None if the figure knows no way there."""
    path = view.ways(figure).to(goal)
    return go_along(view, figure, path, reason, gait, most) if path else None


def go_along(view: View, figure: AnyFigure, path: Path, reason: str, gait: Gait = "", most: float = 0) -> Decision:
    """Return the next step along a way, of no more than `most` inches if that is given."""
    fighting, scene, ways = view.fighting, view.scene, view.ways(figure)
    if first := fighting.before_moving(scene, figure):
        return Decision(figure.id, reason, first, goes_on=True)
    path, door = ways.until_door(path)
    if door and path_length(path) < LEAST_MOVE / 2:
        return _through_door(view, figure, door, reason)
    if figure.brief.furtive and not gait and figure.mind.awareness != "hunting":
        gait = "furtive"
    inches = fighting.pace(scene, figure, gait)
    if inches < LEAST_MOVE / 2:
        return hold(figure, _in_words(fighting.board.step.why_not(scene, figure)) or "it can go no further now")
    walk = ways.walkable(path, min(inches, most or inches))
    reaches_door = door is not None and walk[-1] == path[-1]
    try:
        while reaches_door or dist(walk[0], walk[-1]) >= LEAST_MOVE:
            step = fighting.step(scene, figure, walk, gait)
            if step.to == walk[-1]:
                return Decision(figure.id, reason, step, goes_on=reaches_door)
            walk, reaches_door = ways.back_to_room(step.path(scene)), False  # the ground has slowed it
    except Refusal as refusal:
        if gait == "furtive":
            return go_along(view, _openly(figure), path, reason, "", most)
        return hold(figure, _in_words(refusal.message))
    return hold(figure, "there is no room to go further")


def _openly(figure: AnyFigure) -> AnyFigure:
    """Return a figure that cannot move furtively, as if it had not been told to."""
    return replace(figure, brief=replace(figure.brief, furtive=False))


def _through_door(view: View, figure: AnyFigure, door: Feature, reason: str) -> Decision:
    """Return the opening of a door that the figure stands at, or else the breaking of it."""
    fighting, scene = view.fighting, view.scene
    word = fighting.board.word_for(scene, door)
    can_open = not view.ways(figure).is_locked(door) and not fighting.gate.forbidden(figure, view.rules, "hands")
    if can_open and fighting.board.kinds_by_key(view.rules)[door.kind].opens:
        decision = Decision(
            figure.id, f"opens the {word}, and {reason}", fighting.board.work_door(actor=figure.id, door=door.id)
        )
    else:
        decision = Decision(figure.id, f"tries to break the {word} in its way", fighting.breach(scene, figure, door))
    if decision.command is None:
        return give_up(figure, f"it cannot pass the {word}")
    try:
        check(decision.command, scene)
    except Refusal as refusal:
        return hold(figure, _in_words(refusal.message))
    return Decision(figure.id, decision.reason, decision.command, goes_on=True)


def _in_words(refusal: str) -> str:
    return refusal.removesuffix(".")
