"""Morval Earth's tactics, as a rehearsal sees them."""

from rules.interface.tactics import Tactics
from rules.morval.figure.harm import HARMS
from rules.morval.tactics.fighting import FIGHTING
from rules.morval.tactics.habits import HABITS
from rules.morval.tactics.ignored import ignored_abilities
from rules.morval.terms import Figure
from rules.tactics.fighting import IN_THE_FIGHT


def new_harm(before: Figure, after: Figure) -> int:
    """Return how badly a figure has just been hurt: 0 for not at all, then wounded, crippled and killed."""
    was, now = before.status, after.status
    if now.harm != was.harm:
        return HARMS.index(now.harm)
    return HARMS.index("wounded" if now.wounds > was.wounds else "unhurt")


TACTICS = Tactics(
    harms=("wounded", "crippled", "killed"),
    turn="move",
    max_turns=40,
    unit="inches",
    distance=18,
    habits=HABITS,
    can_fight=lambda scene, figure: FIGHTING.footing(scene, figure) in IN_THE_FIGHT,
    harm=new_harm,
    ignored=ignored_abilities,
)
