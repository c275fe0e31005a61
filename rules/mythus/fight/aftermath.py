"""Keeping holds, plans and stuns true to whatever has just happened."""

from msgspec.structs import replace

from rules.mythus.condition import out
from rules.mythus.fight.grips import let_go, lose_contact
from rules.mythus.fight.sequence import fitting
from rules.mythus.fight.stun import serve
from rules.mythus.fight.timeline import to_come, undeclared
from rules.mythus.state import Figure, Play, Scene, Stance


def tidy(play: Play) -> None:
    for figure in list(play.scene.figures.values()):
        stance = figure.stance
        if stance.held:
            holder = play[stance.held.by]
            if out(figure) or out(holder) or holder.stance.delay or holder.stance.held:
                let_go(play, holder.id)
        if stance.sticking and (out(figure) or stance.delay or out(play[stance.sticking])):
            lose_contact(play, figure)
        if out(figure) and (stance.plan or stance.delay):
            play.set_stance(figure.id, plan=(), delay=0, stunned_at=None)
        elif (
            stance.plan
            and (plan := fitting(figure, stance.done, stance.plan, play.rules, play.scene.move)) != stance.plan
        ):
            play.set_stance(figure.id, plan=plan)
    _end_stuns(play)


def _end_stuns(play: Play) -> None:
    """Those that run out before the next action. The rest are left to the end of the CT."""
    if not any(each.stance.delay for each in play.scene.figures.values()):
        return
    coming = to_come(play.scene)
    if any(beat.step for beat in coming) and not undeclared(play.scene):
        for beat in coming:
            if beat.step:
                return
            serve(play, beat.who)


def _in_touch(scene: Scene, figure: Figure, other_id: str) -> bool:
    return other_id in scene.figures and scene[other_id].hidden == figure.hidden


def mend(scene: Scene) -> Scene:
    figures = dict(scene.figures)
    for figure in scene.figures.values():
        stance = figure.stance
        if stance.held and not _in_touch(scene, figure, stance.held.by):
            stance = replace(stance, held=None)
        if stance.sticking and not _in_touch(scene, figure, stance.sticking):
            stance = replace(stance, sticking="")
        if stance is not figure.stance:
            figures[figure.id] = replace(figure, stance=stance)
    return replace(scene, figures=figures)


def withdrawn(stance: Stance) -> Stance:
    """The plan stays, since a hidden figure has a place on the referee's timeline."""
    return replace(stance, held=None, sticking="", foe="")
