"""Which conditions a figure is in, and what they add to its throws. What each one does is in the conditions table."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from rules.engine.conditions import UNNAMED
from rules.engine.durations import has_immunity
from rules.engine.explain import Modifier
from rules.engine.kept import kept_modifiers
from rules.mythus.rulebook import Rulebook, modifiers, total
from rules.mythus.state.card import Card
from rules.mythus.state.status import Figure, Scene
from rules.mythus.tables import TERMS

STICKING, HOLDING, STUCK = GRIP_CONDITIONS = "sticking", "holding", "stuck"


@lru_cache(maxsize=512)
def thresholds(card: Card) -> Mapping[str, int]:
    """Return the least damage that brings each state, the worst first."""
    return {"dying": max(card["P"], 1), "helpless": max(card.cl, 1), "dazed": max(card.wl, 1)}


def wound_state(card: Card, damage: int) -> str:
    """Return "dazed", "helpless" or "dying" for this much damage, or "" for less."""
    if damage < card.wl:
        return ""
    for state, least in thresholds(card).items():
        if damage >= least:
            return state
    return ""


def conditions(figure: Figure) -> list[str]:
    """Return the keys of the figure's conditions, whatever their cause. One with two causes counts once."""
    status, stance = figure.status, figure.stance
    if status.fate == "dead":
        return ["dead"]
    keys = []
    if status.damage and status.damage >= figure.card.wl and (wound := wound_state(figure.card, status.damage)):
        keys.append("helpless" if wound == "dying" and status.fate == "spared" else wound)
    if status.asleep:
        keys.append("unconscious")
    if stance.delay:
        keys.append("stunned")
    if stance.held:
        keys.append(stance.held.state)
    if stance.fumbled:
        keys.append("fumbled")
    if stance.dropped:
        keys.append("disarmed")
    if not (status.conditions or status.effects):
        return keys
    return list(dict.fromkeys([*keys, *status.conditions, *(effect.condition for effect in status.effects)]))


def grip_conditions(scene: Scene, figure: Figure) -> list[str]:
    """Return the keys of the conditions that come of being in contact with another figure."""
    keys = [STICKING] if figure.stance.sticking else []
    for other in scene.figures.values():
        stance = other.stance
        if stance.held and stance.held.by == figure.id:
            keys.append(HOLDING)
        if stance.sticking == figure.id:
            keys.append(STUCK)
    return keys


def out_of_fight(figure: Figure, rules: Rulebook) -> str:
    """Return the key of the condition that takes the figure out of the fight, if any does."""
    status = figure.status
    # This is asked more than anything else in a fight, where only wounds matter for nearly everyone.
    if not (status.asleep or status.conditions or status.effects or status.fate != "alive"):
        if status.damage < figure.card.wl:
            return ""
        wound = wound_state(figure.card, status.damage)
        return wound if wound and rules.conditions[wound].helpless else ""
    for key in conditions(figure):
        if rules.conditions[key].helpless:
            return key
    return ""


def is_fleeing(figure: Figure) -> bool:
    status = figure.status
    return bool(status.conditions or status.effects) and "fleeing" in conditions(figure)


@lru_cache(1024)
def _terms(keys: tuple[str, ...], what: str, rules: Rulebook) -> tuple[Modifier, ...]:
    """Return what these conditions add to one thing, such as "initiative"."""
    rows, luck = [rules.conditions[key] for key in _felt(keys, rules)], TERMS[what].is_luck
    return modifiers(
        *[(each.label, rules.value_of(getattr(each, what)) + (each.every if luck else 0)) for each in rows]
    )


def is_immune(figure: Figure, rules: Rulebook, key: str) -> bool:
    """Return whether one of the figure's conditions makes it immune to a hazard, or to another condition."""
    return has_immunity(figure.status.effects, rules.conditions, key)


def terms_for(figure: Figure, rules: Rulebook, what: str) -> tuple[Modifier, ...]:
    """Return what the figure's conditions and kept modifiers add to one of `TERMS`."""
    return _terms(tuple(conditions(figure)), what, rules) + kept_modifiers(figure, what)


def _felt(keys: Sequence[str], rules: Rulebook) -> Sequence[str]:
    """Return the keys, less being dazed if another of them is immune to that."""
    if "dazed" in keys and len(keys) > 1 and any("wounds" in rules.conditions[key].immune_to for key in keys):
        return [key for key in keys if key != "dazed"]
    return keys


def fighting_terms(keys: list[str], what: str, rules: Rulebook) -> tuple[Modifier, ...]:
    """Return what these conditions, and those that they fight as, add to "attack" or to "exposed"."""
    if not keys:
        return ()
    counted = dict.fromkeys(each for key in keys for each in (key, *rules.conditions[key].fights_as))
    return _terms(tuple(counted), what, rules)


def hindrances(figure: Figure, rules: Rulebook) -> tuple[Modifier, ...]:
    """Return what is added to the figure's own attacks and parries."""
    return fighting_terms(conditions(figure), "attack", rules)


def exposure(target: Figure, rules: Rulebook) -> tuple[Modifier, ...]:
    """Return what is added to a melee attack on the figure."""
    if not (terms := fighting_terms(conditions(target), "exposed", rules)):
        return ()
    greatest = max(terms, key=lambda each: each.value)
    counted = [each for each in terms if each.value < 0 or each is greatest]
    unseen = {rules.conditions[key].label for key in conditions(target) if rules.conditions[key].unseen}
    return tuple([Modifier(f"foe {UNNAMED if each.label in unseen else each.label}", each.value) for each in counted])


def pace(figure: Figure, rules: Rulebook) -> float:
    """Return the yards that the figure can go in a CT."""
    percent = max(0, 100 + total(terms_for(figure, rules, "move")))
    return round(figure.card.yards / rules.number("time", "cts") * (percent / 100), 1)


def victim_of(scene: Scene, holder_id: str) -> Figure | None:
    """Return the figure that this one holds, if any."""
    for figure in scene.figures.values():
        if (held := figure.stance.held) and held.by == holder_id:
            return figure
    return None


def sticky_hands_on(scene: Scene, figure_id: str) -> list[Figure]:
    """Return those who have Sticky Hands on this figure."""
    return [figure for figure in scene.figures.values() if figure.stance.sticking == figure_id]


def joss_left(figure: Figure) -> int:
    return max(0, figure.card.joss + figure.status.joss)
