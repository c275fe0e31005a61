"""Everything that the rules now call for."""

from collections.abc import Iterator

from rules.engine.actions import Choice, Due
from rules.engine.explain import count, listed
from rules.mythus.checks.joss import RollJoss, without_joss
from rules.mythus.clock.actions import EndCT
from rules.mythus.fight.dues import fight_dues
from rules.mythus.fight.planning import Forgo
from rules.mythus.figure.condition import out_of_fight, wound_state
from rules.mythus.figure.effects import CLOCK
from rules.mythus.martial.designs import Judge
from rules.mythus.martial.own_techniques import write_design
from rules.mythus.referee.set_status import SetStatus
from rules.mythus.senses import SENSES
from rules.mythus.state.status import Figure, Scene
from rules.mythus.turn.timeline import has_foe

NEXT_CT = (Choice("Next CT", EndCT()),)


def dues(scene: Scene) -> list[Due]:
    """Return what the Due strip lists, in order."""
    personal = (due for figure in scene.figures.values() for due in _personal_dues(scene, figure))
    return sorted([*_dues_of_play(scene), *personal], key=lambda due: due.order)


def routine_dues(scene: Scene) -> list[Due]:
    """Return those of `dues` that are routine, without looking for what waits on a person's choice."""
    return sorted((due for due in _dues_of_play(scene) if due.routine), key=lambda due: due.order)


def _dues_of_play(scene: Scene) -> list[Due]:
    found = list(fight_dues(scene))
    if scene.in_encounter and not _has_opponents(scene):
        found = [due for due in found if not isinstance(due.choices[0].command, Forgo)]
        found.append(Due("next", "Nobody has a foe in sight", (), NEXT_CT, routine=False, order=90, may_finish=True))
    elif scene.in_encounter and not found:
        found.append(Due("next", f"Everyone has acted in CT {scene.move}", (), NEXT_CT, routine=False, order=90))
    if unrolled := without_joss(scene):
        text, about = f"Joss for {count(len(unrolled), 'figure')}", tuple(figure.id for figure in unrolled)
        found.append(Due("joss", text, about, (Choice("Throw", RollJoss()),), order=5))
    return [*found, *SENSES.dues(scene)]


def _has_opponents(scene: Scene) -> bool:
    standing = (each for each in scene.figures.values() if not out_of_fight(each, scene.rules))
    return any(has_foe(scene, figure) for figure in standing)


def _personal_dues(scene: Scene, figure: Figure) -> Iterator[Due]:
    """Yield what waits on one figure, in a fight or not: its fate, or a proposed technique."""
    who = figure.id
    if figure.status.fate == "alive" and wound_state(figure.card, figure.status.damage) == "dying":
        fates = (
            Choice("Dead", SetStatus(actor=who, fate="dead")),
            Choice("Lives", SetStatus(actor=who, fate="spared")),
        )
        usual = 1 if figure.played else 0  # only a referee puts an end to a player's persona
        yield Due(f"fate-{who}", f"{figure.name} is dying", (who,), fates, routine=False, order=80, default=usual)
    if figure.status.effects and figure.status.fate != "dead":
        secrets = (each for each in figure.status.effects if scene.rules.conditions[each.condition].secret)
        if states := [CLOCK.reminder(figure, scene.rules, each) for each in secrets]:
            text = f"{figure.name} is {listed(states)}, and shows no sign of it"
            yield Due(f"unnoticed:{who}", text, (who,), routine=False, order=95)
    if design := figure.status.proposal:
        verdicts = (Choice("Approve", Judge(actor=who, approve=True)), Choice("Decline", Judge(actor=who)))
        yield Due(
            f"design-{who}", f"{figure.name} proposes {write_design(design)}", (who,), verdicts, routine=False, order=85
        )
