"""Measuring an aim on the board, for the gate."""

from math import dist

from rules.board.barriers import Purpose
from rules.board.geometry import Point, inches, nearest, towards
from rules.board.vectors import vectors
from rules.engine.needs import Aim, Reach
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.board import ARMS_LENGTH, BoardRules, enters_unrevealed_area
from rules.interface.sight import sight_of

SHORT_OF = 0.05  # inches; a line to a wall stops so far short, or the wall would be in its own way
SPOT_RADIUS = 0.7  # inches from the middle of a chest, a heap or a trap, at which it can be touched
OUT_OF_SIGHT = "out of sight"


def measure(rules: BoardRules, scene: AnyScene, figure: AnyFigure, aim: Aim) -> str:
    """Return why the aim is out of reach, in words that follow "It is".

    What is not on a board is never out of reach.
    """
    if not (scene.board and figure.at) or aim.figure == figure.id:
        return ""
    if aim.figure:
        target = scene[aim.figure]
        if target.at is None:
            return ""
        touching = dist(figure.at, target.at) <= rules.radius(figure) + rules.radius(target) + ARMS_LENGTH
        gap = 0 if touching else inches(figure.at, target.at)
        return _why_not(rules, scene, figure, target, gap, aim.reach, unseen=is_unseen_aim(figure, target))
    if aim.point:
        return _why_not(rules, scene, figure, aim.point, inches(figure.at, aim.point), aim.reach, unseen=False)
    feature = scene.board.find(aim.feature)
    places = [nearest(each, figure.at) for each in scene.board.known(feature)] if feature else []
    if not (feature and places):
        return ""
    start = figure.at
    place = min(places, key=lambda each: dist(start, each))
    gap = round(dist(start, place) - rules.radius(figure) - (SPOT_RADIUS if feature.shape == "spot" else 0), 1)
    face = towards(start, place, max(dist(start, place) - SHORT_OF, 0))
    return _why_not(rules, scene, figure, face, 0 if gap <= ARMS_LENGTH else gap, aim.reach, unseen=not figure.played)


def is_unseen_aim(figure: AnyFigure, target: AnyFigure | None) -> bool:
    """Return whether no player would read the aim's refusal. They do for their own figure, even one that is hidden."""
    if figure.played:
        return bool(target and target.hidden and not target.played)
    return figure.hidden or bool(target and target.hidden)


def out_of_aim(
    rules: BoardRules, scene: AnyScene, figure: AnyFigure, target: AnyFigure | Point, purpose: Purpose, *, unseen: bool
) -> str:
    """Return why a figure can aim no blow or missile at a target, or "" if it can.

    Only an `unseen` one goes into or across an unrevealed area, so that no refusal tells what is in one. On a board
    with sight the figure must see the target, and is not told what hides it, which may be on unexplored ground.
    """
    board, start, end = scene.board, figure.at, _place_of(target)
    assert board
    assert start
    crosses_paint = not (unseen or board.is_unrevealed(start)) and enters_unrevealed_area(board, (start, end))
    if board.sight:
        vision = sight_of(rules, scene)
        sees = vision.sees_point(figure, target) if isinstance(target, tuple) else vision.sees(figure, target)
        if crosses_paint or not sees:
            return OUT_OF_SIGHT
    elif crosses_paint:
        return rules.walled_off(scene, start, end, purpose, only_known=True) or "beyond what has been revealed"
    return rules.walled_off(scene, start, end, purpose)


def _place_of(target: AnyFigure | Point) -> Point:
    place = target if isinstance(target, tuple) else target.at
    assert place
    return place


def _what_hides(rules: BoardRules, scene: AnyScene, start: Point, end: Point) -> str:
    """Return what hides one place from another on a board without sight, where nothing is unexplored."""
    if behind := rules.walled_off(scene, start, end, "sight"):
        return behind
    haze, place = rules.haze(scene), vectors([end])
    if haze.is_empty:
        return ""
    if haze.smoke_hides(start, place)[0]:
        return "hidden by smoke"
    return "hidden by the trees" if haze.woods_hide(start, place)[0] else ""


def _why_not(
    rules: BoardRules,
    scene: AnyScene,
    figure: AnyFigure,
    target: AnyFigure | Point,
    gap: float,
    reach: Reach,
    *,
    unseen: bool,
) -> str:
    """Return why a target is out of reach, or "". `gap` is its distance, or 0 if the figure touches it."""
    assert scene.board
    assert figure.at
    place = _place_of(target)
    if reach.inches == 0:
        return f"{gap:g}″ away" if gap else rules.walled_off(scene, figure.at, place, "blows")
    if not reach.through_walls:
        if reason := out_of_aim(rules, scene, figure, target, "missiles", unseen=unseen):
            return reason
        if reach.sight and gap and not scene.board.sight and (reason := _what_hides(rules, scene, figure.at, place)):
            return reason
    if reach.inches is not None and gap > reach.inches:
        return f"{gap:g}″ away, beyond the range of {reach.inches:g}″"
    return ""
