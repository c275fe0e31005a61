"""Being stunned, and getting over it."""

from rules.dice.sources import Die
from rules.engine.explain import Modifier
from rules.mythus.figure.condition import is_immune, out_of_fight
from rules.mythus.state.status import Play
from rules.mythus.turn.sequence import segments_left
from rules.mythus.turn.timeline import present_segment


def stun(play: Play, figure_id: str, at: int | None) -> bool:
    """Roll for a stun, and return whether there was one. `at` is the blow's segment, or None for the present one."""
    figure, rules = play[figure_id], play.rules
    if out_of_fight(figure, rules) or is_immune(figure, rules, "stun"):
        return False
    delay = figure.stance.delay
    purpose = "stun while stunned" if delay else "stun"
    faces = play.roll_all([Die(10, 1, purpose, figure_id)] * rules.number("martial", "restun" if delay else "stun"))
    resistance = Modifier("RL", -figure.card.rl(rules))
    more = play.show(purpose, figure_id, faces, resistance, note="segments of delay", outward=True)
    if more > 0:
        if at is None:
            at = present_segment(play.scene)
        play.set_stance(figure_id, delay=delay + more, stunned_at=figure.stance.stunned_at if delay else at)
    return more > 0


def serve_stun(play: Play, figure_id: str) -> None:
    """Count off as much of the figure's stun as this CT has room for."""
    figure = play[figure_id]
    stance = figure.stance
    if paid := min(stance.delay, segments_left(figure, play.rules)):
        play.set_stance(figure_id, delay=stance.delay - paid, lost=stance.lost + paid, stunned_at=None)
        if paid == stance.delay:
            play.say("{who} is no longer stunned", minor=True, who=figure)
