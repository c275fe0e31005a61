"""Stepping on a trap. What it then does is a trigger, which waits for it to spring."""

from math import dist

from msgspec.structs import replace

from rules.adventure.searching import FOUND, MISSED, Search
from rules.board.paths import Path, inches_until_within, split
from rules.board.state import TRAP, Feature
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyScene
from rules.interface.ruleset import RuleSet

TRAP_INCHES = 0.6  # from its middle, within which a figure steps on it


def set_trap(scene: AnyScene, trap_id: str) -> Feature | None:
    """Return a trap, unless it has gone, been disarmed or is spent."""
    trap = scene.board.find(trap_id) if scene.board else None
    return trap if trap and trap.kind == TRAP and not trap.open else None


def inches_to_trap(ruleset: RuleSet, scene: AnyScene, figure_id: str, trap_id: str, path: Path) -> float | None:
    """Return how far along its path a figure steps on a trap, if it does. One that stands at it may step away."""
    trap = set_trap(scene, trap_id)
    if trap is None or dist(path[0], trap.points[0]) < TRAP_INCHES:
        return None
    inches = inches_until_within(path, trap.points[0], TRAP_INCHES - 0.01)
    if inches is None or "levitating" in ruleset.effects.conditions_of(scene[figure_id]):
        return None
    there = split(path, inches)[0][-1]
    return None if ruleset.board.obstruction(scene, (there, trap.points[0])) else inches


def spring(ruleset: RuleSet, play: AnyPlay, trap: Feature, figure_id: str, *, again: bool) -> bool:
    """Give a figure its last chance to see a hidden trap, and return whether it springs. It is known from then on."""
    figure, search, words = play[figure_id], ruleset.play.actions.get(Search.key), trap.public_name or "a trap"
    if trap.hidden and search and issubclass(search, Search):
        verdict = FOUND if search(actor=figure_id).spots_in_time(play, trap) else MISSED
        if play.settle(verdict, lambda: (FOUND, MISSED), more=True) == FOUND:
            play.reveal_feature(trap.id)
            play.say("{who} spots {trap}, and stops just in time", who=figure, trap=words)
            return False
    play.redraw(replace(trap, hidden=False, open=not again))
    play.say("{who} springs {trap}", who=figure, trap=words)
    return True
