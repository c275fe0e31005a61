"""What the board plays out for an action: who travels which way, what flies, and the word that rises from a figure.

Cues are stored with the entry, and `Story.cues_for` picks each reader's.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil, dist

from campaigns.log.story import Cue
from encounters.state.table import Table
from rules.board.geometry import Point, along, rounded
from rules.engine.actions import Action, FigureAction
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure, AnyScene
from rules.engine.secrecy import Onlookers, badges_for
from rules.interface.ruleset import RuleSet

STRIDE = 0.25  # inches between the points of a path that are checked for being in view
LONGEST_BLOW = 2  # inches between bases, beyond which a blow is shown as a missile


def cues_of(table: Table, command: Action, play: AnyPlay, sight: Onlookers) -> tuple[Cue, ...]:
    """Return the cues of a finished play. The table's rows hold its changes, and its scene is still that before."""
    if not table.scene.board:
        return ()
    strikes, words = _strikes(table.ruleset, command, play), _words(table.ruleset, table.scene, command, play)
    return (*_travels(table, play, sight), *strikes, *words)


def unseen_cues(ruleset: RuleSet, command: Action, play: AnyPlay) -> tuple[Cue, ...]:
    """Return the cues of a play that was at no table, so that nothing of it is withheld."""
    travels = (Cue("travel", figure_id, path=path) for figure_id, path in play.trails.items())
    return (*travels, *_strikes(ruleset, command, play), *_words(ruleset, play.start, command, play))


def _travels(table: Table, play: AnyPlay, sight: Onlookers) -> Iterator[Cue]:
    """Yield each path that was taken: whole for the referee, and for players as much as they saw."""
    for figure_id, path in play.trails.items():
        before = table.scene[figure_id]
        if len(set(path)) == 1:
            continue
        seen = path if _is_with_every_player(table.scene, before) else _last_stretch_in_view(sight, path)
        if seen != path:
            yield Cue("travel", figure_id, path=path, secret=True)
        if len(seen) > 1:
            yield Cue("travel", figure_id, path=seen)


def _is_with_every_player(scene: AnyScene, figure: AnyFigure) -> bool:
    """Return whether the figure is a player's and on the same side as all theirs, so that its way is no secret."""
    return figure.played and all(each.side == figure.side for each in scene.figures.values() if each.played)


def _last_stretch_in_view(sight: Onlookers, path: Sequence[Point]) -> tuple[Point, ...]:
    """Return the end of a path, from where it last came into the view of every player."""
    if sight.of_place(path[-1]) is not None:
        return ()
    backwards = [path[-1]]
    for near, far in pairwise(reversed(path)):
        steps = max(ceil(dist(near, far) / STRIDE), 1)
        for step in range(1, steps + 1):
            if sight.of_place(along(near, far, step / steps)) is not None:
                if step > 1:
                    backwards.append(rounded(along(near, far, (step - 1) / steps)))
                return tuple(reversed(backwards))
        backwards.append(far)
    return tuple(reversed(backwards))


def _strikes(ruleset: RuleSet, command: Action, play: AnyPlay) -> Iterator[Cue]:
    """Yield a blow, missile or spell from the actor to each other figure that the headline names."""
    if not isinstance(command, FigureAction) or not command.shown_as or not play.headline:
        return
    named, radius = play.headline.who.values(), ruleset.board.radius
    actor = play[command.actor]
    for target in (play[each] for each in named if each != actor.id and each in play.scene.figures):
        if actor.id not in named or not (actor.at and target.at):
            continue
        gap = dist(actor.at, target.at) - radius(actor) - radius(target)
        if command.shown_as == "spell":
            yield Cue("spell", actor.id, target.id)
        elif command.shown_as == "missile" or gap > LONGEST_BLOW:
            yield Cue("missile", actor.id, target.id)
        else:
            yield Cue("blow", actor.id, target.id)


def _words(ruleset: RuleSet, start: AnyScene, command: Action, play: AnyPlay) -> Iterator[Cue]:
    """Yield a word for each figure: the verdict on it, or else a state that has begun to show."""
    words = {each: word for each in play.touched if (word := _new_state(ruleset, start, play, each))}
    aimed_at = command.aimed_at if isinstance(command, FigureAction) else ()
    if not any(face.die.secret for face in play.faces):
        for verdict in (ruling.verdict for ruling in play.rulings):
            who = verdict.who or next(iter(aimed_at), None)
            if who and verdict.key in ruleset.display.result_words:
                words[who] = ruleset.display.result_words[verdict.key]
    for figure_id, word in words.items():
        if figure_id in start.figures:
            yield Cue("word", figure_id, word=word)


def _new_state(ruleset: RuleSet, start: AnyScene, play: AnyPlay, figure_id: str) -> str:
    """Return the label of a state that an onlooker would notice the figure has gained, if any."""
    if figure_id not in start.figures:
        return ""
    before, after = (
        badges_for(ruleset.display.badges(scene[figure_id], scene.rules), reads_card=False)
        for scene in (start, play.scene)
    )
    return next((badge.label for badge in after if badge not in before and badge.tone != "plain"), "")
