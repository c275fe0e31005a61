"""Who can speak, and who can be spoken to."""

from rules.fields import Pick, figure_options
from rules.morval.condition import conditions
from rules.morval.terms import Figure, Scene
from rules.refusal import Refusal

# Helpless in a fight, but able to talk.
_AWAKE = ("collapsed", "crippled", "captured", "surrendered")


def _senseless(scene: Scene, figure: Figure, *, or_dumb: bool = False) -> str:
    for key in conditions(figure):
        condition = scene.rules.conditions[key]
        if (condition.helpless and key not in _AWAKE) or (or_dumb and "speak" in condition.forbids):
            return f"{figure.name} is {condition.label}."
    return ""


def cannot_talk(scene: Scene, figure: Figure) -> str:
    """Why the figure cannot spend this move's action on talk."""
    spent = scene.in_encounter and figure.stance.acted
    return _senseless(scene, figure, or_dumb=True) or (f"{figure.name} has no time left this move." if spent else "")


def listener_field(scene: Scene, actor: Figure, label: str) -> Pick:
    others = [each for each in scene.figures.values() if each.id != actor.id and not _senseless(scene, each)]
    others.sort(key=lambda each: scene.friendly(actor.side, each.side))
    return Pick("victim", label, options=figure_options(others))


def listener(scene: Scene, actor: Figure, victim_id: str) -> Figure:
    if victim_id in ("", actor.id):
        raise Refusal("Choose another figure.", "victim")
    if reason := _senseless(scene, scene[victim_id]):
        raise Refusal(reason, "victim")
    return scene[victim_id]
