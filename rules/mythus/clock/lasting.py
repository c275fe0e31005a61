"""What conditions cost in each CT, and how they run their course while hours pass."""

from rules.engine.durations import Effect, is_brief
from rules.engine.explain import Modifier, count
from rules.mythus.amount import read_amount
from rules.mythus.figure.condition import conditions, wound_state
from rules.mythus.figure.effects import CLOCK
from rules.mythus.state.status import Figure, Play

MAX_CTS_PLAYED_OUT = 1000


def count_a_ct(play: Play, figure_id: str, *, hours_pass: bool = False) -> None:
    """Take what the figure's conditions cost, and count one CT off them."""
    if play[figure_id].status.effects:
        for effect in CLOCK.charged(play[figure_id], play.rules, hours_pass=hours_pass):
            _pay(play, play[figure_id], effect)
    CLOCK.end_move(play, figure_id)


def _pay(play: Play, figure: Figure, effect: Effect) -> None:
    """Deal or heal a condition's damage. It stops at dying, since death is the referee's word."""
    condition, status = play.rules.conditions[effect.condition], figure.status
    if status.fate == "dead" or not (condition.damage_cost or condition.dice_cost):
        return
    points = condition.damage_cost
    if points >= 0 and wound_state(figure.card, status.damage) == "dying":
        return
    if condition.dice_cost:
        amount, purpose = read_amount(condition.dice_cost), f"damage for being {condition.label}"
        faces = play.roll_all(amount.dice(purpose, figure.id, secret=condition.unseen))
        plus = [Modifier("plus", amount.plus)] if amount.plus else []
        points += max(play.show(purpose, figure.id, faces, *plus, unnoticed=condition.unseen), 0)
    if not (points := max(points, -status.damage)):
        return
    play.set_status(figure.id, damage=status.damage + points)
    text = "{who} takes {points} of damage" if points > 0 else "{who} heals {points} of damage"
    play.say(text, who=figure, points=count(abs(points), "point"), gives_away=[figure.id], minor=True)
    for key in conditions(play[figure.id]):
        if key not in conditions(figure):
            play.say("{who} is {what}", who=figure, what=play.rules.conditions[key].label)
    if points > 0:
        CLOCK.note_hurt(play, figure.id)


def play_out_cts(play: Play) -> None:
    """Before hours pass, count CTs one by one for whoever has a condition whose course depends on each of them."""
    for figure_id in play.scene.figures:
        for _ in range(MAX_CTS_PLAYED_OUT):
            if not _needs_each_ct(play, figure_id):
                break
            count_a_ct(play, figure_id, hours_pass=True)
        else:
            CLOCK.end_all(play, figure_id, lambda each: is_brief(each, play.rules))


def _needs_each_ct(play: Play, figure_id: str) -> bool:
    """Return whether the figure has a brief condition that is thrown for, costs something or turns into another."""
    status, rules = play[figure_id].status, play.rules
    brief = (rules.conditions[each.condition] for each in status.effects if is_brief(each, rules))
    return status.fate != "dead" and any(each.ends.die or each.ends.becomes or each.cost_words() for each in brief)
