"""A deed is all that a figure would do about one foe or door: the move there, and what it does at the end."""

from collections.abc import Callable, Hashable
from math import dist, inf

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from rules.board.geometry import inches
from rules.board.paths import Path, path_length
from rules.board.state import Feature
from rules.board.vectors import coordinates
from rules.engine.actions import FigureAction
from rules.engine.needs import WORKING_A_DOOR
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.approach import ways_along
from rules.interface.step import Step
from rules.interface.walker import Walker

OPEN, SHUT = "open", "shut"
LOOK_EVERY = 0.5  # inches between the places from which a shot is tried
BEARINGS = 16
AT_ONCE = 32  # of those places have their routes found together


class Deed(Struct, frozen=True, kw_only=True):
    """What a figure could do about a foe or a door. One that is impossible has only its words, and `why_not`."""

    key: str  # tells it from the figure's other deeds on the same target
    words: str
    target: str = ""
    door: str = ""
    why_not: str = ""
    step: Step | None = None  # the move, if it must make one
    command: FigureAction | None = None  # what it does then
    circumstances: tuple[str, ...] = ()

    # For the odds.
    attack: FigureAction | None = None  # the command, or the attack that it leads to
    scene: AnyScene | None = None  # as it would be after the move
    hoped: str = "hurts"  # what a success does
    alike: Hashable = None  # deeds that have the same, other than None, have the same odds


def path_to_contact(walker: Walker, foe: AnyFigure) -> tuple[Path, str]:
    """Return the way into contact with a foe, or why the figure has none in this move. Survey the walker first."""
    figure, rules = walker.figure, walker.rules
    assert foe.at
    if reason := rules.step.why_not(walker.scene, figure):
        return (), reason
    if not walker.is_near(foe):
        return (), f"{foe.name} is {inches(walker.start, foe.at):g}″ away, too far to reach now."
    if not walker.places_beside(foe):
        return (), f"There is no room beside {foe.name}."
    route = walker.route_into_contact(foe)
    return (route.path, "") if route else ((), f"{figure.name} has no way to {foe.name} that is short enough.")


def step_into_reach(walker: Walker, foe: AnyFigure, reach: float, will_do: Callable[[AnyFigure], bool]) -> Step | None:
    """Return a walk to the nearest place within `reach` of a foe at which the figure `will_do`, if there is one."""
    most = walker.budgets[0].inches if walker.budgets else 0
    assert foe.at
    if dist(walker.start, foe.at) - most > reach:
        return None
    # Places in rings around the figure, the nearest first. In each, the first is straight towards the foe.
    start, there = complex(*walker.start), complex(*foe.at)
    ways = np.append(np.exp(1j * np.angle(there - start)), np.exp(2j * np.pi * np.arange(BEARINGS) / BEARINGS))
    places = (start + np.append(np.arange(LOOK_EVERY, most, LOOK_EVERY), most)[:, None] * ways).ravel().round(2)
    places = places[abs(places - there) <= reach]
    walled_off = walker.rules.blocking(walker.scene, "missiles").crosses(np.full(len(places), there), places)
    best, least = None, inf
    tried = [(x, y) for x, y in coordinates(places[~walled_off]).tolist()]
    for index, (x, y) in enumerate(tried):
        if dist(walker.start, (x, y)) > least - LOOK_EVERY / 2:
            break
        if index % AT_ONCE == 1:  # the first will often do
            walker.look_ahead(*([each] for each in tried[index : index + AT_ONCE] if walker.can_stand_at(each)))
        route = walker.nearest([(x, y)])
        if route is None or route.cost >= least or path_length(route.path) > most + 0.04:
            continue
        if will_do(replace(walker.figure, at=(x, y))) and not (way := ways_along(walker, route.path)[0]).why_not:
            best, least = way.command, route.cost
    return best


def door_deed(walker: Walker, door: Feature) -> Deed:
    """Return the deed of going to a door and opening it, or shutting one that is open."""
    rules, scene, figure = walker.rules, walker.scene, walker.figure
    key, word = SHUT if door.open else OPEN, rules.word_for(scene, door)
    deed = Deed(key=key, words=f"{key.capitalize()} the {word}", door=door.id)
    if door.id in rules.broken(scene):
        return replace(deed, why_not=f"The {word} is breached.")
    if reason := rules.step.gate.why_not(WORKING_A_DOOR, scene, figure):
        return replace(deed, why_not=reason)
    if rules.stands_at(walker.board, figure, door):
        return deed
    route = walker.nearest(walker.places_at(door))
    if route is None:
        return replace(deed, why_not=f"{figure.name} finds no way to the {word}.")
    first, *_ = ways = ways_along(walker, route.path)
    way = next((each for each in ways if not each.why_not), None)
    if way is None:
        return replace(deed, why_not=ways[-1].why_not)
    circumstances = () if way is first else (way.label,)
    return replace(deed, words=f"Go to the {word} and {key} it", step=way.command, circumstances=circumstances)
