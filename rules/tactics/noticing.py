"""What figures notice of an action: by sight, by its noise and by a comrade's shout.

Only a change is written down, so that one entry rests on another only if it would have gone otherwise without it.
"""

from operator import attrgetter

from rules.engine.actions import Action, FigureAction
from rules.engine.play import AnyPlay
from rules.tactics.lapsing import end_hiding, let_time_pass
from rules.tactics.posts import keep_track
from rules.tactics.senses import Eyes, Senses
from rules.tactics.watching import Watch

_DUTY = attrgetter("brief.duty")


def notice(senses: Senses, play: AnyPlay, command: Action) -> None:
    """Follow up an action with what is noticed of it. Where nobody has orders, nothing is."""
    scene, before = play.scene, play.start
    if not any(map(_DUTY, scene.figures.values())):
        return
    for mover in play.trails:
        keep_track(senses, play, mover, command)
    if isinstance(command, FigureAction) and command.shown_as and play[command.actor].brief.duty == "ambush":
        play.reveal(command.actor)
    if _has_no_news(senses, play, command):
        return
    watch = Watch(senses, play)
    is_new_move = scene.move != before.move
    if is_new_move:
        end_hiding(watch)
    watch.note_stealth(command)
    for mover in play.trails:
        watch.passing(play[mover])
    if is_new_move or watch.eyes.optics is not watch.eyes_before.optics:
        watch.look(watch.watchers)
        watch.lose_sight(watch.watchers)
    else:
        movers = [each for each in play.trails if watch.has_mind(play[each])]
        watch.look(movers)
        watch.lose_sight(movers)
        watch.look(watch.watchers, [each for each in play.touched | play.minded if _has_come_out(play, each)])
    watch.hear(command)
    watch.open_eyes()
    if is_new_move:
        let_time_pass(watch)


def look_about(senses: Senses, play: AnyPlay) -> None:
    """Let everyone notice what is in view."""
    if any(each.brief.duty for each in play.scene.figures.values()):
        watch = Watch(senses, play)
        watch.look(watch.watchers)
        watch.open_eyes()


def _has_no_news(senses: Senses, play: AnyPlay, command: Action) -> bool:
    """Return whether everyone is in the thick of it already, as in most of a fight, and nobody can be lost sight of."""
    scene, before = play.scene, play.start
    for figure in scene.figures.values():
        mind = figure.mind
        if mind.awareness != "hunting" or mind.lead or mind.furtive or figure.concealed:
            return False
    if scene.move != before.move and not _has_foes_in_the_open(senses, play):
        return False
    if play.trails:
        return Eyes(senses.board, scene).optics is None
    return scene.board is before.board and scene.ground is before.ground


def _has_foes_in_the_open(senses: Senses, play: AnyPlay) -> bool:
    """Return whether nothing blocks sight, and more than one side is still on its feet."""
    scene, first = play.scene, ""
    if Eyes(senses.board, scene).optics is None:
        for figure in scene.figures.values():
            if figure.side != first and senses.is_threat(figure, scene.rules):
                if first and scene.are_foes(first, figure.side):
                    return True
                first = first or figure.side
    return False


def _has_come_out(play: AnyPlay, figure_id: str) -> bool:
    was, now = play.start[figure_id], play[figure_id]
    return (was.concealed and not now.concealed) or (was.mind.furtive and not now.mind.furtive)
