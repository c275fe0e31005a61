"""The course of a poison or a soporific, move by move. Players see the symptoms and never the throws."""

from collections.abc import Iterator

from msgspec.structs import replace

from rules.engine.actions import Due
from rules.engine.explain import Modifier, Verdict, count
from rules.morval.chapter import DueOrder
from rules.morval.figure.condition import conditions, is_immune, net_penalty, penalties
from rules.morval.figure.harm import inflict
from rules.morval.rulebook import Rulebook
from rules.morval.state.perils import PHASES, Dose
from rules.morval.terms import Figure, Play, Scene, d10

COMA = len(PHASES["soporific"]) - 1
DEATH = len(PHASES["poison"])

_COURSE = {"better": "{who} improves", "same": "{who} is no better or worse", "worse": "{who} gets worse"}


def give_dose(play: Play, figure_id: str, dose: Dose) -> None:
    if is_immune(play[figure_id], play.rules, "drugs"):
        play.say("{who} is immune to drugs", who=play[figure_id], unnoticed=True)
        return
    play.set_status(figure_id, doses=(*play[figure_id].status.doses, dose))


def _modifiers(dose: Dose, rules: Rulebook) -> list[Modifier]:
    """Return the modifiers to a move's throw against a dose.

    Vomiting can cancel the DS, but does no more than that, and the throws go on.
    """
    found = [Modifier(f"DS of the {dose.kind}", -dose.strength)]
    if dose.vomited:
        found.append(Modifier("vomited", min(-rules.number("doses", "vomited"), dose.strength)))
    if dose.antidote:
        found.append(rules.modifier("doses", "antidote"))
    return found


def always_kills(dose: Dose, rules: Rulebook, bonus: int = 0) -> bool:
    """Whether this is a poison against which, as things stand, no throw brings an improvement."""
    if dose.kind != "poison" or dose.wearing_off:
        return False
    lead = bonus + sum(each.value for each in _modifiers(dose, rules))
    return rules.result("drug_course", lead + 9) != "better" and rules.result("drug_course", lead) == "worse"


def is_doomed(figure: Figure, rules: Rulebook) -> bool:
    """Whether the figure will die of poison unless it is treated."""
    if figure.status.harm == "dead":
        return False
    return any(always_kills(dose, rules, net_penalty(figure, rules, "drugs")) for dose in figure.status.doses)


def poison_warnings(scene: Scene) -> Iterator[Due]:
    """Remind the referee of each figure that will die of poison unless it is treated."""
    for figure in scene.figures.values():
        if is_doomed(figure, scene.rules):
            text = f"{figure.name} will die of poison unless given an antidote or made to vomit"
            yield Due(f"poison:{figure.id}", text, (figure.id,), routine=False, order=DueOrder.POISON)


def run_doses(play: Play) -> None:
    """At the end of a move, take every dose one step along its course."""
    for figure in [each for each in play.scene.figures.values() if each.status.doses and each.id not in play.spared]:
        left = []
        for dose in figure.status.doses:
            if play[figure.id].status.harm == "dead":
                break
            if after := _after_a_move(play, figure, dose):
                left.append(after)
        dead = play[figure.id].status.harm == "dead"
        play.set_status(figure.id, doses=() if dead else tuple(left))
        if not dead:
            _say_symptoms(play, figure)


def _say_symptoms(play: Play, before: Figure) -> None:
    """Say only what an onlooker would see change."""
    was, now = conditions(before), conditions(play[before.id])
    new = [key for key in now if key not in was]
    gone = [key for key in was if key not in now]
    text = "{who} is {what}" if new else "{who} is no longer {what}"
    for key in new or gone:
        play.say(text, who=before, what=play.rules.conditions[key].label)


def _after_a_move(play: Play, figure: Figure, dose: Dose) -> Dose | None:
    """Throw for one move of a dose. Return the dose as it then is, or None if it is over."""
    if dose.wearing_off or dose.moves >= play.rules.number("doses", "longest"):
        if dose.coma > 1:
            return replace(dose, coma=dose.coma - 1)
        return _improve(play, figure, replace(dose, wearing_off=True, coma=0))
    modifiers = _modifiers(dose, play.rules) + penalties(figure, play.rules, "drugs")
    total = play.throw(d10("against a drug", figure.id), *modifiers, unnoticed=True)
    verdicts = {key: Verdict(key, text, figure.id, success=key == "better") for key, text in _COURSE.items()}
    course = play.settle(verdicts[play.rules.result("drug_course", total)], verdicts.values).key
    dose = replace(dose, moves=dose.moves + 1)
    if course == "same":
        return dose
    return _improve(play, figure, dose) if course == "better" else _worsen(play, figure, dose)


def _improve(play: Play, figure: Figure, dose: Dose) -> Dose | None:
    """Return the dose one phase milder, or None if the figure is rid of it."""
    if dose.phase > 1:
        return replace(dose, phase=dose.phase - 1)
    play.say("{who} is rid of the {drug}", who=figure, drug=dose.kind, unnoticed=True)
    return None


def _worsen(play: Play, figure: Figure, dose: Dose) -> Dose | None:
    """Return the dose one phase worse. At the last, a poison kills and a soporific brings on a coma."""
    dose = replace(dose, phase=dose.phase + 1)
    if dose.kind == "poison" and dose.phase >= DEATH:
        inflict(play, figure.id, "dead")
        play.say("{who} dies of poison", who=figure)
        return None
    if dose.kind == "poison" or dose.phase < COMA:
        return dose
    strength = dose.strength
    moves = strength * play.throw(d10("length of a coma", figure.id), note=f"times DS {strength}", unnoticed=True)
    play.say("{who}'s coma lasts {time}", who=figure, time=count(moves, "move"), unnoticed=True)
    return replace(dose, phase=COMA if moves else COMA - 1, wearing_off=True, coma=moves)
