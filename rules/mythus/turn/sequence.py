"""Whether a sequence of actions fits into one CT: its attacks, its segments, its gaps and its switches."""

from collections.abc import Sequence

from rules.engine.explain import Modifier, count
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.status import Figure, Stance, Step

TIMED = ("action", "block")


def actions(steps: Sequence[Step]) -> list[Step]:
    """Return the steps that are actions, not reactions."""
    return [step for step in steps if step.role == "action"]


def has_acted(stance: Stance) -> bool:
    """Return whether a figure has taken an action in this CT. A parry is none."""
    return bool(stance.done) and any(step.role == "action" for step in stance.done)


def attacks_used(steps: Sequence[Step]) -> int:
    """Count the steps that spend an attack, which is all but Fall/Roll."""
    return len([step for step in steps if step.role != "roll"]) if steps else 0


def attacks_allowed(step: Step, ct: int) -> int:
    """Return how many attacks the step's STEEP allows in this CT. A half attack comes in even CTs."""
    return int(step.pool + 0.5) if ct % 2 == 0 else int(step.pool)


def action_lengths(steps: Sequence[Step], rules: Rulebook) -> list[int]:
    """Return the segments that each action takes, with the gap and any switch before it."""
    found, before = [], None
    for step in steps:
        if step.role != "action":
            continue
        length = step.sf
        if before:
            attached = before.chain and before.item == step.item
            length += rules.number("martial", "gap")
            if step.group != before.group and not attached:
                length += rules.number("martial", "switch")
        found.append(length)
        before = step
    return found


def segments_taken(steps: Sequence[Step], rules: Rulebook) -> int:
    """Return the segments that these steps take. A Martial Block counts, though it puts nothing later."""
    if not (blocks := [step for step in steps if step.role == "block"]):
        return sum(action_lengths(steps, rules))
    gap = rules.number("martial", "gap")
    gaps = len(blocks) if actions(steps) else max(len(blocks) - 1, 0)
    return sum(action_lengths(steps, rules)) + sum(step.sf for step in blocks) + gap * gaps


def segments_left(figure: Figure, rules: Rulebook) -> int:
    """Return the segments of this CT left for serving a stun, without those that passed before it fell."""
    stance = figure.stance
    passed = 0 if stance.start is None or stance.stunned_at is None else stance.stunned_at - stance.start
    return max(0, max(figure.card["PNSpd"], 1) - max(segments_taken(stance.done, rules) + stance.lost, passed))


def why_not_fit(figure: Figure, before: Sequence[Step], step: Step, rules: Rulebook, ct: int) -> str:
    """Return why `step` cannot follow `before`, which begins with whatever has been done."""
    stance = figure.stance
    if not (before or stance.lost or stance.delay) and step.pool >= 1 and step.cap != 0:
        return ""  # one action is always allowed
    if attacks_used(before) >= (allowed := attacks_allowed(step, ct)):
        return f"Its STEEP allows {count(allowed, 'attack')} in this CT, counting parries."
    if step.cap is not None and [other.group for other in before].count(step.group) >= step.cap:
        return f"It can be used {'once' if step.cap == 1 else f'{step.cap} times'} in a CT."
    stun = stance.lost + stance.delay
    if step.role == "parry" or not (stun or [other for other in before if other.role in TIMED]):
        return ""
    speed = figure.card["PNSpd"]
    if (needed := segments_taken([*before, step], rules)) + stun > speed:
        of_stun = f" and {stun} of stun" if stun else ""
        return f"That makes {count(needed, 'segment')}{of_stun}, and PNSpd is {speed}."
    return ""


def part_that_fits(
    figure: Figure, done: Sequence[Step], plan: Sequence[Step], rules: Rulebook, ct: int
) -> tuple[Step, ...]:
    """Return as much of the plan as can still be done."""
    before = list(done)
    for index, step in enumerate(plan):
        if why_not_fit(figure, before, step, rules, ct):
            return tuple(plan[:index])
        before.append(step)
    return tuple(plan)


def hurry_penalty(figure: Figure, rules: Rulebook) -> tuple[Modifier, ...]:
    """Return the mounting penalty on the figure's next attack or parry."""
    number = attacks_used(figure.stance.done) + 1
    return rules.modifier(
        f"action {number}", "martial", "hurried", max(0, number - rules.number("martial", "unhurried"))
    )
