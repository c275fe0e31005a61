"""The course of most spells: the casting throw, the effect, whatever lasts, and any terror."""

from msgspec.structs import replace

from rules.adventure.befalling import Appointment, Errand
from rules.board.geometry import rounded, towards
from rules.engine.conditions import time_words
from rules.engine.durations import Unit, by_its_own_rule
from rules.engine.explain import Modifier
from rules.interface.calendar import HOURS_A_DAY
from rules.morval.figure.condition import conditions, is_immune
from rules.morval.figure.effects import CLOCK, lift_condition, state_of
from rules.morval.figure.effort import mark_move
from rules.morval.magic import effects
from rules.morval.magic.active_spells import add_area, say_of_area
from rules.morval.magic.attempt import Attempt
from rules.morval.measuring.areas import origin
from rules.morval.nerve.terror import face_terror
from rules.morval.state.effect import Area, Effect
from rules.morval.terms import Figure, d6
from rules.refusal import Refusal


def cast(attempt: Attempt) -> None:
    """Make the casting throw, and carry out all that the spell does."""
    play, spell = attempt.play, attempt.spell
    effects.check(attempt)
    if attempt.thing and attempt.targets and spell.asks:
        text, caster = "{question}: {answer} ({who}'s choice)", attempt.caster
        play.say(text, question=spell.asks, answer=attempt.thing, who=caster, gives_away=[caster.id])
    if not attempt.throw(more_to_throw=effects.has_own_verdict(attempt)):
        tell_failure(attempt)
        if spell.backfire and attempt.target:
            afflict(attempt, attempt.target, Effect(spell.backfire))
        return
    tell_success(attempt, attempt.condition)
    if effect := effects.EFFECTS.get(spell.effect):
        effect(attempt)
    if spell.backfire and attempt.target:
        lift_condition(play, attempt.target.id, spell.backfire)
    if spell.duration != "instant":
        _make_it_last(attempt)
    if spell.terror:
        _terrify(attempt)


def reverse(attempt: Attempt) -> None:
    """Cast a spell's reversal, which takes its condition away."""
    play, target, key = attempt.play, attempt.targets[0], attempt.condition
    afflicted, condition = key in conditions(target), attempt.rules.conditions[key]
    # To refuse for want of a condition that cannot be seen would give it away.
    if not afflicted and not condition.unseen:
        raise Refusal(f"{target.name} is not {condition.label}.", "target")
    if not attempt.throw():
        tell_failure(attempt)
        return
    tell_success(attempt, "")
    lift_condition(play, target.id, key)


def tell_failure(attempt: Attempt) -> None:
    aimed = attempt.target and attempt.target.id != attempt.caster.id
    attempt.tell("{who}'s {spell} fails against {target}" if aimed else "{who}'s {spell} fails")


def tell_success(attempt: Attempt, key: str) -> None:
    """Set the headline of a spell that works, naming the condition `key` if it can be seen."""
    target, condition = attempt.target, attempt.rules.conditions.get(key)
    on_self = target and target.id == attempt.caster.id
    if target and condition and not condition.unseen and not is_immune(target, attempt.rules, key):
        ending = " and is {what}" if on_self else ", and {target} is {what}"
        attempt.tell("{who} casts {spell}" + ending, what=condition.label, outward=True)
    elif on_self or not (target or (attempt.thing and attempt.spell.target != "figures")):
        attempt.tell("{who} casts {spell}")
    else:
        attempt.tell("{who} casts {spell} on {target}")


