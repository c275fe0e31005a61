"""Whether a check passes."""

from collections.abc import Sequence

from rules.adventure.checks import LIGHT, Check
from rules.adventure.figures import living
from rules.board.shapes import holds
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.ruleset import RuleSet
from rules.interface.sight import sight_of
from rules.text.folding import name_key


def passes(check: Check, ruleset: RuleSet, scene: AnyScene, actors: Sequence[str], party: Sequence[str]) -> bool:
    """Return whether a check passes. `party` are those of the party who are there."""
    if check.kind == "flag":
        return scene.progress.has_flag(check.name) != check.negated
    figures = living(ruleset, scene, actors if check.of == "actor" else party)
    answers = [_is_true_of(check, ruleset, scene, each) for each in figures]
    found = bool(answers) and all(answers) if check.of == "everyone" else any(answers)
    return found != check.negated


def is_named(ruleset: RuleSet, item: str, name: str) -> bool:
    """Return whether an item in a kit is what the referee named, however that was capitalised."""
    return name_key(item) == name_key(name) or ruleset.trade.is_a(item, name)


def _is_true_of(check: Check, ruleset: RuleSet, scene: AnyScene, figure: AnyFigure) -> bool:
    if check.kind == "carries":
        return any(count > 0 and is_named(ruleset, item, check.name) for item, count in figure.kit.items())
    if check.kind == "condition":
        return check.name in ruleset.effects.conditions_of(figure)
    if check.name == LIGHT:
        return _has_light(ruleset, scene, figure)
    trait = ruleset.effects.traits.get(check.name)
    return trait is not None and trait.holds(scene, figure)


def _has_light(ruleset: RuleSet, scene: AnyScene, figure: AnyFigure) -> bool:
    """Return whether a figure bears a burning light, or stands where one on the board shines."""
    if ruleset.board.light_of(scene, figure):
        return True
    if not (scene.board and figure.at):
        return False
    vision = sight_of(ruleset.board, scene)
    return any(holds(vision.lit_by(light), figure.at) for light in vision.lights)
