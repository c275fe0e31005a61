"""Which spells a figure can cast, from learning or from an artefact, and whether it can pay for them."""

import re
from collections.abc import Mapping

from rules.morval.figure.carrying import cached_by_equipment
from rules.morval.figure.gate import GATE
from rules.morval.rulebook import Rulebook
from rules.morval.spell import Spell
from rules.morval.terms import Figure, Play


def mpu_left(figure: Figure) -> int:
    return max(figure.card.mpu_max - figure.status.mpu_spent, 0)


def spend_mpu(play: Play, figure_id: str, mpu: int) -> None:
    play.set_status(figure_id, mpu_spent=play[figure_id].status.mpu_spent + mpu)


def why_cannot_pay(figure: Figure, mpu: int) -> str:
    """Say why the figure cannot pay, in words that follow a spell's name."""
    if mpu <= mpu_left(figure):
        return ""
    means = f"can hold {figure.card.mpu_max}" if mpu > figure.card.mpu_max else f"has {mpu_left(figure)}"
    return f"needs {mpu} MPU; {figure.name} {means}"


def why_cannot_cast_unaided(figure: Figure, rules: Rulebook, key: str) -> str:
    """Say why the figure cannot cast even the spell's cheapest form unaided, to follow the spell's name."""
    if key not in figure.card.spells:
        return f"is not a spell that {figure.name} has learnt"
    if silenced := GATE.forbidden(figure, rules, "speak"):
        return f"must be spoken, and {silenced.removesuffix('.').removesuffix(', and cannot speak')}"
    spell = rules.spells[key]
    costs = (spell.cost, spell.other_cost, spell.variant_cost)
    return why_cannot_pay(figure, min(cost for cost in costs if cost is not None))


def bears_name(item: str, spell: Spell) -> bool:
    """Whether an item's name holds the spell's as whole words, so that a forget-me-not is only a flower."""
    words, item = spell.name.casefold().split(), item.casefold()
    if words[0] not in item:  # far quicker than the pattern, and nearly always enough
        return False
    return bool(re.search(rf"(?<![\w-]){' ?'.join(map(re.escape, words))}(?![\w-])", item))


@cached_by_equipment
def artefacts(figure: Figure, rules: Rulebook) -> Mapping[str, str]:
    """Return the item in the kit that gives each spell, by the spell's key."""
    carried = [item for item, number in figure.kit.items() if number > 0]
    known = {item: f"{item}; {figure.natures.get(item, '')}" for item in carried}
    found = {key: item for item in carried for key, spell in rules.spells.items() if bears_name(known[item], spell)}
    return {key: item for key, item in found.items() if rules.in_use("spells", key)}


def repertoire(figure: Figure, rules: Rulebook) -> list[str]:
    """Return the keys of the spells that the figure has learnt, and then of those that its artefacts give."""
    learnt = [key for key in figure.card.spells if key in rules.spells]
    return list(dict.fromkeys([*learnt, *artefacts(figure, rules)]))
