"""Surprise, which follows from who knew of whom, and since when."""

from typing import Literal

from rules.engine.scene import AnyFigure, AnyScene
from rules.tactics.senses import players_sides


def surprise(scene: AnyScene, attacker: AnyFigure, victim: AnyFigure) -> Literal["", "half", "full"]:
    """Return how far an attack would take its victim by surprise.

    The attacker must have known of its foes before this move, or be lying in wait for them. The surprise is full if the
    victim knew nothing until contact, and half if it first noticed in this move. Nothing is remembered of a figure that
    the referee moves by hand, so with one of those it is for the referee to say.
    """
    if not (attacker.brief.duty or victim.brief.duty):
        return ""
    if not all(each.brief.duty or each.side in players_sides(scene) for each in (attacker, victim)):
        return ""
    if attacker.concealed and attacker.brief.duty == "ambush":
        return "full"
    if attacker.mind.awareness == "unaware" or attacker.mind.since >= scene.move:
        return ""
    if victim.mind.awareness == "unaware":
        return "full"
    if victim.mind.since < scene.move:
        return ""
    return "full" if victim.mind.startled else "half"
