"""Keeping holds, plans and stuns true to whatever has just happened."""

from msgspec.structs import replace

from rules.mythus.figure.condition import out_of_fight, victim_of
from rules.mythus.figure.gate import GATE, sits_out
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.status import Figure, Play, Scene, Stance, Step
from rules.mythus.turn.grips import let_go, lose_contact
from rules.mythus.turn.sequence import part_that_fits
from rules.mythus.turn.stun import serve_stun
from rules.mythus.turn.timeline import awaiting_initiative, end_of_stun, first_planned_segment


def update_stances(play: Play) -> None:
    """End the holds, contacts and stuns that can no longer last, and cut the changed figures' plans to what fits."""
    figures, rules = play.scene.figures, play.rules
    involved = [
        figure
        for figure in figures.values()
        if (stance := figure.stance).held or stance.delay or stance.sticking or stance.other_hand == "grip"
    ]
    for figure in involved:
        stance = figure.stance
        if stance.held and (out_of_fight(figure, rules) or GATE.forbidden(play[stance.held.by], rules, "hands")):
            let_go(play, stance.held.by)
        if stance.sticking and (_loses_contact(figure, rules) or out_of_fight(play[stance.sticking], rules)):
            lose_contact(play, figure)
        if stance.delay and out_of_fight(figure, rules):
            play.set_stance(figure.id, delay=0, stunned_at=None)
    for figure in [figures[each] for each in play.touched if figures[each].stance.plan]:
        stance, fitting = figure.stance, tuple[Step, ...]()
        if not sits_out(figure, rules):
            fitting = part_that_fits(figure, stance.done, stance.plan, rules, play.scene.move)
        if len(fitting) < len(stance.plan):
            play.set_stance(figure.id, plan=fitting)
    for figure in involved:
        if figure.stance.other_hand == "grip" and not victim_of(play.scene, figure.id):
            play.set_stance(figure.id, other_hand="free")
    if stunned := [figures[each.id] for each in involved if figures[each.id].stance.delay]:
        _end_stuns(play, stunned)


def _loses_contact(figure: Figure, rules: Rulebook) -> bool:
    return any(condition.helpless or condition.breaks_contact for condition in GATE.conditions(figure, rules))


def _end_stuns(play: Play, stunned: list[Figure]) -> None:
    """End the stuns that run out before the next action. The rest are left to the end of the CT."""
    ends = sorted((end, each.id) for each in stunned if (end := end_of_stun(each, play.rules)) is not None)
    if not ends or (first := first_planned_segment(play.scene.figures.values(), play.rules)) is None:
        return
    if ends[0][0] <= first and not awaiting_initiative(play.scene):
        for end, figure_id in ends:
            if end <= first:
                serve_stun(play, figure_id)


def _is_in_touch(scene: Scene, figure: Figure, other_id: str) -> bool:
    return other_id in scene.figures and scene[other_id].concealed == figure.concealed


def mend(scene: Scene) -> Scene:
    """Return a loaded scene without grips on figures that have left, or of which only one is hidden."""
    figures = dict(scene.figures)
    for figure in scene.figures.values():
        stance = figure.stance
        if stance.held and not _is_in_touch(scene, figure, stance.held.by):
            stance = replace(stance, held=None)
        if stance.sticking and not _is_in_touch(scene, figure, stance.sticking):
            stance = replace(stance, sticking="")
        if stance is not figure.stance:
            figures[figure.id] = replace(figure, stance=stance)
    return replace(scene, figures=figures)


def withdrawn(stance: Stance) -> Stance:
    """Return the stance of a figure taken out of view. Its plan stays on the referee's timeline."""
    return replace(stance, held=None, sticking="", foe="")
