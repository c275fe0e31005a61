"""How far a figure has come on the board in this move, how far it may, and the steed that comes with it."""

from collections.abc import Mapping
from itertools import chain
from math import dist

from rules.board.geometry import rounded
from rules.board.paths import Path, split, walks_along
from rules.morval.figure.condition import conditions
from rules.morval.figure.gate import GATE
from rules.morval.figure.mount import steeds
from rules.morval.measuring.distances import in_contact, walled_off
from rules.morval.movement.allowance import Allowance, Gait, Going, allowance, inches_thrown
from rules.morval.terms import Figure, Play, Scene


def length_of(covered: Mapping[str, int]) -> float:
    """Return the length of the ground covered, to the nearest tenth of an inch."""
    return (sum(covered.values()) - covered.get("slope", 0) + 5) // 10 / 10


def allowance_over(scene: Scene, figure: Figure, gait: Gait, covered: Mapping[str, int]) -> Allowance:
    """Return the figure's allowance over this ground. The surface that most of it lies on sets the rate."""
    thrown = inches_thrown(figure)
    if thrown is not None and "levitating" in conditions(figure):
        return Allowance(thrown, ("levitating",))
    allowed = allowance(figure, scene.rules, _going_over(gait, covered), steed=steed_of(scene, figure))
    return allowed if thrown is None or allowed.inches <= thrown else Allowance(thrown, ("as thrown",))


def _going_over(gait: Gait, covered: Mapping[str, int]) -> Going:
    if covered.keys() <= {"good"}:
        return Going(gait)
    surface = max(("bad", "good", "paved"), key=lambda key: (covered.get(key, 0), key == "good"))
    deep = covered.get("deep", 0) + covered.get("marsh", 0)
    return Going(gait, surface, covered.get("slope", 0) > 0, covered.get("ford", 0) / 100, deep / 100)


def steed_of(scene: Scene, rider: Figure) -> Figure | None:
    """Return the steed with a card that the rider is on: one that it touches on the board."""
    if not rider.status.mounted:
        return None
    for steed in steeds(scene, rider):
        can_move = not GATE.forbidden(steed, scene.rules, "move")
        if can_move and steed.concealed == rider.concealed and in_contact(scene, rider, steed):
            return steed
    return None


def bring_along(play: Play, steed: Figure | None, path: Path) -> None:
    """Keep the steed beside a rider who has taken this path. Where a wall is in the way, it goes behind the rider."""
    if not (steed and steed.at and play.scene.board):
        return
    (start, end), scene = (path[0], path[-1]), play.scene
    place = rounded(play.scene.board.clamp((steed.at[0] + end[0] - start[0], steed.at[1] + end[1] - start[1])))
    behind = (each[-1] for each in reversed(list(walks_along(split(path[::-1], dist(steed.at, start))[0], 0.2))))
    places = (each for each in chain([place], behind) if not walled_off(scene, end, each, "movement"))
    play.place(steed.id, next(places, end), path[1:-1])