def afflict(attempt: Attempt, target: Figure, effect: Effect) -> None:
    """Give the target a spell's effect, and say for how long."""
    play, condition = attempt.play, attempt.rules.conditions[effect.condition]
    if play[target.id].status.harm == "dead" or (effect.clock != "lasting" and effect.left < 1):
        return
    if effect.clock == "lasting" and condition.ends.always:
        effect = by_its_own_rule(effect, play.rules)
    if not CLOCK.give(play, target.id, effect):
        return
    shows_sr = attempt.spell.resisted and attempt.spell.duration == "margin"
    time = "" if effect.clock == "lasting" else f" for {time_words(effect.left, effect.clock)}"
    state, cards = state_of(play, target.id, effect), [target.id] if shows_sr else []
    play.say("{who} is {what}{time}", who=target, what=condition.label, time=time, about=state, gives_away=cards)


def _make_it_last(attempt: Attempt) -> None:
    """Leave the spell's condition on its targets or, if it has none, its area on the ground."""
    play, spell = attempt.play, attempt.spell
    clock, left = _duration(attempt)
    casting = attempt.casting()
    if attempt.condition:
        for target in attempt.targets:
            afflict(attempt, target, Effect(attempt.condition, clock, left, casting))
        return
    if spell.duration == "days" and spell.target == "thing":
        _put_on_the_calendar(attempt, left)
        return
    drift = attempt.rules.number("drift", attempt.command.wind) if spell.duration == "wind" else 0
    label = f'{spell.name} (drifting {drift}" a move)' if drift > 0 else spell.name
    area = _on_the_board(attempt, Area(f"spell-{casting.serial}", label, clock, left, casting), drift)
    add_area(play, area)
    time = "until it lapses or is ended" if clock == "lasting" else f"for {time_words(max(left, 0), clock)}"
    say_of_area(play, area, f"is at work {time}", "appears")


def _put_on_the_calendar(attempt: Attempt, hours: int) -> None:
    """Leave an event for the day on which a spell that takes days, such as Double Crop, will have done its work."""
    play, caster, name = attempt.play, attempt.caster, attempt.spell.name
    title = f"{name} has done its work on {attempt.thing}" if attempt.thing else f"{name} has done its work"
    play.errands.append(Errand(Appointment(title, hours), (caster.id,)))
    play.say("{who}'s {spell} will take {time}", who=caster, spell=name, time=time_words(hours, "hours"))


def _on_the_board(attempt: Attempt, area: Area, drift: int) -> Area:
    """Return the area with its place, width and drift, if it was aimed on a board."""
    spell, aim, caster = attempt.spell, attempt.aim_point, attempt.caster.at
    if not (aim and caster):
        return area
    for target in attempt.targets:
        mark_move(attempt.play, target.id, f"gas:{area.id}")
    wind = rounded(towards((0, 0), (aim[0] - caster[0], aim[1] - caster[1]), drift)) if drift > 0 else None
    at = rounded(origin(spell, caster, aim))
    return replace(area, at=at, across=spell.across, drift=wind, obscures=spell.obscures)


def _duration(attempt: Attempt) -> tuple[Unit, int]:
    """Return the unit in which the spell's time is counted, and how many of them it lasts."""
    spell = attempt.spell
    match spell.duration:
        case "fixed":
            return spell.clock, spell.length
        case "margin":
            return spell.clock, spell.length * attempt.margin
        case "wind":
            return "moves", attempt.rules.number("wind", attempt.command.wind)
        case "days":
            days = attempt.play.throw(d6("days", attempt.caster.id), Modifier(spell.name, spell.length))
            return "hours", days * HOURS_A_DAY
    return "lasting", 0


def _terrify(attempt: Attempt) -> None:
    """Test everyone whom the spell frightens against its Terror Infliction."""
    play, spell, command = attempt.play, attempt.spell, attempt.command
    others = (*command.indoors, *attempt.onlookers) if spell.effect == "quake" else ()
    spreads = spell.target == "figures" and not spell.undead_only
    targets = [target.id for target in attempt.targets]
    for figure_id in dict.fromkeys([*targets, *others]):
        if play[figure_id].card.nature == "undead" or not spell.undead_only:
            face_terror(play, figure_id, spell.terror, magic=True, source=spell.name, with_mount=spreads)
