"""Keeping holds, plans and stuns true to whatever has just happened."""

from msgspec.structs import replace

from rules.mythus.figure.condition import out_of_fight, victim_of
from rules.mythus.figure.gate import GATE, sits_out
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.status import Figure, Play, Scene, Stance
from rules.mythus.turn.grips import let_go, lose_contact
from rules.mythus.turn.sequence import part_that_fits
from rules.mythus.turn.stun import serve_stun
from rules.mythus.turn.timeline import awaiting_initiative, to_come


def update_stances(play: Play) -> None:
    """End the holds, contacts and stuns that can no longer last, and cut plans to what still fits."""
    rules = play.rules
    for figure in list(play.scene.figures.values()):
        stance = figure.stance
        if stance.held and (out_of_fight(figure, rules) or GATE.forbidden(play[stance.held.by], rules, "hands")):
            let_go(play, stance.held.by)
        if stance.sticking and (_loses_contact(figure, rules) or out_of_fight(play[stance.sticking], rules)):
            lose_contact(play, figure)
        if stance.delay and out_of_fight(figure, rules):
            play.set_stance(figure.id, delay=0, stunned_at=None)
        if stance.plan:
            plan = (
                ()
                if sits_out(figure, rules)
                else part_that_fits(figure, stance.done, stance.plan, rules, play.scene.move)
            )
            if plan != stance.plan:
                play.set_stance(figure.id, plan=plan)
    for figure in list(play.scene.figures.values()):
        if figure.stance.other_hand == "grip" and not victim_of(play.scene, figure.id):
            play.set_stance(figure.id, other_hand="free")
    _end_stuns(play)


def _loses_contact(figure: Figure, rules: Rulebook) -> bool:
    return any(condition.helpless or condition.breaks_contact for condition in GATE.conditions(figure, rules))


def _end_stuns(play: Play) -> None:
    """End the stuns that run out before the next action. The rest are left to the end of the CT."""
    if not any(figure.stance.delay for figure in play.scene.figures.values()):
        return
    coming = to_come(play.scene)
    if any(beat.step for beat in coming) and not awaiting_initiative(play.scene):
        for beat in coming:
            if beat.step:
                return
            serve_stun(play, beat.who)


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
