"""What state a figure is in, all of it derived from its status and stance."""

from rules.explain import Modifier
from rules.mythus.card import Card
from rules.mythus.rulebook import Rulebook
from rules.mythus.state import Figure, Scene

OUT = ("dead", "dying", "helpless", "unconscious", "yielded")
DOWN = {"dead", "dying", "helpless", "unconscious", "stunned", "entangled", "prone"}


def thresholds(card: Card) -> dict[str, int]:
    """The least damage that brings each state, the worst first."""
    return {"dying": max(card["P"], 1), "helpless": max(card.cl, 1), "dazed": max(card.wl, 1)}


def wound_state(card: Card, damage: int) -> str:
    if damage < card.wl:
        return ""
    return next((state for state, least in thresholds(card).items() if damage >= least), "")


def conditions(figure: Figure) -> list[str]:
    status, stance = figure.status, figure.stance
    if status.fate == "dead":
        return ["dead"]
    wound = wound_state(figure.card, status.damage) if status.damage else ""
    found = [
        "helpless" if wound == "dying" and status.fate == "spared" else wound,
        "unconscious" if status.asleep else "",
        "stunned" if stance.delay else "",
        stance.held.state if stance.held else "",
        "disarmed" if stance.dropped else "",
        *status.conditions,
    ]
    return [each for each in found if each]


def out(figure: Figure) -> str:
    """The condition that takes it out of the fight, if any does."""
    status = figure.status
    if status.damage < figure.card.wl and not (status.asleep or status.conditions or status.fate == "dead"):
        return ""  # nearly everyone, and this is asked more than anything else in a fight
    for each in conditions(figure):
        if each in OUT:
            return each
    return ""


def why_out(figure: Figure, rules: Rulebook) -> str:
    return f"{figure.name} is {rules.conditions[state].label}." if (state := out(figure)) else ""


def hindrances(figure: Figure, rules: Rulebook) -> tuple[Modifier, ...]:
    states = set(conditions(figure))
    dazed = rules.modifier("dazed", "states", "dazed", bool(states & {"dazed", "stunned"}))
    return dazed + rules.modifier("prone", "states", "prone", bool(states & DOWN))


def exposure(target: Figure, rules: Rulebook) -> tuple[Modifier, ...]:
    states = set(conditions(target))
    label = "foe prone" if states & DOWN else "foe immobilized"
    return rules.modifier(label, "states", "exposed", bool(states & {*DOWN, "immobilized"}))


def victim_of(scene: Scene, holder_id: str) -> Figure | None:
    return next(
        (each for each in scene.figures.values() if each.stance.held and each.stance.held.by == holder_id), None
    )


def stuck_to(scene: Scene, figure_id: str) -> list[Figure]:
    return [each for each in scene.figures.values() if each.stance.sticking == figure_id]


def joss_left(figure: Figure) -> int:
    return max(0, figure.card.joss + figure.status.joss)


def pace(figure: Figure, rules: Rulebook) -> float:
    """Yards in a CT."""
    return round(figure.card.yards / rules.number("time", "cts") / (2 if "dazed" in conditions(figure) else 1), 1)
