"""Healing by the calendar. A crippled figure first becomes wounded, and then its wounds close one at a time."""

from msgspec.structs import replace

from rules.engine.explain import count
from rules.interface.calendar import HOURS_A_DAY
from rules.interface.healing import Healing
from rules.morval.rulebook import Rulebook
from rules.morval.state.status import Status
from rules.morval.terms import Figure


def _steps(figure: Figure, rules: Rulebook) -> list[int]:
    status = figure.status
    if status.harm in ("unhurt", "dead"):
        return []
    wounds = [rules.number("healing", "wound") * HOURS_A_DAY] * max(status.wounds, 1)
    return [rules.number("healing", "crippled") * HOURS_A_DAY, *wounds] if status.harm == "crippled" else wounds


def _mended(figure: Figure, rules: Rulebook, steps: int) -> Status:
    status = figure.status
    closed = steps - 1 if status.harm == "crippled" else steps
    wounds = max(status.wounds, 1) - closed
    if wounds:
        return replace(status, harm="wounded", wounds=wounds)
    return replace(status, harm="unhurt", wounds=0, bandaged=False)


def _hurt(figure: Figure, rules: Rulebook) -> str:
    status = figure.status
    if status.harm == "unhurt":
        return ""
    return f"{status.harm}, with {count(status.wounds, 'wound')}" if status.wounds > 1 else status.harm


HEALING = Healing(steps=_steps, mended=_mended, hurt=_hurt)
