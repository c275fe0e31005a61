"""What is at work in a figure without anyone's knowing, and the referee's reminders of it."""

from collections.abc import Iterator

from msgspec.structs import replace

from rules.engine.actions import Due
from rules.morval.chapter import Chapter, DueOrder
from rules.morval.figure.effects import CLOCK, is_secret
from rules.morval.magic.active_spells import EffectOrArea, castings
from rules.morval.rulebook import Rulebook
from rules.morval.state.status import Status
from rules.morval.terms import Figure, Scene


def mark_secret_effects(before: Status, after: Status, rules: Rulebook) -> Status:
    """Mark as secret the new effects that have no outward sign.

    A wound or a symptom is felt whatever its cause, so it cannot be kept from a player.
    """
    had = {each.condition for each in before.effects if not each.secret}
    effects = []
    for effect in after.effects:
        is_secret = rules.conditions[effect.condition].unseen and effect.condition not in had
        effects.append(replace(effect, secret=True) if is_secret else effect)
    return replace(after, effects=tuple(effects))


def mark_unexplained_spells(before: Scene, after: Scene) -> Scene:
    """Mark the spells that were cast between two scenes as ones that no player saw cast."""
    known = {each.serial for each in castings(before)}

    def marked(part: EffectOrArea) -> EffectOrArea:
        if part.casting is None or part.casting.serial in known:
            return part
        return replace(part, unexplained=True)

    def with_marks(figure: Figure) -> Figure:
        last = figure.stance.last_spell
        if last and last.casting.serial not in known:
            last = replace(last, unexplained=True)
        status = replace(figure.status, effects=tuple(map(marked, figure.status.effects)))
        return replace(figure, status=status, stance=replace(figure.stance, last_spell=last))

    changed = (each for key, each in after.figures.items() if each is not before.figures.get(key))
    figures = after.figures | {each.id: with_marks(each) for each in changed}
    return replace(after, figures=figures, ground=replace(after.ground, areas=tuple(map(marked, after.ground.areas))))


def reminders_due(scene: Scene) -> Iterator[Due]:
    """Remind the referee of each figure that has a secret effect, or a drug with no symptom yet."""
    for figure in scene.figures.values():
        status = figure.status
        if (status.effects or status.doses) and status.harm != "dead":
            states = [
                CLOCK.reminder(figure, scene.rules, each) for each in status.effects if is_secret(each, scene.rules)
            ]
            states += [f"drugged with a {each.kind}" for each in status.doses if not each.conditions]
            if states:
                text = f"{figure.name} is {' and '.join(dict.fromkeys(states))}, and shows no sign of it"
                yield Due(f"unnoticed:{figure.id}", text, (figure.id,), routine=False, order=DueOrder.UNNOTICED)


UNNOTICED = Chapter(prompts=(reminders_due,))
