"""Spending and regaining fatigue points."""

from rules.morval.condition import conditions
from rules.morval.rulebook import Rulebook
from rules.morval.terms import Figure, Play


def exertion(rules: Rulebook) -> int:
    """What one strenuous move costs, however many things made it so."""
    return rules.number("time", "exertion")


def tire(play: Play, figure_id: str, points: int) -> None:
    """Spend fatigue points, or regain them if negative, and say so if the figure tires, collapses or recovers."""
    figure = play[figure_id]
    fatigue = max(min(figure.status.fatigue + points, figure.card.collapsed), 0)
    if fatigue == figure.status.fatigue:
        return
    play.set_status(figure_id, fatigue=fatigue)
    before, after = _weariness(figure), _weariness(play[figure_id])
    if after == before:
        return
    if after == "collapsed":
        play.say("{who} collapses from fatigue", who=figure)
    elif before == "collapsed":
        play.say("{who} is up again, but tired" if after else "{who} is up again, and rested", who=figure)
    else:
        play.say("{who} is tired" if after else "{who} is no longer tired", who=figure)


def fatigue_words(figure: Figure) -> str:
    return f"fatigue {figure.status.fatigue} of {figure.card.tired}/{figure.card.collapsed}"


def _weariness(figure: Figure) -> str:
    return next((key for key in conditions(figure) if key in ("tired", "collapsed")), "")
