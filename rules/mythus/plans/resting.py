"""A persona as it will be once the fight is well behind it."""

from msgspec.structs import replace

from rules.mythus.rulebook import Rulebook
from rules.mythus.state.status import Figure, Stance
from rules.plans.activities import outlasting_a_night


def rested(figure: Figure, rules: Rulebook) -> Figure:
    """Return the figure with its wounds, and without any state that a night would end."""
    status = figure.status
    lasting = tuple(key for key in status.conditions if not rules.conditions[key].ends.with_fight)
    status = replace(status, asleep=0, conditions=lasting, effects=outlasting_a_night(status.effects))
    return replace(figure, status=status, stance=Stance())
