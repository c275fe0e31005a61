"""What a spell does at once when it works. Each effect sets the headline again if it has more to tell."""

from collections.abc import Callable

from rules.board.geometry import inches
from rules.engine.explain import Modifier, Verdict, count
from rules.morval.figure.arms import in_hand
from rules.morval.figure.condition import penalties, protection
from rules.morval.figure.effects import CLOCK
from rules.morval.figure.hands import drop, things_held
from rules.morval.figure.harm import (
    VERBS,
    harm_verdict,
    inflict,
    stun,
    stun_result,
    suffer_strike,
)
from rules.morval.hazards.drawn_obstacles import set_stretch_apart
from rules.morval.hazards.fire import burn
from rules.morval.hazards.lighting import ALIGHT, blow_out, start_fire
from rules.morval.hazards.obstacles import batter, find_obstacle, material_of
from rules.morval.magic.active_spells import add_area
from rules.morval.magic.attempt import Attempt
from rules.morval.measuring.areas import outline
from rules.morval.spell import Kind
from rules.morval.state.effect import Area, Casting, Effect
from rules.morval.terms import Figure, Play, d10
from rules.refusal import Refusal

FALL = Verdict("fall", "the buildings fall", success=True)
STAND = Verdict("stand", "the buildings stand")


def check(attempt: Attempt) -> None:
    """Refuse what the effect could not use, before any die is thrown."""
    command, effect, target = attempt.command, attempt.spell.effect, attempt.target
    if effect == "breach" and not target:
        find_obstacle(attempt.play.scene, command.obstacle)
    elif effect == "crumble" and command.obstacle:
        obstacle = find_obstacle(attempt.play.scene, command.obstacle)
        if material_of(attempt.play.scene, obstacle) != "wood":
            raise Refusal(f"{obstacle.name} is not made of wood.", "obstacle")
    elif effect == "fire":
        for key in command.factors:
            attempt.row("fire_factors", key, "factors")
    elif effect == "disarm" and target:
        weapon = in_hand(target, attempt.rules).weapon
        if _is_one_hand_only(attempt) and weapon.two_handed and weapon.name in things_held(target, attempt.rules):
            raise Refusal(f"{target.name} holds that weapon in both hands.", "variant")
    elif effect == "quake":
        attempt.figures(command.onlookers, "onlookers")
        if attempt.figures(command.indoors, "indoors") or command.building:
            attempt.row("buildings", command.building, "building")
        if set(command.indoors) & set(command.targets):
            raise Refusal("A figure is either in the open or indoors.", "indoors")


def has_own_verdict(attempt: Attempt) -> bool:
    """Whether one more throw decides the outcome, so that the odds should follow it."""
    return attempt.spell.effect in ("stun", "fire", "breach") and attempt.spell.target != "figures"


def stunning_blow(play: Play, target: Figure, by: str, power: int, casting: Casting | None, *free: Modifier) -> Verdict:
    """Throw a spell's power against the target's W; settle, apply and say the result."""
    modifiers = [Modifier("power", power), *free] if power else free
    limit = play.rules.number("spell_effects", "stun_kills")
    note = f"1 or more stuns, {limit} or more kills"
    dice = play.throw(
        d10("stunning blow", by),
        *modifiers,
        Modifier("W", -target.card.wounded),
        *protection(target, play.rules),
        note=note,
        against=[target.id],
        outward=True,
    )
    verdicts = {key: harm_verdict(key, target.id, wanted=True) for key in ("unhurt", "stunned", "dead")}
    verdict = play.settle(verdicts[stun_result(dice, limit)], verdicts.values)
    if verdict.key == "stunned":
        stun(play, target.id, max(dice, 1), by=by, casting=casting)
    else:
        inflict(play, target.id, verdict.key)
        play.say(verdict.text, who=target, outward=True)
    return verdict


def _stun(attempt: Attempt) -> None:
    play, power = attempt.play, attempt.spell.power
    if attempt.target:
        _tell_harm(attempt, stunning_blow(play, attempt.target, attempt.caster.id, power, attempt.casting()))
        return
    # In an area each victim has the die, so that a hidden one's throw is withheld.
    for target in attempt.targets:
        stunning_blow(play, target, target.id, power, None)


def _fire(attempt: Attempt) -> None:
    play, factors = attempt.play, tuple(dict.fromkeys(attempt.command.factors))
    strike = Modifier("fire strike", attempt.spell.power)
    if attempt.spell.target == "figures":
        for target in attempt.targets:
            if burn(play, target.id, target, "", factors, strike).key in ALIGHT:
                start_fire(play, target.at)
        return
    verdict = burn(play, attempt.caster.id, attempt.target, attempt.thing, factors, strike)
    if verdict.key in ALIGHT and attempt.target:
        start_fire(play, attempt.target.at)
    elif verdict.key in ALIGHT and not attempt.command.distance:  # a thing has no place, unless it is at hand
        start_fire(play, attempt.caster.at)
    if attempt.target:
        _tell_harm(attempt, verdict)
    elif attempt.thing:
        attempt.tell("{who} casts {spell} on {target}, and {result}", result=verdict.text)


def _tell_harm(attempt: Attempt, verdict: Verdict) -> None:
    if verdict.key == "unhurt":
        attempt.tell("{who} hits {target} with {spell} but does no harm", outward=True)
    else:
        attempt.tell(f"{{who}} {VERBS.get(verdict.key, 'singes')} {{target}} with {{spell}}", outward=True)


