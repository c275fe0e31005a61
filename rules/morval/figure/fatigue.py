"""Spending and regaining fatigue points."""

from rules.morval.figure.condition import conditions, is_immune
from rules.morval.figure.mount import OF_MOUNT, plain_mount
from rules.morval.rulebook import Rulebook
from rules.morval.terms import Figure, Play


def exertion_cost(rules: Rulebook) -> int:
    """Return the fatigue points that one strenuous move costs, however many things made it so."""
    return rules.number("time", "exertion")


def tire(play: Play, figure_id: str, points: int) -> None:
    """Spend fatigue points, or regain them if negative, and say so if the figure tires, collapses or recovers."""
    figure = play[figure_id]
    if points > 0 and is_immune(figure, play.rules, "fatigue"):
        return
    if (fatigue := _fatigue_after(figure, points)) != figure.status.fatigue:
        play.set_status(figure_id, fatigue=fatigue)
        _say_weariness(play, "{who}", figure, play[figure_id])


def tire_mount(play: Play, rider_id: str, points: int) -> None:
    """Spend or regain fatigue points, as `tire` does, for a mount that has no card."""
    mount = plain_mount(play[rider_id], play.rules)
    if (fatigue := _fatigue_after(mount, points)) != mount.status.fatigue:
        play.set_status(rider_id, mount_fatigue=fatigue)
        _say_weariness(play, "{who}" + OF_MOUNT, mount, plain_mount(play[rider_id], play.rules))


def _fatigue_after(figure: Figure, points: int) -> int:
    return max(min(figure.status.fatigue + points, figure.card.collapsed), 0)


def _say_weariness(play: Play, subject: str, was: Figure, now: Figure) -> None:
    """Say so if the figure has tired, collapsed or recovered."""
    before, after = _weariness(was), _weariness(now)
    if after == before:
        return
    if after == "collapsed":
        change = "collapses from fatigue"
    elif before == "collapsed":
        change = "is up again, but tired" if after else "is up again, and rested"
    else:
        change = "is tired" if after else "is no longer tired"
    play.say(f"{subject} {change}", who=now)


def fatigue_words(figure: Figure) -> str:
    return f"fatigue {figure.status.fatigue} of {figure.card.tired}/{figure.card.collapsed}"


def _weariness(figure: Figure) -> str:
    return next((key for key in conditions(figure) if key in ("tired", "collapsed")), "")
