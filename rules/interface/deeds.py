"""A deed is all that a figure would do about one foe or door: the move there, and what it does at the end."""

from collections.abc import Callable, Hashable
from math import dist

from msgspec import Struct
from msgspec.structs import replace

from rules.board.geometry import inches, rounded, towards
from rules.board.paths import Path, split, walks_along
from rules.board.state import Feature
from rules.engine.actions import FigureAction
from rules.engine.needs import WORKING_A_DOOR
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.approach import ways_along
from rules.interface.step import Step
from rules.interface.walker import Walker

OPEN, SHUT = "open", "shut"
LOOK_EVERY = 0.5  # inches between the places from which a shot is tried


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


def longest_move(walker: Walker, *, first_gait: bool = False) -> float:
    """Return the most inches that the figure could still go, at any gait or at its first."""
    budgets = walker.rules.budgets(walker.scene, walker.figure, "")
    return max((each.inches for each in (budgets[:1] if first_gait else budgets)), default=0)


def path_to_contact(walker: Walker, foe: AnyFigure) -> tuple[Path, str]:
    """Return the way into contact with a foe, or why the figure has none in this move. Survey the walker first."""
    figure, rules = walker.figure, walker.rules
    assert foe.at
    if reason := rules.step.why_not(walker.scene, figure):
        return (), reason
    if dist(walker.start, foe.at) - rules.radius(figure) - rules.radius(foe) > walker.horizon:
        return (), f"{foe.name} is {inches(walker.start, foe.at):g}″ away, too far to reach now."
    places = [each for each in walker.places_touching(foe) if walker.can_stand_at(each)]
    if not places:
        return (), f"There is no room beside {foe.name}."
    route = walker.nearest(places)
    return (route.path, "") if route else ((), f"{figure.name} has no way to {foe.name} that is short enough.")


def step_into_reach(walker: Walker, foe: AnyFigure, reach: float, will_do: Callable[[AnyFigure], bool]) -> Step | None:
    """Return the shortest walk towards a foe that ends within `reach` of it, where the figure `will_do`."""
    most = longest_move(walker, first_gait=True)
    assert foe.at
    if not most or dist(walker.start, foe.at) - most > reach:
        return None
    path = path_to_contact(walker, foe)[0]
    if not path and (route := walker.route(rounded(towards(walker.start, foe.at, most)))):
        path = route.path
    if not path:
        return None
    for walked in list(walks_along(split(path, most)[0], LOOK_EVERY))[1:]:
        place = walked[-1]
        if dist(place, foe.at) <= reach and walker.crowd.has_room(place) and will_do(replace(walker.figure, at=place)):
            way = ways_along(walker, walked)[0]
            return None if way.why_not else way.command
    return None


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
