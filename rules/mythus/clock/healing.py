"""Healing by the calendar. Damage heals a point at a time, and then broken bones knit."""

from msgspec.structs import replace

from rules.engine.explain import listed
from rules.interface.calendar import HOURS_A_DAY
from rules.interface.healing import Healing
from rules.mythus.figure.condition import conditions, thresholds
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.status import Figure, Status

BONES_THAT_KNIT = ("broken_joint", "broken_ribs")  # a broken neck is left to the referee


def _bones(figure: Figure) -> list[str]:
    return [each for each in figure.status.conditions if each in BONES_THAT_KNIT]


def _steps(figure: Figure, rules: Rulebook) -> list[int]:
    """Return the steps. One who is dying has none until the referee has given its fate."""
    status = figure.status
    if status.fate == "dead" or not (status.damage or status.conditions):
        return []
    levels = thresholds(figure.card)
    if status.damage >= levels["dying"] and status.fate != "spared":
        return []
    grave = max(0, status.damage - levels["helpless"] + 1)
    return [
        *[rules.number("healing", "grave")] * grave,
        *[rules.number("healing", "point")] * (status.damage - grave),
        *[rules.number("healing", "bone") * HOURS_A_DAY] * len(_bones(figure)),
    ]


def _mended(figure: Figure, rules: Rulebook, steps: int) -> Status:
    status = figure.status
    damage = max(0, status.damage - steps)
    knit = _bones(figure)[: max(0, steps - status.damage)]
    return replace(
        status,
        damage=damage,
        fate=status.fate if damage >= thresholds(figure.card)["dying"] else "alive",
        conditions=tuple(each for each in status.conditions if each not in knit),
    )


def _hurt(figure: Figure, rules: Rulebook) -> str:
    states = ("dead", "dying", "helpless", "dazed", *BONES_THAT_KNIT)
    damage = [f"{figure.status.damage} damage"] if figure.status.damage else []
    return listed([*damage, *(rules.conditions[each].label for each in conditions(figure) if each in states)])


HEALING = Healing(steps=_steps, mended=_mended, hurt=_hurt)
