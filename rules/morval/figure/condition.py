"""Which conditions a figure is in, and what they add to its throws."""

from msgspec.structs import replace

from rules.engine.conditions import UNNAMED, in_force, modifiers_to
from rules.engine.durations import has_immunity
from rules.engine.explain import Modifier
from rules.engine.kept import kept_modifiers
from rules.morval.rulebook import Rulebook
from rules.morval.tables import Condition
from rules.morval.terms import Figure


def conditions(figure: Figure) -> list[str]:
    """Return the keys of the figure's conditions, whatever their cause. One that has two causes counts once."""
    status, stance = figure.status, figure.stance
    harm = status.harm
    if harm == "dead":
        return ["dead"]
    keys: list[str] = [] if harm == "unhurt" else [harm]
    if status.fatigue >= figure.card.tired:
        keys.append("collapsed" if status.fatigue >= figure.card.collapsed else "tired")
    if not (stance.fear or status.mounted or status.effects or status.doses or stance.morale.state != "steady"):
        return keys  # as for most figures, most of the time
    if stance.fear:
        keys.append(stance.fear)
    if status.mounted and stance.mount.fear == "stampeding":
        keys.append("carried_off")
    keys += stance.morale.conditions
    for dose in status.doses:
        keys += dose.conditions
    for effect in status.effects:
        keys.append(effect.condition)
    return keys if len(keys) < 2 else list(dict.fromkeys(keys))


def conditions_in_force(figure: Figure, rules: Rulebook) -> list[str]:
    """Return the figure's conditions, less any that another replaces, as terrified does demoralised."""
    keys = conditions(figure)
    return keys if len(keys) < 2 else in_force(keys, rules.conditions)


def condition_as_felt(figure: Figure, rules: Rulebook, key: str) -> Condition:
    """Return the condition, without its name if it is kept from its bearer. House rules can give such a one effects."""
    condition = rules.conditions[key]
    if condition.unseen and any(each.secret and each.condition == key for each in figure.status.effects):
        return replace(condition, label=UNNAMED)
    return condition


def condition_for_refusal(figure: Figure, rules: Rulebook, key: str) -> Condition:
    """Return the condition as a refusal may name it.

    Any player may meet a refusal, so it names no unseen state of the referee's figures.
    """
    condition = rules.conditions[key]
    if not condition.unseen:
        return condition
    return condition_as_felt(figure, rules, key) if figure.played else replace(condition, label=UNNAMED)


def is_helpless(figure: Figure, rules: Rulebook) -> bool:
    """Whether the figure is unable to defend itself."""
    return bool(conditions(figure) and why_helpless(figure, rules))


def inflicts_terror(figure: Figure, rules: Rulebook) -> bool:
    """Whether the figure has a Terror Infliction, and is in a state to frighten anyone."""
    return figure.card.terror > 0 and not is_helpless(figure, rules)


def why_helpless(figure: Figure, rules: Rulebook) -> str:
    """Return the word for what leaves the figure unable to defend itself, or "" if nothing does."""
    for key in conditions_in_force(figure, rules):
        if rules.conditions[key].helpless:
            return condition_for_refusal(figure, rules, key).label
    return ""


def is_lost(figure: Figure, rules: Rulebook) -> bool:
    """Whether the figure counts as a loss to its side, for morale."""
    keys = conditions(figure)
    return bool(keys) and any(rules.conditions[key].lost for key in keys)


def must_dodge(figure: Figure, rules: Rulebook) -> bool:
    keys = conditions(figure)
    return bool(keys) and any(rules.conditions[key].must_dodge for key in keys)


def is_immune(figure: Figure, rules: Rulebook, key: str) -> bool:
    """Whether one of the figure's conditions makes it immune to a hazard, or to another condition."""
    return has_immunity(figure.status.effects, rules.conditions, key)


def penalties(figure: Figure, rules: Rulebook, to: str, *, low_wins: bool = False) -> list[Modifier]:
    """Return what the figure's conditions and kept modifiers add to one of `TERMS`.

    With `low_wins`, a condition that helps takes off. A kept modifier counts as it was typed.
    """
    found = []
    if keys := conditions_in_force(figure, rules):
        if to == "melee":
            found = _melee_penalties(figure, rules, keys)
        else:
            found = modifiers_to(to, [condition_as_felt(figure, rules, key) for key in keys])
    if low_wins:
        found = [Modifier(each.label, -each.value) for each in found]
    return [*found, *kept_modifiers(figure, to)] if figure.status.kept else found


def net_penalty(figure: Figure, rules: Rulebook, to: str) -> int:
    """Return the sum of `penalties`."""
    return sum(each.value for each in penalties(figure, rules, to))


def protection(figure: Figure, rules: Rulebook) -> list[Modifier]:
    """Return what the figure's conditions add to a strike against it."""
    return penalties(figure, rules, "toughness", low_wins=True) if figure.status.effects else []


def _melee_penalties(figure: Figure, rules: Rulebook, keys: list[str]) -> list[Modifier]:
    feels_wounds = "wounded" in keys and not is_immune(figure, rules, "wounds")
    wound = _wound_penalty(figure, rules, keys) if feels_wounds else []
    others = [condition_as_felt(figure, rules, key) for key in keys if key != "wounded"]
    pain = sum(each.value for each in wound) + sum(each.melee for each in others if each.bodily)
    found = wound + modifiers_to("melee", others)
    for condition in others:
        eased = min(condition.eases_wounds, -pain)
        if condition.eases_any_pain and eased > 0:
            found.append(Modifier(condition.label, eased))
            pain += eased
    return found


def _wound_penalty(figure: Figure, rules: Rulebook, keys: list[str]) -> list[Modifier]:
    """Return the deduction for wounds, and whatever eases wounds alone. Easing never turns it into a bonus."""
    wounds = max(figure.status.wounds, 1) if rules.option("repeated_wounds") == "stacking" else 1
    penalty = rules.conditions["wounded"].melee * wounds
    found = [Modifier("wounded" if wounds == 1 else f"{wounds} wounds", penalty)]
    if figure.status.bandaged:
        keys = ["bandaged", *keys]
    for key in keys:
        condition = rules.conditions[key]
        eased = min(condition.eases_wounds, -penalty)
        if not condition.eases_any_pain and eased > 0:
            found.append(Modifier(condition.label, eased))
            penalty += eased
    return found
