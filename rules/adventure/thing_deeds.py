"""What a figure could do about a door, a chest, a heap or a trap that is tapped: the move there, and the rest."""

from cmath import rect
from collections.abc import Iterator
from math import tau

from msgspec.structs import replace

from rules.adventure.chests import OpenChest, Take
from rules.adventure.locks import DisarmTrap, PickLock
from rules.adventure.talking import Talk
from rules.adventure.things import OnThing
from rules.board.geometry import rounded
from rules.board.state import CHEST, GOODS, TRAP, Feature
from rules.engine.actions import FigureAction
from rules.engine.explain import capital
from rules.engine.needs import CONTACT, Aim
from rules.engine.resolve import check
from rules.interface.approach import ways_along
from rules.interface.deeds import BEARINGS, Deed, door_deed
from rules.interface.doors import key_for
from rules.interface.ruleset import RuleSet
from rules.interface.step import Step
from rules.interface.walker import Walker
from rules.refusal import Refusal

BESIDE = 1.15  # inches from a spot at which a figure stands to work on it


def thing_deeds(ruleset: RuleSet, walker: Walker, thing: Feature) -> list[Deed]:
    """Return the deeds on a thing as the walker knows it, the likeliest first."""
    scene, figure, is_door = walker.scene, walker.figure, thing.shape == "line"
    if is_door:
        opening = door_deed(walker, thing)
        deeds, step, why_not = [opening], opening.step, opening.why_not
    else:
        deeds, (step, why_not) = [], _way_to(walker, thing)
    for words, command in _commands(ruleset, walker, thing):
        reason = why_not or command.why_not(scene, figure)
        words = f"Go and {words}" if step else capital(words)
        deeds.append(Deed(key=command.key, words=words, door=thing.id, step=step, command=command, why_not=reason))
    if thing.tried and not thing.open and not key_for(figure, thing):  # trying it again comes last
        deeds = [replace(each, circumstances=("Locked", *each.circumstances)) for each in (*deeds[1:], *deeds[:1])]
    return sorted(deeds, key=lambda each: bool(each.why_not))


def talk_deeds(ruleset: RuleSet, walker: Walker) -> Iterator[Deed]:
    """Yield the deed of talking to each figure in earshot that is neither a friend nor a foe."""
    scene, figure, action = walker.scene, walker.figure, ruleset.play.actions.get(Talk.key)
    if not (action and issubclass(action, Talk)):
        return
    for other in action.listeners(scene, figure):
        if not (scene.are_foes(figure.side, other.side) or scene.are_friendly(figure.side, other.side)):
            command = action(actor=figure.id, target=other.id)
            try:
                check(command, scene)
            except Refusal:
                continue
            yield Deed(key=command.key, words=f"Talk to {other.name}", target=other.id, command=command)


def _commands(ruleset: RuleSet, walker: Walker, thing: Feature) -> Iterator[tuple[str, FigureAction]]:
    """Yield the words and the command for all that could be done to a thing, but for working a door."""
    scene, figure = walker.scene, walker.figure
    word = thing.public_name or f"the {walker.rules.word_for(scene, thing)}"
    is_locked = thing.tried and not thing.open and not walker.rules.is_broken(scene, thing)
    wanted = {
        OpenChest.key: (thing.kind == CHEST and not thing.open, f"open {word}"),
        Take.key: (thing.kind == GOODS or (thing.kind == CHEST and thing.open), "take all that is there"),
        DisarmTrap.key: (thing.kind == TRAP and not thing.open, f"disarm {word}"),
        PickLock.key: (is_locked and thing.lock != "none", "pick the lock"),
    }
    for key, (applies, words) in wanted.items():
        if applies and (action := ruleset.play.actions.get(key)) and issubclass(action, OnThing):
            yield words, action(actor=figure.id, thing=thing.id)
    if is_locked:
        yield from ruleset.play.ways_to_force(scene, figure, thing)


def _way_to(walker: Walker, thing: Feature) -> tuple[Step | None, str]:
    """Return the move that brings a figure beside a spot, if it needs one, or else why it has none."""
    rules, scene, figure, at = walker.rules, walker.scene, walker.figure, thing.points[0]
    if not rules.step.gate.measure(scene, figure, Aim("", CONTACT, feature=thing.id)):
        return None, ""
    ring = (complex(*at) + rect(BESIDE, tau * each / BEARINGS) for each in range(BEARINGS))
    places = [rounded((each.real, each.imag)) for each in ring]
    places = [each for each in places if walker.can_stand_at(each) and not rules.obstruction(scene, (each, at))]
    route = walker.nearest(places) if places else None
    if route is None:
        return None, f"{figure.name} finds no way there."
    ways = ways_along(walker, route.path)
    way = next((each for each in ways if not each.why_not), None)
    return (way.command, "") if way else (None, ways[-1].why_not)
