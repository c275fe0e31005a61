"""What a blow does, wherever it comes from: parries, wounds and stuns."""

from functools import lru_cache
from typing import cast, get_args

from rules.engine.explain import Modifier, Verdict, count
from rules.engine.mending import UNMENDED
from rules.morval.figure.condition import is_immune, penalties, protection
from rules.morval.figure.effects import CLOCK
from rules.morval.figure.gate import GATE
from rules.morval.figure.hands import SHIELD, things_held
from rules.morval.rulebook import Rulebook
from rules.morval.state.card import Card
from rules.morval.state.effect import Casting, Effect
from rules.morval.state.status import Harm
from rules.morval.terms import Figure, Play, d10

HARMS: tuple[Harm, ...] = get_args(Harm)

_VERDICTS = {
    "unhurt": "{who} is hit but unhurt",
    "wounded": "{who} is wounded",
    "crippled": "{who} is crippled",
    "dead": "{who} is killed",
    "stunned": "{who} is stunned",
}
VERBS = {"wounded": "wounds", "crippled": "cripples", "dead": "kills", "stunned": "stuns"}


def margins_note(card: Card) -> str:
    """Return the note that shows what a strike is read against."""
    return f"against W {card.wounded}, C {card.crippled}, D {card.dead}"


def harm_done(figure: Figure, rules: Rulebook, strike: int) -> Harm:
    """Return the harm that a strike does: the worst whose margin it reaches."""
    card = figure.card
    if strike >= card.dead:
        return "dead"
    if strike >= card.crippled:
        return "crippled"
    return harm_of_a_wound(figure, rules) if strike >= card.wounded else "unhurt"


def harm_of_a_wound(figure: Figure, rules: Rulebook) -> Harm:
    """Return what a wounding blow does. Under one optional rule, a second wound cripples."""
    second = figure.status.harm == "wounded" and rules.option("repeated_wounds") == "cripples"
    return "crippled" if second else "wounded"


@lru_cache(4096)
def harm_verdict(key: str, figure_id: str, *, wanted: bool) -> Verdict:
    """Return the verdict for a blow's result.

    `key` is a harm or "stunned"; `wanted` says whether the one acting means to hurt this figure.
    """
    return Verdict(key, _VERDICTS[key], figure_id, success=(key != "unhurt") == wanted)


def inflict(play: Play, figure_id: str, harm: str) -> None:
    """Apply harm to a figure. Harm never lessens what a figure already suffers, and a new wound is not bandaged."""
    if harm == "unhurt":
        return
    status = play[figure_id].status
    worst = max(status.harm, cast(Harm, harm), key=HARMS.index)
    wounds = status.wounds if harm == "dead" else status.wounds + 1
    play.set_status(figure_id, harm=worst, wounds=wounds, bandaged=False, mending=UNMENDED)
    CLOCK.note_hurt(play, figure_id)


def suffer_strike(play: Play, figure: Figure, *strike: Modifier, wanted: bool = False) -> None:
    """Throw a strike that comes from no foe's weapon; settle, apply and say the harm."""
    strike += tuple(protection(figure, play.rules))
    total = play.throw(d10("strike", figure.id), *strike, note=margins_note(figure.card), outward=True)
    verdicts = {key: harm_verdict(key, figure.id, wanted=wanted) for key in HARMS}
    verdict = play.settle(verdicts[harm_done(figure, play.rules, total)], verdicts.values)
    inflict(play, figure.id, verdict.key)
    play.say(verdict.text, who=figure, outward=True)


def parry(play: Play, figure: Figure, needs: int | None, *modifiers: Modifier) -> tuple[Modifier, ...]:
    """Throw for the figure's shield, if it has one in hand. Returns what comes off the strike."""
    if needs is None or SHIELD not in things_held(figure, play.rules) or GATE.forbidden(figure, play.rules, "parry"):
        return ()
    modifiers += tuple(penalties(figure, play.rules, "parry"))
    if play.throw(d10("parry", figure.id), *modifiers, needs=needs, outward=True) < needs:
        return ()
    return (Modifier("parried", -figure.card.shield_strength),)


def stun_result(dice: int, kills_at: int) -> str:
    """Return what a stunning blow of so many dice does: nothing, a stun or, if it is too hard, death."""
    if dice < 1:
        return "unhurt"
    return "dead" if dice >= kills_at else "stunned"


def stun(play: Play, figure_id: str, dice: int, *, by: str | None, casting: Casting | None = None) -> int:
    """Stun a figure for the sum of so many D10s, in moves. The sum can be 0."""
    if is_immune(play[figure_id], play.rules, "stunned"):
        play.say("{who} shakes it off at once", who=play[figure_id], outward=True)
        return 0
    faces = play.roll_all([d10("moves stunned", by)] * dice)
    moves = play.show("moves stunned", by, faces, outward=True)
    CLOCK.give(play, figure_id, Effect("stunned", "moves", moves, casting))
    if moves:
        play.say("{who} is stunned for {time}", who=play[figure_id], time=count(moves, "move"), outward=True)
    else:
        play.say("{who} shakes it off at once", who=play[figure_id], outward=True)
    return moves