def _breach(attempt: Attempt) -> None:
    if attempt.target:
        power = attempt.spell.power_on_figures or 0
        _tell_harm(attempt, stunning_blow(attempt.play, attempt.target, attempt.caster.id, power, attempt.casting()))
        return
    obstacle = find_obstacle(attempt.play.scene, attempt.command.obstacle)
    verdict = batter(attempt.play, attempt.caster.id, obstacle.id, Modifier(attempt.spell.name, attempt.spell.power))
    attempt.tell("{who} casts {spell} on {obstacle}, and {result}", obstacle=obstacle.name, result=verdict.text)


def _crumble(attempt: Attempt) -> None:
    play, name = attempt.play, attempt.thing or "the wood"
    if attempt.command.obstacle:
        obstacle, casting = find_obstacle(play.scene, attempt.command.obstacle), attempt.casting()
        name = obstacle.name
        set_stretch_apart(play, obstacle.id, attempt.caster.id)
        add_area(play, Area(f"spell-{casting.serial}", attempt.spell.name, casting=casting, obstacle=obstacle.id))
    attempt.tell("{who} casts {spell}, and {wood} begins to rot", wood=name)
    points = count(attempt.margin / 2, "point")
    play.say("{who}'s spell takes {points} of breach strength each move", who=attempt.caster, points=points)


def _disarm(attempt: Attempt) -> None:
    for target in attempt.targets:
        attempt.tell("{who} casts {spell}, and {target} lets go", outward=True)
        things = things_held(target, attempt.rules)
        if things:
            drop(attempt.play, target.id, things[:1] if _is_one_hand_only(attempt) else things)
        else:
            attempt.play.say("{who} has nothing in hand to lose", who=target, outward=True)


def _is_one_hand_only(attempt: Attempt) -> bool:
    """Whether a disarming spell is cast without its variant for both hands."""
    return bool(attempt.spell.variant) and not attempt.command.variant


def _blast(attempt: Attempt) -> None:
    """Throw for each target to keep hold of its things, and then to keep its feet."""
    play = attempt.play
    start, aim = attempt.caster.at, attempt.aim_point
    gust = outline(attempt.spell, start, aim, attempt.spell.across) if start and aim else ()
    play.say("{who}'s blast puts out any torch in its path", who=attempt.caster)
    for target in attempt.targets:
        things = things_held(target, play.rules)
        if things and _gives_way(play, target, "drops", "keeping hold", "loses hold", "keeps hold"):
            drop(play, target.id, things)
        size = Modifier("size", target.card.size)
        if _gives_way(play, target, "blown_over", "keeping upright", "is blown over", "stays upright", size):
            CLOCK.give(play, target.id, Effect("blown_over", "rounds", 1))
            play.say("{who} is blown over", who=target, outward=True)
    blow_out(play, [play[each.id] for each in attempt.targets], gust)


def _gives_way(play: Play, figure: Figure, row: str, purpose: str, yes: str, no: str, *modifiers: Modifier) -> bool:
    """Throw and settle one of a blast's two tests, and return whether the figure fails it."""
    needs = play.rules.number("spell_effects", row) + 1
    gives, holds = Verdict(row, f"{{who}} {yes}", figure.id, True), Verdict("holds", f"{{who}} {no}", figure.id)
    total = play.throw(
        d10(purpose, figure.id), *modifiers, *penalties(figure, play.rules, "agility"), needs=needs, outward=True
    )
    return play.settle(gives if total < needs else holds, lambda: (gives, holds)) == gives


def _quake(attempt: Attempt) -> None:
    """Shake as many inches of ground as the margin, striking those in the open and those in buildings that fall."""
    play, command, caster = attempt.play, attempt.command, attempt.caster
    play.say('{who} shakes ground {inches}" across', who=caster, inches=attempt.margin)
    if aim := attempt.aim_point:
        attempt.targets = [each for each in attempt.figures_caught(attempt.margin) if each.id not in command.indoors]
        others = (each for each in play.scene.figures.values() if each.id != caster.id)
        felt = play.rules.number("board", "quake")
        attempt.onlookers = tuple(other.id for other in others if other.at and inches(aim, other.at) <= felt)
    for target in attempt.targets:
        _strike(play, target, "in_the_open")
    if not command.building:
        return
    kind = play.rules.modifier("buildings", command.building)
    fallen = play.throw(d10("inches of building that fall", caster.id), kind)
    if play.settle(FALL if fallen > 0 else STAND, lambda: (FALL, STAND)) == STAND:
        play.say("{who}'s tremor leaves the {kind} standing", who=caster, kind=kind.label)
        return
    play.say('{who} brings down {inches}" of {kind}', who=caster, inches=max(fallen, 1), kind=kind.label)
    for other in attempt.figures(command.indoors, "indoors"):
        _strike(play, other, "in_a_building")


def _strike(play: Play, figure: Figure, row: str) -> None:
    """Throw an earthquake's strike on one figure; settle, apply and say the harm."""
    suffer_strike(play, figure, play.rules.modifier("spell_effects", row), wanted=True)


EFFECTS: dict[Kind, Callable[[Attempt], None]] = {
    "stun": _stun,
    "fire": _fire,
    "breach": _breach,
    "crumble": _crumble,
    "disarm": _disarm,
    "blast": _blast,
    "quake": _quake,
}
