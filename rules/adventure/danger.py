"""Whether the party is in danger, so that its moves must be counted."""

from rules.adventure.figures import living, party_of
from rules.engine.scene import AnyScene
from rules.interface.ruleset import RuleSet


def is_in_danger(ruleset: RuleSet, scene: AnyScene) -> bool:
    """Return whether a foe who can fight is in the party's sight, or is aware of it.

    One who lies concealed does not count, since counting the moves would betray it.
    """
    sides = {each.side for each in living(ruleset, scene, party_of(scene))}
    hostile = {other for other in scene.sides if any(scene.are_foes(side, other) for side in sides)}
    return any(
        not ruleset.play.gate.is_visibly_out(figure, scene.rules)
        for figure in scene.figures.values()
        if figure.side in hostile and not figure.concealed
        if not figure.hidden or figure.mind.awareness != "unaware"
    )
